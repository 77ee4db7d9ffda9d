#include "results/own_units.h"

#include "config/config.h"

#include <string.h>

static const MetricRule *rule_like(const Sweep *sweep, const Variant *variant, const char *metric) {
    const Variant *namesake = sweep_find_variant(sweep, variant->name);
    for (size_t i = 0; namesake && i < namesake->output.metric_rules.count; i++) {
        const MetricRule *rule = &namesake->output.metric_rules.items[i];
        if (rule->metric != NO_METRIC &&
            string_equal(sweep->metrics.items[rule->metric].name, metric))
            return rule;
    }
    return NULL;
}

static bool mean_the_same(const MetricRule *a, const MetricRule *b) {
    Factor factor = FACTOR_ONE;
    return string_equal(a->scale, b->scale) &&
           (!*a->unit || !*b->unit ||
            (unit_factor(a->unit, b->unit, &factor) && factor.times == factor.per));
}

/* If the first source was measured under this rule too, its config has been mended for both. */
static bool was_mended(const Site *first, const Variant *variant, const char *metric,
                       const MetricRule *own) {
    Sweep measured SCOPED(sweep_release) = {0};
    const char *text = first->record.config;
    Error ignored;
    if (!first->has_config || !config_parse(&measured, &(ConfigOrigin){.path = first->sweep.path},
                                            text, strlen(text), &ignored))
        return false;
    const MetricRule *then = rule_like(&measured, variant, metric);
    return then && mean_the_same(then, own);
}

/* Turns a rule of the first source into the site's own, if their units differ. Returns false if the
 * site's numbers cannot be shown in the metric's unit. */
static bool adapt_rule(MetricRule *rule, const Variant *variant, const Site *site, Site *first,
                       Strings *notices) {
    if (rule->metric == NO_METRIC)
        return true;
    const Metric *metric = &first->sweep.metrics.items[rule->metric];
    const MetricRule *own = rule_like(&site->sweep, variant, metric->name);
    if (!own || mean_the_same(rule, own) || was_mended(first, variant, metric->name, own))
        return true;
    MetricRule adapted = *own;
    adapted.metric = rule->metric;
    if (!*own->unit)
        adapted.unit = rule->unit;
    bool converts = !*metric->unit || unit_factor(adapted.unit, metric->unit, &adapted.to_stored);
    Arena *arena = &first->sweep.arena;
    strings_add_once(arena, notices,
                     arena_printf(arena,
                                  "%s has another unit or scale in %s than in the first source, %s",
                                  rule->name, site->record.folder,
                                  converts ? "so it is read by its own pattern there, and converted"
                                           : "which does not convert, so it is left out there"));
    *rule = adapted;
    return converts;
}

void site_keep_own_units(Site *site, Site *first, Strings *notices) {
    Arena *arena = &first->sweep.arena;
    Variant *read_as = arena_array(arena, first->sweep.variants.count, sizeof *read_as);
    LIST_EACH (variant, first->sweep.variants) {
        Variant *copy = &read_as[(*variant)->position];
        *copy = **variant;
        memset(&copy->output.metric_rules, 0, sizeof copy->output.metric_rules);
        LIST_EACH (each, (*variant)->output.metric_rules) {
            MetricRule rule = *each;
            if (adapt_rule(&rule, *variant, site, first, notices))
                list_push(arena, &copy->output.metric_rules, rule);
        }
        variant_digest_rules(arena, copy);
    }
    site->record.read_as = read_as;
}
