/* Tables for a terminal. The layout never depends on the terminal, so output can be compared. */
#include "report/table/table.h"
#include "report/words/characters.h"

#include <string.h>

typedef struct {
    size_t text, after, whole;
} Widths;

static void add_repeated(Text *out, char character, size_t count) {
    while (count--)
        text_add_char(out, character);
}

/* The columns that follow the cell's text. */
static size_t columns_after(const Cell *cell) {
    return (cell->interval ? 1 + strlen(cell->interval) : 0) +
           (cell->tail ? text_columns(cell->tail) : 0);
}

static Widths measure_column(const Table *table, size_t column) {
    Widths widths = {0};
    LIST_EACH (row, table->rows) {
        const Cell *cell = table_cell(table, row, column);
        widths.text = MAX(widths.text, text_columns(cell->text));
        widths.after = MAX(widths.after, columns_after(cell));
    }
    widths.whole =
        MAX(widths.text + widths.after, text_columns(table->columns.items[column].heading));
    return widths;
}

static void add_aligned(Text *out, const char *text, size_t width, bool right) {
    size_t padding = width - text_columns(text);
    add_repeated(out, ' ', right ? padding : 0);
    text_add_one_line(out, text);
    add_repeated(out, ' ', right ? 0 : padding);
}

static void end_line(Text *out, bool coloured) {
    while (out->length && out->bytes[out->length - 1] == ' ')
        text_truncate(out, out->length - 1);
    text_add(out, coloured ? "\033[0m\n" : "\n");
}

static bool starts_group(const Table *table, size_t column) {
    const Column *columns = table->columns.items;
    return column && columns[column].group != columns[column - 1].group;
}

/* The width of the columns from `first` to the end of its group. */
static size_t group_width(const Table *table, const Widths *widths, size_t first) {
    size_t width = widths[first].whole;
    for (size_t i = first + 1; i < table->columns.count && !starts_group(table, i); i++)
        width += 2 + widths[i].whole;
    return width;
}

/* Free the result. A group's first column is widened if its heading needs that. */
static Widths *measure_columns(const Table *table) {
    Widths *widths = memory_zeroed(table->columns.count, sizeof *widths);
    for (size_t i = table->columns.count; i--;) {
        const char *group = table->columns.items[i].group;
        widths[i] = measure_column(table, i);
        if (group && starts_group(table, i)) {
            size_t width = group_width(table, widths, i);
            widths[i].whole += MAX(width, text_columns(group)) - width;
        }
    }
    return widths;
}

/* "---- kernel ----" over each group */
static void add_groups(Text *out, const Table *table, const Widths *widths) {
    size_t before = out->length;
    bool any = false;
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *group = table->columns.items[i].group;
        any = any || group;
        if (!group) {
            add_repeated(out, ' ', widths[i].whole + 2);
        } else if (starts_group(table, i)) {
            size_t spare = group_width(table, widths, i) - text_columns(group);
            size_t left = spare / 2, right = spare - left;
            add_repeated(out, '-', left ? left - 1 : 0);
            text_add(out, left ? " " : "");
            text_add_one_line(out, group);
            text_add(out, right ? " " : "");
            add_repeated(out, '-', right ? right - 1 : 0);
            text_add(out, "  ");
        }
    }
    if (any)
        end_line(out, false);
    else
        text_truncate(out, before);
}

static void add_header(Text *out, const Table *table, const Widths *widths) {
    add_groups(out, table, widths);
    for (size_t i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        add_aligned(out, column->heading, widths[i].whole, column->numeric);
        text_add(out, "  ");
    }
    end_line(out, false);
    for (size_t i = 0; i < table->columns.count; i++) {
        add_repeated(out, '-', widths[i].whole);
        text_add(out, "  ");
    }
    end_line(out, false);
}

static void add_row(Text *out, const Table *table, const Row *row, const Widths *widths,
                    bool colour) {
    static const char *const tones[] = {[ROW_PLAIN] = "",
                                        [ROW_STRONG] = "\033[1m",
                                        [ROW_FAINT] = "\033[2m",
                                        [ROW_BAD] = "\033[31m"};
    text_add(out, row->starts_group ? "\n" : "");
    text_add(out, colour ? tones[row->tone] : "");
    for (size_t i = 0; i < table->columns.count; i++) {
        const Cell *cell = table_cell(table, row, i);
        add_aligned(out, cell->text, widths[i].whole - widths[i].after,
                    table->columns.items[i].numeric);
        if (cell->interval)
            text_printf(out, " %s", cell->interval);
        text_add(out, cell->tail ? cell->tail : "");
        add_repeated(out, ' ', widths[i].after - columns_after(cell));
        text_add(out, "  ");
    }
    end_line(out, colour && row->tone != ROW_PLAIN);
}

static void add_lines(Text *out, const Strings *lines) {
    LIST_EACH (line, *lines) {
        text_add_one_line(out, *line);
        text_add_char(out, '\n');
    }
}

size_t table_text_width(const Table *table) {
    Widths *widths = measure_columns(table);
    size_t width = 0;
    for (size_t i = 0; i < table->columns.count; i++)
        width += (i ? 2 : 0) + widths[i].whole;
    free(widths);
    return width;
}

void table_write_text(Text *out, const Table *table, bool colour) {
    Widths *widths = measure_columns(table);
    if (table->title) {
        text_add(out, colour ? "\033[1m" : "");
        text_add_one_line(out, table->title);
        end_line(out, colour);
        add_lines(out, &table->lead);
        text_add_char(out, '\n');
    }
    add_header(out, table, widths);
    LIST_EACH (row, table->rows)
        add_row(out, table, row, widths, colour);
    text_add(out, table->notes.count ? "\n" : "");
    add_lines(out, &table->notes);
    free(widths);
}
