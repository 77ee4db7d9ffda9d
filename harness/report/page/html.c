#include "report/page/html.h"

#include "report/words/characters.h"
#include "report/words/names.h"

#include <string.h>

enum { MOST_ROWS = 2000, LONGEST_PINNED_CELL = 20, LONGEST_UNBROKEN_CELL = 44 };

/* The build makes these from style.css and sort.js. */
extern const char style_css[], sort_js[];

void html_begin(Text *out, const char *title) {
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<link rel=\"icon\" href=\"data:,\">\n");
    html_add_element(out, "title", title);
    text_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style_css);
}

void html_end(Text *out) {
    text_printf(out, "<script>\n%s</script>\n</body>\n</html>\n", sort_js);
}

void html_add_text(Text *out, const char *text) {
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    while (*text) {
        uint32_t code = utf8_take_printable(&text);
        if (code < COUNT_OF(entities) && entities[code])
            text_add(out, entities[code]);
        else
            text_add_code_point(out, code);
    }
}

void html_add_element(Text *out, const char *tag, const char *text) {
    text_printf(out, "<%s>", tag);
    html_add_text(out, text);
    text_printf(out, "</%s>\n", tag);
}

void html_add_list(Text *out, const char *class_name, const Strings *items) {
    if (!items->count)
        return;
    text_printf(out, "<ul class=\"%s\">\n", class_name);
    LIST_EACH (item, *items)
        html_add_element(out, "li", *item);
    text_add(out, "</ul>\n");
}

/* A short variant name stays in view while a wide table scrolls under it. */
static const char *class_of(const Column *column, const char *text) {
    size_t width = text_columns(text);
    if (column->numeric || !width)
        return "";
    if (width <= LONGEST_PINNED_CELL && string_equal(column->heading, "variant"))
        return " class=v";
    return width > LONGEST_UNBROKEN_CELL ? " class=long" : " class=t";
}

static void add_cell(Text *out, const Column *column, const Cell *cell) {
    text_printf(out, "<td%s", class_of(column, cell->text));
    if (isfinite(cell->order))
        text_printf(out, " data-v=%.5g", cell->order);
    text_add_char(out, '>');
    html_add_text(out, cell->text);
    if (cell->interval)
        text_printf(out, " <small>%s</small>", cell->interval);
    if (cell->tail && *cell->tail) {
        text_add(out, string_starts_with(cell->tail, " /") ? "<span class=second>" : "<span>");
        html_add_text(out, cell->tail);
        text_add(out, "</span>");
    }
    text_add(out, "</td>");
}

static void add_row(Text *out, const Table *table, const Row *row) {
    static const char *const tones[] = {
        [ROW_PLAIN] = "", [ROW_STRONG] = "strong", [ROW_FAINT] = "faint", [ROW_BAD] = "bad"};
    if (row->tone != ROW_PLAIN || row->starts_group)
        text_printf(out, "<tr class=\"%s%s\">", row->starts_group ? "group " : "",
                    tones[row->tone]);
    else
        text_add(out, "<tr>");
    for (size_t i = 0; i < table->columns.count; i++)
        add_cell(out, &table->columns.items[i], table_cell(table, row, i));
    text_add(out, "</tr>\n");
}

void html_add_table(Text *out, const Table *table, bool open) {
    text_printf(out, "<details%s>\n<summary>", open ? " open" : "");
    html_add_text(out, table->title);
    text_printf(out, " <small>%zu row%s</small></summary>\n", table->rows.count,
                plural(table->rows.count));
    text_printf(out, "<div class=\"scroll\"><table%s>\n<thead><tr>",
                table->is_matrix            ? " class=matrix"
                : table->columns.count == 2 ? " class=pairs"
                                            : "");
    LIST_EACH (column, table->columns) {
        text_printf(out, "<th%s><button>", class_of(column, column->heading));
        html_add_text(out, column->heading);
        text_add(out, "</button></th>");
    }
    text_add(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->rows.count && i < MOST_ROWS; i++)
        add_row(out, table, &table->rows.items[i]);
    text_add(out, "</tbody>\n</table></div>\n");
    if (table->rows.count > MOST_ROWS)
        text_printf(out, "<p>These are the first %d rows; summary.csv has every case.</p>\n",
                    MOST_ROWS);
    html_add_list(out, "notes", &table->notes);
    text_add(out, "</details>\n");
}

void html_add_figure(Text *out, const char *media_type, const char *base64, const char *alt,
                     const char *caption) {
    if (!string_is_base64(base64))
        return;
    text_add(out, "<figure><img alt=\"");
    html_add_text(out, alt);
    text_printf(out, "\" src=\"data:%s;base64,%s\">\n", media_type, base64);
    html_add_element(out, "figcaption", caption);
    text_add(out, "</figure>\n");
}
