/* Whether the GPU pays once start-up and copies are counted. */
#include "analysis/phases.h"
#include "analysis/trend.h"
#include "cases/growth.h"
#include "report/topics/topic.h"

/* "2 ranks", where workers bring their own work and the verdict holds for that many; else "". */
static const char *workers_compared(Arena *arena, const Sweep *sweep, const Crossover *crossover) {
    Strings counts = {0};
    LIST_EACH (pair, crossover->pairs) {
        const Case *cpu = pair->cpu->sweep_case, *gpu = pair->gpu->sweep_case;
        const Case *own = cpu->variant->axes & axes_of_any_own_size(sweep) ? cpu : gpu;
        strings_add_once(arena, &counts,
                         values_name(arena, sweep, own->values,
                                     axes_of_own_size(sweep, own->variant), VOICE_SPOKEN));
    }
    return counts.count == 1 ? counts.items[0] : "the most workers that both sides ran";
}

static void add_verdict(Text *text, Arena *arena, const Sweep *sweep, const Slice *slice,
                        const Crossover *crossover) {
    bool ordered = slice->axis >= 0 && axis_is_numeric(&sweep->axes.items[slice->axis]);
    size_t count = crossover->pairs.count;
    const char *others = values_name(
        arena, sweep, crossover->pairs.items[0].gpu->sweep_case->problem->values,
        axes_that_vary(sweep) & ~(slice->axis < 0 ? 0 : 1u << slice->axis), VOICE_SPOKEN);
    others = comma_joined(arena, others, workers_compared(arena, sweep, crossover));
    if (*others)
        text_printf(text, "with %s, ", others);
    if (!crossover->wins)
        text_printf(text, "the GPU never beats the best CPU variant%s",
                    *others ? "" : " in this sweep");
    else if (crossover->wins == count)
        text_printf(text, "the GPU beats the best CPU variant%s",
                    count > 1 ? " on every problem measured" : "");
    else if (crossover->from && ordered)
        text_printf(text, "the GPU beats the best CPU variant from %s up",
                    values_name(arena, sweep, crossover->from->gpu->sweep_case->values,
                                1u << slice->axis, VOICE_SPOKEN));
    else
        text_printf(text, "the GPU beats the best CPU variant on %zu of %zu problems",
                    crossover->wins, count);
}

static void add_largest_overhead(Text *text, Arena *arena, const Summary *gpu) {
    Phases phases = phases_of(arena, gpu);
    const Phase *largest = NULL, *kernel = NULL;
    LIST_EACH (phase, phases) {
        if (!largest || phase->whole_seconds > largest->whole_seconds)
            largest = phase;
        if (phase->metric == METRIC_KERNEL && phase->whole_seconds > 0)
            kernel = phase;
    }
    double total = gpu->values[METRIC_E2E].median.value;
    if (kernel && largest != kernel)
        text_printf(text, " The kernel is only %s of its time; %s is %s.",
                    percent_text(kernel->whole_seconds / total).string, largest->label,
                    percent_text(largest->whole_seconds / total).string);
}

static const char *pair_finding(Arena *arena, const Sweep *sweep, const CpuVersusGpu *pair) {
    Text text = {0};
    SpokenSpeedup said = spoken_speedup(arena, sweep, pair->e2e_lead, METRIC_E2E);
    text_printf(&text, "%s%s %s %s %s %s, start to exit",
                opening_at_problem(arena, sweep, pair->gpu->sweep_case->problem),
                pair->gpu->sweep_case->variant->name, said.verb, said.amount, said.than,
                tuned_name(arena, pair->cpu, VOICE_SPOKEN));
    if (estimate_exists(pair->kernel_lead)) {
        said = spoken_speedup(arena, sweep, pair->kernel_lead, METRIC_KERNEL);
        text_printf(&text, "; between the best kernels, the GPU's %s %s", said.verb, said.amount);
    }
    text_add_char(&text, '.');
    add_largest_overhead(&text, arena, pair->gpu);
    return text_finish(&text, arena);
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Slices slices = slices_along(arena, analysis, main_axis(sweep));
    const Slice *slice = headline_slice(sweep, &slices);
    if (!slice)
        return;
    Crossover crossover = slice_crossover(arena, slice, APPROACH_FULL);
    if (!crossover.pairs.count)
        return;
    Text text = {0};
    const ProblemSummary *first = slice->problems.items[0];
    bool some_skip = problem_fastest(first, SIDE_ANY, APPROACH_SKIPS_WORK, METRIC_E2E);
    bool some_rough = problem_fastest(first, SIDE_ANY, APPROACH_LESS_PRECISE, METRIC_E2E);
    text_printf(&text, "Start to exit, %s%s", some_rough ? "at full precision, " : "",
                some_skip ? "and skipping no work, " : "");
    add_verdict(&text, arena, sweep, slice, &crossover);
    text_add_char(&text, '.');
    list_push(arena, findings,
              pair_finding(arena, sweep, &crossover.pairs.items[crossover.pairs.count - 1]));
    list_push(arena, findings, text_finish(&text, arena));
}

static void add_pairs(Table *table, const Sweep *sweep, const Crossover *crossover) {
    LIST_EACH (pair, crossover->pairs) {
        table_add_row(table, pair == crossover->from ? ROW_STRONG : ROW_PLAIN,
                      pair == crossover->pairs.items);
        table_add_axes(table, pair->gpu, axes_of_problem(sweep) & axes_that_vary(sweep));
        table_add_text(table, "best CPU", tuned_name(table->arena, pair->cpu, VOICE_LISTED));
        table_add_text(table, "best GPU", tuned_name(table->arena, pair->gpu, VOICE_LISTED));
        table_add_ratio(table, "kernel", pair->kernel_lead);
        table_add_ratio(table, "end-to-end", pair->e2e_lead);
        table_add_text(table, "notes",
                       approach_remark(variant_approach(pair->gpu->sweep_case->variant)));
    }
}

static Table crossover_table(Arena *arena, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    Table table = {.arena = arena, .title = "The GPU's speedup over the best CPU variant"};
    list_push(arena, &table.notes,
              "The cases named are the fastest end to end; the kernel figure compares each side's "
              "best kernel time. From a bold row on, the GPU stays ahead end to end.");
    Slices slices = slices_along(arena, analysis, main_axis(sweep));
    for (Approach approach = 0; approach < APPROACH_COUNT; approach++) {
        LIST_EACH (slice, slices) {
            Crossover crossover = slice_crossover(arena, slice, approach);
            add_pairs(&table, sweep, &crossover);
        }
    }
    return table;
}

static void fill_section(Section *section, const Analysis *analysis) {
    (void)analysis;
    section_add_table(section, crossover_table, OPEN_IF_SHORT);
}

const Topic topic_gpu = {"gpu", "GPU against CPU", add_findings, fill_section};
