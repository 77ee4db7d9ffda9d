#include "gpu/marks.h"

#include "tracer_file.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* The calls after one, up to and with another. */
typedef struct {
    uint32_t after, last;
} Part;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint32_t latest_call;
static Part *parts; /* in order */
static size_t part_count, part_room;
static int open_marks;
static bool lost;

void marks_note_call(uint32_t call) {
    uint32_t latest = latest_call;
    while (latest < call && !atomic_compare_exchange_weak(&latest_call, &latest, call))
        continue;
}

static void begin_part(void) {
    if (part_count == part_room) {
        Part *more = realloc(parts, (2 * part_room + 1) * sizeof *parts);
        if (!more) {
            lost = true;
            return;
        }
        parts = more;
        part_room = 2 * part_room + 1;
    }
    parts[part_count++] = (Part){latest_call, UINT32_MAX};
}

/* A part lasts while any thread has a mark open, since frameworks launch from threads of their own.
 */
void marks_change(int change) {
    pthread_mutex_lock(&lock);
    if (open_marks == 0 && change > 0)
        begin_part();
    if (open_marks == 1 && change < 0 && part_count)
        parts[part_count - 1].last = latest_call;
    open_marks = open_marks + change > 0 ? open_marks + change : 0;
    pthread_mutex_unlock(&lock);
}

void marks_switch_profiler(bool on) {
    static atomic_bool is_on;
    if (!getenv(GPU_RANGE_VARIABLE) && atomic_exchange(&is_on, on) != on)
        marks_change(on ? 1 : -1);
}

bool marks_exist(void) {
    pthread_mutex_lock(&lock);
    bool exist = part_count > 0;
    pthread_mutex_unlock(&lock);
    return exist;
}

static int by_call(const void *call, const void *item) {
    const Part *part = item;
    return *(const uint32_t *)call <= part->after ? -1 : *(const uint32_t *)call > part->last;
}

bool marks_include(uint32_t call) {
    pthread_mutex_lock(&lock);
    bool included = part_count && bsearch(&call, parts, part_count, sizeof *parts, by_call);
    pthread_mutex_unlock(&lock);
    return included;
}

bool marks_were_lost(void) {
    return lost;
}
