/* Flags a sample whose threads or ranks were kept to fewer cores than they asked for, or that used
 * more than it was given.
 *
 * The survey knows what a launcher gives. Where there is none, a script or the program itself can
 * still set CPUs, so the running threads are looked at: 0.2 s into the sample, and then at times
 * that double. That keeps the cost to a long sample negligible. */
#include "base/files.h"
#include "cases/resources.h"
#include "cases/workers.h"
#include "measure/observers/observer.h"

#include <sched.h>
#include <string.h>

enum { DEEPEST_FAMILY = 16 };

typedef struct {
    int wanted; /* the threads that can each have a CPU here */
    int ticks, looks;
    int swollen_looks;          /* those that found far more threads running than it was given */
    bool was_crowded, had_room; /* at some look that found several threads running */
} Watch;

/* The running threads of a family of processes, and the CPUs that its workers may use. A worker is
 * a process that is running or has no children, so a shell or an mpirun that only waits is none. */
typedef struct {
    Arena arena;
    int running;
    CpuSet allowed;
} Look;

static void add_cpus(CpuSet *set, const CpuSet *more) {
    CPU_OR_S(sizeof *set, set->parts, set->parts, more->parts);
}

static bool is_running(Arena *arena, const char *thread_folder) {
    const char *stat = file_first_line(arena, path_join(arena, thread_folder, "stat"));
    const char *name_end = stat ? strrchr(stat, ')') : NULL;
    return name_end && string_starts_with(name_end, ") R");
}

static void look_at_family(Look *look, long process, int depth) {
    Arena *arena = &look->arena;
    const char *tasks = arena_printf(arena, "/proc/%ld/task", process);
    Strings threads = depth < DEEPEST_FAMILY ? folder_names(arena, tasks) : (Strings){0};
    CpuSet allowed = {0}, own;
    int running = 0, child_count = 0;
    LIST_EACH (thread, threads) {
        if (sched_getaffinity((pid_t)strtol(*thread, NULL, 10), sizeof own, own.parts) != 0)
            continue;
        add_cpus(&allowed, &own);
        const char *folder = path_join(arena, tasks, *thread);
        running += is_running(arena, folder);
        char *children = file_text(arena, path_join(arena, folder, "children"));
        for (long child; children && (child = strtol(children, &children, 10)) > 0; child_count++)
            look_at_family(look, child, depth + 1);
    }
    if (depth > 0 && (running || !child_count)) { /* the first process is the launcher */
        look->running += running;
        add_cpus(&look->allowed, &allowed);
    }
}

/* A CPU outside the harness's own mask counts as a core. */
static int cores_allowed(const Look *look, const Topology *topology) {
    int count = CPU_COUNT_S(sizeof look->allowed, look->allowed.parts);
    LIST_EACH (core, topology->cores) {
        int siblings = 0;
        LIST_EACH (cpu, core->cpus)
            siblings += CPU_ISSET_S(*cpu, sizeof look->allowed, look->allowed.parts) != 0;
        count -= siblings > 1 ? siblings - 1 : 0;
    }
    return count;
}

static const char *begin_watch(Observation *observation) {
    Watch *watch = observation->state = arena_new(observation->arena, Watch);
    watch->wanted = MIN(case_resources(observation->sweep, observation->sweep_case).cpus,
                        observation->host->machine.cpus);
    watch->had_room = watch->wanted <= 1;
    return NULL;
}

static void take_look(Observation *observation) {
    Watch *watch = observation->state;
    watch->ticks++;
    const Survey *survey = observation->survey;
    size_t given = observation->step->cpus.count;
    if (watch->ticks & (watch->ticks - 1) || (watch->had_room && !given) || survey->lines.count ||
        survey->elsewhere)
        return;
    Look look = {0};
    look_at_family(&look, observation->load->launcher->pid, 0);
    int room = watch->wanted <= observation->host->machine.cores
                   ? cores_allowed(&look, &observation->host->topology)
                   : CPU_COUNT_S(sizeof look.allowed, look.allowed.parts);
    watch->had_room |= look.running > 1 && room >= watch->wanted;
    watch->was_crowded |= room < look.running && room < watch->wanted;
    watch->looks++;
    /* A main thread and a helper may run beside the workers. */
    watch->swollen_looks += given && (size_t)look.running > given + MAX(2, given / 2);
    arena_release(&look.arena);
}

/* A program without the threads axis is given a number only as the baseline of those with it. */
static bool has_large_team(const Observation *observation) {
    const Sweep *sweep = observation->sweep;
    const Case *sweep_case = observation->sweep_case;
    const Watch *watch = observation->state;
    const double *values = observation->entry->sample.values;
    bool is_serial_baseline = sweep_case->baseline == sweep_case &&
                              sweep_threads_axis(sweep) >= 0 && !sweep_case->variant->gpu &&
                              !variant_has_ranks(sweep_case->variant);
    if (!case_threads(sweep, sweep_case) && !is_serial_baseline)
        return false;
    int given = case_resources(sweep, sweep_case).cpus;
    return values[METRIC_THREADS] > given || 2 * watch->swollen_looks > watch->looks ||
           values[METRIC_CPU_TIME] > cpu_time_within(given, values[METRIC_WALL]);
}

/* Having too few CPUs altogether is a different fault, with a flag of its own. */
static const char *flag_confinement(Observation *observation) {
    const Watch *watch = observation->state;
    Sample *sample = &observation->entry->sample;
    if ((observation->survey->confined || (watch->was_crowded && !watch->had_room)) &&
        !set_has(sample->flags, FLAG_OVERSUBSCRIBED))
        sample->flags |= 1u << FLAG_CONFINED;
    sample->flags |= (unsigned)has_large_team(observation) << FLAG_LARGE_TEAM;
    return NULL;
}

const ObserverHooks confinement_hooks = {begin_watch, take_look, flag_confinement};
