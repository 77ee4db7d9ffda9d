#include "measure/launcher/leftovers.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/orphans.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

/* A helper may take this long to notice and end, and a twentieth of the command's time besides.
 * After a brief command it gets less, or all of the work could hide in that time. */
static const int64_t LINGER_NS = 150000000, LONGEST_LINGER_NS = 2000000000,
                     SHORTEST_LINGER_NS = 30000000;
/* It may compute for this long meanwhile, and a quarter of the command's time besides, since a
 * large interpreter is slow to shut down. */
static const int64_t WIND_DOWN_NS = 20000000;

enum { MOST_NAMED = 3, LONGEST_NAME = 60 };

static const char *command_line(Arena *arena, pid_t pid) {
    Text words SCOPED(text_release) = {0};
    Error ignored;
    file_read(arena_printf(arena, "/proc/%d/cmdline", pid), 1 << 16, &words, &ignored);
    for (size_t i = 0; i + 1 < words.length; i++)
        if (!words.bytes[i])
            words.bytes[i] = ' ';
    return words.length ? arena_printf(arena, "%.*s", LONGEST_NAME, words.bytes) : NULL;
}

/* One that is ending has no command line. If none has, the names of an earlier look stand. */
static void name_processes(Arena *arena, const Pids *pids, Text *names) {
    size_t named = 0;
    LIST_EACH (pid, *pids) {
        const char *line = named < MOST_NAMED ? command_line(arena, *pid) : NULL;
        if (line && !named++)
            text_truncate(names, 0);
        if (line)
            text_add_item(names, ", ", arena_printf(arena, "`%s`", line));
    }
    if (named && named < pids->count)
        text_printf(names, " and %zu more", pids->count - named);
}

/* The time for which the processes have been ready to run, and have had no CPU. */
static int64_t time_in_queue(Arena *arena, const Pids *pids) {
    int64_t sum = 0;
    LIST_EACH (pid, *pids) {
        const char *times = file_text(arena, arena_printf(arena, "/proc/%d/schedstat", *pid));
        if (times && strchr(times, ' '))
            sum += strtoll(strchr(times, ' '), NULL, 10);
    }
    return pids->count ? sum / (int64_t)pids->count : 0;
}

static int64_t cpu_time_of_reaped(void) {
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage_cpu_ns(&usage);
}

void leftovers_judge(Reply *reply, void (*wait)(void *context, int64_t ns), void *context) {
    Text names SCOPED(text_release) = {0};
    int64_t began = clock_ns(CLOCK_MONOTONIC), cpu_before = cpu_time_of_reaped();
    int64_t allowed = MIN(LINGER_NS + reply->wall_ns / 20, LONGEST_LINGER_NS);
    allowed = MIN(allowed, SHORTEST_LINGER_NS + reply->wall_ns);
    int64_t queued_before = -1, held_up = 0;
    bool is_work = false;
    for (;;) {
        Arena arena SCOPED(arena_release) = {0};
        Pids left = orphans_list(&arena);
        name_processes(&arena, &left, &names);
        /* On a loaded machine, waiting for a CPU is not held against them. */
        int64_t queued = time_in_queue(&arena, &left);
        queued_before = queued_before < 0 ? queued : queued_before;
        held_up = MAX(held_up, queued - queued_before);
        int64_t lingered = clock_ns(CLOCK_MONOTONIC) - began - held_up;
        is_work = left.count ? lingered >= allowed
                             : MIN(lingered, cpu_time_of_reaped() - cpu_before) >
                                   WIND_DOWN_NS + reply->wall_ns / 4;
        if (is_work || !left.count)
            break;
        wait(context, MIN(allowed - lingered, WIND_DOWN_NS));
    }
    if (is_work)
        snprintf(reply->leftovers, sizeof reply->leftovers, "%s",
                 names.length ? names.bytes : "a process");
}
