/* Any bytes as the arguments of `time`, a line each, and in further parts as what git answers. A
 * command that is split into words must give the same words once those are quoted. */
#include "config/config.h"
#include "config/shell_line.h"
#include "config/time_config.h"
#include "fuzz.h"

#include <spawn.h>
#include <unistd.h>

static Text rest;

/* These two take the place of the C library's, so git's output is written and nothing starts. */
int posix_spawn_file_actions_adddup2(posix_spawn_file_actions_t *actions, int fd, int number) {
    Arena arena SCOPED(arena_release) = {0};
    (void)actions;
    if (number != STDOUT_FILENO)
        return 0;
    Text answer = next_part(&arena, &rest);
    return !fd_write_all(fd, answer.bytes, answer.length);
}

int posix_spawnp(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const *argv, char *const *env) {
    (void)file, (void)actions, (void)attributes, (void)argv, (void)env;
    *pid = getpid();
    return 0;
}

static void check_splitting(Arena *arena, const char *command) {
    Strings words, again;
    Text quoted SCOPED(text_release) = {0};
    if (!shell_line_split(arena, command, &words))
        return;
    LIST_EACH (word, words) {
        text_add_shell_word(&quoted, *word);
        text_add_char(&quoted, ' ');
    }
    if (!shell_line_split(arena, text_string(&quoted), &again) ||
        !string_equal(strings_joined(arena, &words, "\1"), strings_joined(arena, &again, "\1")))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena SCOPED(arena_release) = {0};
    TimeRequest request = {0};
    rest = (Text){(char *)data, .length = size};
    for (char *lines = next_part(&arena, &rest).bytes, *line; (line = strsep(&lines, "\n"));) {
        if (string_starts_with(line, "-s"))
            list_push(&arena, &request.set, line + 2);
        else if (string_starts_with(line, "-b"))
            request.build = line + 2;
        else if (string_starts_with(line, "-k"))
            request.kernel = line + 2;
        else if (line[strspn(line, " \t")])
            list_push(&arena, &request.commands, line);
    }
    LIST_EACH (command, request.commands)
        check_splitting(&arena, *command);
    TimeConfig config;
    Sweep sweep SCOPED(sweep_release) = {0};
    Error error;
    if (request.commands.count && time_config_write(&arena, &request, &config, &error) &&
        config_parse(&sweep, &(ConfigOrigin){"time", KERNELS_DIR, .overrides = config.overrides},
                     config.text, strlen(config.text), &error))
        time_config_to_save(&arena, &config, sweep.standalone);
    return 0;
}
