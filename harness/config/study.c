/* Reads the keys that say how results are judged: how problems grow with the workers, and
 * `measure`, `suite` and `baseline_match`. */
#include "config/parts.h"

#include "config/template.h"
#include "model/observed.h"

static bool has_only_positive_numbers(const Sweep *sweep, const Axis *axis) {
    LIST_EACH (variant, sweep->variants)
        LIST_EACH (given, *variant_given(sweep, *variant, (size_t)(axis - sweep->axes.items)))
            if (!given->stands_for && !(given->value.number > 0))
                return false;
    return true;
}

/* An axis with linked values cannot grow, since a grown value would have none. */
static bool can_grow(const Sweep *sweep, const Axis *axis) {
    bool linked = axis->given.count && axis->given.items[0].value.linked;
    return !axis->tuning && !axis->derived_from && !linked &&
           has_only_positive_numbers(sweep, axis);
}

/* The problem's size grows, or else the only numeric problem axis. Returns -1 if there is none. */
static int natural_grown_axis(const Sweep *sweep) {
    int size = sweep_axis_with_role(sweep, AXIS_IS_SIZE), found = -1, candidates = 0;
    for (size_t i = 0; i < sweep->axes.count; i++) {
        if (can_grow(sweep, &sweep->axes.items[i])) {
            found = (int)i;
            candidates++;
        }
    }
    return size >= 0 ? size : candidates == 1 ? found : -1;
}

static bool is_per_worker(const cJSON *grow) {
    return string_equal(cJSON_GetStringValue(grow), "none") || json_member(grow, "per");
}

static bool read_workers(Reader *reader, const cJSON *item, int *axis) {
    const Sweep *sweep = reader->sweep;
    return read_axis_name(reader, item, axis) &&
           ((sweep->axes.items[*axis].tuning &&
             has_only_positive_numbers(sweep, &sweep->axes.items[*axis])) ||
            reader_expected(
                reader, item,
                "an axis under \"tuning\" with numbers above 0, or one derived from such"));
}

/* Where threads are counted beside other workers, a size may be for either. This gives the axis of
 * those others, or -1. */
static int workers_beside_threads(const Sweep *sweep) {
    int threads = sweep_threads_axis(sweep);
    uint32_t others = axes_behind(sweep, sweep->scaling.axis);
    if (threads < 0 || !set_has(others, threads))
        return -1;
    const GivenValues *counts = &sweep->axes.items[threads].given;
    if (counts->count == 1 && counts->items[0].value.number == 1)
        return -1;
    LIST_EACH (variant, sweep->variants) {
        const VariantProcess *process = &(*variant)->process;
        Mentions launching = {0};
        Error ignored;
        for (size_t i = 0; i < process->program; i++)
            template_check(sweep, process->command.items[i], &launching, &ignored);
        if (process->ranks)
            template_check(sweep, process->ranks, &launching, &ignored);
        others |= launching.axes;
    }
    for (int axis = 0; axis < (int)sweep->axes.count; axis++)
        if (set_has(others, axis) && axis != threads && sweep->axes.items[axis].tuning &&
            !sweep->axes.items[axis].derived_from &&
            has_only_positive_numbers(sweep, &sweep->axes.items[axis]))
            return axis;
    return -1;
}

static bool read_size_per(Reader *reader, const cJSON *grow) {
    Sweep *sweep = reader->sweep;
    SweepScaling *scaling = &sweep->scaling;
    const cJSON *per = json_member(grow, "per");
    if (per && cJSON_GetArraySize(grow) > 1)
        return reader_fail(reader, per, "the program grows the problem, so \"per\" stands alone");
    if (per) {
        if (!read_workers(reader, per, &scaling->per_axis))
            return false;
        scaling->weak = axes_behind(sweep, scaling->per_axis) & axes_behind(sweep, scaling->axis);
        return true;
    }
    scaling->per_axis = scaling->axis;
    int others = workers_beside_threads(sweep);
    /* A record's config cannot be asked, and has to open. */
    return others < 0 || !sweep->path ||
           reader_fail(reader, grow,
                       "say what the size is for one of, as {\"per\": \"%s\"} or {\"per\": \"%s\"}",
                       sweep->axes.items[others].name, sweep->axes.items[scaling->axis].name);
}

static bool choose_grown_axis(Reader *reader, const cJSON *grow, const cJSON *scaling) {
    Sweep *sweep = reader->sweep;
    const cJSON *axis = json_member(grow, "axis"), *power = json_member(grow, "power");
    sweep->scaling.grown_axis = natural_grown_axis(sweep);
    if (axis && !read_axis_name(reader, axis, &sweep->scaling.grown_axis))
        return false;
    if (power &&
        (!scalar_number(power, &sweep->scaling.growth_power) || sweep->scaling.growth_power < 0.5))
        return reader_expected(reader, power,
                               "a number from 0.5, such as 3 where the work goes with n cubed");
    if (sweep->scaling.grown_axis < 0)
        return reader_fail(reader, scaling,
                           "say which axis grows, as in \"grow\": {\"axis\": \"n\"}, or \"grow\": "
                           "\"none\" if the size is per worker");
    const Axis *grown = &sweep->axes.items[sweep->scaling.grown_axis];
    if (set_has(axes_behind(sweep, sweep->scaling.axis), sweep->scaling.grown_axis))
        return reader_fail(reader, scaling,
                           "the scaling axis cannot be derived from the axis that grows");
    return can_grow(sweep, grown) ||
           reader_expected(reader, axis ? axis : scaling, "a problem axis of numbers above 0");
}

/* A pair grows along y alone. A program that is told only x would solve one problem on any number
 * of workers, and be credited with the grown one. */
static bool check_growth_is_passed(Reader *reader, const cJSON *scaling) {
    const Sweep *sweep = reader->sweep;
    int grown = sweep->scaling.grown_axis;
    const Axis *axis = &sweep->axes.items[grown];
    /* A config in a record has to open even if it would be refused today. */
    if (!axis->sides[1] || !sweep->path)
        return true;
    LIST_EACH (variant, sweep->variants)
        if (variant_grows(sweep, *variant) && !set_has((*variant)->beyond_x, grown))
            return reader_fail(reader, scaling,
                               "only {%s} grows, and variant \"%s\" is not given it; if it takes "
                               "one side of a square, list that under \"axes\" and say \"grow\": "
                               "{\"axis\": \"side\", \"power\": 2}",
                               axis->sides[1], (*variant)->name);
    return true;
}

static bool read_growth(Reader *reader, cJSON *config) {
    static const Setting table[] = {
        {"axis", NULL, 0}, {"power", NULL, 0}, {"baseline", read_flag, 0}, {"per", NULL, 0}, {0}};
    Sweep *sweep = reader->sweep;
    cJSON *grow = json_member(config, "grow"), *scaling = json_member(config, "scaling");
    if (sweep->scaling.axis < 0)
        return reader_fail(
            reader, scaling ? scaling : grow,
            "weak scaling needs a variant that uses {threads}, or a \"scaling_axis\"");
    if (is_per_worker(grow))
        return read_size_per(reader, grow);
    if (grow && !cJSON_IsObject(grow))
        return reader_expected(reader, grow, "\"none\", or an object such as {\"axis\": \"n\"}");
    bool baseline = true;
    if (grow && !settings_read(reader, grow, table, &baseline))
        return false;
    sweep->scaling.skips_grown_baseline = !baseline;
    return choose_grown_axis(reader, grow, scaling) && check_growth_is_passed(reader, scaling);
}

static bool read_scaling(Reader *reader, cJSON *config) {
    Sweep *sweep = reader->sweep;
    const cJSON *scaling = json_member(config, "scaling"),
                *axis = json_member(config, "scaling_axis");
    sweep->scaling.weak = is_per_worker(json_member(config, "grow"));
    int workers = sweep_axis_with_role(sweep, AXIS_IS_WORKERS);
    sweep->scaling.axis = workers >= 0 ? workers : sweep_threads_axis(sweep);
    sweep->scaling.growth_power = 1;
    sweep->scaling.work_is_stated = scaling || sweep->scaling.weak;
    if ((scaling && !read_either(reader, scaling, "strong", "weak", &sweep->scaling.weak)) ||
        (axis && !read_workers(reader, axis, &sweep->scaling.axis)))
        return false;
    if (!sweep->scaling.weak && json_member(config, "grow"))
        reader_warn(reader, json_member(config, "grow"),
                    "this has no effect without \"scaling\": \"weak\"");
    return !sweep->scaling.weak || read_growth(reader, config);
}

/* These hold answers and amounts of work, which are not better one way or the other. */
static bool can_rank(MetricId id) {
    return id != METRIC_VALUE && id != METRIC_FLOPS && id != METRIC_BYTES && id != METRIC_THREADS &&
           id != METRIC_EXCLUDED;
}

/* The heading that tables give a metric names it too. */
static MetricId find_measure(const Metrics *metrics, const char *name) {
    MetricId measure = metrics_find(metrics, name);
    for (MetricId id = 0; measure == NO_METRIC && id < metrics->count; id++)
        if (string_equal(name, metrics->items[id].label))
            measure = id;
    return measure;
}

static bool read_measure(Reader *reader, cJSON *item) {
    Sweep *sweep = reader->sweep;
    const char *name;
    if (!read_text(reader, item, &name))
        return false;
    MetricId measure = find_measure(&sweep->metrics, name);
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
    /* A record must open, though an earlier release took less to be better. */
    const Metric *metric = &sweep->metrics.items[measure];
    if (reader->config_dir && metric_is_user_defined(metric) && !metric->direction_given &&
        !unit_has_direction(metric->unit))
        return reader_fail(reader, item,
                           "is more of %s better, or less? Give that metric \"better\": "
                           "\"higher\" or \"lower\"",
                           name);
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
    LIST_EACH (formula, variant->output.formulas)
        if (formula->metric == METRIC_KERNEL)
            return;
    const MetricRule *unranked = NULL;
    LIST_EACH (rule, variant->output.metric_rules) {
        const Metric *metric = rule_own_metric(reader->sweep, rule);
        if (rule->metric == METRIC_KERNEL)
            return;
        if (!unranked && metric && metric_is_time(metric) && !metric->is_phase &&
            !metric->direction_given)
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
    if (!read_scaling(reader, config))
        return false;
    cJSON *measure = json_member(config, "measure"), *suite = json_member(config, "suite");
    cJSON *match = json_member(config, "baseline_match"),
          *variants = json_member(config, "variants");
    size_t position = 0;
    EACH_OF_ONE_OR_MANY (object, variants)
        if (!measure && position < reader->sweep->variants.count)
            warn_of_unranked_time(reader, object, reader->sweep->variants.items[position++]);
    return (!measure || read_measure(reader, measure)) && (!suite || read_suite(reader, suite)) &&
           (!match || read_baseline_match(reader, match));
}
