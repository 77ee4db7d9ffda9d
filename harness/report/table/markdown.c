/* Tables in GitHub's Markdown. */
#include "report/table/table.h"
#include "report/words/characters.h"

#include <ctype.h>
#include <string.h>

/* An underscore between two letters or digits is never emphasis, and reads better left alone. */
static bool is_inside_word(const char *text, const char *at) {
    return at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
}

static void add_text(Text *out, const char *text) {
    for (const char *at = text; *at;) {
        bool harmless = *at == '_' && is_inside_word(text, at);
        uint32_t code = utf8_take_printable(&at);
        if (code == '<' || code == '>' || code == '&') {
            text_add(out, code == '<' ? "&lt;" : code == '>' ? "&gt;" : "&amp;");
            continue;
        }
        if (code < 0x80 && strchr("\\`*_[]|~$#", (int)code) && !harmless)
            text_add_char(out, '\\');
        text_add_code_point(out, code);
    }
}

/* At the start of a line, "-", "+" and "1." would begin a list. */
static void add_sentence(Text *out, const char *before, const char *text, const char *after) {
    text += strspn(text, " \t");
    size_t digits = strspn(text, "0123456789");
    text_add(out, before);
    if (text[digits] && strchr(digits ? ".)" : "-+", text[digits])) {
        text_add_bytes(out, text, digits);
        text_add_char(out, '\\');
        text += digits;
    }
    add_text(out, text);
    text_add(out, after);
}

static void add_row(Text *out, const Table *table, const Row *row) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const Cell *cell = table_cell(table, row, i);
        text_add(out, "| ");
        add_text(out, cell->text);
        if (cell->interval)
            text_printf(out, " %s", cell->interval);
        add_text(out, cell->tail ? cell->tail : "");
        text_add_char(out, ' ');
    }
    text_add(out, "|\n");
}

void table_write_markdown(Text *out, const Table *table) {
    if (table->title)
        add_sentence(out, "## ", table->title, "\n\n");
    LIST_EACH (line, table->lead)
        add_sentence(out, "", *line, "\n\n");
    LIST_EACH (column, table->columns) {
        text_add(out, "| ");
        add_text(out, column->heading);
        text_add_char(out, ' ');
    }
    text_add(out, "|\n");
    LIST_EACH (column, table->columns)
        text_add(out, column->numeric ? "|---:" : "|:---");
    text_add(out, "|\n");
    LIST_EACH (row, table->rows)
        add_row(out, table, row);
    text_add(out, table->notes.count ? "\n" : "");
    LIST_EACH (line, table->notes)
        add_sentence(out, "- ", *line, "\n");
}
