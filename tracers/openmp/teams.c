/* Barriers divide a region into phases, and balance is judged within each: a thread that is late
 * in one phase and early in the next has held up the team all the same.
 *
 * Each member writes its figures for the phase into a slot of its own. After the barrier, the
 * leader adds them up while the others go on into their second slots. Nobody can come back to the
 * first slot before the leader has reached the next barrier, so the runtime's barriers are all the
 * synchronisation that is needed.
 */
#include "openmp/teams.h"

#include "tracer_file.h"

#include <pthread.h>
#include <sys/mman.h>
#include <time.h>

enum { MOST_THREADS = 4096 };

/* The thread's CPU clock is a system call, some forty times the cost of the wall clock, so a thread
 * reads it at most this often. Losing the CPU usually lasts far longer. */
enum { CPU_CLOCK_PERIOD_NS = 250000 };

/* libgomp does not tell when a single block ends. It is taken to be all of a phase if its thread
 * works this many times as long as all the others together. */
enum { ALONE_FACTOR = 20 };

typedef struct {
    int64_t busy_ns, lock_ns, idle_ns;
    int64_t stopped_ns; /* when the thread last stopped working */
    bool entered_single;
} PhaseFigures;

typedef struct {
    _Alignas(APART_BYTES) PhaseFigures by_parity[2];
} Slots;

/* Teams are reused and never freed, as a worker cannot tell when its region is over. */
struct Team {
    Team *next_unused;
    unsigned size;
    int64_t began_ns;
    struct {
        int64_t busy_ns, imbalance_ns, single_ns, lock_ns, mean_busy_ns, most_busy_ns;
    } totals; /* of the region's phases so far */
    Slots members[MOST_THREADS];
};

static _Thread_local struct {
    unsigned depth; /* of the regions around the thread */
    Team *led;      /* the team of the outermost region, if this thread started it */
    Slots *slots;   /* NULL unless the thread is in an outermost team */
    unsigned parity;
    PhaseFigures phase;
    ThreadState state;
    int64_t since_ns;
    int64_t cpu_ns, cpu_read_at_ns;
} self;

static struct {
    pthread_mutex_t lock;
    OpenmpFile *file;
    Team *unused_teams;
    unsigned open_regions; /* more than one if several of the program's threads start regions */
    int64_t opened_ns;
} process = {.lock = PTHREAD_MUTEX_INITIALIZER};

static int64_t now_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* A forked child gets a file of its own, and does not finish its parent's regions. */
static void start_afresh(void) {
    process = (__typeof__(process)){.lock = PTHREAD_MUTEX_INITIALIZER};
    self = (__typeof__(self)){.depth = self.depth};
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, start_afresh);
}

/* The caller holds the lock. Without a file the figures go nowhere, and the program runs on. */
static OpenmpFile *process_file(void) {
    static OpenmpFile nowhere;
    if (!process.file)
        process.file = tracer_file_create("openmp", sizeof *process.file);
    if (!process.file)
        process.file = &nowhere;
    return process.file;
}

void note_unseen_threads(void) {
    pthread_mutex_lock(&process.lock);
    process_file()->threads_unseen = true;
    pthread_mutex_unlock(&process.lock);
}

void note_dismissal(void) {
    pthread_mutex_lock(&process.lock);
    process_file()->dismissed = true;
    pthread_mutex_unlock(&process.lock);
}

/* How long the thread was on a CPU since its last switch. That is no more than the time that has
 * passed, and no more than its CPU clock has gained since it was last read. */
static int64_t time_on_cpu(int64_t now) {
    int64_t passed_ns = now - self.since_ns;
    if (now - self.cpu_read_at_ns < CPU_CLOCK_PERIOD_NS)
        return passed_ns;
    int64_t earlier_ns = self.cpu_ns;
    self.cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);
    self.cpu_read_at_ns = now;
    return lesser(passed_ns, self.cpu_ns - earlier_ns);
}

ThreadState thread_switch(ThreadState state) {
    ThreadState previous = self.state;
    if (!self.slots || state == previous)
        return previous;
    int64_t now = now_ns(CLOCK_MONOTONIC), on_cpu_ns = time_on_cpu(now);
    if (previous == THREAD_IDLE)
        self.phase.idle_ns += now - self.since_ns;
    if (previous == THREAD_LOCKED_OUT)
        self.phase.lock_ns += now - self.since_ns;
    if (previous == THREAD_WORKING) {
        self.phase.busy_ns += on_cpu_ns;
        self.phase.stopped_ns = now;
        self.slots->by_parity[self.parity] = self.phase;
    }
    self.state = state;
    self.since_ns = now;
    return previous;
}

void single_entered(void) {
    self.phase.entered_single |= self.depth == 1;
}

static void begin_phase(unsigned parity) {
    self.parity = parity;
    self.state = THREAD_IDLE;
    thread_switch(THREAD_WORKING);
    self.phase = (PhaseFigures){0};
}

/* A thread loses time to imbalance only so far as it both had less to do and stood idle.
 * One that did less because it was locked out, or was off its CPU, was waiting. */
static void add_up_phase(Team *team, unsigned parity) {
    int64_t all_busy_ns = 0, most_busy_ns = 0, last_stop_ns = 0, in_single_ns = 0;
    for (unsigned i = 0; i < team->size; i++) {
        const PhaseFigures *member = &team->members[i].by_parity[parity];
        all_busy_ns += member->busy_ns;
        most_busy_ns = greater(most_busy_ns, member->busy_ns);
        last_stop_ns = greater(last_stop_ns, member->stopped_ns);
        in_single_ns = greater(in_single_ns, member->entered_single ? member->busy_ns : 0);
    }
    bool is_single = ALONE_FACTOR * (all_busy_ns - in_single_ns) < in_single_ns;
    for (unsigned i = 0; i < team->size; i++) {
        const PhaseFigures *member = &team->members[i].by_parity[parity];
        int64_t idle_ns = member->idle_ns + last_stop_ns - member->stopped_ns;
        int64_t imbalance_ns = lesser(most_busy_ns - member->busy_ns, idle_ns);
        team->totals.imbalance_ns += imbalance_ns;
        team->totals.single_ns += is_single ? imbalance_ns : 0;
        team->totals.lock_ns += member->lock_ns;
    }
    team->totals.busy_ns += all_busy_ns;
    team->totals.mean_busy_ns += all_busy_ns / greater(team->size, 1);
    team->totals.most_busy_ns += most_busy_ns;
}

void barrier_passed(void) {
    if (self.depth != 1) {
        thread_switch(THREAD_WORKING);
        return;
    }
    if (self.led)
        add_up_phase(self.led, self.parity);
    begin_phase(!self.parity);
}

void team_join(Team *team, unsigned index, unsigned size) {
    bool followed = team && index < MOST_THREADS;
    if (index > 0) {
        self.depth = 1;
        self.slots = NULL;
    }
    if (!followed) {
        if (index > 0)
            note_unseen_threads();
        return;
    }
    if (index == 0)
        team->size = (unsigned)lesser(size, MOST_THREADS);
    self.slots = &team->members[index];
    /* This store fetches the slots from the leader's cache while the thread gets on with its work.
     */
    self.slots->by_parity[0] = (PhaseFigures){0};
    begin_phase(0);
}

/* The caller holds the lock. Only the pages of the slots in use ever take memory. */
static Team *take_team(void) {
    Team *team = process.unused_teams;
    if (team) {
        process.unused_teams = team->next_unused;
        return team;
    }
    return tracer_map(sizeof *team, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
}

Team *region_begin(void) {
    if (self.depth++ > 0)
        return NULL;
    pthread_mutex_lock(&process.lock);
    OpenmpFile *file = process_file();
    Team *team = self.led = take_team();
    file->header.unfinished = true;
    if (team) {
        team->totals = (__typeof__(team->totals)){0};
        team->began_ns = now_ns(CLOCK_MONOTONIC);
        if (process.open_regions++ == 0)
            process.opened_ns = team->began_ns;
    }
    pthread_mutex_unlock(&process.lock);
    return team;
}

static void add_region(OpenmpFile *file, const Team *team, int64_t ended_ns) {
    file->regions++;
    file->team_ns += team->size * (ended_ns - team->began_ns);
    file->busy_ns += team->totals.busy_ns;
    file->imbalance_ns += team->totals.imbalance_ns;
    file->single_ns += team->totals.single_ns;
    file->lock_ns += team->totals.lock_ns;
    file->mean_busy_ns += team->totals.mean_busy_ns;
    file->most_busy_ns += team->totals.most_busy_ns;
}

void region_about_to_end(void) {
    for (unsigned i = 1; self.led && i < self.led->size; i++)
        __builtin_prefetch(&self.led->members[i]);
}

void region_end(void) {
    Team *team = self.led;
    if (--self.depth > 0 || !team) {
        thread_switch(THREAD_WORKING);
        return;
    }
    region_about_to_end();
    thread_switch(THREAD_IDLE);
    self.led = NULL;
    self.slots = NULL;

    pthread_mutex_lock(&process.lock);
    OpenmpFile *file = process_file();
    int64_t now = now_ns(CLOCK_MONOTONIC);
    add_up_phase(team, self.parity);
    add_region(file, team, now);
    if (--process.open_regions == 0) {
        activity_add(&file->parallel, process.opened_ns, now);
        file->header.unfinished = false;
    }
    team->next_unused = process.unused_teams;
    process.unused_teams = team;
    pthread_mutex_unlock(&process.lock);
}
