#include "measure/launcher/child.h"

#include "base/clock.h"
#include "base/orphans.h"
#include "measure/launcher/capture.h"
#include "measure/launcher/leftovers.h"
#include "measure/launcher/trace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* The two clocks are read one after the other; a real suspend is far longer than this. */
static const int64_t SHORTEST_SUSPEND_NS = 100000000;

enum { WATCH_STDOUT, WATCH_STDERR, WATCH_SIGNALS, WATCH_HARNESS, WATCH_COUNT };

static bool set_stack(int64_t bytes) {
    struct rlimit limit;
    if (bytes == 0)
        return true;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = bytes < 0 ? limit.rlim_max : (rlim_t)bytes;
    return setrlimit(RLIMIT_STACK, &limit) == 0;
}

/* Runs in the vforked child, so it only makes system calls. Returns the stage that failed. */
static StartStage become_child(const Child *child, const int *sources) {
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int fd = 0; fd < 3; fd++)
        dup2(sources[fd], fd);
    if (!set_stack(child->request.stack_bytes))
        return START_STACK;
    if (child->request.has_cpus) /* it fails only for CPUs that have gone, and then any will do */
        sched_setaffinity(0, sizeof child->request.cpus, child->request.cpus.parts);
    if (child->request.is_traced && !trace_filter_self(child->request.traces_links))
        return START_TRACE;
    sigprocmask(SIG_SETMASK, &none, NULL);
    execve(child->argv[0], child->argv, child->envp);
    return START_EXEC;
}

/* This uses vfork, since fork would add the copying of page tables to every time measured. */
static pid_t start(const Child *child, const int *sources, volatile Reply *reply) {
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t pid = vfork();
    if (pid == 0) {
        reply->failed_stage = become_child(child, sources);
        reply->error_number = errno;
        _exit(127);
    }
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (pid < 0) {
        reply->failed_stage = START_FORK;
        reply->error_number = errno;
    }
    return pid;
}

/* A traced child needs its parent awake, so it is forked. It waits until the tracer is attached,
 * and leaves the cause of a failed start in the reply. */
static pid_t start_traced(const Child *child, const int *sources, Reply *reply) {
    int gate[2] = {-1, -1};
    pid_t pid = pipe2(gate, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0) {
        close(gate[1]);
        if (read(gate[0], &(char){0}, 1) == 1) {
            reply->failed_stage = become_child(child, sources);
            reply->error_number = errno;
        }
        _exit(127);
    }
    if (pid < 0 || !trace_attach(pid, child->request.remaking) || write(gate[1], "", 1) != 1) {
        reply->failed_stage = pid < 0 ? START_FORK : START_TRACE;
        reply->error_number = errno;
    }
    close(gate[0]);
    close(gate[1]);
    return pid;
}

static void end_descendants(pid_t group) {
    kill(-group, SIGKILL);
    orphans_end();
}

/* Returns whether the child has ended. A traced one can stop again as fast as it is let go, so this
 * gives the pipes and the timeout their turn, and has itself called again. */
static bool reap(const Child *child, pid_t pid, int64_t began, Reply *reply) {
    enum { MOST_AT_ONCE = 64 };
    for (int count = 0; count < MOST_AT_ONCE; count++) {
        struct rusage usage;
        int status;
        pid_t reaped = wait4(-1, &status, WNOHANG | WUNTRACED | WCONTINUED | __WALL, &usage);
        if (reaped <= 0)
            return false;
        if (WIFSTOPPED(status) && child->request.is_traced) {
            if (trace_handle_stop(reaped, status, LAUNCHER_TRACE_FILE, &reply->trace))
                reply->stopped = true;
        } else if (WIFSTOPPED(status) || WIFCONTINUED(status)) {
            reply->stopped = true;
        } else if (reaped == pid) {
            reply->wall_ns = clock_ns(CLOCK_MONOTONIC) - began;
            reply->wait_status = status;
            reply->user_us = usage.ru_utime.tv_sec * 1000000 + usage.ru_utime.tv_usec;
            reply->sys_us = usage.ru_stime.tv_sec * 1000000 + usage.ru_stime.tv_usec;
            reply->max_rss_kib = usage.ru_maxrss;
            reply->page_faults = usage.ru_minflt + usage.ru_majflt;
            reply->context_switches = usage.ru_nvcsw + usage.ru_nivcsw;
            return true;
        } else if (child->request.is_traced && pid > 0) {
            trace_handle_end(reaped, status, &reply->trace);
        }
    }
    raise(SIGCHLD);
    return false;
}

/* A SIGCONT of our own means that we were stopped. Returns whether there was a SIGCHLD. */
static bool take_signals(int signals, Reply *reply) {
    bool has_news = false;
    struct signalfd_siginfo signal;
    while (read(signals, &signal, sizeof signal) > 0) {
        reply->stopped = reply->stopped || signal.ssi_signo == SIGCONT;
        has_news = has_news || signal.ssi_signo == SIGCHLD;
    }
    return has_news;
}

/* The wait comes first, since it ends the child's time. A SIGCHLD may be for an exit since then. */
static bool has_ended(const Child *child, int signals, pid_t pid, int64_t began, Reply *reply) {
    bool ended = reap(child, pid, began, reply);
    bool has_news = take_signals(signals, reply);
    return ended || (has_news && reap(child, pid, began, reply));
}

/* Waits for the process, never for the end of its pipes, which a grandchild can hold open. After a
 * SIGTERM, `deadline` is the end of the grace. */
static bool supervise(const Child *child, pid_t pid, int64_t began, int64_t *deadline,
                      struct pollfd *watched, Reply *reply) {
    bool warned = false;
    for (;;) {
        int64_t left = *deadline - clock_ns(CLOCK_MONOTONIC);
        if (left <= 0) {
            reply->timed_out = true;
            int signal = warned ? SIGKILL : SIGTERM;
            if (kill(-pid, signal) != 0 || warned) /* it may have left its group */
                kill(pid, signal);
            warned = true;
            *deadline = clock_ns(CLOCK_MONOTONIC) + child->request.grace_ns;
            continue;
        }
        if (ppoll(watched, WATCH_COUNT, &(struct timespec){left / 1000000000, left % 1000000000},
                  NULL) <= 0)
            continue;
        if (watched[WATCH_SIGNALS].revents &&
            has_ended(child, watched[WATCH_SIGNALS].fd, pid, began, reply))
            return watched[WATCH_HARNESS].fd >= 0;
        for (int stream = 0; stream < 2; stream++)
            if (watched[stream].revents)
                capture_read(stream, &watched[stream]);
        if (watched[WATCH_HARNESS].revents) {
            watched[WATCH_HARNESS].fd = -1;
            *deadline = 0;
        }
    }
}

typedef struct {
    const Child *child;
    struct pollfd *watched;
    TraceSummary *trace;
} Aftermath;

/* What is left of a traced child must still be let go at each stop. */
static void wait_for_leftovers(void *context, int64_t ns) {
    const Aftermath *after = context;
    struct pollfd *watched = after->watched;
    Reply ignored = {.trace = *after->trace};
    ppoll(watched, WATCH_HARNESS, &(struct timespec){0, ns}, NULL);
    has_ended(after->child, watched[WATCH_SIGNALS].fd, -1, 0, &ignored);
    *after->trace = ignored.trace;
    for (int stream = 0; stream < 2; stream++)
        capture_read(stream, &watched[stream]);
}

/* A shell ends at once on SIGTERM, but a make under it has yet to remove a half-made target, which
 * the next build would find up to date. */
static void wait_for_group(Aftermath *after, pid_t group, int64_t deadline) {
    enum { STEP_NS = 2000000 };
    while (kill(-group, 0) == 0 && clock_ns(CLOCK_MONOTONIC) < deadline)
        wait_for_leftovers(after, STEP_NS);
}

static int64_t time_suspended(void) {
    return clock_ns(CLOCK_BOOTTIME) - clock_ns(CLOCK_MONOTONIC);
}

static bool run_with(const Child *child, const int *sources, struct pollfd *watched, Reply *reply) {
    take_signals(watched[WATCH_SIGNALS].fd, &(Reply){0});
    capture_begin();
    int64_t suspended = time_suspended(), began = clock_ns(CLOCK_MONOTONIC);
    pid_t pid = child->request.is_traced ? start_traced(child, sources, reply)
                                         : start(child, sources, reply);
    if (pid < 0)
        return true;
    int64_t deadline = began + child->request.timeout_ns;
    bool harness_lives = supervise(child, pid, began, &deadline, watched, reply);
    reply->suspended = time_suspended() - suspended > SHORTEST_SUSPEND_NS;
    Aftermath after = {child, watched, &reply->trace};
    if (reply->timed_out)
        wait_for_group(&after, pid, deadline);
    else if (child->request.minds_leftovers)
        leftovers_judge(reply, wait_for_leftovers, &after);
    end_descendants(pid);
    /* A pipe holds at most 1 MiB, which bounds this if a writer could not be killed. */
    for (int stream = 0; stream < 2; stream++)
        for (int reads = 0; reads < 32; reads++)
            if (!capture_read(stream, &watched[stream]))
                break;
    capture_finish(reply);
    return harness_lives;
}

bool child_run(const Child *child, int signals, Reply *reply) {
    int input = -1, sink = -1, out[2] = {-1, -1}, err[2] = {-1, -1};
    *reply = (Reply){0};
    if (chdir(child->folder) != 0)
        reply->failed_stage = START_FOLDER;
    else if ((input = open(child->stdin_path, O_RDONLY | O_CLOEXEC)) < 0)
        reply->failed_stage = START_STDIN;
    else if (pipe2(out, O_CLOEXEC) != 0 || pipe2(err, O_CLOEXEC) != 0)
        reply->failed_stage = START_FORK;
    bool harness_lives = true;
    if (reply->failed_stage) {
        reply->error_number = errno;
    } else {
        /* The write ends stay open here, so that the child's exit wakes us only once. */
        fcntl(out[0], F_SETFL, O_NONBLOCK);
        fcntl(err[0], F_SETFL, O_NONBLOCK);
        struct pollfd watched[WATCH_COUNT] = {{out[0], POLLIN, 0},
                                              {err[0], POLLIN, 0},
                                              {signals, POLLIN, 0},
                                              {LAUNCHER_SOCKET, POLLIN, 0}};
        /* Not /dev/null, since grep and tar notice that one and skip their work. */
        sink = child->request.discards_stdout ? open("/dev/zero", O_WRONLY | O_CLOEXEC) : -1;
        harness_lives =
            run_with(child, (int[]){input, sink >= 0 ? sink : out[1], err[1]}, watched, reply);
    }
    const int opened[] = {input, sink, out[0], out[1], err[0], err[1]};
    for (size_t i = 0; i < sizeof opened / sizeof *opened; i++)
        if (opened[i] >= 0)
            close(opened[i]);
    return harness_lives;
}
