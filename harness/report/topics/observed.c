/* What the observers saw, and why they could not see the rest. */
#include "report/topics/topic.h"
#include "results/metric_samples.h"

enum { MOST_NOTES = 3 };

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
        if (set_has(observer_giving(summary->sweep, summary->sweep_case->variant, *measure),
                    kind) &&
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

static Table gaps_table(Arena *arena, const Analysis *analysis) {
    Table table = {arena, .title = "What could not be observed"};
    Gaps gaps = gaps_of(arena, analysis);
    LIST_EACH (gap, gaps) {
        table_add_row(&table, ROW_PLAIN, false);
        table_add_text(&table, "variant", gap->variant->name);
        table_add_text(&table, "observer", observer_table[gap->observer].name);
        table_add_decimal(&table, "cases", (double)gap->cases, 0);
        table_add_text(&table, "why", gap->reason);
    }
    return table;
}

/* A sentence for each of the first few gaps that leave a case without one of its measures. */
static void add_gap_notes(Arena *arena, Strings *notes, const Analysis *analysis) {
    Gaps gaps = gaps_of(arena, analysis);
    size_t before = notes->count;
    LIST_EACH (gap, gaps)
        if (gap->costs_a_measure && notes->count - before < MOST_NOTES)
            strings_printf(arena, notes, "The %s observer could not measure %zu case%s of %s: %s.",
                           observer_table[gap->observer].name, gap->cases, plural(gap->cases),
                           gap->variant->name, gap->reason);
}

/* Says so if the GPU's kernel time and the one that the program prints are far apart; else NULL. */
static const char *disagreement(Arena *arena, const Summary *summary) {
    static const double FAR_MORE = 1.25, FAR_LESS = 0.5;
    const Sweep *sweep = summary->sweep;
    const Sample *seen = median_seen_by(arena, sweep, summary->result, OBSERVER_GPU);
    const Sample *timed = samples_reference(&summary->result->samples);
    if (!seen || !timed)
        return NULL;
    double gpu_s = seen->values[observed_id(sweep, OBSERVED_GPU_KERNEL)];
    /* Tracing can lengthen the printed time, so it must be far off with and without that. */
    double traced_s = seen->values[METRIC_KERNEL], plain_s = timed->values[METRIC_KERNEL];
    bool is_more = gpu_s > FAR_MORE * traced_s && gpu_s > FAR_MORE * plain_s;
    if (!is_more && !(gpu_s < FAR_LESS * traced_s && gpu_s < FAR_LESS * plain_s))
        return NULL;
    return arena_printf(
        arena,
        "The GPU ran the kernels of %s for %s, and the program prints a kernel time of %s. %s",
        case_name(arena, sweep, summary->sweep_case, axes_that_vary(sweep), VOICE_SPOKEN),
        duration_text(gpu_s).string, duration_text(plain_s).string,
        is_more
            ? "Either its timer does not wait for the GPU, or gpu_kernel_s includes untimed "
              "work such as a warm-up, which cudaProfilerStart or \"gpu_range\" would leave out."
            : "Most of the printed time goes to something else, such as launches, copies or the "
              "CPU.");
}

static void add_findings(Arena *arena, Strings *notes, const Analysis *analysis) {
    add_gap_notes(arena, notes, analysis);
    size_t before = notes->count;
    bool *noted = arena_array(arena, analysis->sweep->variants.count, sizeof *noted);
    LIST_EACH (tunings, analysis->variants) {
        const Summary *best = tunings->best;
        if (!best || noted[best->sweep_case->variant->position] ||
            notes->count - before == MOST_NOTES)
            continue;
        const char *note = disagreement(arena, best);
        if (note) {
            list_push(arena, notes, note);
            noted[best->sweep_case->variant->position] = true;
        }
    }
}

/* A metric without a unit is a count, or else a fraction that is best at 1. */
static void add_median(Table *table, const Summary *summary, MetricId id) {
    const Metric *metric = &summary->sweep->metrics.items[id];
    const char *heading = measure_phrase(table->arena, summary->sweep, id);
    double median = summary->values[id].median.value;
    if (*metric->unit)
        table_add_rounded(table, heading, rounded_median(summary, id), median);
    else
        table_add_decimal(table, heading, median, metric->higher_is_better ? 3 : 0);
}

static void add_note_if_stale(Table *table, const Summary *summary) {
    table_add_text(table, "notes", summary->result->stale ? flag_name(FLAG_OLD_VERSION) : NULL);
}

static Table metrics_table(Arena *arena, const Analysis *analysis, size_t kind) {
    const Sweep *sweep = analysis->sweep;
    Table table = {arena, .title = observer_table[kind].title};
    MetricIds shown = {0};
    for (MetricId id = 0; id < sweep->metrics.count; id++)
        if (metric_is_shown_for(&sweep->metrics.items[id], kind))
            list_push(arena, &shown, id);
    LIST_EACH (summary, analysis->cases) {
        size_t values = 0;
        LIST_EACH (id, shown)
            values += summary->values[*id].count;
        if (!values)
            continue;
        table_add_case(&table, summary, axes_worth_naming(sweep),
                       summary == summary->tunings->cases.items);
        LIST_EACH (id, shown)
            add_median(&table, summary, *id);
        add_note_if_stale(&table, summary);
    }
    return table;
}

static void add_named_row(Table *table, const RowsLayout *layout, const NamedRow *row) {
    for (size_t i = 0; i < ROW_NAMES && layout->names[i].key; i++)
        table_add_text(table, layout->names[i].heading, row->names[i]);
    for (size_t i = 0; i < ROW_NUMBERS && layout->numbers[i].key; i++) {
        double number = row->numbers[i];
        if (layout->numbers[i].is_time || isnan(number))
            table_add_seconds(table, layout->numbers[i].heading, number);
        else
            table_add_number(table, layout->numbers[i].heading, number_text(number).string, number);
    }
}

static Table rows_table(Arena *arena, const Analysis *analysis, size_t kind) {
    const Sweep *sweep = analysis->sweep;
    const RowsLayout *layout = &observer_table[kind].rows;
    Table table = {arena, .title = layout->title};
    strings_printf(arena, &table.notes, "Each variant is shown at its best tuning. %s",
                   layout->note);
    LIST_EACH (tunings, analysis->variants) {
        const Summary *best = tunings->best;
        const Sample *sample = best ? median_seen_by(arena, sweep, best->result, kind) : NULL;
        NamedRows rows = sample ? sample->observed->rows[kind] : (NamedRows){0};
        LIST_EACH (row, rows) {
            table_add_case(&table, best, axes_that_vary(sweep), row == rows.items);
            add_named_row(&table, layout, row);
            add_note_if_stale(&table, best);
        }
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    if (!analysis->sweep->first_observed)
        return;
    section->introduction = "An observer that works inside the program has samples of its own, "
                            "which count towards no end-to-end time.";
    section_add_table(section, gaps_table, OPEN_UNLESS_HUGE);
    for (ObserverKind kind = 0; kind < OBSERVER_KINDS; kind++) {
        section_add_table_of(section, metrics_table, kind, OPEN_IF_SHORT);
        if (observer_table[kind].rows.title)
            section_add_table_of(section, rows_table, kind, OPEN_IF_SHORT);
    }
}

const Topic topic_observed = {"observed", "What the observers saw", add_findings, fill_section};
