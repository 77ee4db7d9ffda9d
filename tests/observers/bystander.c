/* Usage: bystander HABIT
 *
 * Does something that a careless profiler would disturb, and exits 1 if it was disturbed. */
#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static volatile double sink;
static volatile sig_atomic_t signals;

static void compute(long steps) {
    for (long i = 0; i < steps; i++)
        sink = sink * 0.999 + 0.5; /* compute */
}

static int cpu_time_is_left(void) {
    return clock() < CLOCKS_PER_SEC / 4;
}

static void keep_busy(void) {
    while (cpu_time_is_left())
        compute(1000000);
}

static int sleeps(void) {
    int failures = 0;
    while (cpu_time_is_left()) {
        compute(5000);
        failures += nanosleep(&(struct timespec){0, 1000}, NULL) != 0;
        failures += ppoll(NULL, 0, &(struct timespec){0, 1000}, NULL) != 0;
    }
    return failures;
}

static void *drain(void *pipe_end) {
    char bytes[4096];
    while (read(*(int *)pipe_end, bytes, sizeof bytes) > 0)
        continue;
    return NULL;
}

/* A signal can cut short a write that has to wait for room. */
static int fills_pipe(void) {
    static char bytes[1 << 20];
    int ends[2], failures = 0;
    pthread_t reader;
    if (pipe(ends) || pthread_create(&reader, NULL, drain, &ends[0]))
        return 1;
    while (cpu_time_is_left()) {
        compute(50000);
        failures += write(ends[1], bytes, sizeof bytes) != sizeof bytes;
    }
    return failures;
}

static int keeps_errno(void) {
    errno = EDOM;
    keep_busy();
    return *(volatile int *)&errno != EDOM;
}

static void count_signal(int number) {
    (void)number;
    signals++;
}

static int handles_signals(void) {
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, count_signal);
    keep_busy();
    return signals;
}

static void *block_signals_and_work(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    keep_busy();
    return unused;
}

static int blocks_signals(void) {
    pthread_t thread;
    return pthread_create(&thread, NULL, block_signals_and_work, NULL) ||
           pthread_join(thread, NULL);
}

static int forks(void) {
    int status = 1;
    if (fork() == 0) {
        keep_busy();
        _exit(0);
    }
    return wait(&status) < 0 || status;
}

static void *load_libraries(void *unused) {
    while (cpu_time_is_left()) {
        void *library = dlopen("libm.so.6", RTLD_NOW);
        double (*sine)(double) = (double (*)(double))dlsym(library, "sin");
        for (int i = 0; i < 2000; i++)
            sink = sine(i);
        dlclose(library);
    }
    return unused;
}

static int unloads(void) {
    pthread_t thread;
    return pthread_create(&thread, NULL, load_libraries, NULL) || load_libraries(NULL) ||
           pthread_join(thread, NULL);
}

/* The stack has room for the work, and none for a signal's frame. */
static int has_tiny_stack(void) {
    enum { GUARD = 32768, STACK = 1024 };
    static char memory[GUARD + STACK], zeros[GUARD];
    ucontext_t back, coroutine;
    while (cpu_time_is_left()) {
        getcontext(&coroutine);
        coroutine.uc_stack = (stack_t){.ss_sp = memory + GUARD, .ss_size = STACK};
        coroutine.uc_link = &back;
        makecontext(&coroutine, (void (*)(void))compute, 1, 1000000L);
        swapcontext(&back, &coroutine);
    }
    return memcmp(memory, zeros, GUARD);
}

/* Its tables say that the caller's frame is found through a register that holds rubbish. */
static int misleads_unwinders(void) {
#ifdef __x86_64__
    for (long rubbish = 8; cpu_time_is_left(); rubbish = rubbish * 1000003 + 11)
        __asm__ volatile(
            ".cfi_remember_state; mov %%rbp, %%rdx; mov %0, %%rbp; .cfi_def_cfa rbp, 8;"
            "mov $1000000, %%ecx; 1: dec %%ecx; jnz 1b;"
            "mov %%rdx, %%rbp; .cfi_restore_state" ::"a"(rubbish)
            : "rcx", "rdx", "cc");
#else
    keep_busy();
#endif
    return 0;
}

/* As UCX does, it makes the C library's mmap and munmap unfit to call while it reads the clock. */
static int rewrites_mmap(void) {
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    unsigned char *functions[] = {dlsym(RTLD_NEXT, "mmap"), dlsym(RTLD_NEXT, "munmap")}, kept[2][4];
    for (int i = 0; i < 2; i++) {
        if (mprotect(functions[i] - (uintptr_t)functions[i] % page, 2 * page,
                     PROT_READ | PROT_WRITE | PROT_EXEC))
            return 1;
        memcpy(kept[i], functions[i], sizeof kept[i]);
        memset(functions[i], 0xff, sizeof kept[i]); /* an illegal instruction */
    }
    for (int i = 0; i < 2000; i++)
        clock_gettime(CLOCK_MONOTONIC, &(struct timespec){0});
    keep_busy();
    for (int i = 0; i < 2; i++)
        memcpy(functions[i], kept[i], sizeof kept[i]);
    return 0;
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(void);
    } habits[] = {{"sleeps", sleeps},
                  {"fills-pipe", fills_pipe},
                  {"keeps-errno", keeps_errno},
                  {"handles-signals", handles_signals},
                  {"blocks-signals", blocks_signals},
                  {"forks", forks},
                  {"unloads", unloads},
                  {"rewrites-mmap", rewrites_mmap},
                  {"has-tiny-stack", has_tiny_stack},
                  {"misleads-unwinders", misleads_unwinders}};
    for (size_t i = 0; argc == 2 && i < sizeof habits / sizeof *habits; i++)
        if (strcmp(argv[1], habits[i].name) == 0)
            return habits[i].run() != 0;
    return 2;
}
