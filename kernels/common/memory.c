#include "common/memory.h"

#include "common/cgroup.h"
#include "kernel.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)
#define SMALLEST_PAGE 4096

#define ASSUMED_CACHE_BYTES (32 * MIB)
#define LAST_CACHE "/sys/devices/system/cpu/cpu0/cache/index3/"

/* The first line of a file, or "" if it cannot be read. */
static const char *read_line(const char *path, char *line, int capacity) {
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, capacity, file))
        line[0] = '\0';
    if (file)
        fclose(file);
    return line;
}

/* The number that a file starts with, or 0. */
static size_t read_number(const char *path) {
    char line[32];
    return strtoull(read_line(path, line, sizeof line), NULL, 10);
}

static size_t usable_bytes(void) {
    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    size_t allowed = cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
    return allowed < physical ? allowed : physical;
}

void memory_require(size_t bytes, const char *what) {
    size_t usable = usable_bytes();
    if (bytes > usable)
        kernel_fail(KERNEL_EXIT_FAILED, "not enough memory for %s: %.1f GiB needed, %.1f GiB here",
                    what, (double)bytes / (double)GIB, (double)usable / (double)GIB);
}

void *memory_map(size_t bytes, const char *what) {
    memory_require(bytes, what);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        kernel_fail(KERNEL_EXIT_FAILED, "not enough memory for %s (%.1f MiB): %s", what,
                    (double)bytes / (double)MIB, strerror(errno));
    (void)madvise(memory, bytes, MADV_HUGEPAGE); /* only a hint */
    return memory;
}

void memory_unmap(void *memory, size_t bytes) {
    munmap(memory, bytes);
}

void memory_touch(void *memory, size_t bytes) {
    volatile char *start = memory;
    for (size_t offset = 0; offset < bytes; offset += SMALLEST_PAGE)
        start[offset] = 0;
}

static size_t cpus_sharing_last_cache(void) {
    char map[4096];
    size_t cpus = 0;
    for (const char *c = read_line(LAST_CACHE "shared_cpu_map", map, sizeof map); *c; c++)
        if (isxdigit((unsigned char)*c))
            cpus += (size_t)__builtin_popcountl(strtoul((char[]){*c, '\0'}, NULL, 16));
    return cpus;
}

/* Every socket, or every chiplet, brings a last-level cache of its own. */
static size_t total_cache_bytes(void) {
    size_t bytes = read_number(LAST_CACHE "size") * 1024;
    size_t sharing = cpus_sharing_last_cache();
    if (bytes == 0 || sharing == 0)
        return ASSUMED_CACHE_BYTES;
    return bytes * (((size_t)sysconf(_SC_NPROCESSORS_ONLN) + sharing - 1) / sharing);
}

size_t memory_beyond_caches(void) {
    size_t wanted = CACHE_MULTIPLE * total_cache_bytes();
    size_t affordable = usable_bytes() / 4;
    return wanted < affordable ? wanted : affordable;
}
