/* What the harness and its launcher say to each other over a socket. The launcher begins with a
 * Greeting, then answers each Request with a Reply until the socket closes. */
#pragma once

#include "measure/launcher/remake.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

/* The launcher's descriptors: the socket, and memory files for the streams and the trace. */
enum { LAUNCHER_SOCKET = 3, LAUNCHER_STDOUT_FILE, LAUNCHER_STDERR_FILE, LAUNCHER_TRACE_FILE };

/* A capture file has two parts of equal size: the stream's first bytes, then a ring of its last. */
enum { MOST_KEPT_AT_EACH_END = 4 << 20 };

typedef struct {
    int error_number; /* not 0 if the folder could not be made */
    uint64_t capture_part_bytes;
    char scratch[PATH_MAX]; /* a private folder, which the launcher removes when it ends */
} Greeting;

enum { MOST_CPU_IDS = 8192 };

typedef struct {
    cpu_set_t parts[MOST_CPU_IDS / CPU_SETSIZE];
} CpuSet;

/* Followed by NUL-ended strings: the folder, the file for stdin, the arguments, the environment. */
typedef struct {
    uint32_t arguments, variables;
    uint64_t string_bytes;
    int64_t timeout_ns;
    int64_t grace_ns;    /* between SIGTERM and SIGKILL */
    int64_t stack_bytes; /* 0 leaves the limit alone; -1 lifts it as far as is allowed */
    bool has_cpus, minds_leftovers, discards_stdout;
    CpuSet cpus; /* the affinity mask */
    bool is_traced, traces_links;
    Remaking remaking;
} Request;

typedef enum {
    START_OK,
    START_FORK,
    START_FOLDER,
    START_STDIN,
    START_STACK,
    START_TRACE,
    START_EXEC
} StartStage;

typedef struct {
    StartStage failed_stage;
    int error_number;
    int wait_status;
    bool timed_out, stopped, suspended;
    int64_t wall_ns, user_us, sys_us, max_rss_kib, page_faults, context_switches;
    uint64_t output_bytes[2], output_hashes[2]; /* of each whole stream */
    char leftovers[256]; /* the processes whose work outlived the child, or "" */
    TraceSummary trace;
} Reply;
