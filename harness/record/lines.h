/* Walks the whole lines of a file of the record, and tells of those that cannot be used. */
#pragma once

#include "record/record.h"

#include <stdio.h>

typedef struct {
    LinePlace place; /* of the present line */
    size_t number;   /* of the present line, from 1 */
    char *text;
    size_t length; /* with its newline */
    bool torn;     /* the file ends in a line without a newline, which is passed over */

    FILE *file;
    size_t capacity;
    int read_errno; /* of the read that failed, or 0 */
} Lines;

/* `number` is that of the line at `from`. Close the lines whether or not this succeeds. */
bool lines_open(Lines *lines, LinePlace from, size_t number, Error *error);
/* Moves to the next line, or to the first one after opening. */
bool lines_next(Lines *lines);
/* Fails if the walk ended on an error and not at the end of the file. */
bool lines_close(Lines *lines, Error *error);

/* Adds "PATH:NUMBER: WHAT" to the record's notices, unless it has a screenful already. */
void record_notice(Record *record, const char *path, size_t number, const char *what);
