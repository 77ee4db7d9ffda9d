/* Large buffers, and the size of the caches that they must outgrow. */
#ifndef KERNELS_COMMON_MEMORY_H
#define KERNELS_COMMON_MEMORY_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Exits with a message about `what` if `bytes` exceed this machine's memory, or what this
 * container or job may use of it. */
void memory_require(size_t bytes, const char *what);

/* Zeroed, page-aligned memory, on huge pages where the system allows. Its pages are untouched,
 * so each lands near the thread that first writes it. Exits if there is not enough. */
void *memory_map(size_t bytes, const char *what);
void memory_unmap(void *memory, size_t bytes);

/* Faults in pages that hold nothing yet, so that a timed kernel does not pay for it. */
void memory_touch(void *memory, size_t bytes);

/* Caches keep part of a stream that is only a little larger than they are. */
#define CACHE_MULTIPLE 4

/* A working set this large streams from main memory and not from the CPUs' caches. */
size_t memory_beyond_caches(void);

#ifdef __cplusplus
}
#endif

#endif
