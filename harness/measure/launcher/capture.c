#include "measure/launcher/capture.h"

#include <sys/resource.h>
#include <unistd.h>

/* Inlined, so that the launcher loads no library but libc. */
#define XXH_INLINE_ALL
#include <xxhash.h>

static struct {
    uint64_t bytes;
    XXH64_state_t hash;
} streams[2];

static uint64_t part_bytes;

/* The limit that `ulimit -f` sets holds for memory files too. */
uint64_t capture_part_bytes(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur / 2 >= MOST_KEPT_AT_EACH_END)
        return MOST_KEPT_AT_EACH_END;
    return limit.rlim_cur > 2 ? limit.rlim_cur / 2 : 1;
}

void capture_begin(void) {
    part_bytes = part_bytes ? part_bytes : capture_part_bytes();
    for (int stream = 0; stream < 2; stream++) {
        streams[stream].bytes = 0;
        XXH64_reset(&streams[stream].hash, 0);
    }
}

bool capture_read(int stream, struct pollfd *source) {
    static char chunk[65536];
    uint64_t *total = &streams[stream].bytes, room = part_bytes - *total % part_bytes;
    ssize_t got = read(source->fd, chunk, room < sizeof chunk ? room : sizeof chunk);
    if (got == 0)
        source->fd = -1;
    if (got <= 0)
        return false;
    XXH64_update(&streams[stream].hash, chunk, (size_t)got);
    uint64_t offset = *total % part_bytes + (*total >= part_bytes ? part_bytes : 0);
    if (pwrite(LAUNCHER_STDOUT_FILE + stream, chunk, (size_t)got, (off_t)offset) == got)
        *total += (uint64_t)got;
    return true;
}

void capture_finish(Reply *reply) {
    for (int stream = 0; stream < 2; stream++) {
        reply->output_hashes[stream] = XXH64_digest(&streams[stream].hash);
        reply->output_bytes[stream] = streams[stream].bytes;
    }
}
