#include "profile/threads.h"

#include "profile/log.h"
#include "profile/real.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* The calling thread's CPU time as the kernel's ticks count it, which glibc has no name for. The
 * exact clock would spread a sample over work that was done between ticks, beside other threads. */
static const clockid_t TICKED_CPU_CLOCK = -4;

enum {
    MOST_THREADS = 4096,
    HANDLER_STACK_BYTES = 128 * 1024,
    LEAST_HANDLER_STACK_BYTES = 24 * 1024,
    /* This is less than any tick, so that the timer has run out at each one. */
    TIMER_NS = 100000,
    /* Waits are sampled too: one is logged if it lasts over a multiple of this time. */
    WAIT_STEP_NS = 4000000
};

typedef struct {
    int64_t now_ns, cpu_ns, exact_cpu_ns;
    long pauses, preemptions; /* how often it has given up its CPU, and had it taken away */
} Progress;

/* A new thread takes the place of one that has ended, and with it its file and handler's stack. */
typedef struct {
    _Alignas(64) atomic_bool is_taken;
    atomic_bool has_timer;
    timer_t timer;
    void *handler_stack;
    Log log;
    bool is_main, is_new;
    Progress last;           /* at its last sample */
    long waits;              /* that have ended since then; each may account for one pause */
    int64_t waited_until_ns; /* the end of the last one that was logged */
    volatile sig_atomic_t is_waiting, is_logging;
} Thread;

static Thread threads[MOST_THREADS];
static _Thread_local Thread *self;
static _Thread_local volatile unsigned signal_count;
static pthread_key_t ending_key;
static atomic_bool is_sampling;
static pid_t process;
/* What other libraries' constructors used before ours ran. The first sample of any thread counts
 * it, so that a program that is slow to load is not taken to be out of reach. */
static _Atomic int64_t loading_cpu_ns;

FIND_NEXT(clock_gettime)
FIND_NEXT(gettimeofday)
FIND_NEXT(pthread_create)
FIND_NEXT(pthread_sigmask)
FIND_NEXT(sigaction)

static int64_t clock_ns(clockid_t clock) {
    struct timespec now = {0};
    NEXT(clock_gettime)(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int64_t ns_of(struct timeval time) {
    return (int64_t)time.tv_sec * 1000000000 + (int64_t)time.tv_usec * 1000;
}

static Progress progress_now(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return (Progress){clock_ns(CLOCK_MONOTONIC), clock_ns(TICKED_CPU_CLOCK),
                      ns_of(usage.ru_utime) + ns_of(usage.ru_stime), usage.ru_nvcsw,
                      usage.ru_nivcsw};
}

static void take_sample(int signal, siginfo_t *info, void *context) {
    (void)signal;
    signal_count++;
    Thread *thread = self;
    /* The program may have given its handlers a stack that is too small for ours. */
    size_t stack_bytes = ((const ucontext_t *)context)->uc_stack.ss_size;
    if (info->si_code != SI_TIMER || !thread || thread->is_logging ||
        (stack_bytes && stack_bytes < LEAST_HANDLER_STACK_BYTES))
        return;
    int programs_errno = errno;
    Progress last = thread->last, now = thread->last = progress_now();
    int64_t ran_ns = now.cpu_ns - last.cpu_ns;
    /* Signals come a little early or late, which is no pause in the thread's work. */
    bool goes_on = !thread->is_new && 2 * (now.now_ns - last.now_ns) < 3 * ran_ns;
    int64_t start_ns = goes_on ? last.now_ns : now.now_ns - ran_ns;
    thread->is_new = false;
    Registers registers = registers_interrupted(context);
    if (!thread->is_waiting && now.pauses - last.pauses <= thread->waits &&
        now.preemptions > last.preemptions)
        log_span(&thread->log, SPAN_PREEMPTED,
                 last.now_ns > thread->waited_until_ns ? last.now_ns : thread->waited_until_ns,
                 start_ns, registers);
    thread->waits = 0;
    log_span(&thread->log, thread->is_waiting ? SPAN_SPINNING : SPAN_RUNNING, start_ns, now.now_ns,
             registers);
    if (thread->log.file)
        thread->log.file->cpu_ns +=
            now.exact_cpu_ns - last.exact_cpu_ns + atomic_exchange(&loading_cpu_ns, 0);
    errno = programs_errno;
}

static void set_timer(const Thread *thread, long ns) {
    int programs_errno = errno;
    if (thread && thread->has_timer)
        timer_settime(thread->timer, 0, &(struct itimerspec){{0, ns}, {0, ns}}, NULL);
    errno = programs_errno;
}

bool thread_is_sampled(void) {
    return self && is_sampling;
}

unsigned thread_signal_count(void) {
    return signal_count;
}

void thread_pause_timer(void) {
    set_timer(self, 0);
}

void thread_resume_timer(void) {
    if (is_sampling)
        set_timer(self, TIMER_NS);
    /* Another thread may have stopped all timers just before this one was set. */
    if (!is_sampling)
        set_timer(self, 0);
}

void threads_stop_sampling(void) {
    /* A child of vfork shares our memory, but neither our timers nor our handlers. */
    if (getpid() != process || !atomic_exchange(&is_sampling, false))
        return;
    for (const Thread *thread = threads; thread < threads + MOST_THREADS; thread++)
        set_timer(thread, 0);
}

static void find_stack(Log *log) {
    /* With no limit on its size, the main stack is said to reach down to the heap. */
    static const size_t MOST_STACK_BYTES = (size_t)1 << 30;
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &bytes);
        pthread_attr_destroy(&attributes);
    }
    log->stack_top = (uintptr_t)bottom + bytes;
    log->stack_bottom = log->stack_top - (bytes < MOST_STACK_BYTES ? bytes : MOST_STACK_BYTES);
}

/* The thread's own stack may have no room for a handler, as a coroutine's has not. */
static bool give_handler_stack(Thread *thread) {
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && !(present.ss_flags & SS_DISABLE))
        return true;
    if (!thread->handler_stack)
        thread->handler_stack = tracer_map(HANDLER_STACK_BYTES, PROT_READ | PROT_WRITE,
                                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1);
    stack_t ours = {.ss_sp = thread->handler_stack, .ss_size = HANDLER_STACK_BYTES};
    return ours.ss_sp && sigaltstack(&ours, NULL) == 0;
}

static void start_timer(Thread *thread) {
    thread->log.thread = (int32_t)syscall(SYS_gettid);
    thread->is_main = thread->log.thread == process;
    thread->is_waiting = thread->is_logging = false;
    thread->last = progress_now();
    thread->is_new = true;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLING_SIGNAL};
    event._sigev_un._tid = thread->log.thread;
    thread->has_timer = timer_create(TICKED_CPU_CLOCK, &event, &thread->timer) == 0;
    thread_resume_timer();
}

static void begin_thread(void) {
    Thread *thread = threads;
    while (thread->is_taken || atomic_exchange(&thread->is_taken, true))
        if (++thread == threads + MOST_THREADS)
            return;
    pthread_setspecific(ending_key, thread);
    if (!give_handler_stack(thread))
        return;
    find_stack(&thread->log);
    /* Pools often start their threads with every signal blocked. */
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, SAMPLING_SIGNAL);
    NEXT(pthread_sigmask)(SIG_UNBLOCK, &ours, NULL);
    self = thread;
    start_timer(thread);
}

static void end_thread(void *ending) {
    Thread *thread = ending;
    self = NULL;
    if (atomic_exchange(&thread->has_timer, false))
        timer_delete(thread->timer);
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == thread->handler_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    thread->is_taken = false;
}

/* A child has only the thread that forked, and no timers. The files are still its parent's. */
static void after_fork(void) {
    int programs_errno = errno;
    process = getpid();
    loading_cpu_ns = 0;
    modules_after_fork();
    for (Thread *thread = threads; thread < threads + MOST_THREADS && thread->log.thread;
         thread++) {
        log_close(&thread->log);
        thread->log.readings = 0;
        thread->has_timer = false;
        thread->is_taken = thread == self;
    }
    if (self && is_sampling)
        start_timer(self);
    errno = programs_errno;
}

/* ThreadSanitizer crashes if a thread runs any code before its own. */
extern void thread_sanitizer(void) __asm__("__tsan_init")
    __attribute__((weak, visibility("default")));

static void begin_process(void) {
    struct sigaction ours = {.sa_sigaction = take_sample,
                             .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    struct sigaction present;
    sigfillset(&ours.sa_mask);
    process = getpid();
    if (thread_sanitizer || !logs_prepare() ||
        NEXT(sigaction)(SAMPLING_SIGNAL, NULL, &present) != 0 ||
        (present.sa_handler != SIG_DFL && present.sa_handler != SIG_IGN) ||
        pthread_key_create(&ending_key, end_thread) != 0 ||
        pthread_atfork(NULL, NULL, after_fork) != 0 ||
        NEXT(sigaction)(SAMPLING_SIGNAL, &ours, NULL) != 0)
        return;
    is_sampling = true;
    loading_cpu_ns = progress_now().exact_cpu_ns;
    begin_thread();
}

/* Other libraries' constructors can start threads before ours has run. */
__attribute__((constructor)) static void begin_process_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int programs_errno = errno;
    pthread_once(&once, begin_process);
    errno = programs_errno;
}

typedef struct {
    void *(*routine)(void *);
    void *argument;
} Start;

static void *run_thread(void *allocated) {
    Start start = *(Start *)allocated;
    free(allocated);
    if (is_sampling)
        begin_thread();
    return start.routine(start.argument);
}

EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                            void *(*routine)(void *), void *argument) {
    begin_process_once();
    Start *start = is_sampling ? malloc(sizeof *start) : NULL;
    if (!start)
        return NEXT(pthread_create)(thread, attributes, routine, argument);
    *start = (Start){routine, argument};
    int failure = NEXT(pthread_create)(thread, attributes, run_thread, start);
    if (failure)
        free(start);
    return failure;
}

/* The coarse clock moves only at ticks, and takes a few nanoseconds to read. */
int64_t wait_begin(void) {
    if (self)
        self->is_waiting = true;
    return clock_ns(CLOCK_MONOTONIC_COARSE) / WAIT_STEP_NS;
}

void wait_end(int64_t begun, SpanKind kind) {
    Thread *thread = self;
    if (!thread)
        return;
    int64_t steps = clock_ns(CLOCK_MONOTONIC_COARSE) / WAIT_STEP_NS - begun;
    if (steps > 0 && is_sampling && !thread->is_logging) {
        int programs_errno = errno;
        int64_t end_ns = clock_ns(CLOCK_MONOTONIC) / WAIT_STEP_NS * WAIT_STEP_NS;
        thread->is_logging = true;
        log_span(&thread->log, kind, end_ns - steps * WAIT_STEP_NS, end_ns, registers_here());
        thread->waited_until_ns = end_ns;
        thread->is_logging = false;
        errno = programs_errno;
    }
    thread->waits++;
    thread->is_waiting = false;
}

static void note_reading(int64_t value_ns) {
    Thread *thread = self;
    if (!thread || !thread->is_main || thread->is_logging || log_has_enough_readings(&thread->log))
        return;
    int programs_errno = errno;
    thread->is_logging = true;
    log_reading(&thread->log, (ClockReading){clock_ns(CLOCK_MONOTONIC), value_ns});
    thread->is_logging = false;
    errno = programs_errno;
}

EXPORTED int clock_gettime(clockid_t clock, struct timespec *now) {
    int failure = NEXT(clock_gettime)(clock, now);
    if (!failure && (clock == CLOCK_MONOTONIC || clock == CLOCK_REALTIME ||
                     clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_BOOTTIME))
        note_reading((int64_t)now->tv_sec * 1000000000 + now->tv_nsec);
    return failure;
}

/* It has a name of its own here, since C libraries declare its arguments differently. */
EXPORTED int read_time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");
int read_time_of_day(struct timeval *now, void *zone) {
    int failure = ((int (*)(struct timeval *, void *))next_gettimeofday())(now, zone);
    if (!failure && now)
        note_reading(ns_of(*now));
    return failure;
}
