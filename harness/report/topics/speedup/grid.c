#include "report/topics/speedup/grid.h"

#include "analysis/suite.h"
#include "cases/cases.h"
#include "model/approach.h"
#include "report/chart/labels.h"
#include "report/words/names.h"

/* The best case, or failing that one that shows what went wrong. NULL if all were skipped. */
static const Summary *standing_for(const VariantSummary *tunings) {
    if (!tunings || tunings->best)
        return tunings ? tunings->best : NULL;
    LIST_EACH (summary, tunings->cases)
        if (summary->result->status != STATUS_SKIPPED)
            return summary;
    return NULL;
}

static const Summary *case_on(const GridLine *line, const ProblemSummary *on_problem) {
    const Summary *summary = standing_for(problem_variant(on_problem, line->variant));
    return line->is_baseline && summary && summary->baseline ? summary->baseline : summary;
}

GridEntry grid_entry_of_case(const Analysis *analysis, const Summary *summary) {
    GridEntry entry = {summary, NO_ESTIMATE, .second = NO_ESTIMATE};
    if (!summary || !summary_is_ok(summary))
        return entry;
    entry.marks = marks_of_case(summary);
    if (summary->baseline == summary)
        return entry;
    entry.first = summary->speedup[analysis->measure];
    if (analysis->measure != METRIC_E2E)
        entry.second = summary->speedup[METRIC_E2E];
    return entry;
}

static Hash beside_suite(const Sweep *sweep, const ProblemSummary *on_problem) {
    return values_key(0, sweep, on_problem->problem->values,
                      axes_of_problem(sweep) & ~(1u << sweep->suite_axis));
}

static GridEntry mean_entry(Arena *arena, const Analysis *analysis, const GridLine *line,
                            const GridPlace *place) {
    const Sweep *sweep = analysis->sweep;
    GridEntry entry = grid_entry_of_case(analysis, NULL);
    SummaryRefs cases = {0};
    LIST_EACH (on_problem, analysis->problems)
        if (!line->is_baseline &&
            beside_suite(sweep, on_problem) == beside_suite(sweep, place->on_problem) &&
            case_on(line, on_problem))
            list_push(arena, &cases, case_on(line, on_problem));
    SuiteMean mean = suite_mean(arena, &cases, analysis->measure);
    if (!mean.covered.count)
        return entry;
    entry.first = mean.speedup;
    if (analysis->measure != METRIC_E2E)
        entry.second = suite_mean(arena, &mean.covered, METRIC_E2E).speedup;
    LIST_EACH (summary, mean.covered)
        marks_merge(&entry.marks, marks_of_case(*summary));
    if (mean.covered.count < sweep->axes.items[sweep->suite_axis].values.count)
        entry.marks.warnings |= 1u << WARN_PART_OF_SUITE;
    return entry;
}

GridEntry speedup_grid_entry(Arena *arena, const SpeedupGrid *grid, const GridLine *line,
                             const GridPlace *place) {
    const Analysis *analysis = grid->analysis;
    if (place->is_mean)
        return mean_entry(arena, analysis, line, place);
    if (!grid->weak)
        return grid_entry_of_case(analysis, case_on(line, place->on_problem));
    LIST_EACH (point, line->curve->points)
        if ((*point)->sweep_case->values[analysis->sweep->scaling.axis] == place->workers)
            return (GridEntry){*point, NO_ESTIMATE, NO_ESTIMATE, marks_of_case(*point)};
    return grid_entry_of_case(analysis, NULL);
}

/* Something to be ranked. Falling scores get rising ranks. */
typedef struct {
    double score;
    size_t *rank;
} Contender;

static int by_falling_score(const void *a, const void *b) {
    const Contender *left = a, *right = b;
    if (left->score != right->score)
        return left->score > right->score ? -1 : 1;
    return (left->rank > right->rank) - (left->rank < right->rank);
}

static void give_ranks(Contender *contenders, size_t count) {
    qsort(contenders, count, sizeof *contenders, by_falling_score);
    for (size_t i = 0; i < count; i++)
        *contenders[i].rank = i;
}

/* Means come first, then the larger problems, and last those without a good result. */
static double place_score(const Sweep *sweep, const GridPlace *place) {
    if (place->workers)
        return place->workers->number;
    double size = problem_size(sweep, place->on_problem->problem);
    LIST_EACH (tunings, place->on_problem->variants)
        if (tunings->best)
            return place->is_mean ? size * 1e100 : size;
    return -size;
}

/* The baseline comes first, and then the variants that lead at the first place. */
static double line_score(Arena *arena, const SpeedupGrid *grid, const GridLine *line) {
    if (line->is_baseline)
        return INFINITY;
    LIST_EACH (place, grid->places) {
        double speedup =
            place->rank ? NAN : speedup_grid_entry(arena, grid, line, place).first.value;
        if (!isnan(speedup))
            return speedup;
    }
    return 0;
}

static void rank_all(Arena *arena, SpeedupGrid *grid) {
    Contender *contenders =
        arena_array(arena, grid->places.count + grid->lines.count + 1, sizeof *contenders);
    for (size_t i = 0; i < grid->places.count; i++)
        contenders[i] = (Contender){place_score(grid->analysis->sweep, &grid->places.items[i]),
                                    &grid->places.items[i].rank};
    give_ranks(contenders, grid->places.count);
    for (size_t i = 0; i < grid->lines.count; i++)
        contenders[i] =
            (Contender){line_score(arena, grid, &grid->lines.items[i]), &grid->lines.items[i].rank};
    give_ranks(contenders, grid->lines.count);
}

static void add_variant_lines(Arena *arena, SpeedupGrid *grid) {
    const Sweep *sweep = grid->analysis->sweep;
    bool *has_rival = arena_array(arena, sweep->variants.count, sizeof *has_rival);
    const Summary *baseline = NULL;
    LIST_EACH (summary, grid->analysis->cases) {
        if (summary->result->status == STATUS_SKIPPED)
            continue;
        if (summary->baseline == summary)
            baseline = summary;
        else
            has_rival[summary->sweep_case->variant->position] = true;
    }
    if (baseline) {
        const Variant *variant = baseline->sweep_case->variant;
        list_push(arena, &grid->lines,
                  (GridLine){has_rival[variant->position] ? "baseline" : variant->name, variant,
                             .is_baseline = true});
    }
    for (Approach approach = 0; approach < APPROACH_COUNT; approach++)
        LIST_EACH (variant, sweep->variants)
            if (has_rival[(*variant)->position] && variant_approach(*variant) == approach)
                list_push(arena, &grid->lines, (GridLine){(*variant)->name, .variant = *variant});
}

static bool was_tried(const ProblemSummary *on_problem) {
    LIST_EACH (tunings, on_problem->variants)
        if (standing_for(tunings))
            return true;
    return false;
}

static void add_problem_places(Arena *arena, SpeedupGrid *grid) {
    const Sweep *sweep = grid->analysis->sweep;
    LIST_EACH (on_problem, grid->analysis->problems)
        if (was_tried(on_problem))
            list_push(arena, &grid->places,
                      (GridPlace){values_name(arena, sweep, on_problem->problem->values,
                                              axes_that_vary(sweep), VOICE_SHORT),
                                  .on_problem = on_problem});
    if (sweep->suite_axis < 0)
        return;
    HashIndex seen = {0};
    LIST_EACH (on_problem, grid->analysis->problems) {
        if (!was_tried(on_problem) || !hash_index_add(&seen, beside_suite(sweep, on_problem)))
            continue;
        const char *rest =
            values_name(arena, sweep, on_problem->problem->values,
                        axes_that_vary(sweep) & ~(1u << sweep->suite_axis), VOICE_SHORT);
        list_push(arena, &grid->places,
                  (GridPlace){comma_joined(arena, "geo. mean", rest), on_problem, .is_mean = true});
    }
    hash_index_release(&seen);
}

/* A curve is named by the problem that it starts from. */
static void add_curves(Arena *arena, SpeedupGrid *grid) {
    const Sweep *sweep = grid->analysis->sweep;
    uint32_t scaled = 1u << sweep->scaling.axis;
    const AxisValues *counts = &sweep->axes.items[sweep->scaling.axis].values;
    LIST_EACH (curve, grid->analysis->curves) {
        const Case *start = curve->points.items[0]->sweep_case;
        const char *rest =
            values_name(arena, sweep, start->values, axes_that_vary(sweep) & ~scaled, VOICE_SHORT);
        list_push(arena, &grid->lines,
                  (GridLine){comma_joined(arena, start->variant->name, rest), start->variant,
                             .curve = curve});
    }
    LIST_EACH (count, *counts) {
        const AxisValue *values[MAX_AXES] = {0};
        values[sweep->scaling.axis] = *count;
        list_push(arena, &grid->places,
                  (GridPlace){values_name(arena, sweep, values, scaled, VOICE_SPOKEN),
                              .workers = *count});
    }
}

SpeedupGrid speedup_grid(Arena *arena, const Analysis *analysis) {
    SpeedupGrid grid = {analysis, .weak = analysis->sweep->scaling.weak && analysis->curves.count};
    if (grid.weak) {
        add_curves(arena, &grid);
    } else {
        add_variant_lines(arena, &grid);
        add_problem_places(arena, &grid);
    }
    LIST_EACH (summary, analysis->cases)
        if (summary_is_ok(summary))
            marks_merge(&grid.marks, marks_of_case(summary));
    rank_all(arena, &grid);
    return grid;
}
