/* What the observers saw, and why they could not see the rest. */
#include "report/table/cells.h"
#include "report/topics/observer_gaps.h"
#include "report/topics/topic.h"
#include "report/words/names.h"
#include "results/metric_samples.h"

static void add_median(Table *table, const Summary *summary, ObservedId id) {
    MetricId metric = observed_id(summary->sweep, id);
    double median = summary->values[metric].median.value;
    if (*observed_metrics[id].metric.unit || isnan(median))
        table_add_rounded(table, rounded_median(summary, metric), median);
    else
        table_add_number(
            table, arena_printf(table->arena, "%.*f", id == OBSERVED_LOAD_BALANCE ? 3 : 0, median),
            median);
}

static bool is_column_of(ObservedId id, ObserverKind kind) {
    return id < OBSERVED_COLUMNS && observed_metrics[id].observer == kind;
}

static bool has_values_from(const Summary *summary, ObserverKind kind) {
    for (ObservedId id = 0; id < OBSERVED_METRICS; id++)
        if (is_column_of(id, kind) && summary->values[observed_id(summary->sweep, id)].count)
            return true;
    return false;
}

static Table table_for(Arena *arena, const Analysis *analysis, ObserverKind kind,
                       const char *title) {
    const Sweep *sweep = analysis->sweep;
    uint32_t axes = axes_worth_naming(sweep);
    Table table = table_of_cases(arena, title, sweep, axes);
    for (ObservedId id = 0; id < OBSERVED_METRICS; id++)
        if (is_column_of(id, kind))
            table_add_column(&table, measure_phrase(arena, sweep, observed_id(sweep, id)), true);
    LIST_EACH (summary, analysis->cases) {
        if (!has_values_from(summary, kind))
            continue;
        table_add_case(&table, sweep, summary->sweep_case, axes,
                       summary == summary->tunings->cases.items);
        for (ObservedId id = 0; id < OBSERVED_METRICS; id++)
            if (is_column_of(id, kind))
                add_median(&table, summary, id);
    }
    return table;
}

static Table openmp_table(Arena *arena, const Analysis *analysis) {
    return table_for(arena, analysis, OBSERVER_OPENMP, "OpenMP regions");
}

static Table gpu_table(Arena *arena, const Analysis *analysis) {
    return table_for(arena, analysis, OBSERVER_GPU, "GPU kernels and copies");
}

static Table energy_table(Arena *arena, const Analysis *analysis) {
    return table_for(arena, analysis, OBSERVER_ENERGY, "Energy");
}

/* The observed sample whose kernel time is the median, or the lower of the middle two; or NULL. */
static const Sample *median_gpu_sample(Arena *arena, const Summary *summary) {
    MetricId id = observed_id(summary->sweep, OBSERVED_GPU_KERNEL);
    const Distribution *times = &summary->values[id];
    Samples samples = samples_seen_by(arena, summary->sweep, summary->result, OBSERVER_GPU);
    LIST_EACH (sample, samples)
        if (times->count && sample->values[id] == times->sorted[(times->count - 1) / 2])
            return sample;
    return NULL;
}

static Table kernel_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    uint32_t axes = axes_that_vary(sweep);
    Table table = table_of_cases(arena, "The longest GPU kernels", sweep, axes);
    table_add_column(&table, "kernel", false);
    table_add_column(&table, "launches", true);
    table_add_column(&table, "time", true);
    list_push(arena, &table.notes,
              "Each variant is shown at its best tuning. A time is the sum over launches, which on "
              "several streams can be more than the GPU kernel time.");
    LIST_EACH (tunings, analysis->variants) {
        const Sample *sample = tunings->best ? median_gpu_sample(arena, tunings->best) : NULL;
        KernelTotals kernels = sample ? sample->observed->kernels : (KernelTotals){0};
        LIST_EACH (kernel, kernels) {
            table_add_case(&table, sweep, tunings->best->sweep_case, axes, kernel == kernels.items);
            table_add_text(&table, kernel->name);
            table_add_number(&table, number_text(kernel->launches).string, kernel->launches);
            table_add_rounded(&table, rounded_seconds((Estimate){kernel->seconds, NAN, NAN}),
                              kernel->seconds);
        }
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    if (!analysis->sweep->first_observed)
        return;
    section->introduction = "OpenMP and the GPU are observed in samples of their own, which count "
                            "towards no end-to-end time.";
    section_add_table(section, observer_gaps_table, OPEN_UNLESS_HUGE);
    section_add_table(section, openmp_table, OPEN_IF_SHORT);
    section_add_table(section, gpu_table, OPEN_IF_SHORT);
    section_add_table(section, kernel_table, OPEN_IF_SHORT);
    section_add_table(section, energy_table, OPEN_IF_SHORT);
}

const Topic topic_observed = {"observed", "What the observers saw", observer_gaps_add_notes,
                              fill_section};
