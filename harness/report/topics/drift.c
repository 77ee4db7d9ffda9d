/* Whether the machine was steady: every sample against its case's median, in the order taken,
 * and what the control samples say of each run. */
#include "analysis/run_links.h"
#include "report/topics/topic.h"
#include "report/words/digits.h"
#include "results/metric_samples.h"

enum { FEW_DOTS = 100, MOST_DOTS = 4000, MOST_LINK_NOTES = 4 };

typedef struct {
    const Sample *sample;
    const Variant *variant;
    double ratio;
} Dot;

typedef LIST(Dot) Dots;

static int by_order_taken(const void *a, const void *b) {
    uint32_t left = ((const Dot *)a)->sample->order, right = ((const Dot *)b)->sample->order;
    return (left > right) - (left < right);
}

static Dots collect_dots(Arena *arena, const Analysis *analysis) {
    Dots dots = {0};
    LIST_EACH (summary, analysis->cases) {
        const Distribution *time = &summary->values[analysis->measure];
        Samples samples =
            samples_for_metric(arena, analysis->sweep, summary->result, analysis->measure);
        LIST_EACH (sample, samples) {
            double ratio = sample_time(sample, analysis->measure) / time->median.value;
            if (time->count > 1 && ratio > 0)
                list_push(NULL, &dots, (Dot){sample, summary->sweep_case->variant, ratio});
        }
    }
    if (dots.count)
        qsort(dots.items, dots.count, sizeof *dots.items, by_order_taken);
    return dots;
}

/* A stretch that is too long to show whole keeps its fastest, its slowest and two typical dots. */
static void add_stretch(Chart *chart, Series *const *by_variant, const Dots *dots, size_t from,
                        size_t to) {
    size_t fastest = from, slowest = from;
    for (size_t i = from; i < to; i++) {
        fastest = dots->items[i].ratio < dots->items[fastest].ratio ? i : fastest;
        slowest = dots->items[i].ratio > dots->items[slowest].ratio ? i : slowest;
    }
    for (size_t i = from; i < to; i++)
        if (i == fastest || i == slowest || i == from || i == (from + to) / 2)
            chart_add_plain_point(chart, by_variant[dots->items[i].variant->position],
                                  (double)i + 1, dots->items[i].ratio);
}

static Series **add_variants(Chart *chart, const Sweep *sweep, Mark mark) {
    Series **by_variant = arena_array(chart->arena, sweep->variants.count, sizeof *by_variant);
    for (size_t i = 0; i < sweep->variants.count; i++) {
        const Variant *variant = sweep->variants.items[i];
        if (i < MOST_SERIES)
            by_variant[i] = chart_add_variant(chart, variant->name, mark, variant);
        else if (i == MOST_SERIES)
            by_variant[i] = chart_add_series(chart, "others", mark, CHART_GREY);
        else
            by_variant[i] = by_variant[MOST_SERIES];
    }
    return by_variant;
}

static void fill_section(Section *section, const Analysis *analysis) {
    Arena *arena = section->arena;
    Dots dots = collect_dots(arena, analysis);
    Chart *chart = chart_new(arena, "drift", "Samples in the order taken");
    Series **by_variant =
        add_variants(chart, analysis->sweep, dots.count > FEW_DOTS ? MARK_DOTS : MARK_POINTS);
    size_t stretch = dots.count <= MOST_DOTS ? 1 : dots.count / (MOST_DOTS / 4) + 1;
    for (size_t from = 0; from < dots.count; from += stretch)
        add_stretch(chart, by_variant, &dots, from, MIN(from + stretch, dots.count));
    for (size_t i = 1; i < dots.count; i++)
        if (dots.items[i].sample->run != dots.items[i - 1].sample->run)
            chart_add_tick(chart, &chart->x.opposite, (double)i + 0.5,
                           arena_printf(arena, "run %d", dots.items[i].sample->run->number));
    for (size_t i = 1; dots.count < 10 && i <= dots.count; i++)
        chart_add_tick(chart, &chart->x.ticks, (double)i, arena_printf(arena, "%zu", i));
    chart->caption =
        "A level band means a steady machine. A slope or a step within a run is drift, "
        "which the intervals do not allow for.";
    if (stretch > 1)
        chart->subtitle =
            arena_printf(arena, "of every %zu: the fastest, the slowest and two more", stretch);
    chart->x.label = "Sample";
    chart->x.scale = SCALE_LINEAR;
    chart->y.label =
        arena_printf(arena, "%s over its case's median",
                     capitalised(arena, measure_phrase(arena, analysis->sweep, analysis->measure)));
    chart->y.scale = SCALE_TIGHT;
    chart_finish(chart, &section->charts);
    free(dots.items);
}

static const char *describe_link(Arena *arena, const Analysis *analysis, const RunLevel *level) {
    Shift shift;
    run_levels_shift(&analysis->run_levels[analysis->measure], level->variant, level->parent->run,
                     level->run, &shift);
    if (shift.margin > WIDEST_LINK_MARGIN)
        return arena_printf(arena,
                            "The control samples of %s scatter too much to link run %d to run %d.",
                            level->variant->name, level->run->number, level->parent->run->number);
    bool is_rate = analysis->sweep->metrics.items[analysis->measure].higher_is_better;
    double log_speed = is_rate ? shift.log_factor : -shift.log_factor;
    Estimate speedup = {exp(log_speed), exp(log_speed - shift.margin),
                        exp(log_speed + shift.margin)};
    SpokenSpeedup said = spoken_speedup(arena, analysis->sweep, speedup, analysis->measure);
    return arena_printf(arena,
                        "By %zu control sample%s, %s %s %s in run %d %s in run %d. Speedups across "
                        "the two runs allow for that.",
                        level->controls, plural(level->controls), level->variant->name, said.verb,
                        said.amount, level->run->number, said.than, level->parent->run->number);
}

void drift_add_notes(Arena *arena, Strings *notes, const Analysis *analysis) {
    size_t links = 0;
    unsigned flags = 0;
    LIST_EACH (summary, analysis->cases)
        flags |= summary->flags;
    LIST_EACH (level, analysis->run_levels[analysis->measure].levels)
        if (set_has(flags, FLAG_OTHER_RUN) && (*level)->controls && ++links <= MOST_LINK_NOTES)
            list_push(arena, notes, describe_link(arena, analysis, *level));
    if (links > MOST_LINK_NOTES)
        list_push(arena, notes, "Control samples link other runs and variants likewise.");
}

const Topic topic_drift = {"drift", "Drift", NULL, fill_section};
