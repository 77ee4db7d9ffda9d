/* sweep-launcher: the small process that starts every child of the harness. It is separate because
 * a child's peak memory starts at its parent's, and because someone must outlive a killed harness
 * to end the children. */
#include "base/files.h"
#include "base/orphans.h"
#include "measure/launcher/capture.h"
#include "measure/launcher/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

/* Ignored signals would survive exec, so ours are blocked instead, which each child undoes. Only
 * the socket's end stops the launcher. Returns a signalfd. */
static int take_over_signals(void) {
    sigset_t all, watched;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigemptyset(&watched);
    sigaddset(&watched, SIGCHLD);
    sigaddset(&watched, SIGCONT);
    return signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
}

static char **take_strings(Arena *arena, char **cursor, size_t count) {
    char **strings = arena_array(arena, count + 1, sizeof *strings);
    for (size_t i = 0; i < count; i++) {
        strings[i] = *cursor;
        *cursor += strlen(*cursor) + 1;
    }
    return strings;
}

static bool serve_one(Arena *arena, int signals, Reply *reply) {
    Child child;
    if (!fd_read_all(LAUNCHER_SOCKET, &child.request, sizeof child.request))
        return false;
    char *strings = arena_array(arena, child.request.string_bytes + 1, 1);
    if (!fd_read_all(LAUNCHER_SOCKET, strings, child.request.string_bytes))
        return false;
    child.folder = *take_strings(arena, &strings, 1);
    child.stdin_path = *take_strings(arena, &strings, 1);
    child.argv = take_strings(arena, &strings, child.request.arguments);
    child.envp = take_strings(arena, &strings, child.request.variables);
    return child_run(&child, signals, reply) && chdir("/") == 0 &&
           fd_write_all(LAUNCHER_SOCKET, reply, sizeof *reply);
}

int main(int argc, char **argv) {
    for (int fd = LAUNCHER_SOCKET; fd <= LAUNCHER_TRACE_FILE; fd++) {
        if (argc != 2 || fcntl(fd, F_SETFD, FD_CLOEXEC) != 0) {
            fputs("sweep-launcher is started by sweepbench, not by hand\n", stderr);
            return ERROR_USAGE;
        }
    }
    int signals = take_over_signals();
    setsid(); /* Ctrl-C, Ctrl-Z and a kill of the harness's group cannot reach us now. */
    orphans_adopt();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* A core would go with the working folder. */

    Greeting greeting = {.capture_part_bytes = capture_part_bytes()};
    snprintf(greeting.scratch, sizeof greeting.scratch, "%s/sweepbench-XXXXXX", argv[1]);
    Reply *reply =
        mmap(NULL, sizeof *reply, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (signals < 0 || reply == MAP_FAILED || !mkdtemp(greeting.scratch))
        greeting.error_number = errno;
    bool serving = fd_write_all(LAUNCHER_SOCKET, &greeting, sizeof greeting);
    if (greeting.error_number)
        return ERROR_MACHINE;
    for (Arena arena = {0}; serving; arena_release(&arena))
        serving = serve_one(&arena, signals, reply);
    folder_remove(greeting.scratch);
    return 0;
}
