/* Preloaded, this shows a process up to 63 CPUs that the machine does not have, and keeps track of
 * which of them it is bound to. PRETEND_CORES lists the cores, as in "0,2 1,3".
 *
 * The mask has to survive fork and exec, and be settable from another process. The limit on file
 * locks does all that, and Linux does not enforce it, so the mask is kept there. */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

/* The CPUs of the cores that have one of `cpus`. */
static uint64_t with_siblings(uint64_t cpus) {
    uint64_t found = 0, core = 0;
    for (char *at = getenv("PRETEND_CORES"); at && *at; at += *at != '\0') {
        core |= UINT64_C(1) << strtol(at, &at, 10);
        if (*at != ',') {
            found |= core & cpus ? core : 0;
            core = 0;
        }
    }
    return found;
}

int sched_getaffinity(pid_t process, size_t size, cpu_set_t *set) {
    struct rlimit limit;
    if (size < sizeof(uint64_t) || prlimit(process, RLIMIT_LOCKS, NULL, &limit) != 0)
        return -1;
    uint64_t mask = limit.rlim_cur & with_siblings(UINT64_MAX);
    memset(set, 0, size);
    memcpy(set, &mask, sizeof mask);
    return 0;
}

/* Only the main thread's mask is kept. */
int sched_setaffinity(pid_t process, size_t size, const cpu_set_t *set) {
    struct rlimit limit = {.rlim_max = RLIM_INFINITY};
    if (!set || size < sizeof(uint64_t))
        return -1;
    memcpy(&limit.rlim_cur, set, sizeof(uint64_t));
    return !process && gettid() != getpid() ? 0 : prlimit(process, RLIMIT_LOCKS, &limit, NULL);
}

int pthread_getaffinity_np(pthread_t thread, size_t size, cpu_set_t *set) {
    (void)thread;
    return sched_getaffinity(0, size, set);
}

int pthread_setaffinity_np(pthread_t thread, size_t size, const cpu_set_t *set) {
    return thread == pthread_self() ? sched_setaffinity(0, size, set) : 0;
}

int pthread_attr_setaffinity_np(pthread_attr_t *attributes, size_t size, const cpu_set_t *set) {
    (void)attributes, (void)size, (void)set;
    return 0;
}

/* LLVM's runtime makes the system calls itself. */
__attribute__((no_sanitize("address"))) long syscall(long number, ...) {
    va_list list;
    va_start(list, number);
    long first = va_arg(list, long), second = va_arg(list, long);
    void *third = va_arg(list, void *);
    long fourth = va_arg(list, long), fifth = va_arg(list, long), sixth = va_arg(list, long);
    va_end(list);
    if (number == SYS_sched_getaffinity)
        return sched_getaffinity((pid_t)first, (size_t)second, third) == 0 ? 8 : -1;
    if (number == SYS_sched_setaffinity && third)
        return sched_setaffinity((pid_t)first, (size_t)second, third);
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    return real(number, first, second, third, fourth, fifth, sixth);
}

long sysconf(int name) {
    if (name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN)
        return 64 - __builtin_clzll(with_siblings(UINT64_MAX) | 1);
    return ((long (*)(int))dlsym(RTLD_NEXT, "sysconf"))(name);
}

/* GCC's runtime finds cores by these files. */
FILE *fopen(const char *path, const char *mode) {
    static const char folder[] = "/sys/devices/system/cpu/cpu";
    if (strncmp(path, folder, strlen(folder)) != 0 || !strstr(path, "_siblings_list"))
        return ((FILE * (*)(const char *, const char *)) dlsym(RTLD_NEXT, "fopen"))(path, mode);
    uint64_t own = UINT64_C(1) << strtol(path + strlen(folder), NULL, 10);
    uint64_t siblings = with_siblings(strstr(path, "thread_siblings") ? own : UINT64_MAX);
    FILE *file = tmpfile();
    for (; siblings; siblings &= siblings - 1)
        fprintf(file, "%d%c", __builtin_ctzll(siblings), siblings & (siblings - 1) ? ',' : '\n');
    fseek(file, 0, SEEK_SET);
    return file;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
