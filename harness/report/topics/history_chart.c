/* The charts of a history. Its revisions may be of many nights, so their figures are linked. */
#include "analysis/answer_change.h"
#include "analysis/run_links.h"
#include "model/revision.h"
#include "report/topics/history.h"
#include "report/topics/topic.h"

#include <string.h>

enum { MOST_CHARTS = 4 };

typedef struct {
    Summary summary; /* a copy with the linked median; first, so that a cell leads back here */
    double factor;   /* over the measured median */
    bool is_apart;   /* nothing links it to the one before */
} LinkedCase;

typedef LIST(LinkedCase) LinkedCases;

bool history_skips_commits(const Sweep *sweep, const CaseResult *before, const CaseResult *after) {
    GivenValues revisions = sweep_revisions(sweep);
    for (size_t at = case_revision(sweep, before->sweep_case)->position + 1;
         at <= case_revision(sweep, after->sweep_case)->position && at < revisions.count; at++)
        if (revision_follows_gap(&revisions.items[at].value))
            return true;
    return false;
}

size_t step_passed_over(const RevisionStep *step) {
    const Sweep *sweep = step->lineage->sweep;
    return case_revision(sweep, step->after->sweep_case)->position -
           case_revision(sweep, step->before->sweep_case)->position - 1;
}

bool step_has_one_suspect(const RevisionStep *step) {
    return !step_passed_over(step) &&
           !history_skips_commits(step->lineage->sweep, step->before, step->after);
}

uint32_t axes_beside_revision(const Sweep *sweep) {
    return axes_that_vary(sweep) & ~axes_behind(sweep, sweep_revision_axis(sweep));
}

/* Each figure keeps its true ratio to the one before, and starts afresh where that is unknown. */
static LinkedCases link_cases(Arena *arena, const Analysis *analysis, const Lineage *lineage) {
    MetricId id = analysis->measure;
    LinkedCases cases = {0};
    const Summary *before = NULL;
    double level = 0;
    LIST_EACH (result, lineage->working) {
        const Summary *summary = analysis_summary(analysis, *result);
        if (!summary_is_ok(summary) || !(summary->values[id].median.value > 0))
            continue;
        double measured = summary->values[id].median.value;
        Footing footing = before && before->result->stale == (*result)->stale &&
                                  summaries_share_machine(before, summary)
                              ? summaries_footing(before, id, summary, id)
                              : (Footing){.kind = FOOTING_UNLINKED};
        bool is_apart = footing.kind == FOOTING_UNLINKED;
        level = is_apart ? measured
                         : level * exp(footing.shift.log_factor) * footing.b->median.value /
                               footing.a->median.value;
        LinkedCase linked = {*summary, level / measured, before && is_apart};
        size_t metrics = analysis->sweep->metrics.count;
        linked.summary.values = arena_array(arena, metrics, sizeof(Distribution));
        memcpy(linked.summary.values, summary->values, metrics * sizeof(Distribution));
        linked.summary.values[id].median =
            estimate_scaled(summary->values[id].median, linked.factor);
        list_push(arena, &cases, linked);
        before = summary;
    }
    return cases;
}

bool history_has_drift(const Analysis *analysis, const Lineages *lineages) {
    LIST_EACH (lineage, *lineages) {
        Arena arena SCOPED(arena_release) = {0};
        LinkedCases cases = link_cases(&arena, analysis, *lineage);
        LIST_EACH (linked, cases)
            if (fabs(log(linked->factor)) >= log1p(STEP_THRESHOLD))
                return true;
    }
    return false;
}

static void break_unlinked_lines(const Figure *figure) {
    for (size_t row = 0; row < figure->chart->series.count; row++) {
        const Series *series = figure->chart->series.items[row];
        const GridCells *cells = &figure->grid.rows.items[row]->cells;
        for (size_t at = 0; at < series->points.count; at++)
            series->points.items[at].after_gap =
                ((const LinkedCase *)cells->items[at]->summary)->is_apart;
    }
}

static Hash problem_key(const Lineage *lineage) {
    const Sweep *sweep = lineage->sweep;
    return values_key(0, sweep, lineage->working.items[0]->sweep_case->values,
                      axes_of_problem(sweep) & axes_beside_revision(sweep));
}

static void mark_steps(Figure *figure, const RevisionSteps *steps, Hash problem) {
    Chart *chart = figure->chart;
    for (size_t place = 0; place < figure->places.count; place++) {
        const AxisValue *revision =
            case_revision(figure->sweep, figure->places.items[place]->sweep_case);
        const RevisionStep *largest = NULL;
        LIST_EACH (step, *steps)
            if (!largest && case_revision(figure->sweep, step->after->sweep_case) == revision &&
                problem_key(step->lineage) == problem)
                largest = step;
        if (!largest)
            continue;
        const char *change =
            answer_changes(largest->before, largest->after)
                ? "new answer"
                : arena_printf(figure->arena, "%+.0f%%", 100 * (largest->ratio.estimate.value - 1));
        chart_add_tick(chart, &chart->x.opposite, (double)place,
                       arena_printf(figure->arena, "%s%s %s",
                                    step_has_one_suspect(largest) ? "" : "up to ",
                                    revision_name(figure->arena, revision), change));
    }
}

/* Draws those of the lineages that are on the example's problem. */
static void add_chart(Section *section, const Analysis *analysis, const RevisionSteps *steps,
                      const Lineages *lineages, const Lineage *example) {
    Arena *arena = section->arena;
    const Sweep *sweep = analysis->sweep;
    int axis = sweep_revision_axis(sweep);
    Figure figure =
        figure_along(arena, sweep, axis,
                     (FigureRequest){chart_name(arena, "history", section->charts.count + 1),
                                     .title = "History", .x_label = "", .x_scale = FIGURE_EVEN});
    figure_split(&figure, true, axes_of_tuning(sweep) & axes_that_vary(sweep));
    figure_add_value(&figure, median_column(arena, sweep, analysis->measure));
    LIST_EACH (lineage, *lineages) {
        if (!(*lineage)->working.count || problem_key(*lineage) != problem_key(example))
            continue;
        LinkedCases cases = link_cases(arena, analysis, *lineage);
        LIST_EACH (linked, cases)
            figure_add_case(&figure, &linked->summary);
    }
    figure.subtitle =
        problem_name(arena, sweep, example->working.items[0]->sweep_case->problem, 1u << axis);
    figure.caption = "A marked revision is a confirmed step. Any other jump may be the machine's. "
                     "Shifts between runs are taken out, and a line breaks where one is unknown.";
    Chart *chart = figure_draw(&figure);
    chart->y.scale = SCALE_TIGHT;
    break_unlinked_lines(&figure);
    mark_steps(&figure, steps, problem_key(example));
    chart_finish(chart, &section->charts);
}

/* A step of a few percent would be lost on a scale that held every case, so where there are steps
 * only their cases are drawn. */
void history_add_charts(Section *section, const Analysis *analysis, const Lineages *lineages,
                        const RevisionSteps *steps) {
    HashIndex seen SCOPED(hash_index_release) = {0}, problems SCOPED(hash_index_release) = {0};
    Lineages stepped = {0};
    LIST_EACH (step, *steps)
        if (hash_index_add(&seen, hash_word(0, (uintptr_t)step->lineage)))
            list_push(section->arena, &stepped, (Lineage *)step->lineage);
    const Lineages *drawn = stepped.count ? &stepped : lineages;
    for (size_t i = 0; i < drawn->count && section->charts.count < MOST_CHARTS; i++) {
        const Lineage *lineage = drawn->items[stepped.count ? i : drawn->count - 1 - i];
        if (lineage->working.count && hash_index_add(&problems, problem_key(lineage)))
            add_chart(section, analysis, steps, drawn, lineage);
    }
}
