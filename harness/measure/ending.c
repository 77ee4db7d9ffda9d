#include "measure/ending.h"

#include "base/files.h"
#include "measure/complaint.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

enum { EXIT_CANNOT_RUN_HERE = 77 };

Sample sample_not_started(Arena *arena, const Sweep *sweep, Status status, const char *reason) {
    Sample sample = sample_blank(arena, sweep);
    sample.status = status;
    sample.reason = reason;
    sample.provisional = true;
    return sample;
}

static const char *why_not_started(const Launch *launch, const Reply *reply, Arena *arena) {
    static const char *const actions[] = {[START_FORK] = "start a process for",
                                          [START_FOLDER] = "enter the working folder of",
                                          [START_STDIN] = "open the standard input of",
                                          [START_STACK] =
                                              "raise the stack limit (see ulimit -Hs) for",
                                          [START_EXEC] = "run"};
    return arena_printf(arena, "cannot %s %s: %s%s", actions[reply->failed_stage],
                        launch->step->argv.items[0], strerror(reply->error_number),
                        reply->error_number == ENOEXEC ? " (a script needs a #! line)" : "");
}

static const char *why_killed(int signal, Arena *arena) {
    const char *hint = signal == SIGKILL ? "; it may have run out of memory"
                       : signal == SIGSEGV
                           ? "; if it keeps large arrays on the stack, set \"stack\", and for its "
                             "threads OMP_STACKSIZE in \"env\""
                           : "";
    return arena_printf(arena, "killed by signal %d (%s)%s", signal, strsignal(signal), hint);
}

Ending ending_of(const Launch *launch, const Reply *reply, const Output *output, Arena *arena) {
    if (reply->failed_stage)
        return (Ending){STATUS_FAILED, -1, why_not_started(launch, reply, arena), true};
    if (reply->timed_out)
        return (Ending){STATUS_TIMEOUT, -1,
                        arena_printf(arena, "still running after the timeout of %s",
                                     duration_text(launch->timeout_s).string),
                        false};
    int status = reply->wait_status;
    int code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    if (exit_codes_include(&launch->exit_codes, code))
        return (Ending){.status = STATUS_OK, .exit_code = code};
    if (WIFSIGNALED(status))
        return (Ending){STATUS_FAILED, code, why_killed(WTERMSIG(status), arena), false};
    const char *said = complaint_of(arena, output->out, output->err);
    const char *own_name = arena_printf(arena, "%s: ", path_last(launch->step->argv.items[0]));
    said += string_starts_with(said, own_name) ? strlen(own_name) : 0;
    if (code == EXIT_CANNOT_RUN_HERE)
        return (Ending){STATUS_SKIPPED, code, *said ? said : "it cannot run on this machine", true};
    return (Ending){STATUS_FAILED, code,
                    arena_printf(arena, "exit status %d%s%s", code, *said ? ": " : "", said),
                    false};
}

Sample sample_of_process(Arena *arena, const Sweep *sweep, Ending ending, const Reply *reply) {
    if (reply->failed_stage)
        return sample_not_started(arena, sweep, ending.status, ending.reason);
    Sample sample = sample_blank(arena, sweep);
    sample.status = ending.status;
    sample.exit_code = ending.exit_code;
    sample.reason = ending.reason;
    sample.provisional = ending.provisional;
    sample.values[METRIC_WALL] = sample.values[METRIC_E2E] = (double)reply->wall_ns / 1e9;
    sample.values[METRIC_USER_TIME] = (double)reply->user_us / 1e6;
    sample.values[METRIC_SYSTEM_TIME] = (double)reply->sys_us / 1e6;
    sample.values[METRIC_MAX_RSS] = (double)reply->max_rss_kib;
    sample.values[METRIC_CPU_TIME] = (double)(reply->user_us + reply->sys_us) / 1e6;
    sample.values[METRIC_PAGE_FAULTS] = (double)reply->page_faults;
    sample.values[METRIC_CONTEXT_SWITCHES] = (double)reply->context_switches;
    sample.flags |= (unsigned)reply->stopped << FLAG_STOPPED;
    sample.flags |= (unsigned)reply->suspended << FLAG_SUSPENDED;
    return sample;
}
