/* A table for people, as a plain value, and its writers. All strings are plain text: each writer
 * escapes them for its own format. */
#pragma once

#include "base/text.h"
#include "report/words/digits.h"

/* A measured value, kept so that its column can be given one unit. */
typedef struct {
    Estimate estimate;
    const char *unit; /* "s" for every time */
    bool shows_interval;
} Quantity;

typedef struct {
    const char *text;         /* never NULL */
    const char *interval;     /* follows the text, or NULL */
    double order;             /* what the page sorts by; NAN to sort by the text */
    const char *tail;         /* follows both with no space, or NULL: a unit, or marks */
    const Quantity *quantity; /* may be NULL */
} Cell;

typedef struct {
    const char *heading;
    bool numeric;      /* aligned to the right */
    const char *group; /* or NULL; as text, a heading over the neighbours that share it */
} Column;

typedef enum { ROW_PLAIN, ROW_STRONG, ROW_FAINT, ROW_BAD } RowTone;

typedef struct {
    size_t first_cell;
    RowTone tone;
    bool starts_group; /* has a rule above it */
} Row;

/* Zeroed but for `arena`, it is empty. The arena owns or outlives all strings. */
typedef struct {
    Arena *arena;
    const char *title;   /* may be NULL */
    Strings lead, notes; /* sentences above and below */
    LIST(Column) columns;
    LIST(Row) rows;
    LIST(Cell) cells;
    bool is_matrix; /* a narrow page puts each row's name above it rather than scroll */
} Table;

/* Every row must get the same cells in the same order. Those of the first row make the columns,
 * unless the table has them already. */
void table_add_row(Table *table, RowTone tone, bool starts_group);
void table_add_text(Table *table, const char *heading, const char *text); /* NULL is empty */
/* It copies the text, and aligns the column to the right. */
void table_add_number(Table *table, const char *heading, const char *text, double order);
void table_add_rounded(Table *table, const char *heading, Rounded rounded, double order);
/* A ratio of exactly 1, as a baseline has to itself, shows no interval. */
void table_add_ratio(Table *table, const char *heading, Estimate ratio);
void table_add_quantity(Table *table, const char *heading, Quantity quantity);
Cell *table_last_cell(Table *table);
/* Gives the quantities of each column one unit, and moves it to the heading. */
void table_share_units(Table *table);
/* Removes the columns in which every cell is empty. */
void table_drop_empty_columns(Table *table);
void table_release(Table *table);

static inline const Cell *table_cell(const Table *table, const Row *row, size_t column) {
    return &table->cells.items[row->first_cell + column];
}

typedef enum { FORMAT_TEXT, FORMAT_COLOURED_TEXT, FORMAT_MD, FORMAT_CSV, FORMAT_LATEX } Format;

/* Reads the value of --format; NULL is text. */
bool format_parse(const char *name, bool colour, Format *format, Error *error);
/* In any format but CSV, which holds exact numbers rather than rounded cells. For LaTeX it first
 * shares the units. It releases the table. */
void table_write(Text *out, Table table, Format format);
/* The terminal columns that the rows take as text. */
size_t table_text_width(const Table *table);
void table_write_text(Text *out, const Table *table, bool colour);
void table_write_markdown(Text *out, const Table *table);
/* Needs only \usepackage{booktabs}. */
void table_write_latex(Text *out, const Table *table);
