/* Reads how a variant's output is to be read: its `metrics`, `expect` and `reject`. */
#include "config/parts.h"

#include "config/config.h"
#include "config/expression.h"

#include <string.h>

const char *regex_placeholders(Arena *arena, const char *text) {
    Text placeholders = {0};
    size_t length;
    for (const char *at; (at = pattern_find_placeholder(text, &length)); text = at + length)
        text_add_bytes(&placeholders, at, length);
    return text_finish(&placeholders, arena);
}

/* To check a pattern before its values are known, a letter stands for each placeholder. */
static bool read_and_compile(Reader *reader, cJSON *item, Regex *regex, size_t least_groups) {
    Arena *arena = &reader->sweep->arena;
    if (!read_text(reader, item, &regex->text))
        return false;
    Text text = {0};
    const char *rest = regex->text;
    size_t length;
    for (const char *at; (at = pattern_find_placeholder(rest, &length)); rest = at + length)
        text_printf(&text, "%.*sx", (int)(at - rest), rest);
    text_add(&text, rest);
    Pattern *pattern = arena_new(arena, Pattern);
    regex->compiled = rest == regex->text ? pattern : NULL;
    if (!pattern_compile(pattern, arena, text_finish(&text, arena), reader->error)) {
        /* A record must open even if an earlier release read its patterns in another way. */
        regex->compiled = NULL;
        return !reader->config_dir ||
               reader_fail(reader, item, "not a usable regular expression: %s",
                           reader->error->message);
    }
    return pattern->groups >= least_groups ||
           reader_fail(reader, item, "expected a group in ( ) around the number");
}

static bool read_regex_with_group(Reader *reader, cJSON *item, void *field) {
    return read_and_compile(reader, item, field, 1);
}

bool read_regexes(Reader *reader, cJSON *item, void *field) {
    EACH_OF_ONE_OR_MANY (member, item) {
        Regex regex;
        if (!read_and_compile(reader, member, &regex, 0))
            return false;
        list_push(&reader->sweep->arena, (Regexes *)field, regex);
    }
    return true;
}

enum { MAX_OWN_METRICS = 64, MAX_UNIT_BYTES = 32 };

static bool read_match(Reader *reader, cJSON *item, void *field) {
    static const char *const names[] = {"last", "first", "sum", "max", "min", "mean", NULL};
    return read_choice(reader, item, names, field);
}

static bool read_scale(Reader *reader, cJSON *item, void *field) {
    double number;
    if (!read_text(reader, item, field))
        return false;
    return strchr(*(const char **)field, '{') || (scalar_number(item, &number) && number > 0) ||
           reader_expected(reader, item,
                           "a number above 0, or a placeholder such as \"{iterations}\"");
}

static bool read_order(Reader *reader, cJSON *item, void *field) {
    return read_either(reader, item, "same", "any", field);
}

/* The metric of the result line that a rule of this name fills, or NO_METRIC. */
static MetricId printed_metric_named(const char *name) {
    for (MetricId id = 0; id < BUILTIN_METRICS; id++) {
        const Metric *metric = &builtin_metrics[id];
        if (metric->source == SOURCE_RESULT_LINE &&
            (string_equal(name, metric->name) || string_equal(name, metric->stem)))
            return id;
    }
    return NO_METRIC;
}

static bool declare_own_metric(Reader *reader, const cJSON *item, MetricRule *rule) {
    Sweep *sweep = reader->sweep;
    if (name_is_reserved(rule->name) || sweep_find_axis(sweep, rule->name) >= 0)
        return reader_fail_at_key(reader, item,
                                  "an axis or CSV column has this name; choose another");
    if (!check_identifier(reader, item, rule->name))
        return false;
    size_t own = 0;
    for (rule->metric = 0; rule->metric < sweep->metrics.count; rule->metric++) {
        const Metric *metric = &sweep->metrics.items[rule->metric];
        if (metric_is_user_defined(metric) && string_equal(metric->name, rule->name))
            return true;
        own += metric_is_user_defined(metric);
    }
    list_push(
        &sweep->arena, &sweep->metrics,
        (Metric){rule->name, rule->name, rule->name, "", SOURCE_PATTERN, .may_be_negative = true});
    return own < MAX_OWN_METRICS ||
           reader_fail_at_key(reader, item, "too many named metrics: the limit is %d",
                              MAX_OWN_METRICS);
}

Metric *rule_own_metric(const Sweep *sweep, const MetricRule *rule) {
    bool is_own = rule->metric != NO_METRIC && rule->metric >= BUILTIN_METRICS;
    return is_own ? &sweep->metrics.items[rule->metric] : NULL;
}

/* Variants may print one metric in different units. It is kept in the first, or in seconds. */
static bool read_unit(Reader *reader, cJSON *item, MetricRule *rule) {
    if (!read_text(reader, item, &rule->unit))
        return false;
    Metric *metric = rule_own_metric(reader->sweep, rule);
    if (!metric)
        return unit_is_time(rule->unit) ||
               reader_expected(reader, item,
                               "a unit of time: ns, us, \u00B5s, ms, s, min or h (only a metric "
                               "with a name of your own has other units)");
    if (strlen(rule->unit) > MAX_UNIT_BYTES)
        return reader_expected(reader, item, "a unit of at most 32 bytes, such as \"MB/s\"");
    if (!*metric->unit)
        metric->unit = unit_is_time(rule->unit) ? "s" : rule->unit;
    if (!metric->direction_given)
        metric->higher_is_better = unit_is_rate(metric->unit);
    return unit_factor(rule->unit, metric->unit, &(Factor){0}) ||
           reader_fail(reader, item, "another variant gives %s in %s; convert one with \"scale\"",
                       rule->name, metric->unit);
}

/* A phase names only one before it, so that none can lie within itself. */
static bool read_within(Reader *reader, cJSON *item, MetricId id) {
    Metric *metrics = reader->sweep->metrics.items;
    const char *name;
    if (!read_text(reader, item, &name))
        return false;
    MetricId outer = metrics_find(&reader->sweep->metrics, name);
    if (outer >= id || !metrics[outer].is_phase)
        return reader_expected(reader, item,
                               "a phase such as \"kernel\", or an earlier one of your own");
    if (metrics[id].within && metrics[id].within != outer)
        return reader_fail(reader, item, "another variant says that it is within %s",
                           metrics[metrics[id].within].stem);
    metrics[id].within = outer;
    return true;
}

/* Variants share a metric, so one that says which way is better says it for all. */
static bool read_meaning(Reader *reader, cJSON *item, const MetricRule *rule) {
    static const char *const directions[] = {"lower", "higher", NULL};
    cJSON *better = json_member(item, "better"), *phase = json_member(item, "phase");
    cJSON *within = json_member(item, "within"), *first = better ? better : phase ? phase : within;
    if (!first)
        return true;
    Metric *metric = rule_own_metric(reader->sweep, rule);
    if (!metric)
        return reader_fail_at_key(reader, first,
                                  "this is only for a metric with a name of your own");
    int higher = metric->higher_is_better;
    bool is_phase = within;
    if ((better && !read_choice(reader, better, directions, &higher)) ||
        (phase && !read_flag(reader, phase, &is_phase)) ||
        (within && !read_within(reader, within, rule->metric)))
        return false;
    if (better && metric->direction_given && higher != metric->higher_is_better)
        return reader_fail(reader, better, "another variant says that %s is better",
                           directions[!higher]);
    metric->higher_is_better = higher;
    metric->direction_given = metric->direction_given || better;
    metric->is_phase = metric->is_phase || is_phase;
    return !is_phase || unit_is_time(rule->unit) ||
           reader_fail_at_key(reader, phase ? phase : within,
                              "a phase is a time, so it needs a \"unit\" such as \"s\"");
}

/* A formula takes the place of a pattern, and so of the keys that go with one. */
static bool check_source(Reader *reader, const cJSON *item, const MetricRule *rule,
                         bool is_checksum) {
    static const char *const of_pattern[] = {"regex", "from", "match", "scale"};
    const cJSON *formula = json_member(item, "formula"), *order = json_member(item, "order");
    if (order && !is_checksum)
        return reader_fail_at_key(reader, order, "this is only for the checksum");
    if (formula && is_checksum)
        return reader_fail_at_key(reader, formula, "a checksum is text, and has no formula");
    for (size_t i = 0; formula && i < COUNT_OF(of_pattern); i++)
        if (json_member(item, of_pattern[i]))
            return reader_fail_at_key(reader, json_member(item, of_pattern[i]),
                                      "a metric with a \"formula\" does not take this");
    if (!formula && !rule->regex.text && (!is_checksum || !json_member(item, "from")))
        return reader_fail(reader, item, "a metric needs a \"regex\", or %s",
                           is_checksum ? "a file to hash in \"from\"" : "a \"formula\"");
    if (is_checksum && rule->match != MATCH_FIRST && rule->match != MATCH_LAST)
        return reader_fail(reader, json_member(item, "match"),
                           "checksums cannot be summed or ranked; use \"first\" or \"last\"");
    return true;
}

static bool read_rule(Reader *reader, cJSON *item, MetricRule *rule) {
    static const Setting table[] = {{"regex", read_regex_with_group, offsetof(MetricRule, regex)},
                                    {"unit", NULL, 0},
                                    {"better", NULL, 0},
                                    {"phase", NULL, 0},
                                    {"within", NULL, 0},
                                    {"formula", NULL, 0},
                                    {"order", read_order, offsetof(MetricRule, any_order)},
                                    {"from", read_text, offsetof(MetricRule, from)},
                                    {"match", read_match, offsetof(MetricRule, match)},
                                    {"scale", read_scale, offsetof(MetricRule, scale)},
                                    {0}};
    const char *name = arena_string(&reader->sweep->arena, item->string);
    *rule = (MetricRule){.name = name,
                         .metric = printed_metric_named(name),
                         .from = "stdout",
                         .match_given = json_member(item, "match") != NULL,
                         .unit = "",
                         .to_stored = FACTOR_ONE};
    bool is_checksum = string_equal(name, "checksum");
    if (!settings_read(reader, item, table, rule) || !check_source(reader, item, rule, is_checksum))
        return false;
    rule->kept_as = rule->any_order && rule_hashes(rule)
                        ? arena_printf(&reader->sweep->arena, "the lines of %s", rule->from)
                        : rule->from;
    if (!is_checksum && rule->metric == NO_METRIC && !declare_own_metric(reader, item, rule))
        return false;
    cJSON *unit = json_member(item, "unit");
    return (!unit || read_unit(reader, unit, rule)) && read_meaning(reader, item, rule);
}

static bool is_given(const VariantOutput *output, MetricId id) {
    LIST_EACH (rule, output->metric_rules)
        if (rule->metric == id)
            return true;
    LIST_EACH (formula, output->formulas)
        if (formula->metric == id)
            return true;
    return false;
}

static bool read_formula(Reader *reader, cJSON *item, const MetricRule *rule,
                         VariantOutput *output) {
    Sweep *sweep = reader->sweep;
    MetricFormula formula = {rule->metric, .to_stored = FACTOR_ONE};
    if (*rule->unit)
        unit_factor(rule->unit,
                    unit_is_time(rule->unit) ? "s" : sweep->metrics.items[rule->metric].unit,
                    &formula.to_stored);
    if (!read_text(reader, item, &formula.text))
        return false;
    list_push(&sweep->arena, &output->formulas, formula);
    return true;
}

/* Whether it names one of the formulas from `first` on, which have no value before their turn. */
static bool waits_for_formula(const VariantOutput *output, const MetricFormula *formula,
                              size_t first) {
    MetricIds named = formula_metrics(formula->expression);
    LIST_EACH (id, named)
        for (size_t i = first; i < output->formulas.count; i++)
            if (output->formulas.items[i].metric == *id)
                return true;
    return false;
}

static const cJSON *formula_item(const Reader *reader, const cJSON *metrics,
                                 const MetricFormula *formula) {
    const Metric *metric = &reader->sweep->metrics.items[formula->metric];
    const cJSON *item = json_member(metrics, metric->name);
    return json_member(item ? item : json_member(metrics, metric->stem), "formula");
}

/* A formula may name a metric that is written after it, so they are compiled when all are known. */
static bool compile_formulas(Reader *reader, const cJSON *metrics, VariantOutput *output) {
    LIST_EACH (formula, output->formulas) {
        const cJSON *item = formula_item(reader, metrics, formula);
        if (!(formula->expression = formula_compile(reader->sweep, formula->text, reader->error)))
            return reader_fail(reader, item, "%s", reader->error->message);
        MetricIds named = formula_metrics(formula->expression);
        LIST_EACH (id, named) {
            const Metric *metric = &reader->sweep->metrics.items[*id];
            if (metric_is_user_defined(metric) && !is_given(output, *id))
                return reader_fail(reader, item, "this variant has no metric %s", metric->name);
        }
        if (reader->config_dir && metric_is_time(&reader->sweep->metrics.items[formula->metric]) &&
            factor_apply(formula->to_stored, 1) != 1 &&
            formula_keeps_seconds(formula->expression, reader->sweep))
            return reader_fail(
                reader, item, "a formula gets its times in seconds, so its \"unit\" must be \"s\"");
    }
    MetricFormula *formulas = output->formulas.items;
    for (size_t placed = 0; placed < output->formulas.count; placed++) {
        size_t next = placed;
        while (next < output->formulas.count && waits_for_formula(output, &formulas[next], placed))
            next++;
        if (next == output->formulas.count)
            return reader_fail(reader, formula_item(reader, metrics, &formulas[placed]),
                               "this rests on formulas that go round in a circle");
        MetricFormula ready = formulas[next];
        formulas[next] = formulas[placed];
        formulas[placed] = ready;
    }
    return true;
}

bool read_metrics(Reader *reader, cJSON *item, void *field) {
    VariantOutput *output = &((Variant *)field)->output;
    if (!cJSON_IsObject(item))
        return reader_expected(reader, item,
                               "an object such as {\"kernel\": {\"regex\": \"took (.*) s\"}}");
    for (cJSON *member = item->child; member; member = member->next) {
        MetricRule rule;
        if (!read_rule(reader, member, &rule))
            return false;
        if (rule.metric != NO_METRIC && is_given(output, rule.metric))
            return reader_fail_at_key(reader, member, "%s is given twice",
                                      reader->sweep->metrics.items[rule.metric].name);
        cJSON *formula = json_member(member, "formula");
        if (!formula)
            list_push(&reader->sweep->arena, &output->metric_rules, rule);
        else if (!read_formula(reader, formula, &rule, output))
            return false;
    }
    return compile_formulas(reader, item, output);
}
