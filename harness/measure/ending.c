#include "measure/ending.h"

#include "base/files.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <strings.h>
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
    return string_matches(line, "Primary job *|*help message*|*to see all help*");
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

/* The last line of stderr that is not blank, or else the last of stdout that begins with "error",
 * or "". Open MPI's notices, between rows of dashes, count only if there is nothing else; and then
 * the first that tells a cause does. */
static const char *complaint_of(Arena *arena, const char *output, const char *errors) {
    char *rest = arena_string(arena, errors);
    const char *last = NULL, *last_outside = NULL;
    Text notice SCOPED(text_release) = {0};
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
    return arena_one_line(arena, best ? best : "", LONGEST_QUOTE);
}

/* The exit code is as in a Sample. */
static int exit_code_of(const Reply *reply) {
    int status = reply->wait_status;
    if (reply->failed_stage || reply->timed_out)
        return -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static bool left_work_running(const Launch *launch, const Reply *reply) {
    return *reply->leftovers && exit_codes_include(&launch->exit_codes, exit_code_of(reply));
}

/* NULL if the process ended well. */
static const char *why_failed(const Launch *launch, const Reply *reply, const Output *output,
                              Arena *arena) {
    int code = exit_code_of(reply);
    if (reply->failed_stage)
        return why_not_started(launch, reply, arena);
    if (reply->timed_out)
        return arena_printf(arena, "still running after the timeout of %s",
                            duration_text(launch->timeout_s).string);
    if (left_work_running(launch, reply))
        return arena_printf(arena,
                            "it did not wait for %s; make it wait, or set \"leftovers\": \"kill\" "
                            "if that is no part of its work",
                            arena_one_line(arena, reply->leftovers, sizeof reply->leftovers));
    if (exit_codes_include(&launch->exit_codes, code))
        return NULL;
    if (WIFSIGNALED(reply->wait_status))
        return why_killed(WTERMSIG(reply->wait_status), arena);
    const char *said = complaint_of(arena, output->out, output->err);
    const char *own_name = arena_printf(arena, "%s: ", path_last(launch->step->argv.items[0]));
    said += string_starts_with(said, own_name) ? strlen(own_name) : 0;
    if (code == EXIT_CANNOT_RUN_HERE)
        return *said ? said : "it cannot run on this machine";
    return arena_printf(arena, "exit status %d%s%s", code, *said ? ": " : "", said);
}

Sample sample_of_process(Arena *arena, const Sweep *sweep, const Launch *launch, const Reply *reply,
                         const Output *output) {
    const char *reason = why_failed(launch, reply, output, arena);
    if (reply->failed_stage || left_work_running(launch, reply))
        return sample_not_started(arena, sweep, STATUS_FAILED, reason);
    Sample sample = sample_blank(arena, sweep);
    sample.exit_code = exit_code_of(reply);
    sample.reason = reason;
    sample.provisional = reason && sample.exit_code == EXIT_CANNOT_RUN_HERE;
    if (reason)
        sample.status = reply->timed_out     ? STATUS_TIMEOUT
                        : sample.provisional ? STATUS_SKIPPED
                                             : STATUS_FAILED;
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

/* Where tracing got in the way, it may itself have caused the crash, as under a sanitizer. */
const char *crash_mistake(Arena *arena, const Variant *variant, const Sample *sample,
                          const TraceSummary *trace) {
    int signal = trace->crash_signal;
    bool has_expect = variant->output.expect.count;
    if (!signal || trace->interfered || (has_expect && sample->status != STATUS_FAILED) ||
        exit_codes_include(&variant->output.exit_codes, 128 + signal))
        return NULL;
    /* A failure that is only in the output would be undone by an edit of the rules that read it. */
    return arena_printf(arena, "it went on after %s was killed by signal %d (%s); %s",
                        arena_one_line(arena, trace->crashed_program, LONGEST_QUOTE), signal,
                        strsignal(signal),
                        has_expect ? sample->reason
                                   : "if that does no harm, have \"expect\" name a line that shows "
                                     "the work was done");
}

bool helper_run(Launcher *launcher, const Launch *launch, Arena *arena, HelperResult *result,
                Error *error) {
    Reply reply;
    if (!launcher_run(launcher, launch, arena, &reply, &result->output, error))
        return false;
    result->reason = why_failed(launch, &reply, &result->output, arena);
    result->ok = !result->reason;
    result->timed_out = reply.timed_out;
    result->kept_programs = reply.trace.kept_programs > 0;
    result->make_failed =
        reply.trace.read_abandoned || (reply.trace.abandoned_files && reply.trace.failed_last);
    if (result->ok || reply.timed_out || !reply.trace.interfered)
        return true;
    /* It may have failed only for being traced, as sudo does. */
    Launch untraced = *launch;
    untraced.footprint = NULL;
    if (!helper_run(launcher, &untraced, arena, result, error))
        return false;
    if (result->ok)
        footprint_add_gap(launch->footprint, arena_printf(arena, "%s fails when it is traced",
                                                          path_last(launch->step->argv.items[0])));
    return true;
}
