#include "base/git.h"

#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int spawn_git(Arena *arena, const char *folder, Strings words, int out, int err,
                     pid_t *pid) {
    Strings argv = STRINGS("git", "--no-optional-locks", "-C", folder), env = {0};
    LIST_EACH (word, words)
        list_push(arena, &argv, *word);
    list_push(arena, &argv, NULL);
    for (char **variable = environ; *variable; variable++)
        if (!string_matches(*variable, GIT_LOCATING_VARIABLES))
            list_push(arena, &env, *variable);
    list_push(arena, &env, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    int failure = posix_spawnp(pid, "git", &actions, NULL, (char *const *)argv.items,
                               (char *const *)env.items);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static void read_and_close(int fd, Text *text) {
    if (fd < 0)
        return;
    if (text)
        fd_read_part(fd, 0, (uint64_t)MAX(lseek(fd, 0, SEEK_END), 0), text);
    close(fd);
}

bool git_run(const char *folder, Strings words, Text *out, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Text said SCOPED(text_release) = {0};
    int out_fd = memfd_create("git", MFD_CLOEXEC), err_fd = memfd_create("git", MFD_CLOEXEC);
    pid_t pid;
    int status = 0, failure = spawn_git(&arena, folder, words, out_fd, err_fd, &pid);
    while (!failure && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    read_and_close(out_fd, out);
    read_and_close(err_fd, &said);
    if (failure)
        return error_machine(error, "revisions need git, which cannot be started: %s",
                             strerror(failure));
    if (WIFSIGNALED(status))
        return error_machine(error, "git was interrupted");
    const char *complaint = text_string(&said);
    complaint += string_starts_with(complaint, "fatal: ") ? strlen("fatal: ") : 0;
    return !status ||
           error_usage(error, "%s",
                       arena_one_line(&arena, complaint, MIN(400, strcspn(complaint, "\n"))));
}

char *git_answer(Arena *arena, const char *folder, Strings words) {
    Text out SCOPED(text_release) = {0};
    Error ignored;
    if (!git_run(folder, words, &out, &ignored))
        return NULL;
    return arena_copy(arena, text_string(&out),
                      out.length - string_ends_with(text_string(&out), "\n"));
}

bool git_items(Arena *arena, const char *folder, Strings words, Strings *items, Error *error) {
    Text out SCOPED(text_release) = {0};
    *items = (Strings){0};
    if (!git_run(folder, words, &out, error))
        return false;
    for (size_t at = 0; at < out.length; at += strlen(out.bytes + at) + 1)
        list_push(arena, items, arena_string(arena, out.bytes + at));
    return true;
}

bool repository_find(Arena *arena, const char *folder, Repository *repository, Error *error) {
    Text out SCOPED(text_release) = {0};
    if (!git_run(folder,
                 STRINGS("rev-parse", "--is-inside-work-tree", "--is-shallow-repository",
                         "--git-common-dir", "--show-cdup", "--show-prefix"),
                 &out, error))
        return error->kind == ERROR_USAGE &&
               error_usage(error, "git finds no repository at %s: %s", folder, error->message);
    char *rest = arena_string(arena, text_string(&out));
    const char *lines[5];
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        lines[i] = rest ? strsep(&rest, "\n") : "";
    *repository = (Repository){.is_bare = !string_equal(lines[0], "true"),
                               .is_shallow = string_equal(lines[1], "true"),
                               .common = path_absolute(arena, path_join(arena, folder, lines[2])),
                               .prefix = lines[4]};
    repository->top = repository->is_bare
                          ? repository->common
                          : path_absolute(arena, arena_printf(arena, "%s/%s", folder, lines[3]));
    return true;
}
