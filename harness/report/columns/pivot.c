/* A cell is one case, and never an average of unlike ones. Where the named rows and columns would
 * put several cases in one cell, whatever tells those apart is added to the rows. */
#include "report/columns/pivot.h"

#include "analysis/suite.h"
#include "analysis/trend.h"
#include "report/export/csv.h"
#include "report/words/marks.h"
#include "report/words/names.h"

#include <string.h>

static bool has_column(const ColumnRefs *columns, const SummaryColumn *column) {
    LIST_EACH (other, *columns)
        if (*other == column)
            return true;
    return false;
}

static bool find_listed(Arena *arena, Pivot *pivot, PlacedText names, ColumnRefs *found,
                        Error *error) {
    for (const char *at = names.text; at;) {
        at += strspn(at, " ");
        size_t length = strcspn(at, ",");
        PlacedText name = {.text = arena_copy(arena, at, length), .place = names.place};
        const SummaryColumn *column;
        if (found == &pivot->shown
                ? !summary_column_find(&pivot->all, name.text, name.place, &column, error)
                : !grouping_column_find(&pivot->all, name, &column, error))
            return false;
        if (found != &pivot->shown &&
            (has_column(&pivot->rows, column) || has_column(&pivot->columns, column)))
            return error_usage(error, "%s: \"%s\" is named twice", name.place, name.text);
        list_push(arena, found, column);
        at = at[length] ? at + length + 1 : NULL;
    }
    return true;
}

/* Under --columns a second figure would double the width, so only the measure's is shown. */
static const char *speedup_names(Arena *arena, const Analysis *analysis, bool only_one) {
    const char *name = speedup_column_name(arena, analysis->sweep, analysis->measure);
    return only_one || analysis->measure == METRIC_E2E
               ? name
               : arena_printf(arena, "%s,e2e_speedup", name);
}

bool pivot_open(Arena *arena, Pivot *pivot, const Analysis *analysis, const char *rows,
                const char *columns, const char *shown, Error *error) {
    *pivot = (Pivot){analysis, .all = selectable_columns(arena, analysis->sweep)};
    shown = shown ? shown : speedup_names(arena, analysis, columns != NULL);
    return find_listed(arena, pivot, (PlacedText){.text = rows, .place = "--rows"}, &pivot->rows,
                       error) &&
           find_listed(arena, pivot, (PlacedText){.text = columns, .place = "--columns"},
                       &pivot->columns, error) &&
           find_listed(arena, pivot, (PlacedText){.text = shown, .place = "--show"}, &pivot->shown,
                       error);
}

/* A row or a column of the table. */
typedef struct {
    const Summary *example;
    Hash key;
    const double *order; /* a number for each of its keys, and then its place among the cases */
    size_t key_count;
} Strip;

typedef LIST(Strip) Strips;

typedef struct {
    Arena *arena;
    const Pivot *pivot;
    SummaryRefs cases;
    ColumnRefs row_keys;
    Strips rows, columns;
    HashIndex cells; /* gives an item of `cases` */
} Layout;

static Hash cell_key(const Layout *layout, const Summary *summary) {
    return hash_word(columns_key(layout->arena, 0, &layout->row_keys, summary),
                     columns_key(layout->arena, 0, &layout->pivot->columns, summary));
}

/* Indexes the first case of each cell, and says whether another there differs in `column`. */
static bool index_cells(Layout *layout, const SummaryColumn *column) {
    hash_index_release(&layout->cells);
    LIST_EACH (summary, layout->cases) {
        Hash key = cell_key(layout, *summary);
        const Summary **first = hash_index_get(&layout->cells, key);
        if (!first)
            hash_index_set(&layout->cells, key, summary);
        else if (column && !string_equal(column_text(layout->arena, column, *first),
                                         column_text(layout->arena, column, *summary)))
            return true;
    }
    return false;
}

static void add_row_keys(Layout *layout, uint32_t axes) {
    LIST_EACH (column, layout->pivot->all)
        if (column->kind == COLUMN_AXIS && set_has(axes, column->subject) &&
            index_cells(layout, column))
            list_push(layout->arena, &layout->row_keys, column);
}

static void choose_row_keys(Layout *layout) {
    const Pivot *pivot = layout->pivot;
    const Sweep *sweep = pivot->analysis->sweep;
    const SummaryColumn *variant = &pivot->all.items[0];
    LIST_EACH (column, pivot->rows)
        list_push(layout->arena, &layout->row_keys, *column);
    add_row_keys(layout, axes_of_problem(sweep));
    /* Two variants never share a row unnamed, even if their axes keep them in different cells. */
    bool several = !pivot->rows.count && !pivot->columns.count;
    LIST_EACH (summary, layout->cases)
        several = several ||
                  (*summary)->sweep_case->variant != layout->cases.items[0]->sweep_case->variant;
    if (several && !has_column(&pivot->rows, variant) && !has_column(&pivot->columns, variant))
        list_push(layout->arena, &layout->row_keys, variant);
    add_row_keys(layout, axes_of_tuning(sweep));
    index_cells(layout, NULL);
}

/* Numbers rise, and anything else is in the config's order. A case without the axis is first. */
static double order_in(const Layout *layout, const SummaryColumn *column, const Summary *summary) {
    double number = summary_column_value(layout->arena, column, summary).number.value;
    if (column == &layout->pivot->all.items[0])
        return (double)summary->sweep_case->variant->position;
    if (column->kind != COLUMN_AXIS)
        return isnan(number) ? -INFINITY : number;
    const Axis *axis = &summary->sweep->axes.items[column->subject];
    const AxisValue *value = summary->sweep_case->values[column->subject];
    if (!value)
        return -INFINITY;
    return axis_is_numeric(axis) && axis->type != AXIS_PAIR ? number : (double)value->position;
}

static int by_order(const void *a, const void *b) {
    const Strip *left = a, *right = b;
    for (size_t i = 0; i <= left->key_count; i++)
        if (left->order[i] != right->order[i])
            return left->order[i] < right->order[i] ? -1 : 1;
    return 0;
}

static Strips strips_of(const Layout *layout, const ColumnRefs *keys) {
    Strips strips = {0};
    HashIndex seen = {0};
    LIST_EACH (summary, layout->cases) {
        Hash key = columns_key(layout->arena, 0, keys, *summary);
        if (!hash_index_add(&seen, key))
            continue;
        double *order = arena_array(layout->arena, keys->count + 1, sizeof *order);
        for (size_t i = 0; i < keys->count; i++)
            order[i] = order_in(layout, keys->items[i], *summary);
        order[keys->count] = (double)strips.count;
        list_push(layout->arena, &strips, (Strip){*summary, key, order, keys->count});
    }
    hash_index_release(&seen);
    if (strips.count)
        qsort(strips.items, strips.count, sizeof *strips.items, by_order);
    return strips;
}

/* A serial case has no efficiency, say, and would only add an empty row. */
static bool has_something_to_show(Arena *arena, const Pivot *pivot, const Summary *summary) {
    LIST_EACH (shown, pivot->shown)
        if (!column_is_measured(*shown) || column_text(arena, *shown, summary))
            return true;
    return !summary_is_ok(summary);
}

/* Release its `cells`. */
static Layout lay_out(Arena *arena, const Pivot *pivot, const SummaryRefs *cases) {
    Layout layout = {arena, .pivot = pivot};
    LIST_EACH (summary, *cases)
        if (has_something_to_show(arena, pivot, *summary))
            list_push(arena, &layout.cases, *summary);
    if (!layout.cases.count)
        layout.cases = *cases;
    choose_row_keys(&layout);
    layout.rows = strips_of(&layout, &layout.row_keys);
    layout.columns = strips_of(&layout, &pivot->columns);
    return layout;
}

static const Summary *case_at(const Layout *layout, const Strip *row, const Strip *column) {
    const Summary **found = hash_index_get(&layout->cells, hash_word(row->key, column->key));
    return found ? *found : NULL;
}

/* For people, a bare number gets its axis's name. `what` is left out if all cells show the same. */
static const char *heading_of(const Layout *layout, const Strip *column, const char *what,
                              bool for_people) {
    Text heading = {0};
    LIST_EACH (key, layout->pivot->columns) {
        const char *text = column_text(layout->arena, *key, column->example);
        bool number =
            estimate_exists(summary_column_value(layout->arena, *key, column->example).number);
        text_add(&heading, heading.length ? " " : "");
        if (!text)
            text_printf(&heading, "no %s", (*key)->name);
        else if (for_people && number && !strchr(text, 'x'))
            text_printf(&heading, "%s %s", (*key)->name, text);
        else
            text_add(&heading, text);
    }
    if (!heading.length || layout->pivot->shown.count > 1)
        text_add_item(&heading, " ", what);
    return text_finish(&heading, layout->arena);
}

static const char *label_of(Arena *arena, const SummaryColumn *column) {
    static const char *const ends[] = {
        [PART_VALUE] = "", [PART_LO] = ", low", [PART_HI] = ", high"};
    return arena_printf(arena, "%s%s", column->label, ends[column->part]);
}

static Marks marks_of_number(const Summary *summary, Estimate number) {
    Marks marks = marks_of_case(summary);
    if (estimate_has_interval(number))
        marks.warnings &= ~(1u << WARN_FEW_SAMPLES);
    marks_merge(&marks, marks_of_variant(summary->sweep_case->variant));
    return marks;
}

/* `used` collects the marks; with NULL there are none. */
static void add_cell(Table *table, const SummaryColumn *column, const Summary *summary,
                     Marks *used) {
    if (!summary || !column_is_measured(column)) {
        table_add_text(table, summary ? column_text(table->arena, column, summary) : NULL);
        return;
    }
    if (!summary_is_ok(summary)) {
        table_add_text(table, status_word(summary->result));
        return;
    }
    Estimate number = summary_column_value(table->arena, column, summary).number;
    if (column->kind == COLUMN_RATIO && number.lo == 1 && number.hi == 1)
        number.lo = number.hi = NAN;
    if (column->kind == COLUMN_QUANTITY)
        table_add_quantity(table, (Quantity){number, column->unit, .shows_interval = true});
    else
        table_add_rounded(table, summary_column_rounded(column, number), number.value);
    if (used && estimate_exists(number))
        table_last_cell(table)->tail =
            marks_use(table->arena, used, marks_of_number(summary, number));
}

static bool has_row_of_means(const Layout *layout) {
    bool speedups = false;
    LIST_EACH (shown, layout->pivot->shown)
        speedups = speedups || summary_column_is_speedup(*shown);
    return speedups && layout->rows.count > 1 && layout->row_keys.count == 1 &&
           layout->row_keys.items[0]->kind == COLUMN_AXIS &&
           (int)layout->row_keys.items[0]->subject == layout->pivot->analysis->sweep->suite_axis;
}

/* A mean over only some of the rows would pass for one over them all, so there is none. */
static SuiteMean mean_of_column(const Layout *layout, const Strip *column, MetricId metric) {
    SummaryRefs cases = {0};
    LIST_EACH (row, layout->rows)
        if (case_at(layout, row, column))
            list_push(layout->arena, &cases, case_at(layout, row, column));
    SuiteMean mean = suite_mean(layout->arena, &cases, metric);
    if (mean.speedup.lo == 1 && mean.speedup.hi == 1)
        mean.speedup.lo = mean.speedup.hi = NAN;
    return mean.covered.count == layout->rows.count ? mean : (SuiteMean){.speedup = NO_ESTIMATE};
}

static void add_row_of_means(Table *table, const Layout *layout, Marks *used) {
    table_add_row(table, ROW_PLAIN, true);
    table_add_text(table, "geo. mean");
    LIST_EACH (column, layout->columns) {
        LIST_EACH (shown, layout->pivot->shown) {
            SuiteMean mean = summary_column_is_speedup(*shown)
                                 ? mean_of_column(layout, column, (*shown)->subject)
                                 : (SuiteMean){.speedup = NO_ESTIMATE};
            table_add_ratio(table, mean.speedup);
            Marks marks = {0};
            LIST_EACH (summary, mean.covered)
                marks_merge(&marks, marks_of_number(*summary, mean.speedup));
            if (used)
                table_last_cell(table)->tail = marks_use(table->arena, used, marks);
        }
    }
}

static const char *title_of(Arena *arena, const Pivot *pivot) {
    Text title = {0};
    text_printf(&title, "%s: ", pivot->analysis->sweep->name);
    LIST_EACH (shown, pivot->shown)
        text_printf(&title, "%s%s", shown == pivot->shown.items ? "" : "; ",
                    label_of(arena, *shown));
    return text_finish(&title, arena);
}

Table pivot_table(Arena *arena, const Pivot *pivot, const SummaryRefs *cases, bool marked) {
    Layout layout = lay_out(arena, pivot, cases);
    Table table = {.arena = arena, .title = title_of(arena, pivot)};
    Marks used = {0};
    LIST_EACH (key, layout.row_keys)
        table_add_column(&table, (*key)->name, (*key)->kind != COLUMN_TEXT);
    LIST_EACH (column, layout.columns)
        LIST_EACH (shown, pivot->shown)
            table_add_column(&table, heading_of(&layout, column, label_of(arena, *shown), true),
                             (*shown)->kind != COLUMN_TEXT);
    LIST_EACH (row, layout.rows) {
        table_add_row(&table, ROW_PLAIN, false);
        LIST_EACH (key, layout.row_keys)
            table_add_text(&table, column_text(arena, *key, row->example));
        LIST_EACH (column, layout.columns)
            LIST_EACH (shown, pivot->shown)
                add_cell(&table, *shown, case_at(&layout, row, column), marked ? &used : NULL);
    }
    if (has_row_of_means(&layout))
        add_row_of_means(&table, &layout, marked ? &used : NULL);
    table_share_units(&table);
    if (used.warnings)
        list_push(arena, &table.notes, marks_legend(arena, used));
    hash_index_release(&layout.cells);
    return table;
}

void pivot_write_csv(Text *out, const Pivot *pivot, const SummaryRefs *cases) {
    Arena arena = {0};
    Layout layout = lay_out(&arena, pivot, cases);
    LIST_EACH (key, layout.row_keys)
        csv_add_text(out, (*key)->name);
    LIST_EACH (column, layout.columns)
        LIST_EACH (shown, pivot->shown)
            csv_add_text(out, heading_of(&layout, column, (*shown)->name, false));
    csv_end_row(out);
    LIST_EACH (row, layout.rows) {
        LIST_EACH (key, layout.row_keys)
            csv_add_column(out, &arena, *key, row->example);
        LIST_EACH (column, layout.columns)
            LIST_EACH (shown, pivot->shown)
                csv_add_column(out, &arena, *shown, case_at(&layout, row, column));
        csv_end_row(out);
    }
    hash_index_release(&layout.cells);
    arena_release(&arena);
}
