#include "report/columns/columns.h"

#include "analysis/trend.h"
#include "config/names.h"
#include "model/observed.h"
#include "report/words/names.h"
#include "report/words/scaling_notes.h"
#include "results/machine_name.h"

static ColumnValue of_text(const char *text) {
    return (ColumnValue){text, NO_ESTIMATE};
}

static ColumnValue of_estimate(Estimate estimate) {
    return (ColumnValue){NULL, estimate};
}

static ColumnValue of_number(double number) {
    return of_estimate((Estimate){number, NAN, NAN});
}

static ColumnValue get_variant(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena, (void)column;
    return of_text(summary->sweep_case->variant->name);
}

static ColumnValue get_axis(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    const AxisValue *value = summary->sweep_case->values[column->subject];
    return value ? (ColumnValue){value->text, {value->number, NAN, NAN}} : of_text(NULL);
}

static ColumnValue get_median(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    MetricId id = column->subject;
    return of_estimate(id == NO_METRIC ? NO_ESTIMATE : summary->values[id].median);
}

static ColumnValue get_counted(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    return of_number(summary_median(summary, column->subject));
}

static ColumnValue get_speedup(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    return of_estimate(summary->speedup[column->subject]);
}

static ColumnValue get_machine(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)column;
    return of_text(
        machine_column_text(arena, summary->sweep, summary->sweep_case, summary->result->machine));
}

static ColumnValue get_scaling_note(Arena *arena, const SummaryColumn *column,
                                    const Summary *summary) {
    (void)column;
    return of_text(scaling_note(arena, summary));
}

const SummaryColumn VARIANT_COLUMN = {"variant", "variant", COLUMN_TEXT, .get = get_variant};

static const MetricId timers[] = {METRIC_KERNEL, METRIC_E2E};

/* The columns that every sweep has, in the order of summary.csv. */
typedef enum {
    FACT_STATUS,
    FACT_SAMPLES,
    FACT_EFFICIENCY,
    FACT_KARP_FLATT,
    FACT_VERIFIED,
    FACT_FLAGS,
    FACT_SCALING_SPEEDUP,
    FACT_GFLOP_PER_S,
    FACT_GB_PER_S,
    FACT_LIMIT_SHARE,
    FACT_SKIPS_WORK,
    FACT_REASON,
    FACT_EFFICIENCY_OF,
    FACT_LESS_PRECISE,
    FACT_ANSWER_ERROR
} Fact;

static const SummaryColumn facts[] = {
    [FACT_STATUS] = {"status", "status", .kind = COLUMN_TEXT},
    [FACT_SAMPLES] = {"samples", "samples", .kind = COLUMN_COUNT},
    [FACT_EFFICIENCY] = {"efficiency", "efficiency", COLUMN_FRACTION, .of_scaling = true},
    [FACT_KARP_FLATT] = {"karp_flatt", "Karp-Flatt fraction", COLUMN_FRACTION,
                         .lower_is_better = true, .of_scaling = true},
    [FACT_VERIFIED] = {"verified", "verified", .kind = COLUMN_TEXT},
    [FACT_FLAGS] = {"flags", "flags", .kind = COLUMN_TEXT},
    [FACT_SCALING_SPEEDUP] = {"scaling_speedup", "scaling speedup", COLUMN_RATIO,
                              .of_scaling = true},
    [FACT_GFLOP_PER_S] = {"gflop_per_s", "arithmetic rate", COLUMN_QUANTITY, .unit = "GFLOP/s"},
    [FACT_GB_PER_S] = {"gb_per_s", "memory rate", COLUMN_QUANTITY, .unit = "GB/s"},
    [FACT_LIMIT_SHARE] = {"limit_share", "share of the limit", .kind = COLUMN_FRACTION},
    [FACT_SKIPS_WORK] = {"skips_work", "skips work", .kind = COLUMN_TEXT},
    [FACT_REASON] = {"reason", "reason", .kind = COLUMN_TEXT},
    [FACT_EFFICIENCY_OF] = {"efficiency_of", "efficiency of", .kind = COLUMN_TEXT},
    [FACT_LESS_PRECISE] = {"less_precise", "less precise", .kind = COLUMN_TEXT},
    [FACT_ANSWER_ERROR] = {"answer_error", "error of the answer", COLUMN_FRACTION,
                           .lower_is_better = true},
};

static ColumnValue in_billions(Estimate rate) {
    return of_estimate((Estimate){rate.value / 1e9, rate.lo / 1e9, rate.hi / 1e9});
}

static ColumnValue get_fact(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    const Variant *variant = summary->sweep_case->variant;
    bool scales = estimate_exists(summary->efficiency);
    switch ((Fact)column->subject) {
    case FACT_STATUS:
        return of_text(status_name(summary->result->status));
    case FACT_SAMPLES:
        return of_number((double)summary->samples);
    case FACT_EFFICIENCY:
        return of_estimate(summary->efficiency);
    case FACT_KARP_FLATT:
        return of_number(summary->karp_flatt);
    case FACT_VERIFIED:
        return of_text(verified_name(summary->result->verified));
    case FACT_FLAGS:
        return of_text(flags_phrase(arena, summary->flags, " "));
    case FACT_SCALING_SPEEDUP:
        return of_estimate(scales ? summary->own_speedup : NO_ESTIMATE);
    case FACT_GFLOP_PER_S:
        return in_billions(summary->rate[RATE_FLOPS]);
    case FACT_GB_PER_S:
        return in_billions(summary->rate[RATE_BYTES]);
    case FACT_LIMIT_SHARE:
        return of_number(summary->limit_share);
    case FACT_SKIPS_WORK:
        return of_text(variant->skips_work ? "true" : "false");
    case FACT_REASON:
        return of_text(summary->result->reason);
    case FACT_EFFICIENCY_OF:
        return of_text(scales ? summary->sweep->metrics.items[summary->scaling_measure].name
                              : NULL);
    case FACT_LESS_PRECISE:
        return of_text(variant->less_precise ? "true" : "false");
    case FACT_ANSWER_ERROR:
        return of_number(summary_answer_error(summary));
    }
    return of_text(NULL);
}

static SummaryColumn fact_column(Fact fact) {
    SummaryColumn column = facts[fact];
    column.get = get_fact;
    column.subject = fact;
    return column;
}

SummaryColumn median_column(Arena *arena, const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    return (SummaryColumn){metric->name,
                           measure_phrase(arena, sweep, id),
                           COLUMN_QUANTITY,
                           get_median,
                           metric->unit,
                           id,
                           .lower_is_better = !metric->higher_is_better};
}

bool column_is_median(const SummaryColumn *column) {
    return column->get == get_median;
}

const char *speedup_column_name(Arena *arena, const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    bool is_timer = id == METRIC_KERNEL || id == METRIC_E2E;
    return arena_printf(arena, "%s_speedup", is_timer ? metric->stem : metric->name);
}

SummaryColumn speedup_column(Arena *arena, const Sweep *sweep, MetricId id) {
    const Metric *metric = &sweep->metrics.items[id];
    return (SummaryColumn){speedup_column_name(arena, sweep, id),
                           arena_printf(arena, "%s speedup", metric->label), COLUMN_RATIO,
                           get_speedup, .subject = id};
}

static void add_with_interval(Arena *arena, SummaryColumns *columns, SummaryColumn column) {
    static const char *const suffixes[] = {[PART_VALUE] = "", [PART_LO] = "_lo", [PART_HI] = "_hi"};
    const char *name = column.name;
    for (column.part = PART_VALUE; column.part <= PART_HI; column.part++) {
        column.name = arena_printf(arena, "%s%s", name, suffixes[column.part]);
        list_push(arena, columns, column);
    }
}

/* The columns that every sweep has between its axes and its own metrics. */
static SummaryColumns fixed_columns(Arena *arena, const Sweep *sweep) {
    SummaryColumns columns = {0};
    for (Fact fact = FACT_STATUS; fact <= FACT_SAMPLES; fact++)
        list_push(arena, &columns, fact_column(fact));
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        add_with_interval(arena, &columns, median_column(arena, sweep, timers[i]));
    for (size_t i = 0; i < COUNT_OF(timers); i++)
        add_with_interval(arena, &columns, speedup_column(arena, sweep, timers[i]));
    for (Fact fact = FACT_EFFICIENCY; fact <= FACT_REASON; fact++)
        list_push(arena, &columns, fact_column(fact));
    return columns;
}

/* With machines side by side it is an axis, but it keeps its place after the older columns. */
static SummaryColumn machine_column(const Sweep *sweep) {
    int axis = sweep_machine_axis(sweep);
    return (SummaryColumn){machine_column_name(sweep), "machine",
                           axis < 0 ? COLUMN_TEXT : COLUMN_AXIS, get_machine,
                           .subject = axis < 0 ? 0 : (size_t)axis};
}

static const SummaryColumn *column_named(const SummaryColumns *columns, const char *name) {
    LIST_EACH (column, *columns)
        if (string_equal(column->name, name))
            return column;
    return NULL;
}

typedef struct {
    Arena *arena;
    SummaryColumns columns;
    Strings claimed;
} Header;

static void add_column(Header *header, SummaryColumn column, const char *prefix) {
    column.name = name_claim(header->arena, &header->claimed, column.name, prefix);
    list_push(header->arena, &header->columns, column);
}

static void add_observed_column(Header *header, const Metric *metric, MetricId id,
                                ColumnGetter *get) {
    bool is_count = !*metric->unit && !metric->higher_is_better;
    SummaryColumn column = {
        metric->name,
        arena_printf(header->arena, "%s%s", metric->label, metric_is_time(metric) ? " time" : ""),
        is_count ? COLUMN_COUNT : COLUMN_QUANTITY,
        get,
        metric->unit,
        id,
        .lower_is_better = !metric->higher_is_better,
        .exact = is_count};
    add_column(header, column, "observed_");
}

/* What the system counts and what observers see, whether or not the sweep observes anything. */
static void add_observed_columns(Header *header, const Sweep *sweep) {
    static const MetricId counted[] = {METRIC_CPU_TIME, METRIC_MAX_RSS, METRIC_PAGE_FAULTS,
                                       METRIC_CONTEXT_SWITCHES};
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        add_observed_column(header, &builtin_metrics[counted[i]], counted[i], get_counted);
    OBSERVED_EACH (id)
        if (id < OBSERVED_AFTER_0_2_0 && !builtin_metrics[id].is_internal)
            add_observed_column(header, &builtin_metrics[id], observed_id(sweep, id), get_median);
}

/* These come last, so that every column of 0.2.0 keeps its place. A measure has its column already.
 */
static void add_later_observed_columns(Header *header, const Sweep *sweep) {
    OBSERVED_EACH (id)
        if (id >= OBSERVED_AFTER_0_2_0 && !builtin_metrics[id].is_internal &&
            !sweep_has_measure(sweep, observed_id(sweep, id)))
            add_observed_column(header, &builtin_metrics[id], observed_id(sweep, id), get_median);
}

/* The intervals and speedups of the user's metrics, and of a measure that is no timer. */
static void add_metric_estimates(Header *header, const Sweep *sweep) {
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        const Metric *metric = &sweep->metrics.items[id];
        if (id == METRIC_KERNEL || id == METRIC_E2E ||
            !(metric_is_user_defined(metric) || sweep_has_measure(sweep, id)))
            continue;
        SummaryColumns wanted = {0};
        add_with_interval(header->arena, &wanted, median_column(header->arena, sweep, id));
        add_with_interval(header->arena, &wanted, speedup_column(header->arena, sweep, id));
        const SummaryColumn *same = column_named(&header->columns, metric->name);
        bool has_median = metric_is_user_defined(metric) || (same && same->kind != COLUMN_AXIS);
        for (size_t i = has_median ? 1 : 0; i < wanted.count; i++)
            add_column(header, wanted.items[i], "standard_");
    }
}

/* Columns claim their names from left to right, except that the fixed ones go before the axes. */
SummaryColumns summary_columns(Arena *arena, const Sweep *sweep) {
    Header header = {.arena = arena};
    SummaryColumns fixed = fixed_columns(arena, sweep);
    LIST_EACH (column, fixed)
        list_push(arena, &header.claimed, column->name);
    add_column(&header, VARIANT_COLUMN, "standard_");
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const Axis *axis = &sweep->axes.items[i];
        if (axis->role != AXIS_IS_MACHINE)
            add_column(&header,
                       (SummaryColumn){axis->name, axis->name, COLUMN_AXIS, get_axis, .subject = i},
                       "axis_");
    }
    LIST_EACH (column, fixed)
        list_push(arena, &header.columns, *column);
    for (MetricId id = 0; id < sweep->metrics.count; id++) {
        SummaryColumn column = median_column(arena, sweep, id);
        column.exact = true;
        if (metric_is_user_defined(&sweep->metrics.items[id]))
            add_column(&header, column, "metric_");
    }
    add_column(&header, machine_column(sweep), "standard_");
    for (Fact fact = FACT_EFFICIENCY_OF; fact < COUNT_OF(facts); fact++)
        add_column(&header, fact_column(fact), "standard_");
    add_observed_columns(&header, sweep);
    add_metric_estimates(&header, sweep);
    add_later_observed_columns(&header, sweep);
    add_column(
        &header,
        (SummaryColumn){"scaling_note", "scaling note", COLUMN_TEXT, .get = get_scaling_note},
        "standard_");
    return header.columns;
}

static ColumnValue get_side(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    const AxisValue *pair = summary->sweep_case->values[column->subject];
    if (!pair)
        return of_text(NULL);
    const Axis *axis = &summary->sweep->axes.items[column->subject];
    int side = string_equal(column->name, axis->sides[0]) ? pair->x : pair->y;
    return (ColumnValue){arena_printf(arena, "%d", side), {side, NAN, NAN}};
}

SummaryColumns selectable_columns(Arena *arena, const Sweep *sweep) {
    SummaryColumns columns = summary_columns(arena, sweep);
    for (size_t i = 0; i < sweep->axes.count; i++) {
        const char *const *sides = sweep->axes.items[i].sides;
        for (size_t side = 0; side < 2 && sides[side]; side++)
            list_push(
                arena, &columns,
                (SummaryColumn){sides[side], sides[side], COLUMN_COUNT, get_side, .subject = i});
    }
    return columns;
}

SummaryColumn standard_column(Arena *arena, const Sweep *sweep, const char *name) {
    SummaryColumns fixed = fixed_columns(arena, sweep);
    return *column_named(&fixed, name);
}

ColumnRefs columns_of_axes(Arena *arena, const Sweep *sweep, uint32_t axes) {
    SummaryColumns all = summary_columns(arena, sweep);
    ColumnRefs columns = {0};
    LIST_EACH (column, all)
        if (column->kind == COLUMN_AXIS && set_has(axes, column->subject))
            list_push(arena, &columns, column);
    return columns;
}

bool columns_contain(const ColumnRefs *columns, const SummaryColumn *column) {
    LIST_EACH (other, *columns)
        if (string_equal((*other)->name, column->name))
            return true;
    return false;
}

bool summary_column_find(const SummaryColumns *columns, const char *name, const char *place,
                         const SummaryColumn **column, Error *error) {
    *column = column_named(columns, name);
    if (*column)
        return true;
    Arena arena SCOPED(arena_release) = {0};
    Strings names = {0};
    LIST_EACH (known, *columns)
        if (known->part == PART_VALUE)
            list_push(&arena, &names, known->name);
    error_format(error, ERROR_USAGE, "%s: summary.csv has no column \"%s\"%s", place, name,
                 suggestion_for(&arena, name, &names));
    return false;
}

ColumnValue summary_column_value(Arena *arena, const SummaryColumn *column,
                                 const Summary *summary) {
    ColumnValue value = column->get(arena, column, summary);
    if (column->part == PART_VALUE)
        return value;
    return of_number(column->part == PART_LO ? value.number.lo : value.number.hi);
}

bool summary_column_is_speedup(const SummaryColumn *column) {
    return column->get == get_speedup && column->part == PART_VALUE;
}

bool column_is_measured(const SummaryColumn *column) {
    return column->kind == COLUMN_QUANTITY || column->kind == COLUMN_RATIO ||
           column->kind == COLUMN_FRACTION;
}

bool grouping_column_find(const SummaryColumns *columns, PlacedText name,
                          const SummaryColumn **column, Error *error) {
    if (!summary_column_find(columns, name.text, name.place, column, error))
        return false;
    return !column_is_measured(*column) ||
           error_usage(error, "%s: expected \"variant\" or an axis, found the result \"%s\"",
                       name.place, name.text);
}

const char *column_text(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    ColumnValue value = summary_column_value(arena, column, summary);
    if (value.text || !estimate_exists(value.number))
        return value.text;
    return arena_string(arena, number_text(value.number.value).string);
}

bool column_is_axis(const SummaryColumn *column, int axis) {
    return column->kind == COLUMN_AXIS && (int)column->subject == axis;
}

bool column_is_numeric(const Sweep *sweep, const SummaryColumn *column) {
    if (column->kind != COLUMN_AXIS)
        return column->kind != COLUMN_TEXT;
    const Axis *axis = &sweep->axes.items[column->subject];
    return (axis->type != AXIS_PAIR || axis->role == AXIS_IS_SIZE) && axis_is_numeric(axis);
}
