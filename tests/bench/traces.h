/* Reads a trace of real timings: a CSV file with a header line and a row for each sample or round,
 * in the order taken. */
#pragma once

#include "base/files.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Strings names; /* of the columns */
    Strings cells; /* row by row */
    size_t rows;
} Trace;

static inline void trace_split_line(Arena *arena, char *line, Strings *cells) {
    while (line)
        list_push(arena, cells, strsep(&line, ","));
}

/* Reads FOLDER/NAME.csv into the arena, or exits with a message. */
static inline Trace trace_read(Arena *arena, const char *folder, const char *name) {
    const char *path = arena_printf(arena, "%s/%s.csv", folder, name);
    Text text = {0};
    Error error;
    if (!file_read(path, SIZE_MAX, &text, &error)) {
        fprintf(stderr, "%s\n", error.message);
        exit(2);
    }
    Trace trace = {0};
    char *rest = NULL, *line = strtok_r(text_finish(&text, arena), "\r\n", &rest);
    trace_split_line(arena, line, &trace.names);
    while ((line = strtok_r(NULL, "\r\n", &rest))) {
        trace_split_line(arena, line, &trace.cells);
        if (trace.cells.count != ++trace.rows * trace.names.count) {
            fprintf(stderr, "%s: row %zu does not have a cell for each column\n", path, trace.rows);
            exit(2);
        }
    }
    return trace;
}

static inline const char *trace_text(const Trace *trace, size_t row, size_t column) {
    return trace->cells.items[row * trace->names.count + column];
}

/* The numbers of the named column, one for each row. It exits if there is no such column. */
static inline const double *trace_numbers(Arena *arena, const Trace *trace, const char *name) {
    for (size_t column = 0; column < trace->names.count; column++) {
        if (!string_equal(trace->names.items[column], name))
            continue;
        double *numbers = arena_array(arena, trace->rows, sizeof *numbers);
        for (size_t row = 0; row < trace->rows; row++)
            numbers[row] = strtod(trace_text(trace, row, column), NULL);
        return numbers;
    }
    fprintf(stderr, "a trace has no column \"%s\"\n", name);
    exit(2);
}
