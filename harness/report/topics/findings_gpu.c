/* Whether the GPU pays once start-up and copies are counted. */
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "report/names.h"
#include "report/topics/findings.h"

static void add_verdict(Text *text, Arena *arena, const Sweep *sweep, const Slice *slice,
                        const Crossover *crossover) {
    bool ordered = slice->axis >= 0 && axis_is_numeric(&sweep->axes.items[slice->axis]);
    size_t count = crossover->duels.count;
    const char *others =
        values_name(arena, sweep, crossover->duels.items[0].gpu->spec->problem->values,
                    axes_that_vary(sweep) & ~(slice->axis < 0 ? 0 : 1u << slice->axis));
    if (*others)
        text_printf(text, "with %s, ", others);
    if (!crossover->wins)
        text_printf(text, "the GPU never beats the best CPU variant%s",
                    *others ? "" : " in this sweep");
    else if (crossover->wins == count)
        text_printf(text, "the GPU beats the best CPU variant%s",
                    count > 1 ? " on every problem measured" : "");
    else if (crossover->from && ordered)
        text_printf(
            text, "the GPU beats the best CPU variant from %s up",
            values_name(arena, sweep, crossover->from->gpu->spec->values, 1u << slice->axis));
    else
        text_printf(text, "the GPU beats the best CPU variant on %zu of %zu problems",
                    crossover->wins, count);
}

static void add_largest_overhead(Text *text, const Summary *gpu) {
    Phases phases;
    if (!phases_of(gpu, &phases))
        return;
    Phase largest = 0;
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (phases.seconds[phase] > phases.seconds[largest])
            largest = phase;
    if (largest != PHASE_KERNEL)
        text_printf(text, " The kernel is only %s of its time; %s is %s.",
                    percent_text(phases.seconds[PHASE_KERNEL] / phases.total).string,
                    phase_name(largest),
                    percent_text(phases.seconds[largest] / phases.total).string);
}

static void add_last_duel(Text *text, Arena *arena, const Sweep *sweep, const Duel *duel) {
    text_printf(text, ". Its speedup%s, %s over %s, is ",
                at_problem(arena, sweep, duel->gpu->spec->problem), duel->gpu->spec->variant->name,
                tuned_name(arena, sweep, duel->cpu->spec));
    text_add_ratio(text, duel->lead[MEASURE_E2E]);
    if (estimate_exists(duel->lead[MEASURE_KERNEL])) {
        text_add(text, ", against ");
        text_add_ratio(text, duel->lead[MEASURE_KERNEL]);
        text_add(text, " between the best kernel times");
    }
    text_add_char(text, '.');
    add_largest_overhead(text, duel->gpu);
}

void findings_add_gpu(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Slices slices = slices_along(arena, analysis, main_axis(sweep));
    const Slice *slice = headline_slice(sweep, &slices);
    if (!slice)
        return;
    Crossover crossover = slice_crossover(arena, slice, false);
    if (!crossover.duels.count)
        return;
    Text text = {0};
    bool some_skip = contest_fastest(slice->contests.items[0], SIDE_ANY, true, MEASURE_E2E);
    text_add(&text, some_skip ? "End to end, and skipping no work, " : "End to end, ");
    add_verdict(&text, arena, sweep, slice, &crossover);
    add_last_duel(&text, arena, sweep, &crossover.duels.items[crossover.duels.count - 1]);
    list_push(arena, findings, text_finish(&text, arena));
}
