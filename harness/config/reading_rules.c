/* Finishes the rules of metrics.c, and says by what a stored sample knows that it was read by them.
 */
#include "config/parts.h"

#include "config/expression.h"

#include <string.h>

/* Raised whenever the same output and rules can give other numbers, so that stored samples are read
 * again. */
enum { READER_VERSION = 10 };

/* A rule without a unit has that of its metric, which another variant may have given. */
static void settle_unit(const Sweep *sweep, MetricRule *rule) {
    const char *stored = rule->metric == METRIC_BYTES   ? "B"
                         : rule->metric == METRIC_FLOPS ? "FLOP"
                                                        : sweep->metrics.items[rule->metric].unit;
    rule->unit_given = *rule->unit;
    if (!rule->unit_given)
        rule->unit = stored;
    unit_factor(rule->unit, unit_is_time(rule->unit) ? "s" : stored, &rule->to_stored);
}

/* A formula of the user's own metric is worked out whenever a sample is loaded, and needs no
 * output. One that stands for a key of the result line can decide whether the sample is good. */
static bool has_deciding_formula(const VariantOutput *output) {
    LIST_EACH (formula, output->formulas)
        if (formula->metric < BUILTIN_METRICS)
            return true;
    return false;
}

static Hash digest_rules(const Variant *variant) {
    Hash digest = READER_VERSION;
    LIST_EACH (rule, variant->output.metric_rules) {
        const char *texts[] = {rule->name, rule->regex.text, rule->from, rule->scale, rule->unit};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            digest = hash_string(digest, texts[i]);
        digest = hash_string(hash_word(digest, rule->match),
                             number_text(factor_apply(rule->to_stored, 1)).string);
        if (rule->metric == NO_METRIC)
            digest = hash_word(hash_word(digest, rule->match_given), rule->any_order);
        else if (rule->match_given && rule->match == MATCH_LAST)
            digest = hash_word(digest, true);
    }
    LIST_EACH (formula, variant->output.formulas)
        if (has_deciding_formula(&variant->output))
            digest = hash_bytes(hash_string(hash_word(digest, formula->metric), formula->text),
                                &formula->to_stored, sizeof formula->to_stored);
    LIST_EACH (regex, variant->output.expect)
        digest = hash_string(hash_string(digest, "expect"), regex->text);
    LIST_EACH (regex, variant->output.reject)
        digest = hash_string(hash_string(digest, "reject"), regex->text);
    return digest;
}

static void add_placeholders(Text *all, Arena *arena, const char *regex) {
    if (regex && *regex_placeholders(arena, regex))
        text_add_item(all, " ", regex_placeholders(arena, regex));
}

static const char *list_placeholders(Arena *arena, const VariantOutput *output) {
    Text all = {0};
    LIST_EACH (rule, output->metric_rules) {
        add_placeholders(&all, arena, rule->regex.text);
        if (rule->scale && strchr(rule->scale, '{'))
            text_add_item(&all, " ", rule->scale);
    }
    LIST_EACH (formula, output->formulas)
        if (has_deciding_formula(output))
            text_add_item(&all, " ", formula_placeholders(formula->expression));
    LIST_EACH (regex, output->expect)
        add_placeholders(&all, arena, regex->text);
    LIST_EACH (regex, output->reject)
        add_placeholders(&all, arena, regex->text);
    return all.bytes ? text_finish(&all, arena) : NULL;
}

void variant_digest_rules(Arena *arena, Variant *variant) {
    variant->output.reading_rules = digest_rules(variant);
    variant->output.placeholders = list_placeholders(arena, &variant->output);
}

void metrics_finish_rules(Sweep *sweep) {
    LIST_EACH (variant, sweep->variants) {
        LIST_EACH (rule, (*variant)->output.metric_rules)
            if (rule->metric != NO_METRIC)
                settle_unit(sweep, rule);
        variant_digest_rules(&sweep->arena, *variant);
    }
}
