#include "report/table_request.h"

#include "report/columns/pivot.h"
#include "report/export/csv.h"
#include "report/topics/speedup/notes.h"
#include "report/topics/speedup/table.h"

static bool names_columns(const TableRequest *request) {
    return request->rows || request->columns || request->show;
}

static bool choose_cases(Arena *arena, const Pivot *pivot, const TableRequest *request,
                         SummaryRefs *cases, Error *error) {
    PlacedTexts where = {0};
    LIST_EACH (condition, request->where)
        list_push(arena, &where, (PlacedText){.text = *condition, .place = "--where"});
    if (!cases_where(arena, pivot->analysis, &where, cases, error))
        return false;
    if (!request->best)
        return true;
    /* With --rows threads, the best tuning is wanted at each number of threads. */
    Grid grid = grid_of(arena, cases, (GridRequest){pivot->rows, .columns = pivot->columns});
    cases->count = 0;
    LIST_EACH (cell, grid.cells)
        cases->items[cases->count++] = (*cell)->summary;
    return true;
}

static void add_sentences(Table *table, const Analysis *analysis, const TableRequest *request,
                          const bool *chosen) {
    Arena *arena = table->arena;
    table->lead = speedup_table_lead(arena, analysis);
    LIST_EACH (condition, request->where)
        list_push(arena, &table->lead, arena_printf(arena, "Only cases where %s.", *condition));
    if (request->best)
        list_push(arena, &table->lead, "Each variant is at its best tuning.");
    if (names_columns(request)) /* Such a table has marks and a legend of its own. */
        LIST_EACH (notice, analysis->dataset->notices)
            list_push(arena, &table->notes, *notice);
    else
        notes_add_legend(arena, &table->notes, analysis, chosen);
    notes_add_failures(arena, &table->notes, analysis, chosen);
}

static void write_chosen(Text *out, Arena *arena, const Pivot *pivot, const TableRequest *request,
                         const SummaryRefs *cases) {
    const Analysis *analysis = pivot->analysis;
    bool *chosen = arena_array(arena, analysis->sweep->cases.count, sizeof *chosen);
    LIST_EACH (summary, *cases)
        chosen[(*summary)->sweep_case->position] = true;
    Table table = names_columns(request) ? pivot_table(arena, pivot, cases, !request->bare)
                                         : speedup_table_of(arena, analysis, chosen);
    if (request->bare) {
        table.title = NULL;
        table.lead.count = 0;
    } else {
        add_sentences(&table, analysis, request, chosen);
    }
    table_write(out, &table, request->format);
    table_release(&table);
}

static bool write_with_options(Text *out, Arena *arena, const Analysis *analysis,
                               const TableRequest *request, Error *error) {
    Pivot pivot;
    SummaryRefs cases = {0};
    if (!pivot_open(arena, &pivot, analysis, request->rows, request->columns, request->show,
                    error) ||
        !choose_cases(arena, &pivot, request, &cases, error))
        return false;
    if (request->format != FORMAT_CSV)
        write_chosen(out, arena, &pivot, request, &cases);
    else if (names_columns(request))
        pivot_write_csv(out, &pivot, &cases);
    else
        csv_write_cases(out, analysis->sweep, &cases);
    return true;
}

bool table_request_write(Text *out, const Analysis *analysis, const TableRequest *request,
                         Error *error) {
    bool ok = true,
         text = request->format == FORMAT_TEXT || request->format == FORMAT_COLOURED_TEXT;
    Arena arena = {0};
    if (names_columns(request) || request->where.count || request->best || request->bare)
        ok = write_with_options(out, &arena, analysis, request, error);
    else if (text && request->screen.width)
        screen_write(out, analysis, request->screen, request->format == FORMAT_COLOURED_TEXT);
    else
        speedup_tables_write(out, analysis, request->format);
    arena_release(&arena);
    return ok;
}
