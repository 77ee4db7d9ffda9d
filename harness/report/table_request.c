/* Without --rows, --columns or --show, a request gets the speedup table, or summary.csv, of the
 * cases that it chooses. With them it gets a pivot: a grid whose keys and contents the user names.
 */
#include "report/table_request.h"

#include "model/naming.h"
#include "report/columns/grid.h"
#include "report/export/csv.h"
#include "report/table/cells.h"
#include "report/topics/speedup/notes.h"
#include "report/topics/speedup/table.h"
#include "report/words/marks.h"
#include "report/words/names.h"
#include "report/words/scaling_notes.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const TableRequest *request;
    SummaryColumns all;
    GridRequest keys;
    ColumnRefs shown; /* what the cells hold */
    SummaryRefs cases;
} Pivot;

static bool names_columns(const TableRequest *request) {
    return request->rows || request->columns || request->show;
}

/* `names` has commas between them, or is NULL. */
static bool find_listed(Pivot *pivot, const char *option, const char *names, ColumnRefs *found,
                        Error *error) {
    bool as_key = found != &pivot->shown;
    for (char *rest = arena_string(pivot->arena, names), *word; (word = strsep(&rest, ","));) {
        PlacedText name = {.text = word + strspn(word, " "), .place = option};
        const SummaryColumn *column;
        if (as_key ? !grouping_column_find(&pivot->all, name, &column, error)
                   : !summary_column_find(&pivot->all, name.text, option, &column, error))
            return false;
        if (as_key && grid_has_key(&pivot->keys, column))
            return error_usage(error, "%s: \"%s\" is named twice", option, name.text);
        list_push(pivot->arena, found, column);
    }
    return true;
}

/* Under --columns a second speedup would double the width, so only the measure's is shown. */
static bool find_columns(Pivot *pivot, Error *error) {
    const TableRequest *request = pivot->request;
    const Analysis *analysis = pivot->analysis;
    const char *speedups = speedup_column_name(pivot->arena, analysis->sweep, analysis->measure);
    if (!request->columns && analysis->measure != METRIC_E2E)
        speedups = arena_printf(pivot->arena, "%s,e2e_speedup", speedups);
    pivot->all = selectable_columns(pivot->arena, analysis->sweep);
    return find_listed(pivot, "--rows", request->rows, &pivot->keys.rows, error) &&
           find_listed(pivot, "--columns", request->columns, &pivot->keys.columns, error) &&
           find_listed(pivot, "--show", request->show ? request->show : speedups, &pivot->shown,
                       error);
}

static bool choose_cases(Pivot *pivot, Error *error) {
    PlacedTexts where = {0};
    LIST_EACH (condition, pivot->request->where)
        list_push(pivot->arena, &where, (PlacedText){.text = *condition, .place = "--where"});
    if (!cases_where(pivot->arena, pivot->analysis, &where, &pivot->cases, error))
        return false;
    /* With --rows threads, that is the best at each number of threads. */
    if (pivot->request->best) {
        Grid grid = grid_of(pivot->arena, &pivot->cases, pivot->keys);
        pivot->cases = grid_cases(&grid);
    }
    return true;
}

/* A serial case has no efficiency, say, and would only add an empty row. */
static bool has_something_to_show(const Pivot *pivot, const Summary *summary) {
    LIST_EACH (shown, pivot->shown)
        if (!column_is_measured(*shown) ||
            estimate_exists(summary_column_value(pivot->arena, *shown, summary).number))
            return true;
    return gap_word(summary, pivot->analysis->measure) != NULL;
}

static Grid lay_out(const Pivot *pivot) {
    SummaryRefs shown = {0};
    LIST_EACH (summary, pivot->cases)
        if (has_something_to_show(pivot, *summary))
            list_push(pivot->arena, &shown, *summary);
    Grid grid = grid_of(pivot->arena, shown.count ? &shown : &pivot->cases,
                        (GridRequest){pivot->keys.rows, pivot->keys.columns, .every_tuning = true});
    grid_sort_rows(&grid);
    grid_sort_columns(&grid);
    return grid;
}

/* A revision goes by its name, where the CSV file has its whole hash. */
static const char *text_for_people(Arena *arena, const SummaryColumn *column,
                                   const Summary *summary) {
    const AxisValue *value =
        column->kind == COLUMN_AXIS ? summary->sweep_case->values[column->subject] : NULL;
    const Axis *axis = value ? &summary->sweep->axes.items[column->subject] : NULL;
    return axis && axis->role == AXIS_IS_REVISION ? value_text(arena, axis, value)
                                                  : column_text(arena, column, summary);
}

/* For people, a bare number gets its axis's name. `what` is left out if all cells show the same. */
static const char *heading_of(const Pivot *pivot, const GridLine *column, const char *what,
                              bool for_people) {
    Arena *arena = pivot->arena;
    Text heading = {0};
    LIST_EACH (key, pivot->keys.columns) {
        const char *text =
            (for_people ? text_for_people : column_text)(arena, *key, column->example);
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

static void add_marks(Table *table, Legend *legend, const Summary *summary, Marks marks) {
    table_last_cell(table)->tail =
        legend_mark(legend, marks_joined(marks, marks_of_variant(summary->sweep_case->variant)));
}

/* Without a legend there are no marks. */
static void add_cell(Table *table, Legend *legend, const Pivot *pivot, const SummaryColumn *column,
                     const Summary *summary) {
    if (!summary || !column_is_measured(column)) {
        table_add_text(table, NULL,
                       summary ? text_for_people(table->arena, column, summary) : NULL);
        return;
    }
    Estimate number = summary_column_value(table->arena, column, summary).number;
    if (!summary_is_ok(summary) || !estimate_exists(number)) {
        table_add_text(table, NULL, gap_word(summary, pivot->analysis->measure));
        return;
    }
    if (column->kind == COLUMN_QUANTITY)
        table_add_quantity(table, NULL, (Quantity){number, column->unit, .shows_interval = true});
    else if (column->kind == COLUMN_RATIO)
        table_add_ratio(table, NULL, number);
    else
        table_add_percent(table, NULL, number.value);
    if (legend)
        add_marks(table, legend, summary,
                  column->of_scaling                  ? marks_of_efficiency(summary)
                  : summary_column_is_speedup(column) ? marks_of_speedup(summary, number)
                                                      : marks_of_figure(summary, number));
}

static bool has_row_of_means(const Pivot *pivot, const Grid *grid) {
    bool speedups = false;
    LIST_EACH (shown, pivot->shown)
        speedups = speedups || summary_column_is_speedup(*shown);
    return speedups && grid->rows.count > 1 && grid->keys.rows.count == 1 &&
           column_is_axis(grid->keys.rows.items[0], pivot->analysis->sweep->suite_axis);
}

/* Unmarked, a mean that lacks a benchmark would pass for one over all those asked for, so there is
 * none. */
static void add_row_of_means(Table *table, Legend *legend, const Pivot *pivot, const Grid *grid) {
    size_t least = legend ? 1 : suite_benchmarks_among(&pivot->cases);
    table_add_row(table, ROW_PLAIN, true);
    table_add_text(table, NULL, "geo. mean");
    const Column *heading = &table->columns.items[1];
    LIST_EACH (column, grid->columns) {
        SummaryRefs cases = grid_cases_of_column(grid, *column);
        LIST_EACH (shown, pivot->shown) {
            const char *name = heading++->heading;
            SuiteMean mean = summary_column_is_speedup(*shown)
                                 ? suite_mean(table->arena, &cases, (*shown)->subject)
                                 : (SuiteMean){0};
            table_add_ratio(table, name, mean.covered.count >= least ? mean.speedup : NO_ESTIMATE);
            if (legend && mean.covered.count)
                add_marks(table, legend, mean.covered.items[0], marks_of_mean(legend, &mean, name));
        }
    }
}

static void note_scaling_measures(const Pivot *pivot, Strings *notes) {
    bool shows_scaling = false;
    LIST_EACH (shown, pivot->shown)
        shows_scaling = shows_scaling || (*shown)->of_scaling;
    const char *note = shows_scaling ? scaling_measures_note(pivot->arena, &pivot->cases) : NULL;
    if (note)
        list_push(pivot->arena, notes, note);
}

static Table pivot_table(const Pivot *pivot) {
    Arena *arena = pivot->arena;
    Grid grid = lay_out(pivot);
    Strings labels = {0};
    LIST_EACH (shown, pivot->shown)
        list_push(arena, &labels, label_of(arena, *shown));
    Table table = {.arena = arena,
                   .title = arena_printf(arena, "%s: %s", pivot->analysis->sweep->name,
                                         strings_joined(arena, &labels, "; "))};
    Legend marked = {.arena = arena}, *legend = pivot->request->bare ? NULL : &marked;
    LIST_EACH (key, grid.keys.rows)
        list_push(arena, &table.columns,
                  (Column){(*key)->name, .numeric = (*key)->kind != COLUMN_TEXT});
    LIST_EACH (column, grid.columns)
        LIST_EACH (shown, pivot->shown)
            list_push(arena, &table.columns,
                      (Column){heading_of(pivot, *column, label_of(arena, *shown), true),
                               .numeric = (*shown)->kind != COLUMN_TEXT});
    LIST_EACH (row, grid.rows) {
        table_add_row(&table, ROW_PLAIN, false);
        LIST_EACH (key, grid.keys.rows)
            table_add_text(&table, NULL, text_for_people(arena, *key, (*row)->example));
        LIST_EACH (column, grid.columns)
            LIST_EACH (shown, pivot->shown)
                add_cell(&table, legend, pivot, *shown, grid_case(*row, *column));
    }
    if (has_row_of_means(pivot, &grid))
        add_row_of_means(&table, legend, pivot, &grid);
    table_share_units(&table);
    legend_add_notes(&marked, &table.notes);
    if (legend)
        note_scaling_measures(pivot, &table.notes);
    return table;
}

/* The same with exact numbers, and the names that summary.csv has. */
static void write_pivot_csv(Text *out, const Pivot *pivot) {
    Grid grid = lay_out(pivot);
    LIST_EACH (key, grid.keys.rows)
        csv_add_text(out, (*key)->name);
    LIST_EACH (column, grid.columns)
        LIST_EACH (shown, pivot->shown)
            csv_add_text(out, heading_of(pivot, *column, (*shown)->name, false));
    csv_end_row(out);
    LIST_EACH (row, grid.rows) {
        LIST_EACH (key, grid.keys.rows)
            csv_add_column(out, pivot->arena, *key, (*row)->example);
        LIST_EACH (column, grid.columns)
            LIST_EACH (shown, pivot->shown)
                csv_add_column(out, pivot->arena, *shown, grid_case(*row, *column));
        csv_end_row(out);
    }
}

static void add_sentences(Table *table, const Analysis *analysis, const TableRequest *request,
                          const bool *chosen) {
    Arena *arena = table->arena;
    table->lead = speedup_table_lead(arena, analysis);
    LIST_EACH (condition, request->where)
        strings_printf(arena, &table->lead, "Only cases where %s.", *condition);
    if (request->best)
        list_push(arena, &table->lead, "Each variant is at its best tuning.");
    if (names_columns(request)) /* Such a table has marks and a legend of its own. */
        notes_add_notices(arena, &table->notes, analysis);
    else
        notes_add_legend(arena, &table->notes, analysis, chosen);
    if (request->best)
        notes_add_drifted_winners(arena, &table->notes, analysis);
    notes_add_failures(arena, &table->notes, analysis, chosen);
}

static void write_for_people(Text *out, const Pivot *pivot) {
    const TableRequest *request = pivot->request;
    const bool *chosen = cases_chosen(pivot->arena, pivot->analysis, &pivot->cases);
    Table table = names_columns(request)
                      ? pivot_table(pivot)
                      : speedup_table(pivot->arena, pivot->analysis, SHOW_EVERY_CASE, chosen);
    if (request->bare) {
        table.title = NULL;
        table.lead.count = 0;
    } else {
        add_sentences(&table, pivot->analysis, request, chosen);
    }
    table_write(out, table, request->format);
}

Strings table_request_hidden_notes(Arena *arena, const Analysis *analysis,
                                   const TableRequest *request) {
    Strings notes = {0};
    bool is_whole = !names_columns(request) && !request->where.count && !request->best;
    if (request->format == FORMAT_CSV ? is_whole : !request->bare)
        return notes;
    notes_add_notices(arena, &notes, analysis);
    notes_add_grave_flags(arena, &notes, analysis);
    notes_add_drift(arena, &notes, analysis);
    if (request->best)
        notes_add_drifted_winners(arena, &notes, analysis);
    Pivot pivot = {arena, analysis, .request = request};
    Error ignored;
    if (request->show && find_columns(&pivot, &ignored) && choose_cases(&pivot, &ignored))
        note_scaling_measures(&pivot, &notes);
    return notes;
}

bool table_request_write(Text *out, const Analysis *analysis, const TableRequest *request,
                         Error *error) {
    Format format = request->format;
    Arena arena SCOPED(arena_release) = {0};
    Pivot pivot = {&arena, analysis, .request = request};
    if ((names_columns(request) && !find_columns(&pivot, error)) || !choose_cases(&pivot, error))
        return false;
    if (format == FORMAT_CSV && names_columns(request))
        write_pivot_csv(out, &pivot);
    else if (format == FORMAT_CSV)
        csv_write_cases(out, analysis->sweep, &pivot.cases);
    else if (names_columns(request) || request->where.count || request->best || request->bare)
        write_for_people(out, &pivot);
    else if ((format == FORMAT_TEXT || format == FORMAT_COLOURED_TEXT) && request->screen.width)
        screen_write(out, analysis, request->screen, format == FORMAT_COLOURED_TEXT);
    else
        speedup_tables_write(out, &arena, analysis, format);
    return true;
}
