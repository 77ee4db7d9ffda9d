#include "report/table/table.h"

void table_add_column(Table *table, const char *heading, bool numeric) {
    list_push(table->arena, &table->columns, (Column){heading, numeric});
}

void table_add_row(Table *table, RowTone tone, bool starts_group) {
    Row row = {table->cells.count, tone, starts_group && table->rows.count > 0};
    list_push(NULL, &table->rows, row);
}

void table_add_text(Table *table, const char *text) {
    list_push(NULL, &table->cells, (Cell){text ? text : "", NULL, NAN});
}

void table_add_number(Table *table, const char *text, double order) {
    list_push(NULL, &table->cells,
              (Cell){*text ? arena_string(table->arena, text) : "", NULL, order});
}

void table_add_figure(Table *table, Figure figure, double order) {
    table_add_number(table, figure.value, order);
    if (*figure.interval)
        table->cells.items[table->cells.count - 1].interval =
            arena_string(table->arena, figure.interval);
}

const Cell *table_cell(const Table *table, const Row *row, size_t column) {
    return &table->cells.items[row->first_cell + column];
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
