#include "report/columns/pivot.h"

#include "analysis/suite.h"
#include "report/export/csv.h"
#include "report/words/marks.h"
#include "report/words/names.h"

#include <string.h>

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
            (columns_contain(&pivot->rows, column) || columns_contain(&pivot->columns, column)))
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

/* A serial case has no efficiency, say, and would only add an empty row. */
static bool has_something_to_show(Arena *arena, const Pivot *pivot, const Summary *summary) {
    LIST_EACH (shown, pivot->shown)
        if (!column_is_measured(*shown) || column_text(arena, *shown, summary))
            return true;
    return !summary_is_ok(summary);
}

static Grid lay_out(Arena *arena, const Pivot *pivot, const SummaryRefs *cases) {
    SummaryRefs shown = {0};
    LIST_EACH (summary, *cases)
        if (has_something_to_show(arena, pivot, *summary))
            list_push(arena, &shown, *summary);
    Grid grid = grid_of(arena, shown.count ? &shown : cases,
                        (GridRequest){pivot->rows, pivot->columns, .every_tuning = true});
    grid_sort_rows(&grid);
    grid_sort_columns(&grid);
    return grid;
}

/* For people, a bare number gets its axis's name. `what` is left out if all cells show the same. */
static const char *heading_of(Arena *arena, const Pivot *pivot, const GridLine *column,
                              const char *what, bool for_people) {
    Text heading = {0};
    LIST_EACH (key, pivot->columns) {
        const char *text = column_text(arena, *key, column->example);
        bool number = estimate_exists(summary_column_value(arena, *key, column->example).number);
        text_add(&heading, heading.length ? " " : "");
        if (!text)
            text_printf(&heading, "no %s", (*key)->name);
        else if (for_people && number && !strchr(text, 'x'))
            text_printf(&heading, "%s %s", (*key)->name, text);
        else
            text_add(&heading, text);
    }
    if (!heading.length || pivot->shown.count > 1)
        text_add_item(&heading, " ", what);
    return text_finish(&heading, arena);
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

static bool has_row_of_means(const Pivot *pivot, const Grid *grid) {
    bool speedups = false;
    LIST_EACH (shown, pivot->shown)
        speedups = speedups || summary_column_is_speedup(*shown);
    return speedups && grid->rows.count > 1 && grid->keys.rows.count == 1 &&
           column_is_axis(grid->keys.rows.items[0], pivot->analysis->sweep->suite_axis);
}

/* Without marks, a mean that lacks one of the `benchmarks` asked for would pass for one over them
 * all, so there is none. */
static void add_mean(Table *table, const SuiteMean *mean, size_t benchmarks, Marks *used) {
    if (!mean->covered.count || (!used && mean->covered.count < benchmarks)) {
        table_add_text(table, NULL);
        return;
    }
    table_add_speedup(table, mean->speedup);
    if (!used)
        return;
    const Summary *first = mean->covered.items[0];
    Marks marks = marks_of_mean(mean);
    marks_merge(&marks, marks_of_variant(first->sweep_case->variant));
    table_last_cell(table)->tail = marks_use(table->arena, used, marks);
    const char *left_out = suite_left_out(table->arena, first->sweep, mean);
    if (*left_out)
        strings_add_once(
            table->arena, &table->notes,
            arena_printf(table->arena, "The mean of %s leaves out %s.",
                         table->columns
                             .items[table->cells.count - 1 -
                                    table->rows.items[table->rows.count - 1].first_cell]
                             .heading,
                         left_out));
}

static void add_row_of_means(Table *table, const Pivot *pivot, const Grid *grid, size_t benchmarks,
                             Marks *used) {
    table_add_row(table, ROW_PLAIN, true);
    table_add_text(table, "geo. mean");
    LIST_EACH (column, grid->columns) {
        SummaryRefs cases = grid_cases_of_column(grid, *column);
        LIST_EACH (shown, pivot->shown) {
            SuiteMean mean = {0};
            if (summary_column_is_speedup(*shown))
                mean = suite_mean(table->arena, &cases, (*shown)->subject);
            add_mean(table, &mean, benchmarks, used);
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
    Grid grid = lay_out(arena, pivot, cases);
    Table table = {.arena = arena, .title = title_of(arena, pivot)};
    Marks used = {0};
    LIST_EACH (key, grid.keys.rows)
        table_add_column(&table, (*key)->name, (*key)->kind != COLUMN_TEXT);
    LIST_EACH (column, grid.columns)
        LIST_EACH (shown, pivot->shown)
            table_add_column(&table,
                             heading_of(arena, pivot, *column, label_of(arena, *shown), true),
                             (*shown)->kind != COLUMN_TEXT);
    LIST_EACH (row, grid.rows) {
        table_add_row(&table, ROW_PLAIN, false);
        LIST_EACH (key, grid.keys.rows)
            table_add_text(&table, column_text(arena, *key, (*row)->example));
        LIST_EACH (column, grid.columns)
            LIST_EACH (shown, pivot->shown)
                add_cell(&table, *shown, grid_case(*row, *column), marked ? &used : NULL);
    }
    if (has_row_of_means(pivot, &grid))
        add_row_of_means(&table, pivot, &grid, suite_benchmarks_among(cases),
                         marked ? &used : NULL);
    table_share_units(&table);
    if (used.warnings)
        list_push(arena, &table.notes, marks_legend(arena, used));
    return table;
}

void pivot_write_csv(Text *out, const Pivot *pivot, const SummaryRefs *cases) {
    Arena arena = {0};
    Grid grid = lay_out(&arena, pivot, cases);
    LIST_EACH (key, grid.keys.rows)
        csv_add_text(out, (*key)->name);
    LIST_EACH (column, grid.columns)
        LIST_EACH (shown, pivot->shown)
            csv_add_text(out, heading_of(&arena, pivot, *column, (*shown)->name, false));
    csv_end_row(out);
    LIST_EACH (row, grid.rows) {
        LIST_EACH (key, grid.keys.rows)
            csv_add_column(out, &arena, *key, (*row)->example);
        LIST_EACH (column, grid.columns)
            LIST_EACH (shown, pivot->shown)
                csv_add_column(out, &arena, *shown, grid_case(*row, *column));
        csv_end_row(out);
    }
    arena_release(&arena);
}
