#include "record/lines.h"

#include <errno.h>

enum { MOST_NOTICES = 10 };

bool lines_open(Lines *lines, LinePlace from, size_t number, Error *error) {
    *lines = (Lines){.place = from, .number = number - 1, .file = fopen(from.path, "re")};
    return (lines->file && fseeko(lines->file, from.offset, SEEK_SET) == 0) ||
           error_errno(error, "cannot read %s", from.path);
}

bool lines_next(Lines *lines) {
    lines->place.offset += (int64_t)lines->length;
    lines->number++;
    ssize_t length = getline(&lines->text, &lines->capacity, lines->file);
    if (length < 0 && ferror(lines->file))
        lines->read_errno = errno;
    lines->torn = length > 0 && lines->text[length - 1] != '\n';
    lines->length = length > 0 && !lines->torn ? (size_t)length : 0;
    return lines->length > 0;
}

bool lines_close(Lines *lines, Error *error) {
    errno = lines->read_errno;
    bool ok = !errno || error_errno(error, "cannot read %s", lines->place.path);
    free(lines->text);
    if (lines->file)
        fclose(lines->file);
    return ok;
}

void record_notice(Record *record, const char *path, size_t number, const char *what) {
    Arena *arena = &record->arena;
    if (record->notices.count < MOST_NOTICES)
        strings_printf(arena, &record->notices, "%s:%zu: %s", path, number, what);
    else if (record->notices.count == MOST_NOTICES)
        strings_printf(arena, &record->notices, "%s has more such lines", record->folder);
}
