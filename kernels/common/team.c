#include "common/team.h"

#include "common/memory.h"
#include "common/parse.h"

#include <limits.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

#define SHARE_ALIGNMENT 64
#define MAX_THREADS 8192

/* A zero leaves the choice to OpenMP. */
static int wanted_threads, schedule_chunk;
static omp_sched_t schedule_kind = omp_sched_dynamic;

static void set_threads(const char *name, const char *text) {
    wanted_threads = (int)parse_count(name, text, MAX_THREADS);
}

static void set_schedule(const char *name, const char *text) {
    static const char *const NAMES[] = {"static", "dynamic", "guided"};
    static const omp_sched_t KINDS[] = {omp_sched_static, omp_sched_dynamic, omp_sched_guided};
    char kind[64];
    snprintf(kind, sizeof kind, "%.*s", (int)strcspn(text, ","), text);
    schedule_kind = KINDS[parse_choice(name, kind, NAMES, sizeof NAMES / sizeof *NAMES)];
    const char *comma = strchr(text, ',');
    schedule_chunk = comma ? (int)parse_count("the chunk of --schedule", comma + 1, INT_MAX) : 0;
}

const struct kernel_option THREAD_OPTIONS[] = {
    {.name = "--threads",
     .parse = set_threads,
     .help = "team size (default: OMP_NUM_THREADS, or every CPU)"},
    {0},
};

const struct kernel_option SCHEDULE_OPTIONS[] = {
    {.name = "--schedule",
     .parse = set_schedule,
     .placeholder = "KIND",
     .fallback = "dynamic",
     .help = "static, dynamic or guided; dynamic,4 sets a chunk"},
    {0},
};

int team_start(void) {
    omp_set_dynamic(0);
    omp_set_schedule(schedule_kind, schedule_chunk);
    if (wanted_threads > 0)
        omp_set_num_threads(wanted_threads);

    int members = 0;
#pragma omp parallel reduction(+ : members)
    members++;
    return members;
}

struct share team_share(size_t count) {
    size_t members = (size_t)omp_get_num_threads();
    size_t member = (size_t)omp_get_thread_num();
    size_t runs = (count + SHARE_ALIGNMENT - 1) / SHARE_ALIGNMENT;
    size_t first = runs * member / members * SHARE_ALIGNMENT;
    size_t end = runs * (member + 1) / members * SHARE_ALIGNMENT;
    return (struct share){first, end < count ? end : count};
}

void team_touch(void *memory, size_t bytes) {
#pragma omp parallel
    {
        struct share share = team_share(bytes);
        memory_touch((char *)memory + share.first, share.end - share.first);
    }
}
