/* What the observers saw, and why they could not see the rest. */
#include "report/names.h"
#include "report/table/cells.h"
#include "report/topics/topic.h"
#include "results/metric_samples.h"

enum { MOST_GAP_FINDINGS = 3 };

static void add_median(Table *table, const Summary *summary, MetricId id) {
    Estimate median = summary->values[id].median;
    if (*summary->sweep->metrics.items[id].unit)
        table_add_figure(table, figure_median(summary, id), median.value);
    else
        table_add_number(
            table, isnan(median.value) ? "" : number_text(round(median.value * 1e3) / 1e3).string,
            median.value);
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
                add_median(&table, summary, observed_id(sweep, id));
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
            table_add_figure(&table, figure_seconds((Estimate){kernel->seconds, NAN, NAN}),
                             kernel->seconds);
        }
    }
    return table;
}

/* The cases of a variant that lack an observer's values for one reason. */
typedef struct {
    const Variant *variant;
    ObserverKind observer;
    const char *reason;
    size_t cases;
    bool costs_a_measure;
} Gap;

typedef LIST(Gap) Gaps;

static bool lacks_measure_from(const Summary *summary, ObserverKind kind) {
    LIST_EACH (measure, summary->sweep->measures)
        if (observer_giving(summary->sweep, summary->sweep_case->variant, *measure) >> kind & 1 &&
            !summary->values[*measure].count)
            return true;
    return false;
}

static void count_gap(Arena *arena, Gaps *gaps, Gap gap) {
    LIST_EACH (known, *gaps) {
        if (known->variant == gap.variant && known->observer == gap.observer &&
            string_equal(known->reason, gap.reason)) {
            known->cases++;
            return;
        }
    }
    list_push(arena, gaps, gap);
}

static Gaps gaps_of(Arena *arena, const Analysis *analysis) {
    Gaps gaps = {0};
    LIST_EACH (summary, analysis->cases) {
        for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
            const char *reason = observer_gap(arena, analysis->sweep, summary->result, kind);
            if (reason)
                count_gap(arena, &gaps,
                          (Gap){summary->sweep_case->variant, kind, reason, 1,
                                lacks_measure_from(summary, kind)});
        }
    }
    return gaps;
}

static Table gap_table(Arena *arena, const Analysis *analysis) {
    static const char *const headings[] = {"variant", "observer", "cases", "why", NULL};
    Table table = table_of_text(arena, "What could not be observed", headings);
    Gaps gaps = gaps_of(arena, analysis);
    LIST_EACH (gap, gaps) {
        table_add_row(&table, ROW_PLAIN, false);
        table_add_text(&table, gap->variant->name);
        table_add_text(&table, observer_names[gap->observer]);
        table_add_count(&table, gap->cases);
        table_add_text(&table, gap->reason);
    }
    return table;
}

/* A gap that empties a column of the speedup table is worth a place at the top of the page. */
static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    Gaps gaps = gaps_of(arena, analysis);
    size_t before = findings->count;
    LIST_EACH (gap, gaps)
        if (gap->costs_a_measure && findings->count - before < MOST_GAP_FINDINGS)
            list_push(arena, findings,
                      arena_printf(arena, "The %s observer could not measure %zu case%s of %s: %s.",
                                   observer_names[gap->observer], gap->cases, plural(gap->cases),
                                   gap->variant->name, gap->reason));
}

static void fill_section(Section *section, const Analysis *analysis) {
    if (!analysis->sweep->first_observed)
        return;
    section->introduction = "OpenMP and the GPU are observed in samples of their own, which count "
                            "towards no end-to-end time.";
    section_add_table(section, gap_table, OPEN_UNLESS_HUGE);
    section_add_table(section, openmp_table, OPEN_IF_SHORT);
    section_add_table(section, gpu_table, OPEN_IF_SHORT);
    section_add_table(section, kernel_table, OPEN_IF_SHORT);
    section_add_table(section, energy_table, OPEN_IF_SHORT);
}

const Topic topic_observed = {"observed", "What the observers saw", add_findings, fill_section};
