/* The lines are shared out by importance. What went wrong comes first, then room for two findings,
 * then the matrix, which leaves out problems and variants until it fits. Lines that are still free
 * go to a third finding. */
#include "report/table_request.h"

#include "report/topics/speedup/matrix.h"
#include "report/topics/speedup/notes.h"
#include "report/topics/topic.h"
#include "report/words/characters.h"

enum { FINDINGS_WITH_ROOM_KEPT = 2, MOST_FINDINGS = 3 };

static void add_troubles(Text *out, Arena *arena, const Analysis *analysis, Screen screen,
                         bool colour) {
    Troubles troubles = troubles_of(arena, analysis, screen.height / 8 + 1, screen.width);
    LIST_EACH (trouble, troubles) {
        bool red = colour && trouble->is_bad;
        text_add(out, red ? "\033[31m" : "");
        text_add_wrapped(out, trouble->text, screen.width, "", "  ");
        text_add(out, red ? "\033[0m" : "");
    }
}

/* A finding is whole or absent, since its last words may be its caveat. */
static void add_findings(Text *out, const Strings *findings, size_t most, Screen room) {
    size_t added = 0;
    for (size_t i = 0; i < findings->count && added < most; i++) {
        size_t before = out->length;
        text_add(out, added ? "" : "\n");
        text_add_wrapped(out, findings->items[i], room.width, "- ", "  ");
        if (text_lines(out) <= room.height)
            added++;
        else
            text_truncate(out, before);
    }
}

static void add_matrix(Text *out, const Table *matrix, size_t width, bool colour) {
    text_add(out, colour ? "\033[1m" : "");
    text_add_wrapped(out, matrix->title, width, "", "");
    text_add(out, colour ? "\033[0m" : "");
    Table bare = *matrix;
    bare.title = NULL;
    bare.notes.count = 0;
    if (bare.rows.count)
        table_write_text(out, &bare, colour);
    LIST_EACH (note, matrix->notes)
        text_add_wrapped(out, *note, width, "", "  ");
}

static bool fits_screen(const Table *matrix, const void *room) {
    const Screen *screen = room;
    Text text SCOPED(text_release) = {0};
    add_matrix(&text, matrix, screen->width, false);
    return text_lines(&text) <= screen->height && table_text_width(matrix) <= screen->width;
}

static size_t less(size_t lines, size_t taken) {
    return lines > taken ? lines - taken : 0;
}

void screen_write(Text *out, const Analysis *analysis, Screen screen, bool colour) {
    Arena arena SCOPED(arena_release) = {0};
    Text summary SCOPED(text_release) = {0}, troubles SCOPED(text_release) = {0};
    Text kept SCOPED(text_release) = {0};
    Strings findings = topics_findings(&arena, analysis);
    add_troubles(&troubles, &arena, analysis, screen, colour);
    add_findings(&kept, &findings, FINDINGS_WITH_ROOM_KEPT,
                 (Screen){screen.width, screen.height / 3});

    Screen above_hint = {screen.width, less(screen.height, 1)};
    Screen room = {screen.width,
                   less(above_hint.height, text_lines(&troubles) + text_lines(&kept))};
    Table matrix SCOPED(table_release) =
        speedup_matrix(&arena, analysis,
                       &(MatrixRoom){fits_screen, &room, room.height, room.width / 5, BOTH_FIGURES,
                                     .detailed = true});
    add_matrix(&summary, &matrix, screen.width, colour);
    text_add(&summary, text_string(&troubles));
    add_findings(&summary, &findings, MOST_FINDINGS, above_hint);
    text_add_wrapped(&summary, "--all prints every case, with its intervals and notes.",
                     screen.width, "", "");
    text_add(out, text_string(&summary));
}
