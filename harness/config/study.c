#include "config/study.h"

#include "config/axes.h"
#include "model/observed.h"

/* These hold answers and amounts of work, which are not better one way or the other. */
static bool can_rank(MetricId id) {
    return id != METRIC_VALUE && id != METRIC_FLOPS && id != METRIC_BYTES && id != METRIC_THREADS &&
           id != METRIC_EXCLUDED;
}

static bool read_measure(Reader *reader, cJSON *item) {
    Sweep *sweep = reader->sweep;
    const char *name;
    if (!read_text(reader, item, &name))
        return false;
    MetricId measure = metrics_find(&sweep->metrics, name);
    OBSERVED_EACH (id) {
        ObserverKind kind = builtin_metrics[id].observer;
        if (string_equal(name, builtin_metrics[id].name) &&
            (measure == NO_METRIC || measure == observed_id(sweep, id)) &&
            !set_has(sweep_observers(sweep), kind))
            return reader_fail(reader, item, "%s needs \"observe\": [\"%s\"]", name,
                               observer_table[kind].name);
    }
    if (measure == NO_METRIC || !can_rank(measure)) {
        Strings names = {0};
        for (MetricId id = 0; id < sweep->metrics.count; id++)
            if (can_rank(id))
                list_push(&sweep->arena, &names, sweep->metrics.items[id].stem);
        return reader_unknown(reader, item, "measure", name, &names);
    }
    MetricIds measures = {0};
    list_push(&sweep->arena, &measures, measure);
    LIST_EACH (other, sweep->measures)
        if (*other != measure)
            list_push(&sweep->arena, &measures, *other);
    sweep->measures = measures;
    return true;
}

/* Any name makes a metric, so a misspelt "kernel" would otherwise pass without a word. */
static void warn_of_unranked_time(Reader *reader, const cJSON *object, const Variant *variant) {
    const MetricRule *unranked = NULL;
    LIST_EACH (rule, variant->output.metric_rules) {
        const Metric *metric =
            rule->metric == NO_METRIC ? NULL : &reader->sweep->metrics.items[rule->metric];
        if (rule->metric == METRIC_KERNEL)
            return;
        if (!unranked && metric && metric_is_user_defined(metric) && rule->unit &&
            !metric->is_phase && !metric->direction_given)
            unranked = rule;
    }
    const cJSON *item =
        unranked ? json_member(json_member(object, "metrics"), unranked->name) : NULL;
    if (item)
        reader_warn(reader, item,
                    "cases are ranked by end-to-end time, not by this; name it \"kernel\", or give "
                    "its name as the \"measure\"");
}

static bool read_suite(Reader *reader, const cJSON *item) {
    Sweep *sweep = reader->sweep;
    if (!read_axis_name(reader, item, &sweep->suite_axis))
        return false;
    const Axis *axis = &sweep->axes.items[sweep->suite_axis];
    return (!axis->tuning && !axis->derived_from) ||
           reader_expected(reader, item, "a problem axis, such as one under \"axes\"");
}

static bool read_baseline_match(Reader *reader, cJSON *item) {
    Sweep *sweep = reader->sweep;
    EACH_OF_ONE_OR_MANY (member, item) {
        int axis;
        if (!read_axis_name(reader, member, &axis))
            return false;
        if (!sweep->axes.items[axis].tuning || sweep->axes.items[axis].derived_from)
            return reader_expected(reader, member, "a tuning axis, such as \"threads\"");
        if (!variant_uses(sweep->baseline, axis))
            return reader_fail(reader, member, "the baseline, \"%s\", does not use {%s}",
                               sweep->baseline->name, sweep->axes.items[axis].name);
        sweep->baseline_match |= 1u << axis;
    }
    return true;
}

bool study_read(Reader *reader, cJSON *config) {
    cJSON *measure = json_member(config, "measure"), *suite = json_member(config, "suite");
    cJSON *match = json_member(config, "baseline_match"),
          *variants = json_member(config, "variants");
    Variant **variant = reader->sweep->variants.items;
    EACH_OF_ONE_OR_MANY (object, variants)
        if (!measure)
            warn_of_unranked_time(reader, object, *variant++);
    return (!measure || read_measure(reader, measure)) && (!suite || read_suite(reader, suite)) &&
           (!match || read_baseline_match(reader, match));
}
