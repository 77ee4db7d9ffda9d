#include "report/columns/grid.h"

#include "analysis/tuning.h"
#include "cases/cases.h"
#include "cases/growth.h"
#include "config/expression.h"

static bool keep_where(SummaryRefs *cases, const Sweep *sweep, PlacedText condition, Error *error) {
    Error cause;
    Expression *expression = expression_compile(sweep, condition.text, &cause);
    bool ok = expression != NULL;
    size_t kept = 0;
    LIST_EACH (summary, *cases) {
        bool holds = false;
        ok = ok && expression_holds(expression, (*summary)->sweep_case, &holds, &cause);
        if (holds)
            cases->items[kept++] = *summary;
    }
    cases->count = kept;
    if (expression)
        expression_free(expression);
    if (!ok)
        return error_usage(error, "%s: %s", condition.place, cause.message);
    return kept ||
           error_usage(error, "%s: no case is left by \"%s\"", condition.place, condition.text);
}

SummaryRefs cases_of(Arena *arena, const Analysis *analysis) {
    SummaryRefs cases = {0};
    LIST_EACH (summary, analysis->cases)
        list_push(arena, &cases, summary);
    return cases;
}

bool cases_where(Arena *arena, const Analysis *analysis, const PlacedTexts *where,
                 SummaryRefs *cases, Error *error) {
    *cases = cases_of(arena, analysis);
    LIST_EACH (condition, *where)
        if (!keep_where(cases, analysis->sweep, *condition, error))
            return false;
    return true;
}

const char *grid_row_text(const Grid *grid, const SummaryColumn *key, const Summary *summary) {
    const AxisValue *ungrown = summary->sweep_case->ungrown;
    if (grid->keys.rows_are_series && ungrown &&
        column_is_axis(key, summary->sweep->scaling.grown_axis))
        return ungrown->text;
    return column_text(grid->arena, key, summary);
}

static Hash row_hash(const Grid *grid, const Summary *summary) {
    Hash hash = 0;
    LIST_EACH (key, grid->keys.rows)
        hash = hash_string(hash, grid_row_text(grid, *key, summary));
    return hash;
}

static Hash column_hash(const Grid *grid, const Summary *summary) {
    Hash hash = 0;
    LIST_EACH (key, grid->keys.columns)
        hash = hash_string(hash, column_text(grid->arena, *key, summary));
    return hash;
}

bool grid_has_key(const GridRequest *keys, const SummaryColumn *column) {
    return columns_contain(&keys->rows, column) || columns_contain(&keys->columns, column);
}

static bool differs_within_a_cell(const Grid *grid, const SummaryRefs *cases,
                                  const SummaryColumn *column) {
    HashIndex firsts SCOPED(hash_index_release) = {0};
    bool differs = false;
    for (size_t i = 0; i < cases->count && !differs; i++) {
        const Summary *summary = cases->items[i];
        Hash cell = hash_word(row_hash(grid, summary), column_hash(grid, summary));
        const Summary **first = hash_index_get(&firsts, cell);
        if (first)
            differs = !string_equal(grid_row_text(grid, column, summary),
                                    grid_row_text(grid, column, *first));
        else
            hash_index_set(&firsts, cell, &cases->items[i]);
    }
    return differs;
}

static void split_by_axes(Grid *grid, const SummaryRefs *cases, uint32_t axes) {
    ColumnRefs columns = columns_of_axes(grid->arena, cases->items[0]->sweep, axes);
    LIST_EACH (column, columns)
        if (!grid_has_key(&grid->keys, *column) && differs_within_a_cell(grid, cases, *column))
            list_push(grid->arena, &grid->keys.rows, *column);
}

/* Two variants never share a row unnamed, even if their axes keep them in different cells. */
static bool lacks_variant_key(const GridRequest *request, const SummaryRefs *cases) {
    if (grid_has_key(request, &VARIANT_COLUMN))
        return false;
    LIST_EACH (summary, *cases)
        if ((*summary)->sweep_case->variant != cases->items[0]->sweep_case->variant)
            return true;
    return !request->rows.count && !request->columns.count;
}

static void choose_row_keys(Grid *grid, const SummaryRefs *cases, const GridRequest *request) {
    const Sweep *sweep = cases->items[0]->sweep;
    bool by_variant = lacks_variant_key(request, cases), series = request->rows_are_series;
    grid->keys.rows = (ColumnRefs){0};
    if (by_variant && series)
        list_push(grid->arena, &grid->keys.rows, &VARIANT_COLUMN);
    LIST_EACH (key, request->rows)
        list_push(grid->arena, &grid->keys.rows, *key);
    split_by_axes(grid, cases, axes_of_problem(sweep));
    if (by_variant && !series)
        list_push(grid->arena, &grid->keys.rows, &VARIANT_COLUMN);
    if (request->every_tuning)
        split_by_axes(grid, cases, axes_of_tuning(sweep));
    else if (series && sweep->scaling.weak) /* More workers have more work, so none is best. */
        split_by_axes(grid, cases, 1u << sweep->scaling.axis);
    /* Nor is a tuning best for giving the program less to do. */
    split_by_axes(grid, cases, axes_of_any_own_size(sweep));
}

/* Where no tuning is best, an ok case comes before a bad one, and that before a skipped one. */
static int standing(const Summary *summary) {
    return summary_is_ok(summary) ? 2 : summary->result->status != STATUS_SKIPPED;
}

static const Summary *case_to_show(SummaryRefs tunings) {
    const Summary *shown = tunings.items[0];
    LIST_EACH (summary, tunings)
        shown = standing(*summary) > standing(shown) ? *summary : shown;
    const Summary *best = best_tuning_among(tunings);
    return best ? best : shown;
}

static GridLine *line_for(Arena *arena, GridLines *lines, HashIndex *index, Hash hash,
                          const Summary *summary) {
    GridLine *line = hash_index_get(index, hash);
    if (!line) {
        line = arena_new(arena, GridLine);
        *line = (GridLine){summary, .index = lines->count};
        hash_index_set(index, hash, line);
        list_push(arena, lines, line);
    }
    return line;
}

static int by_column(const void *a, const void *b) {
    size_t left = (*(GridCell *const *)a)->column->index,
           right = (*(GridCell *const *)b)->column->index;
    return (left > right) - (left < right);
}

static void sort_cells(Grid *grid) {
    LIST_EACH (row, grid->rows)
        qsort((*row)->cells.items, (*row)->cells.count, sizeof(GridCell *), by_column);
}

Grid grid_of(Arena *arena, const SummaryRefs *cases, GridRequest request) {
    Grid grid = {arena, .keys = request};
    if (cases->count)
        choose_row_keys(&grid, cases, &request);
    HashIndex rows SCOPED(hash_index_release) = {0}, columns SCOPED(hash_index_release) = {0};
    HashIndex cells SCOPED(hash_index_release) = {0};
    LIST_EACH (each, *cases) {
        const Summary *summary = *each;
        Hash row_key = row_hash(&grid, summary), column_key = column_hash(&grid, summary);
        GridCell *cell = hash_index_get(&cells, hash_word(row_key, column_key));
        if (!cell) {
            GridLine *row = line_for(arena, &grid.rows, &rows, row_key, summary);
            GridLine *column = line_for(arena, &grid.columns, &columns, column_key, summary);
            cell = arena_new(arena, GridCell);
            *cell = (GridCell){row, column, .summary = summary};
            hash_index_set(&cells, hash_word(row_key, column_key), cell);
            list_push(arena, &row->cells, cell);
            list_push(arena, &grid.cells, cell);
        }
        list_push(arena, &cell->tunings, summary);
    }
    LIST_EACH (cell, grid.cells)
        if ((*cell)->tunings.count > 1)
            (*cell)->summary = case_to_show((*cell)->tunings);
    grid.chose_tunings = grid.cells.count < cases->count;
    sort_cells(&grid);
    return grid;
}

typedef struct {
    GridLine *line;
    const double *places; /* one for each key */
    size_t key_count;
} PlacedLine;

static int by_places(const void *a, const void *b) {
    const PlacedLine *left = a, *right = b;
    for (size_t i = 0; i < left->key_count; i++)
        if (left->places[i] != right->places[i])
            return left->places[i] < right->places[i] ? -1 : 1;
    return (left->line->index > right->line->index) - (left->line->index < right->line->index);
}

static double place_along(Arena *arena, const SummaryColumn *key, bool by_number,
                          const Summary *summary) {
    if (key->get == VARIANT_COLUMN.get)
        return (double)summary->sweep_case->variant->position;
    if (by_number || key->kind == COLUMN_TEXT) {
        double number = summary_column_value(arena, key, summary).number.value;
        return isnan(number) ? -INFINITY : number;
    }
    const AxisValue *value = summary->sweep_case->values[key->subject];
    return value ? (double)value->position : -INFINITY;
}

static void sort_lines(Arena *arena, GridLines *lines, const ColumnRefs *keys) {
    if (!lines->count)
        return;
    PlacedLine *placed = arena_array(arena, lines->count, sizeof *placed);
    double *places = arena_array(arena, lines->count * keys->count + 1, sizeof *places);
    for (size_t k = 0; k < keys->count; k++) {
        const SummaryColumn *key = keys->items[k];
        bool by_number = column_is_numeric(lines->items[0]->example->sweep, key);
        for (size_t i = 0; i < lines->count; i++)
            places[i * keys->count + k] =
                place_along(arena, key, by_number, lines->items[i]->example);
    }
    for (size_t i = 0; i < lines->count; i++)
        placed[i] = (PlacedLine){lines->items[i], &places[i * keys->count], keys->count};
    qsort(placed, lines->count, sizeof *placed, by_places);
    for (size_t i = 0; i < lines->count; i++) {
        lines->items[i] = placed[i].line;
        lines->items[i]->index = i;
    }
}

void grid_sort_rows(Grid *grid) {
    sort_lines(grid->arena, &grid->rows, &grid->keys.rows);
}

void grid_sort_columns(Grid *grid) {
    sort_lines(grid->arena, &grid->columns, &grid->keys.columns);
    sort_cells(grid);
}

const Summary *grid_case(const GridLine *row, const GridLine *column) {
    const GridCell *wanted = &(GridCell){.column = column};
    GridCell **found =
        bsearch(&wanted, row->cells.items, row->cells.count, sizeof(GridCell *), by_column);
    return found ? (*found)->summary : NULL;
}

static SummaryRefs cases_in(Arena *arena, const GridCells *cells) {
    SummaryRefs cases = {0};
    LIST_EACH (cell, *cells)
        list_push(arena, &cases, (*cell)->summary);
    return cases;
}

SummaryRefs grid_cases(const Grid *grid) {
    return cases_in(grid->arena, &grid->cells);
}

SummaryRefs grid_cases_of_row(const Grid *grid, const GridLine *row) {
    return cases_in(grid->arena, &row->cells);
}

SummaryRefs grid_cases_of_column(const Grid *grid, const GridLine *column) {
    SummaryRefs cases = {0};
    LIST_EACH (row, grid->rows)
        if (grid_case(*row, column))
            list_push(grid->arena, &cases, grid_case(*row, column));
    return cases;
}
