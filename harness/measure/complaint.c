#include "measure/complaint.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_QUOTE = 240, SHORTEST_RULE = 40 };

/* Open MPI 5 ends a notice with a NUL, which is captured as the replacement character. */
static const char CAPTURED_NUL[] = "\uFFFD";

static bool is_rule(const char *line) {
    line += string_starts_with(line, CAPTURED_NUL) ? strlen(CAPTURED_NUL) : 0;
    size_t dashes = strspn(line, "-");
    return dashes >= SHORTEST_RULE && !line[dashes];
}

static char *trimmed(char *line) {
    for (size_t end = strlen(line); end && isspace((unsigned char)line[end - 1]);)
        line[--end] = '\0';
    return line;
}

/* These only say that a rank failed, or that more notices were held back. */
static bool tells_no_cause(const char *line) {
    return string_starts_with(line, "Primary job ") || strstr(line, "help message") ||
           strstr(line, "to see all help");
}

/* LAMMPS and many Fortran programs report their errors on stdout. */
static const char *last_error_line(Arena *arena, const char *output) {
    const char *found = NULL;
    for (const char *line = output; *line; line += strspn(line, " \n")) {
        found = strncasecmp(line, "error", strlen("error")) == 0 ? line : found;
        line += strcspn(line, "\n");
    }
    return found ? arena_copy(arena, found, strcspn(found, "\n")) : NULL;
}

const char *complaint_of(Arena *arena, const char *output, const char *errors) {
    char *copy = memory_resize(NULL, strlen(errors) + 1, 1);
    char *rest = memcpy(copy, errors, strlen(errors) + 1);
    const char *last = NULL, *last_outside = NULL;
    Text notice = {0};
    bool inside = false, notice_done = false;
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (is_rule(trimmed(line))) {
            inside = !inside;
            notice_done = notice_done || (notice.length && !tells_no_cause(notice.bytes));
            if (inside && !notice_done)
                text_truncate(&notice, 0);
        } else if (*line && !string_equal(line, CAPTURED_NUL)) {
            last = line;
            last_outside = inside || tells_no_cause(line) ? last_outside : line;
            if (inside && !notice_done)
                text_add_item(&notice, " ", line + strspn(line, " "));
        }
    }
    last_outside = last_outside ? last_outside : last_error_line(arena, output);
    /* A program's own rule, with none to close it, starts no notice. */
    const char *best = inside          ? last
                       : last_outside  ? last_outside
                       : notice.length ? notice.bytes
                                       : last;
    Text line = {0};
    if (best)
        text_add_one_line(&line, arena_copy(arena, best, strnlen(best, LONGEST_QUOTE)));
    text_release(&notice);
    free(copy);
    return text_finish(&line, arena);
}
