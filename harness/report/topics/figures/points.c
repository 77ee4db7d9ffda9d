/* A point of a figure is one case, and never an average of unlike ones. Several cases can fall on
 * one point, because a figure names only some of the axes. If they are different variants or
 * problems, the series is split until they no longer do. What is left differs only in its tuning,
 * and the best of those is shown. */
#include "report/topics/figures/points.h"

#include "analysis/trend.h"
#include "report/chart/labels.h"
#include "report/words/names.h"

typedef struct {
    Arena *arena;
    const Sweep *sweep;
    const FigureRequest *request;
    const FigureColumns *columns;
    SummaryRefs cases;
    ColumnRefs splits; /* the columns whose values tell the series apart */
} Sorter;

const char *figure_label(const FigureRequest *request, const char *text, const char *otherwise) {
    LIST_EACH (label, request->labels)
        if (string_equal(label->name, text))
            return label->value;
    return otherwise;
}

/* In weak scaling, one line follows a problem as it grows, so it goes by the size that it began at.
 */
static const char *series_text_in(const Sorter *sorter, const SummaryColumn *column,
                                  const Summary *summary) {
    const AxisValue *ungrown = summary->sweep_case->ungrown;
    bool grown =
        column->kind == COLUMN_AXIS && (int)column->subject == sorter->sweep->scaling.grown_axis;
    return grown && ungrown ? ungrown->text : column_text(sorter->arena, column, summary);
}

static bool can_be_drawn(const Sorter *sorter, const Summary *summary) {
    const FigureColumns *columns = sorter->columns;
    if (!summary_is_ok(summary) || !column_text(sorter->arena, columns->x, summary) ||
        (columns->row && !column_text(sorter->arena, columns->row, summary)))
        return false;
    LIST_EACH (column, columns->values)
        if (estimate_exists(summary_column_value(sorter->arena, *column, summary).number))
            return true;
    return false;
}

static Hash series_key(const Sorter *sorter, const Summary *summary) {
    Hash key = 0;
    LIST_EACH (column, sorter->splits)
        key = hash_string(key, series_text_in(sorter, *column, summary));
    return key;
}

static Hash point_key(const Sorter *sorter, const Summary *summary) {
    const FigureColumns *columns = sorter->columns;
    Hash key =
        hash_string(series_key(sorter, summary), column_text(sorter->arena, columns->x, summary));
    return columns->row ? hash_string(key, column_text(sorter->arena, columns->row, summary)) : key;
}

/* Whether two cases on one point, or with `anywhere` in one series, differ in this column. */
static bool mixes_values(const Sorter *sorter, const SummaryColumn *column, bool anywhere) {
    HashIndex first = {0};
    bool mixed = false;
    for (size_t i = 0; i < sorter->cases.count && !mixed; i++) {
        const Summary **summary = &sorter->cases.items[i];
        Hash key = (anywhere ? series_key : point_key)(sorter, *summary);
        const Summary **earlier = hash_index_get(&first, key);
        if (earlier)
            mixed = !string_equal(series_text_in(sorter, column, *summary),
                                  series_text_in(sorter, column, *earlier));
        else
            hash_index_set(&first, key, summary);
    }
    hash_index_release(&first);
    return mixed;
}

static void choose_splits(Sorter *sorter) {
    const FigureColumns *columns = sorter->columns;
    const SummaryColumn *variant = &columns->all.items[0];
    bool variant_named = columns->x == variant || columns->row == variant;
    LIST_EACH (column, columns->series)
        variant_named = variant_named || *column == variant;
    if (!variant_named && mixes_values(sorter, variant, true))
        list_push(sorter->arena, &sorter->splits, variant);
    LIST_EACH (column, columns->series)
        list_push(sorter->arena, &sorter->splits, *column);
    LIST_EACH (column, columns->all)
        if (column->kind == COLUMN_AXIS &&
            set_has(axes_of_problem(sorter->sweep), column->subject) &&
            mixes_values(sorter, column, false))
            list_push(sorter->arena, &sorter->splits, column);
}

/* A bare number in a key says nothing, so it gets its column's name. */
static const char *series_label(const Sorter *sorter, const Summary *summary) {
    Text label = {0};
    LIST_EACH (split, sorter->splits) {
        const char *text = series_text_in(sorter, *split, summary), *name = (*split)->name;
        if (!text)
            continue;
        const char *shown = text;
        if (estimate_exists(summary_column_value(sorter->arena, *split, summary).number))
            shown = arena_printf(sorter->arena, "%s=%s", figure_label(sorter->request, name, name),
                                 text);
        shown = figure_label(sorter->request, arena_printf(sorter->arena, "%s=%s", name, text),
                             figure_label(sorter->request, text, shown));
        if (*shown)
            text_add_item(&label, ", ", shown);
    }
    return text_finish(&label, sorter->arena);
}

/* Numbers go by their value. Words, and shapes such as 16x8, go by the order of the config. */
static Position position_of(const Sorter *sorter, const SummaryColumn *column,
                            const Summary *summary, size_t seen) {
    const char *text = column_text(sorter->arena, column, summary), *label = text;
    double number = summary_column_value(sorter->arena, column, summary).number.value,
           order = (double)seen;
    if (column->kind == COLUMN_AXIS) {
        const Axis *axis = &sorter->sweep->axes.items[column->subject];
        const AxisValue *value = summary->sweep_case->values[column->subject];
        bool shape = axis->type == AXIS_PAIR && axis->role != AXIS_IS_SIZE;
        number = shape || !axis_is_numeric(axis) ? NAN : number;
        order = (double)value->position;
        label = axis->role == AXIS_IS_SIZE ? value_name(sorter->arena, axis, value) : text;
    }
    label = figure_label(sorter->request, arena_printf(sorter->arena, "%s=%s", column->name, text),
                         figure_label(sorter->request, text, label));
    return (Position){label, number, .order = isnan(number) ? order : number};
}

static const Position *add_position(const Sorter *sorter, Positions *positions, HashIndex *index,
                                    const SummaryColumn *column, const Summary *summary) {
    Hash key =
        hash_string(hash_string(0, column->name), column_text(sorter->arena, column, summary));
    Position *position = hash_index_get(index, key);
    if (!position) {
        position = arena_new(sorter->arena, Position);
        *position = position_of(sorter, column, summary, positions->count);
        position->index = positions->count;
        hash_index_set(index, key, position);
        list_push(sorter->arena, positions, position);
    }
    return position;
}

static int by_order(const void *a, const void *b) {
    const Position *left = *(Position *const *)a, *right = *(Position *const *)b;
    if (left->order != right->order)
        return left->order < right->order ? -1 : 1;
    return (left->index > right->index) - (left->index < right->index);
}

static void sort_positions(Positions *positions) {
    if (positions->count)
        qsort(positions->items, positions->count, sizeof *positions->items, by_order);
    for (size_t i = 0; i < positions->count; i++)
        positions->items[i]->index = i;
}

typedef struct {
    HashIndex series, points, xs, rows;
} FigureIndexes;

static void add_case(const Sorter *sorter, FigurePoints *points, FigureIndexes *seen,
                     const Summary *summary) {
    FigurePoint *point = hash_index_get(&seen->points, point_key(sorter, summary));
    if (point) {
        points->chose_tunings = true;
        point->summary =
            summary_is_better_tuning(summary, point->summary) ? summary : point->summary;
        return;
    }
    FigureSeries *series = hash_index_get(&seen->series, series_key(sorter, summary));
    if (!series) {
        series = arena_new(sorter->arena, FigureSeries);
        *series =
            (FigureSeries){series_label(sorter, summary), .variant = summary->sweep_case->variant};
        hash_index_set(&seen->series, series_key(sorter, summary), series);
        list_push(sorter->arena, &points->series, series);
    }
    point = arena_new(sorter->arena, FigurePoint);
    point->summary = summary;
    point->x = add_position(sorter, &points->xs, &seen->xs, sorter->columns->x, summary);
    if (sorter->columns->row)
        point->row =
            add_position(sorter, &points->rows, &seen->rows, sorter->columns->row, summary);
    hash_index_set(&seen->points, point_key(sorter, summary), point);
    list_push(sorter->arena, &series->points, point);
}

bool figure_points_collect(Arena *arena, const Analysis *analysis, const FigureRequest *request,
                           const FigureColumns *columns, FigurePoints *points, Error *error) {
    Sorter sorter = {arena, analysis->sweep, request, .columns = columns};
    LIST_EACH (summary, analysis->cases)
        if (can_be_drawn(&sorter, summary))
            list_push(arena, &sorter.cases, summary);
    LIST_EACH (condition, request->where)
        if (!cases_keep_where(&sorter.cases, sorter.sweep, *condition, error))
            return false;
    choose_splits(&sorter);
    *points =
        (FigurePoints){.one_series_a_variant = sorter.splits.count == 1 &&
                                               sorter.splits.items[0] == &columns->all.items[0]};
    FigureIndexes seen = {0};
    LIST_EACH (summary, sorter.cases)
        add_case(&sorter, points, &seen, *summary);
    sort_positions(&points->xs);
    sort_positions(&points->rows);
    hash_index_release(&seen.series);
    hash_index_release(&seen.points);
    hash_index_release(&seen.xs);
    hash_index_release(&seen.rows);
    return true;
}
