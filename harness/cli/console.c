#include "cli/console.h"

#include "base/file_copy.h"
#include "base/files.h"
#include "report/words/characters.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

int console_fail(const Error *error) {
    console_notice("%s", error->message);
    return (int)error->kind;
}

static void add_notice(Text *text, const char *notice) {
    static const char prefix[] = "sweepbench: ";
    size_t width = (size_t)console_columns(STDERR_FILENO);
    if (console_is_terminal(STDERR_FILENO) && !strchr(notice, '\n') &&
        strlen(prefix) + text_columns(notice) > width)
        text_add_wrapped(text, notice, width, prefix, "  ");
    else
        text_printf(text, "%s%s\n", prefix, notice);
}

void console_notice(const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    Text text SCOPED(text_release) = {0};
    add_notice(&text, line);
    fputs(text_string(&text), stderr);
}

void console_notices(const Strings *notices) {
    LIST_EACH (notice, *notices)
        console_notice("%s", *notice);
}

size_t console_notice_lines(const Strings *notices) {
    Text text SCOPED(text_release) = {0};
    LIST_EACH (notice, *notices)
        add_notice(&text, *notice);
    return text_lines(&text);
}

void console_status(const char *line) {
    Text text SCOPED(text_release) = {0};
    text_add_one_line(&text, line);
    size_t end = 0;
    for (int columns = console_columns(STDERR_FILENO) - 1; end < text.length && columns > 0;
         columns--)
        end += utf8_length(text.bytes + end, text.length - end);
    fprintf(stderr, "\r%.*s\033[K", (int)end, text_string(&text));
}

int console_write(const Text *text) {
    if (fd_write_all(STDOUT_FILENO, text_string(text), text->length) || errno == EPIPE ||
        errno == EIO)
        return 0;
    Error error;
    error_format_errno(&error, "cannot write to standard output");
    return console_fail(&error);
}

bool console_has_input(void) {
    /* The first stage of a pipeline starts when this process does, and needs a moment to write. */
    enum { WRITER_WAIT_MS = 50 };
    struct stat status;
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (fstat(STDIN_FILENO, &status) != 0)
        return false;
    /* A file that is partly read belongs to the calling script, as in `while read`. */
    if (S_ISREG(status.st_mode))
        return status.st_size && lseek(STDIN_FILENO, 0, SEEK_CUR) == 0;
    return S_ISFIFO(status.st_mode) && poll(&input, 1, WRITER_WAIT_MS) > 0 &&
           input.revents & POLLIN;
}

const char *console_input_path(Arena *arena) {
    const char *path = link_target(arena, "/proc/self/fd/0");
    return path_is_file(path) && console_has_input() ? path : NULL;
}

bool console_is_terminal(int fd) {
    return isatty(fd) && !string_equal(getenv("TERM"), "dumb");
}

bool console_has_colour(int fd) {
    return console_is_terminal(fd) && !getenv("NO_COLOR");
}

int console_columns(int fd) {
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

int console_lines(int fd) {
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_row ? size.ws_row : 24;
}
