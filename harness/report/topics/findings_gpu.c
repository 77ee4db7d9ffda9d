/* Whether the GPU pays once start-up and copies are counted. */
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "report/names.h"
#include "report/topics/findings.h"

static void add_verdict(Text *text, Arena *arena, const Sweep *sweep, const Slice *slice,
                        const Crossover *crossover) {
    bool ordered = slice->axis >= 0 && axis_is_numeric(&sweep->axes.items[slice->axis]);
    size_t count = crossover->pairs.count;
    const char *others =
        values_name(arena, sweep, crossover->pairs.items[0].gpu->sweep_case->problem->values,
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
            values_name(arena, sweep, crossover->from->gpu->sweep_case->values, 1u << slice->axis));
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

static void add_last_pair(Text *text, Arena *arena, const Sweep *sweep, const CpuVersusGpu *pair) {
    text_printf(text, ". Its speedup%s, %s over %s, is ",
                at_problem(arena, sweep, pair->gpu->sweep_case->problem),
                pair->gpu->sweep_case->variant->name,
                tuned_name(arena, sweep, pair->cpu->sweep_case));
    text_add_ratio(text, pair->e2e_lead);
    if (estimate_exists(pair->kernel_lead)) {
        text_add(text, ", against ");
        text_add_ratio(text, pair->kernel_lead);
        text_add(text, " between the best kernel times");
    }
    text_add_char(text, '.');
    add_largest_overhead(text, pair->gpu);
}

void findings_add_gpu(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Slices slices = slices_along(arena, analysis, main_axis(sweep));
    const Slice *slice = headline_slice(sweep, &slices);
    if (!slice)
        return;
    Crossover crossover = slice_crossover(arena, slice, false);
    if (!crossover.pairs.count)
        return;
    Text text = {0};
    bool some_skip = problem_fastest(slice->problems.items[0], SIDE_ANY, true, METRIC_E2E);
    text_add(&text, some_skip ? "End to end, and skipping no work, " : "End to end, ");
    add_verdict(&text, arena, sweep, slice, &crossover);
    add_last_pair(&text, arena, sweep, &crossover.pairs.items[crossover.pairs.count - 1]);
    list_push(arena, findings, text_finish(&text, arena));
}
