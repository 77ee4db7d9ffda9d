/* Data goes to stdout and messages to stderr. */
#pragma once

#include "base/text.h"

/* Prints the error and returns its exit status. */
int console_fail(const Error *error);
/* Prints one line on stderr, after "sweepbench: ". On a terminal it is broken between words. */
void console_notice(const char *format, ...) PRINTF_LIKE(1);

void console_notices(const Strings *notices);
/* The lines that they take there. */
size_t console_notice_lines(const Strings *notices);
/* Redraws the last line of the terminal on stderr, cut to its width. An empty line clears it. */
void console_status(const char *line);
/* Writes to stdout. Returns 0, or 3 with a message if the data could not be written. A reader that
 * has gone away is no error. */
int console_write(const Text *text);
/* Whether data was redirected or piped to stdin. None of it is read. */
bool console_has_input(void);
/* The absolute path of that data, or NULL if it has none, as from a pipe or a here-document. */
const char *console_input_path(Arena *arena);
/* Whether `fd` is a terminal, and whether it may also have colour. */
bool console_is_terminal(int fd);
bool console_has_colour(int fd);
/* The terminal's size, or 80 by 24 if it has none. */
int console_columns(int fd);
int console_lines(int fd);
