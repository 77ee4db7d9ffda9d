#include "report/topics/speedup/matrix.h"

#include "analysis/scaling.h"
#include "analysis/trend.h"
#include "cases/growth.h"
#include "model/revision.h"
#include "report/words/names.h"

/* Both grids are of the same cases, so they have the same columns. */
static const Summary *case_at(const Heading *line, const GridLine *column) {
    return grid_case(line->of_grid.items[0],
                     line->by_workers ? line->by_workers->columns.items[column->index] : column);
}

const Summary *matrix_case(const Matrix *matrix, const Heading *line, const Heading *place) {
    if (matrix->weak) {
        LIST_EACH (point, line->curve->points)
            if ((*point)->sweep_case->values[matrix->analysis->sweep->scaling.axis] ==
                place->workers)
                return *point;
        return NULL;
    }
    const Summary *summary = case_at(line, place->of_grid.items[0]);
    if (!line->is_baseline || !summary)
        return summary;
    /* Where the problem lacks the baseline's tuning, another one's time must not pass for it. */
    return summary->baseline ? summary->baseline : summary->sweep_case->baseline ? summary : NULL;
}

SuiteMean matrix_mean(const Matrix *matrix, const Heading *line, const Heading *place) {
    SummaryRefs cases = {0};
    LIST_EACH (column, place->of_grid)
        if (!line->is_baseline && case_at(line, *column))
            list_push(matrix->arena, &cases, case_at(line, *column));
    return suite_mean(matrix->arena, &cases, matrix->analysis->measure);
}

/* Where more workers get more work, a variant has a line for each amount. */
static void add_variant(Matrix *matrix, const char *label, GridLine *row, bool is_baseline) {
    const Sweep *sweep = matrix->analysis->sweep;
    const Case *example = row->example->sweep_case;
    uint32_t size = axes_of_own_size(sweep, example->variant) & axes_that_vary(sweep);
    label = comma_joined(matrix->arena, label,
                         values_name(matrix->arena, sweep, example->values, size, VOICE_SHORT));
    Heading line = {label, example->variant, .is_baseline = is_baseline};
    list_push(matrix->arena, &line.of_grid, row);
    list_push(matrix->arena, &matrix->lines, line);
}

/* Where the fewest workers win even on the largest problem, the best tuning says nothing of what
 * more of them do. The variant then gets a line for each greater number too. */
static void add_more_workers(Matrix *matrix, const Grid *by_workers, const Variant *variant) {
    const Sweep *sweep = matrix->analysis->sweep;
    const ProblemSummary *largest = headline_problem(matrix->analysis);
    const VariantSummary *tunings = largest ? problem_variant(largest, variant) : NULL;
    if (!by_workers->rows.count || !tunings || !tunings->best ||
        axes_of_own_size(sweep, variant) & axes_that_vary(sweep))
        return;
    double best = scaling_count(sweep, tunings->best);
    LIST_EACH (summary, tunings->cases)
        if (scaling_count(sweep, summary) < best)
            return;
    LIST_EACH (row, by_workers->rows) {
        const Summary *example = (*row)->example;
        if (example->sweep_case->variant != variant || !(scaling_count(sweep, example) > best))
            continue;
        add_variant(
            matrix,
            comma_joined(matrix->arena, variant->name, workers_name(matrix->arena, example)), *row,
            false);
        matrix->lines.items[matrix->lines.count - 1].by_workers = by_workers;
        matrix->lines_of_workers++;
    }
}

/* A baseline that has other tunings gets a line for itself and one for the best of them. */
static void add_variants(Matrix *matrix, const Grid *grid, const Grid *by_workers,
                         const SummaryRefs *cases) {
    bool *has_rival =
        arena_array(matrix->arena, matrix->analysis->sweep->variants.count, sizeof *has_rival);
    LIST_EACH (summary, *cases)
        has_rival[(*summary)->sweep_case->variant->position] |= (*summary)->baseline != *summary;
    LIST_EACH (row, grid->rows) {
        const Variant *variant = (*row)->example->sweep_case->variant;
        if (matrix->baseline && variant == matrix->baseline->sweep_case->variant)
            add_variant(matrix, has_rival[variant->position] ? "baseline" : variant->name, *row,
                        true);
    }
    for (Approach approach = 0; approach < APPROACH_COUNT; approach++) {
        LIST_EACH (row, grid->rows) {
            const Variant *variant = (*row)->example->sweep_case->variant;
            if (!has_rival[variant->position] || variant_approach(variant) != approach)
                continue;
            add_variant(matrix, variant->name, *row, false);
            add_more_workers(matrix, by_workers, variant);
        }
    }
}

/* Adds a place for each set of the problems that agree on `axes`. Means rank first, then the larger
 * problems, and last those without a good result. */
static void add_problems(Matrix *matrix, const Grid *grid, uint32_t axes, bool is_mean) {
    Arena *arena = matrix->arena;
    const Sweep *sweep = matrix->analysis->sweep;
    bool *has_result = arena_array(arena, grid->columns.count, sizeof *has_result);
    LIST_EACH (cell, grid->cells)
        has_result[(*cell)->column->index] |= summary_is_ok((*cell)->summary);
    HashIndex places SCOPED(hash_index_release) = {0};
    LIST_EACH (column, grid->columns) {
        const Problem *problem = (*column)->example->sweep_case->problem;
        Hash key = values_key(0, sweep, problem->values, axes);
        Heading *place = hash_index_get(&places, key);
        if (!place) {
            const char *label = values_name(arena, sweep, problem->values,
                                            axes_that_vary(sweep) & axes, VOICE_SHORT);
            place = &matrix->places.items[matrix->places.count++];
            *place = (Heading){is_mean ? comma_joined(arena, "geo. mean", label) : label,
                               .is_mean = is_mean, .score = -problem_size(sweep, problem)};
            const AxisValue *revision = case_revision(sweep, (*column)->example->sweep_case);
            place->score *=
                revision ? 1 + 1e-12 * (double)revision->position : 1; /* newest first */
            hash_index_set(&places, key, place);
        }
        list_push(arena, &place->of_grid, *column);
        if (has_result[(*column)->index] && place->score < 0)
            place->score *= is_mean ? -1e100 : -1;
    }
}

/* Variants and problems that were skipped altogether have no line or place. */
static void add_variants_and_problems(Matrix *matrix) {
    Arena *arena = matrix->arena;
    const Sweep *sweep = matrix->analysis->sweep;
    SummaryRefs tried = {0};
    LIST_EACH (summary, matrix->analysis->cases)
        if (summary->result->status != STATUS_SKIPPED)
            list_push(arena, &tried, summary);
    GridRequest keys = {.columns = columns_of_axes(arena, sweep, axes_of_problem(sweep))};
    list_push(arena, &keys.rows, &VARIANT_COLUMN);
    Grid grid = grid_of(arena, &tried, keys);
    grid_sort_rows(&grid);
    Grid *by_workers = arena_new(arena, Grid);
    if (matrix->analysis->curves.count) {
        ColumnRefs workers = columns_of_axes(arena, sweep, 1u << sweep->scaling.axis);
        list_push(arena, &keys.rows, workers.items[0]);
        *by_workers = grid_of(arena, &tried, keys);
        grid_sort_rows(by_workers);
    }
    add_variants(matrix, &grid, by_workers, &tried);
    matrix->places.items = arena_array(arena, 2 * grid.columns.count, sizeof(Heading));
    add_problems(matrix, &grid, ALL_AXES, false);
    if (sweep->suite_axis >= 0)
        add_problems(matrix, &grid, axes_of_problem(sweep) & ~(1u << sweep->suite_axis), true);
}

/* A curve is named by the problem that it starts from. */
static void add_curves_and_workers(Matrix *matrix) {
    Arena *arena = matrix->arena;
    const Sweep *sweep = matrix->analysis->sweep;
    uint32_t scaled = 1u << sweep->scaling.axis;
    uint32_t naming = axes_that_vary(sweep) & ~axes_along_curves(sweep);
    LIST_EACH (curve, matrix->analysis->curves) {
        const Case *start = curve->points.items[0]->sweep_case;
        const char *rest = values_name(arena, sweep, start->values, naming, VOICE_SHORT);
        list_push(arena, &matrix->lines,
                  (Heading){comma_joined(arena, start->variant->name, rest), start->variant,
                            .curve = curve});
    }
    LIST_EACH (count, sweep->axes.items[sweep->scaling.axis].values) {
        const AxisValue *values[MAX_AXES] = {0};
        values[sweep->scaling.axis] = *count;
        list_push(arena, &matrix->places,
                  (Heading){values_name(arena, sweep, values, scaled, VOICE_SPOKEN),
                            .workers = *count, .score = (*count)->number});
    }
}

static int by_falling_score(const void *a, const void *b) {
    const Heading *left = *(Heading *const *)a, *right = *(Heading *const *)b;
    if (left->score != right->score)
        return left->score > right->score ? -1 : 1;
    return (left > right) - (left < right);
}

/* Returns the highest, or NULL. */
static const Heading *rank(Arena *arena, Headings *headings) {
    LIST(Heading *) sorted = {0};
    LIST_EACH (heading, *headings)
        list_push(arena, &sorted, heading);
    if (!sorted.count)
        return NULL;
    qsort(sorted.items, sorted.count, sizeof(Heading *), by_falling_score);
    for (size_t i = 0; i < sorted.count; i++)
        sorted.items[i]->rank = i;
    return sorted.items[0];
}

Matrix matrix_of(Arena *arena, const Analysis *analysis) {
    Matrix matrix = {arena, analysis,
                     .weak = analysis->sweep->scaling.weak && analysis->curves.count};
    LIST_EACH (summary, analysis->cases) {
        if (summary_is_ok(summary))
            matrix.marks = marks_joined(
                matrix.marks, marks_of_figure(summary, summary->speedup[analysis->measure]));
        if (summary->baseline == summary && !matrix.baseline)
            matrix.baseline = summary;
    }
    (matrix.weak ? add_curves_and_workers : add_variants_and_problems)(&matrix);
    const Heading *first_place = rank(arena, &matrix.places);
    if (!first_place)
        return matrix;
    /* The baseline ranks first, and then the variants that lead at the first place. Lines of
     * more workers come last. */
    LIST_EACH (line, matrix.lines) {
        SuiteMean lead = matrix_mean(&matrix, line, first_place);
        line->score = line->is_baseline ? INFINITY : lead.covered.count ? lead.speedup.value : 0;
        if (line->by_workers)
            line->score = -1 / scaling_count(analysis->sweep, line->of_grid.items[0]->example);
    }
    rank(arena, &matrix.lines);
    return matrix;
}
