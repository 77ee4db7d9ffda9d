#include "measure/launch.h"

#include "base/files.h"
#include "base/orphans.h"
#include "cases/resources.h"

#include <errno.h>
#include <fcntl.h>

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 200, ABOVE_LAUNCHER_FDS = 10 };
/* The time between SIGTERM and SIGKILL. Open MPI waits a second twice before it removes its ranks'
 * shared memory. */
static const int64_t GRACE_NS = 500000000, GRACE_FOR_RANKS_NS = 10000000000;

static volatile sig_atomic_t caught_signal;

static void note_signal(int number) {
    caught_signal = number;
}

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

int interrupt_signal(void) {
    return caught_signal;
}

/* Moves a descriptor above those that the launcher gets, so that placing one of them cannot
 * overwrite another. */
static int move_up(int fd) {
    int moved = fd < 0 ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, ABOVE_LAUNCHER_FDS);
    if (fd >= 0)
        close(fd);
    return moved;
}

static bool spawn(Launcher *launcher, int their_socket, const char *temporary, Error *error) {
    const char *path =
        path_join(&launcher->arena, path_of_installation(&launcher->arena), "sweep-launcher");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, their_socket, LAUNCHER_SOCKET);
    for (int i = 0; i < (int)COUNT_OF(launcher->captures); i++)
        posix_spawn_file_actions_adddup2(&actions, launcher->captures[i], LAUNCHER_STDOUT_FILE + i);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    char *argv[] = {(char *)path, (char *)temporary, NULL};
    errno = posix_spawn(&launcher->pid, path, &actions, NULL, argv, environ);
    bool ok = errno == 0 || error_errno(error, "cannot start %s", path);
    posix_spawn_file_actions_destroy(&actions);
    return ok;
}

const char *temporary_folder(void) {
    const char *folder = getenv("SWEEPBENCH_WORK_DIR");
    folder = folder && *folder ? folder : getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

bool launcher_start(Launcher *launcher, Error *error) {
    const char *temporary = path_absolute(&launcher->arena, temporary_folder());
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return error_errno(error, "cannot make a socket for the launcher");
    launcher->socket = sockets[0];
    int theirs = move_up(sockets[1]);
    for (size_t i = 0; i < COUNT_OF(launcher->captures); i++)
        launcher->captures[i] = move_up(memfd_create("output", MFD_CLOEXEC));
    /* If the launcher is killed, what it was running comes to the harness. */
    orphans_adopt();
    bool ok = spawn(launcher, theirs, temporary, error);
    close(theirs);
    if (!ok)
        return false;
    Greeting greeting;
    if (!fd_read_all(launcher->socket, &greeting, sizeof greeting))
        return error_machine(error, "the launcher ended as it started");
    errno = greeting.error_number;
    if (errno)
        return error_errno(error,
                           "cannot make a working folder in %s (set TMPDIR or SWEEPBENCH_WORK_DIR "
                           "to choose another place)",
                           temporary);
    launcher->capture_part_bytes = greeting.capture_part_bytes;
    launcher->scratch = arena_string(&launcher->arena, greeting.scratch);
    launcher->work = path_join(&launcher->arena, launcher->scratch, "work");
    return true;
}

bool is_openmp_variable(const char *variable) {
    return string_matches(variable, "OMP_*|GOMP_*|KMP_*");
}

/* The harness chooses these itself, so exporting them is no loss. */
static bool is_set_by_harness(const char *name) {
    return string_matches(name, "OMP_NUM_THREADS|OMP_PROC_BIND|OMP_PLACES");
}

static bool any_variant_declares(const Sweep *sweep, const char *name) {
    LIST_EACH (variant, sweep->variants)
        if (variant_variable(*variant, name))
            return true;
    return false;
}

void advise_on_environment(Sweep *sweep) {
    for (char **variable = environ; *variable; variable++) {
        if (!is_openmp_variable(*variable))
            continue;
        const char *name = arena_copy(&sweep->arena, *variable, strcspn(*variable, "="));
        if (!is_set_by_harness(name) && !any_variant_declares(sweep, name))
            strings_printf(&sweep->arena, &sweep->warnings,
                           "warning: %s is exported here, but samples do not inherit it; "
                           "if a variant needs it, put it in that variant's \"env\"",
                           name);
    }
}

static bool is_set_by_step(const char *variable, const Step *step) {
    LIST_EACH (own, step->env)
        if (strncmp(variable, *own, strcspn(*own, "=") + 1) == 0)
            return true;
    return false;
}

/* Inherited OpenMP settings can shrink or pin a team unseen, so only declared ones get through. */
static bool is_passed_on(const char *variable, const Launch *launch) {
    if (is_openmp_variable(variable) || string_starts_with(variable, "PWD=") ||
        (launch->withheld && string_matches(variable, launch->withheld)))
        return false;
    return !is_set_by_step(variable, launch->step);
}

static void add_string(Text *message, const char *string) {
    text_add_bytes(message, string, strlen(string) + 1);
}

static bool send_request(Launcher *launcher, const Launch *launch) {
    const Step *step = launch->step;
    Request request = {.arguments = (uint32_t)step->argv.count,
                       .variables = (uint32_t)step->env.count,
                       .timeout_ns = (int64_t)(fmin(launch->timeout_s, 1e9) * 1e9),
                       .grace_ns = launch->has_ranks ? GRACE_FOR_RANKS_NS : GRACE_NS,
                       .stack_bytes = launch->stack_bytes,
                       .is_traced = launch->footprint && !launcher->trace_refusal,
                       .traces_links = !launch->hides_links,
                       .remaking = launch->remaking,
                       .discards_stdout = launch->discards_stdout,
                       .has_cpus = step->cpus.count > 0,
                       .minds_leftovers = launch->minds_leftovers};
    LIST_EACH (cpu, step->cpus)
        CPU_SET_S(*cpu, sizeof request.cpus, request.cpus.parts);
    Text message SCOPED(text_release) = {0};
    text_add_bytes(&message, (const char *)&request, sizeof request);
    const char *folder = launch->folder ? launch->folder : launcher->work;
    add_string(&message, folder);
    add_string(&message, launch->stdin_path ? launch->stdin_path : "/dev/null");
    LIST_EACH (word, step->argv)
        add_string(&message, *word);
    LIST_EACH (variable, step->env)
        add_string(&message, *variable);
    /* Makefiles count on $(PWD), which a shell sets and make does not. */
    if (!is_set_by_step("PWD=", step)) {
        Arena arena SCOPED(arena_release) = {0};
        add_string(&message, arena_printf(&arena, "PWD=%s", path_absolute(&arena, folder)));
        request.variables++;
    }
    for (char **variable = environ; *variable; variable++) {
        if (is_passed_on(*variable, launch)) {
            add_string(&message, *variable);
            request.variables++;
        }
    }
    request.string_bytes = message.length - sizeof request;
    memcpy(message.bytes, &request, sizeof request);
    return fd_write_all(launcher->socket, message.bytes, message.length);
}

static const char *read_capture(const Launcher *launcher, int stream, const Reply *reply,
                                Arena *arena, bool *cut) {
    Text text = {0};
    *cut |= !text_add_both_ends(&text, launcher->captures[stream], reply->output_bytes[stream],
                                launcher->capture_part_bytes, true);
    return text_finish(&text, arena);
}

static const char *hash_if_other(Arena *arena, Hash of_bytes, const char *text) {
    return of_bytes == hash_bytes(0, text, strlen(text))
               ? NULL
               : arena_string(arena, hash_text(of_bytes).string);
}

static bool await_reply(Launcher *launcher, const Launch *launch, Reply *reply) {
    while (!caught_signal) {
        if (poll(&(struct pollfd){launcher->socket, POLLIN, 0}, 1, TICK_MS) > 0)
            return fd_read_all(launcher->socket, reply, sizeof *reply);
        if (launch->watch)
            launch->watch(launch->watch_context);
        if (launcher->tick)
            launcher->tick(launcher->tick_context);
    }
    return false;
}

/* A shutdown, or Slurm at a time limit, signals the child and the harness at about the same time.
 * The child's death is then no failure of its own, so wait to see whether our signal follows. */
static void await_own_signal(const Reply *reply) {
    int status = reply->wait_status;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
    if (!caught_signal && !reply->timed_out &&
        (number == SIGTERM || number == SIGINT || number == SIGHUP || number == SIGKILL))
        poll(NULL, 0, 1000);
}

static void read_trace(const Launcher *launcher, const Reply *reply, Footprint *footprint) {
    Text log SCOPED(text_release) = {0};
    fd_read_part(launcher->captures[2], 0, reply->trace.log_bytes, &log);
    footprint_add_log(footprint, &log);
    footprint->has_remade |= reply->trace.has_remade;
    if (launcher->trace_refusal)
        footprint_add_gap(footprint, arena_printf(&footprint->arena, "tracing is refused here (%s)",
                                                  strerror(launcher->trace_refusal)));
    else if (reply->trace.has_gaps || log.length < reply->trace.log_bytes)
        footprint_add_gap(footprint, "some of its system calls could not be traced");
}

void launcher_run_ahead(Launcher *launcher, const Launch *launch) {
    launcher->is_ahead = !caught_signal && send_request(launcher, launch);
}

bool launcher_run(Launcher *launcher, const Launch *launch, Arena *arena, Reply *reply,
                  Output *output, Error *error) {
    bool ok = !caught_signal && (launcher->is_ahead || send_request(launcher, launch)) &&
              await_reply(launcher, launch, reply);
    launcher->is_ahead = false;
    if (ok)
        await_own_signal(reply);
    if (caught_signal)
        return error_machine(error, "interrupted");
    if (!ok)
        return error_machine(error, "the launcher process was killed");
    if (reply->failed_stage == START_TRACE) {
        launcher->trace_refusal = reply->error_number;
        return launcher_run(launcher, launch, arena, reply, output, error);
    }
    if (launch->footprint)
        read_trace(launcher, reply, launch->footprint);
    launcher->children_cpu_s += (double)(reply->user_us + reply->sys_us) / 1e6;
    *output = (Output){0};
    output->out = read_capture(launcher, 0, reply, arena, &output->cut);
    output->err = read_capture(launcher, 1, reply, arena, &output->cut);
    output->out_hash = hash_if_other(arena, reply->output_hashes[0], output->out);
    output->err_hash = hash_if_other(arena, reply->output_hashes[1], output->err);
    return true;
}

void launcher_hang_up(Launcher *launcher) {
    if (launcher->pid > 0)
        shutdown(launcher->socket, SHUT_RDWR);
}

void launcher_stop(Launcher *launcher) {
    if (launcher->pid > 0) {
        close(launcher->socket);
        for (size_t i = 0; i < COUNT_OF(launcher->captures); i++)
            close(launcher->captures[i]);
        waitpid(launcher->pid, NULL, 0);
        orphans_end();
    }
    if (launcher->scratch)
        folder_remove(launcher->scratch);
    arena_release(&launcher->arena);
    *launcher = (Launcher){0};
}
