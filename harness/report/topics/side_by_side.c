/* How machines compare, when a report shows several side by side. Every speedup is over the
 * baseline on the same machine. */
#include "report/topics/topic.h"

#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "results/machine_name.h"

/* One problem, on each machine that has a result for it. */
typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const Sweep *sweep;
    int axis;
    LIST(const ProblemSummary *) machines;
} View;

/* The largest of the problems that the most machines have measured. In weak scaling the curves
 * begin on the problems that have not grown, so `with_curves` looks only at those. */
static View headline_view(Arena *arena, const Analysis *analysis, bool with_curves) {
    const Sweep *sweep = analysis->sweep;
    View none = {arena, analysis, sweep, .axis = sweep_machine_axis(sweep)}, best = none;
    bool *has_curve = arena_array(arena, sweep->problems.count, sizeof *has_curve);
    LIST_EACH (curve, analysis->curves)
        has_curve[curve_start(curve)->problem->position] = true;
    HashIndex views SCOPED(hash_index_release) = {0};
    LIST_EACH (on_problem, analysis->problems) {
        const Problem *problem = on_problem->problem;
        if (none.axis < 0 || (with_curves && !has_curve[problem->position]) ||
            !problem_fastest(on_problem, SIDE_ANY, APPROACH_FULL, analysis->measure))
            continue;
        Hash key = values_key(0, sweep, problem->values, ~(1u << none.axis));
        View *view = hash_index_get(&views, key);
        if (!view) {
            view = arena_new(arena, View);
            *view = none;
            hash_index_set(&views, key, view);
        }
        list_push(arena, &view->machines, on_problem);
        size_t count = view->machines.count, most = best.machines.count;
        if (!most || count > most ||
            (count == most && problem_is_larger(sweep, problem, best.machines.items[0]->problem)))
            best = *view;
    }
    return best;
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

/* A line for each machine leaves room for one variant: the one that scales on the most machines,
 * and of those the last in the config, which tends to be the most advanced. */
static const Variant *variant_to_draw(const View *view) {
    const Variant *chosen = NULL;
    size_t most = 1;
    LIST_EACH (variant, view->sweep->variants) {
        size_t count = 0;
        LIST_EACH (on_machine, view->machines)
            count += leading_curve_of(view->arena, view->analysis, (*on_machine)->problem,
                                      *variant) != NULL;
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
        const Curve *curve =
            leading_curve_of(view.arena, analysis, (*on_machine)->problem, variant);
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
    if (view.machines.count < 2)
        return;
    bool has_lines = add_scaling_chart(section, analysis);
    Figure bars = bars_of_best(&view, has_lines ? "machines-best" : "machines");
    Chart *chart = figure_draw(&bars);
    if (bars.places.count > (has_lines ? 1 : 0))
        chart_finish(chart, &section->charts);
}

static void add_findings(Arena *arena, Strings *findings, const Analysis *analysis) {
    View view = headline_view(arena, analysis, false);
    if (view.machines.count < 2)
        return;
    const Sweep *sweep = view.sweep;
    MetricId measure = analysis->measure;
    const char *where = values_name(arena, sweep, view.machines.items[0]->problem->values,
                                    axes_that_vary(sweep) & ~(1u << view.axis), VOICE_SPOKEN);
    Text list = {0};
    LIST_EACH (on_machine, view.machines) {
        const Summary *best = problem_fastest(*on_machine, SIDE_ANY, APPROACH_FULL, measure);
        text_printf(&list, "%s%s on %s, by %s", list.length ? "; " : "",
                    rounded_median(best, measure).value, best->sweep_case->values[view.axis]->text,
                    tuned_name(arena, best, VOICE_SPOKEN));
        if (best->baseline != best && estimate_exists(best->speedup[measure]))
            text_printf(&list, ", a speedup of %s", ratio_phrase(arena, best->speedup[measure]));
    }
    strings_printf(arena, findings, "The best %s%s%s is %s.", measure_phrase(arena, sweep, measure),
                   *where ? " at " : "", where, text_finish(&list, arena));
}

const Topic topic_side_by_side = {"machines", "Machines side by side", add_findings, fill_section};
