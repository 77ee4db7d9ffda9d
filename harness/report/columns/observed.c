#include "report/columns/observed.h"

#include "model/observed.h"

static ColumnValue get_counted(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    return (ColumnValue){NULL, {summary_median(summary, column->subject), NAN, NAN}};
}

static ColumnValue get_observed(Arena *arena, const SummaryColumn *column, const Summary *summary) {
    (void)arena;
    return (ColumnValue){
        NULL, column->subject == NO_METRIC ? NO_ESTIMATE : summary->values[column->subject].median};
}

static SummaryColumn column_for(Arena *arena, const Metric *metric, MetricId id,
                                ColumnGetter *get) {
    bool is_time = metric_is_time(metric);
    bool is_count = !*metric->unit && !metric->higher_is_better;
    return (SummaryColumn){.name = metric->name,
                           .label =
                               arena_printf(arena, "%s%s", metric->label, is_time ? " time" : ""),
                           .kind = is_count ? COLUMN_COUNT : COLUMN_QUANTITY,
                           .get = get,
                           .unit = metric->unit,
                           .subject = id,
                           .lower_is_better = !metric->higher_is_better,
                           .exact = is_count};
}

SummaryColumns observed_columns(Arena *arena, const Sweep *sweep) {
    static const MetricId counted[] = {METRIC_CPU_TIME, METRIC_MAX_RSS, METRIC_PAGE_FAULTS,
                                       METRIC_CONTEXT_SWITCHES};
    SummaryColumns columns = {0};
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        list_push(arena, &columns,
                  column_for(arena, &builtin_metrics[counted[i]], counted[i], get_counted));
    OBSERVED_EACH (id)
        if (!builtin_metrics[id].is_internal)
            list_push(
                arena, &columns,
                column_for(arena, &builtin_metrics[id], observed_id(sweep, id), get_observed));
    return columns;
}
