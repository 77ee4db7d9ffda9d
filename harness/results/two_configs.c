#include "results/two_configs.h"

#include "model/observed.h"
#include "tracer_file.h"

#include <math.h>
#include <string.h>

bool is_other_problem(const ValueDifferences *differences) {
    return differences->count && !isnan(differences->items[differences->count - 1].mine.number);
}

ValueDifferences problem_differences(Arena *arena, const Scope *mine, const Scope *theirs) {
    ValueDifferences differences = {0};
    Strings names = placeholder_names(arena, mine->sweep);
    LIST_EACH (name, names) {
        Placeholder my, their;
        if (!placeholder_find(mine->sweep, *name, strlen(*name), &my) ||
            !placeholder_find(theirs->sweep, *name, strlen(*name), &their) ||
            mine->sweep->axes.items[my.axis].tuning ||
            !set_has(mine->sweep_case->variant->mentioned, my.axis) ||
            !theirs->sweep_case->values[their.axis])
            continue;
        Scalar a = placeholder_value(&my, mine->sweep_case);
        Scalar b = placeholder_value(&their, theirs->sweep_case);
        if (a.number == b.number || !a.text || !b.text || !*b.text || string_equal(a.text, b.text))
            continue;
        list_push(arena, &differences, (ValueDifference){*name, a, b});
        if (is_other_problem(&differences))
            break;
    }
    return differences;
}

static const MetricRule *rule_for(const Scope *side, const char *metric) {
    MetricId id = metrics_find(&side->sweep->metrics, metric);
    LIST_EACH (rule, side->sweep_case->variant->output.metric_rules)
        if (id != NO_METRIC && rule->metric == id)
            return rule;
    return NULL;
}

static const char *formula_for(const Scope *side, const char *metric) {
    MetricId id = metrics_find(&side->sweep->metrics, metric);
    LIST_EACH (formula, side->sweep_case->variant->output.formulas)
        if (formula->metric == id)
            return formula->text;
    return NULL;
}

static const char *gpu_ranges_of(const Variant *variant) {
    LIST_EACH (variable, variant->process.env)
        if (string_equal(variable->name, GPU_RANGE_VARIABLE))
            return variable->value;
    return "";
}

/* An observer times another part of a program than its own clock does, or than another range. */
static bool is_observed_alike(const Scope *mine, const Scope *theirs, const char *metric) {
    MetricId my_id = metrics_find(&mine->sweep->metrics, metric);
    MetricId their_id = metrics_find(&theirs->sweep->metrics, metric);
    if (my_id == NO_METRIC || their_id == NO_METRIC)
        return true;
    const Variant *a = mine->sweep_case->variant, *b = theirs->sweep_case->variant;
    unsigned observer = observer_giving(mine->sweep, a, my_id);
    return observer == observer_giving(theirs->sweep, b, their_id) &&
           (!set_has(observer, OBSERVER_GPU) || string_equal(gpu_ranges_of(a), gpu_ranges_of(b)));
}

static ReadingDifference own_difference(const Scope *mine, const Scope *theirs,
                                        const char *metric) {
    if (!is_observed_alike(mine, theirs, metric))
        return READ_OTHERWISE;
    const char *my_formula = formula_for(mine, metric);
    const char *their_formula = formula_for(theirs, metric);
    if (my_formula && their_formula)
        return string_equal(my_formula, their_formula) ? READ_ALIKE : READ_OTHERWISE;
    const MetricRule *a = rule_for(mine, metric), *b = rule_for(theirs, metric);
    if (!a || !b)
        return a || b || my_formula || their_formula ? READ_ELSEWHERE : READ_ALIKE;
    if (!string_equal(a->scale, b->scale) || a->match != b->match)
        return READ_OTHERWISE;
    return string_equal(a->regex.text, b->regex.text) && string_equal(a->from, b->from) &&
                   string_equal(a->unit, b->unit)
               ? READ_ALIKE
               : READ_ELSEWHERE;
}

/* A formula differs if what it is worked out from does. `depth` ends a circle of names that are
 * only parts of other names. */
static ReadingDifference difference_within(const Scope *mine, const Scope *theirs,
                                           const char *metric, int depth) {
    ReadingDifference found = own_difference(mine, theirs, metric);
    const char *formula = formula_for(mine, metric);
    if (!formula || !formula_for(theirs, metric) || !depth)
        return found;
    LIST_EACH (input, mine->sweep->metrics) {
        if (!strstr(formula, input->stem))
            continue;
        ReadingDifference its = difference_within(mine, theirs, input->name, depth - 1);
        found = MAX(found, its);
    }
    return found;
}

ReadingDifference reading_difference(const Scope *mine, const Scope *theirs, const char *metric) {
    return difference_within(mine, theirs, metric, 4);
}
