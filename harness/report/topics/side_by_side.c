/* How machines compare, when a report shows several side by side. Every speedup is over the
 * baseline on the same machine. */
#include "report/topics/topic.h"

#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "report/chart/figure.h"
#include "report/words/names.h"
#include "results/machine_name.h"

/* One problem, on each machine that has it. */
typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const Sweep *sweep;
    int axis;
    LIST(const ProblemSummary *) machines;
} View;

static View view_of(Arena *arena, const Analysis *analysis, const Problem *problem) {
    const Sweep *sweep = analysis->sweep;
    View view = {arena, analysis, sweep, .axis = sweep_machine_axis(sweep)};
    if (view.axis < 0 || !problem)
        return view;
    uint32_t others = ~(1u << view.axis);
    Hash wanted = values_key(0, sweep, problem->values, others);
    LIST_EACH (on_problem, analysis->problems)
        if (values_key(0, sweep, on_problem->problem->values, others) == wanted)
            list_push(arena, &view.machines, on_problem);
    return view;
}

static size_t machines_with_results(const View *view) {
    size_t count = 0;
    LIST_EACH (on_machine, view->machines)
        count +=
            problem_fastest(*on_machine, SIDE_ANY, APPROACH_FULL, view->analysis->measure) != NULL;
    return count;
}

/* The largest of the problems that the most machines have measured. In weak scaling the curves
 * begin on the problems that have not grown, so `with_curves` looks only at those. */
static View headline_view(Arena *arena, const Analysis *analysis, bool with_curves) {
    const Sweep *sweep = analysis->sweep;
    int axis = sweep_machine_axis(sweep);
    bool *has_curve = arena_array(arena, sweep->problems.count, sizeof *has_curve);
    LIST_EACH (curve, analysis->curves)
        has_curve[curve_start(curve)->problem->position] = true;
    HashIndex counts SCOPED(hash_index_release) = {0};
    const Problem *best = NULL;
    size_t most = 0;
    LIST_EACH (on_problem, analysis->problems) {
        const Problem *problem = on_problem->problem;
        if (axis < 0 || (with_curves && !has_curve[problem->position]) ||
            !problem_fastest(on_problem, SIDE_ANY, APPROACH_FULL, analysis->measure))
            continue;
        Hash key = values_key(0, sweep, problem->values, ~(1u << axis));
        size_t *count = hash_index_get(&counts, key);
        if (!count)
            hash_index_set(&counts, key, count = arena_new(arena, size_t));
        if (++*count > most || (*count == most && problem_is_larger(sweep, problem, best))) {
            best = problem;
            most = *count;
        }
    }
    return view_of(arena, analysis, best);
}

static const char *machine_of(const View *view, const ProblemSummary *on_machine) {
    return on_machine->problem->values[view->axis]->text;
}

/* Speedups along the axis, or by variant for -1, with a series for each machine. */
static Figure begin_figure(const View *view, int axis, FigureRequest request) {
    const Sweep *sweep = view->sweep;
    request.y_label = arena_printf(view->arena, "Speedup over %s", sweep->baseline->name);
    Figure figure = figure_along(view->arena, sweep, axis, request);
    figure_add_value(&figure, speedup_column(view->arena, sweep, view->analysis->measure));
    figure_split(&figure, false, 1u << view->axis);
    figure.subtitle =
        problem_name(view->arena, sweep, view->machines.items[0]->problem, 1u << view->axis);
    figure.caption = arena_printf(view->arena,
                                  "By %s. Each speedup is over the baseline on the same machine, "
                                  "so the higher one need not be the faster.",
                                  measure_phrase(view->arena, sweep, view->analysis->measure));
    return figure;
}

/* Gives the variant's leading curve on that machine, or NULL. */
static const Curve *curve_of(const View *view, const ProblemSummary *on_machine,
                             const Variant *variant) {
    CurveRefs curves = curves_leading(view->arena, view->analysis, on_machine->problem);
    LIST_EACH (curve, curves)
        if (curve_start(*curve)->variant == variant)
            return *curve;
    return NULL;
}

/* A line for each machine leaves room for one variant: the one that scales on the most machines,
 * and of those the last in the config, which tends to be the most advanced. */
static const Variant *variant_to_draw(const View *view) {
    const Variant *chosen = NULL;
    size_t most = 1;
    LIST_EACH (variant, view->sweep->variants) {
        size_t count = 0;
        LIST_EACH (on_machine, view->machines)
            count += curve_of(view, *on_machine, *variant) != NULL;
        chosen = count >= most ? *variant : chosen;
        most = count > most ? count : most;
    }
    return chosen;
}

static bool add_scaling_chart(Section *section, const Analysis *analysis) {
    View view = headline_view(section->arena, analysis, true);
    const Variant *variant = variant_to_draw(&view);
    if (!variant)
        return false;
    const char *title = arena_printf(view.arena, "%s on each machine", variant->name);
    Figure figure =
        begin_figure(&view, view.sweep->scaling.axis, (FigureRequest){"machines", .title = title});
    LIST_EACH (on_machine, view.machines) {
        const Curve *curve = curve_of(&view, *on_machine, variant);
        for (size_t i = 0; curve && i < curve->points.count; i++)
            figure_add_case(&figure, curve->points.items[i]);
    }
    return chart_finish(figure_draw(&figure), &section->charts);
}

static Figure bars_of_best(const View *view, const char *name) {
    Figure figure = begin_figure(
        view, -1,
        (FigureRequest){name, .kind = FIGURE_BARS,
                        .title = "Each variant at its best, on each machine", .x_label = ""});
    figure.most_places = MOST_SERIES;
    figure_remark_on_variants(&figure);
    LIST_EACH (on_machine, view->machines)
        LIST_EACH (tunings, (*on_machine)->variants)
            if (tunings->best && tunings->best->baseline != tunings->best)
                figure_add_case(&figure, tunings->best);
    return figure;
}

static void fill_section(Section *section, const Analysis *analysis) {
    View view = headline_view(section->arena, analysis, false);
    if (machines_with_results(&view) < 2)
        return;
    bool has_lines = add_scaling_chart(section, analysis);
    Figure bars = bars_of_best(&view, has_lines ? "machines-best" : "machines");
    Chart *chart = figure_draw(&bars);
    if (bars.places.count > (has_lines ? 1 : 0))
        chart_finish(chart, &section->charts);
}

static void describe_machine(Text *text, const View *view, const ProblemSummary *on_machine,
                             const Summary *best) {
    MetricId measure = view->analysis->measure;
    text_printf(text, "%s on %s, by %s", rounded_median(best, measure).value,
                machine_of(view, on_machine),
                tuned_name(view->arena, view->sweep, best->sweep_case, VOICE_SPOKEN));
    if (best->baseline != best && estimate_exists(best->speedup[measure])) {
        text_add(text, ", a speedup of ");
        text_add_ratio(text, best->speedup[measure]);
    }
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    View view = headline_view(arena, analysis, false);
    if (!view.machines.items || machines_with_results(&view) < 2)
        return;
    const Sweep *sweep = view.sweep;
    const char *where = values_name(arena, sweep, view.machines.items[0]->problem->values,
                                    axes_that_vary(sweep) & ~(1u << view.axis), VOICE_SPOKEN);
    Text text = {0};
    text_printf(&text, "The best %s%s%s is", measure_phrase(arena, sweep, analysis->measure),
                *where ? " at " : "", where);
    const char *separator = " ";
    LIST_EACH (on_machine, view.machines) {
        const Summary *best =
            problem_fastest(*on_machine, SIDE_ANY, APPROACH_FULL, analysis->measure);
        if (!best)
            continue;
        text_add(&text, separator);
        describe_machine(&text, &view, *on_machine, best);
        separator = "; ";
    }
    text_add_char(&text, '.');
    list_push(arena, findings, text_finish(&text, arena));
}

const Topic topic_side_by_side = {"machines", "Machines side by side", add_findings, fill_section};
