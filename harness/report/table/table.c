#include "report/table/table.h"

void table_add_row(Table *table, RowTone tone, bool starts_group) {
    Row row = {table->cells.count, tone, starts_group && table->rows.count > 0};
    list_push(NULL, &table->rows, row);
}

void table_add_text(Table *table, const char *heading, const char *text) {
    if (table->cells.count == table->columns.count && table->rows.count == 1)
        list_push(table->arena, &table->columns, (Column){.heading = heading});
    list_push(NULL, &table->cells, (Cell){text ? text : "", .order = NAN});
}

void table_add_number(Table *table, const char *heading, const char *text, double order) {
    size_t column = table->cells.count - table->rows.items[table->rows.count - 1].first_cell;
    table_add_text(table, heading, *text ? arena_string(table->arena, text) : "");
    table_last_cell(table)->order = order;
    table->columns.items[column].numeric = true;
}

void table_add_rounded(Table *table, const char *heading, Rounded rounded, double order) {
    table_add_number(table, heading, rounded.value, order);
    if (*rounded.interval)
        table_last_cell(table)->interval = arena_string(table->arena, rounded.interval);
}

void table_add_ratio(Table *table, const char *heading, Estimate ratio) {
    Estimate shown = ratio.lo == 1 && ratio.hi == 1 ? (Estimate){1, NAN, NAN} : ratio;
    table_add_rounded(table, heading, rounded_ratio(shown), ratio.value);
}

static void set_rounded(Table *table, Cell *cell, Rounded rounded) {
    bool bracketed = cell->quantity->shows_interval && *rounded.interval;
    cell->text = arena_string(table->arena, rounded.value);
    cell->interval = bracketed ? arena_string(table->arena, rounded.interval) : NULL;
}

void table_add_quantity(Table *table, const char *heading, Quantity quantity) {
    table_add_number(table, heading, "", quantity.estimate.value);
    if (!estimate_exists(quantity.estimate))
        return;
    Quantity *kept = arena_new(table->arena, Quantity);
    *kept = quantity;
    table_last_cell(table)->quantity = kept;
    set_rounded(table, table_last_cell(table), rounded_quantity(quantity.estimate, quantity.unit));
}

Cell *table_last_cell(Table *table) {
    return &table->cells.items[table->cells.count - 1];
}

/* Times get the unit that suits the middle of their range. The name is NULL if the column has no
 * quantities, or unlike ones. */
static Unit unit_of_column(const Table *table, size_t column) {
    const char *name = NULL;
    double least = INFINITY, most = 0;
    LIST_EACH (row, table->rows) {
        const Quantity *quantity = table_cell(table, row, column)->quantity;
        if (!quantity)
            continue;
        if (name && !string_equal(name, quantity->unit))
            return (Unit){0};
        name = quantity->unit;
        least = quantity->estimate.value > 0 ? fmin(least, quantity->estimate.value) : least;
        most = fmax(most, quantity->estimate.value);
    }
    return string_equal(name, "s") ? unit_for_seconds(sqrt(least * most)) : (Unit){name, 1};
}

void table_share_units(Table *table) {
    for (size_t column = 0; column < table->columns.count; column++) {
        Unit unit = unit_of_column(table, column);
        if (!unit.name || !*unit.name)
            continue;
        const char **heading = &table->columns.items[column].heading;
        *heading = arena_printf(table->arena, "%s (%s)", *heading, unit.name);
        LIST_EACH (row, table->rows) {
            Cell *cell = &table->cells.items[row->first_cell + column];
            if (cell->quantity)
                set_rounded(table, cell,
                            rounded_number(estimate_scaled(cell->quantity->estimate, unit.factor)));
            cell->quantity = NULL;
        }
    }
}

static bool column_is_empty(const Table *table, size_t column) {
    LIST_EACH (row, table->rows)
        if (*table_cell(table, row, column)->text)
            return false;
    return true;
}

void table_drop_empty_columns(Table *table) {
    size_t kept = 0;
    for (size_t column = 0; column < table->columns.count; column++) {
        if (column_is_empty(table, column))
            continue;
        LIST_EACH (row, table->rows)
            table->cells.items[row->first_cell + kept] = *table_cell(table, row, column);
        table->columns.items[kept++] = table->columns.items[column];
    }
    table->columns.count = kept;
}

void table_release(Table *table) {
    free(table->rows.items);
    free(table->cells.items);
    *table = (Table){0};
}

bool format_parse(const char *name, bool colour, Format *format, Error *error) {
    if (!name || string_equal(name, "text"))
        *format = colour ? FORMAT_COLOURED_TEXT : FORMAT_TEXT;
    else if (string_equal(name, "md") || string_equal(name, "markdown"))
        *format = FORMAT_MD;
    else if (string_equal(name, "csv"))
        *format = FORMAT_CSV;
    else if (string_equal(name, "latex"))
        *format = FORMAT_LATEX;
    else
        return error_usage(error, "--format: expected text, md, csv or latex, not \"%s\"", name);
    return true;
}

void table_write(Text *out, Table table, Format format) {
    if (format == FORMAT_LATEX) {
        table_share_units(&table);
        table_write_latex(out, &table);
    } else if (format == FORMAT_MD) {
        table_write_markdown(out, &table);
    } else {
        table_write_text(out, &table, format == FORMAT_COLOURED_TEXT);
    }
    table_release(&table);
}
