/* Parsing takes more than half of the time to load a record. So for a long run, a helper thread
 * parses one batch of lines while the caller takes the other, and they swap when both are done. */
#include "record/sample_lines.h"

#include "record/lines.h"

#include <pthread.h>

enum { BATCH_BYTES = 128 * 1024, LEAST_LINES_FOR_HELPER = 2000 };

typedef struct {
    Arena arena;
    LIST(SampleLine) lines;
    bool is_last;
} Batch;

/* While there is a helper, the caller touches only its own batch and the barrier. */
typedef struct {
    Lines lines;
    size_t lines_left; /* of the present copy */
    HashIndex seen;    /* the digests of the run's sample lines so far */
    size_t repeated;
    Batch batches[2];
    pthread_barrier_t swap;
} LineReader;

/* No two samples of a run have the same line, since it has their times to the nanosecond. */
static void add_unless_repeated(LineReader *reader, Batch *batch) {
    const Lines *lines = &reader->lines;
    if (hash_index_add(&reader->seen, hash_bytes(0, lines->text, lines->length)))
        list_push(&batch->arena, &batch->lines,
                  (SampleLine){json_parse_into(&batch->arena, lines->text, lines->length),
                               lines->place, lines->number});
    else
        reader->repeated++;
}

static void read_batch(LineReader *reader, Batch *batch) {
    *batch = (Batch){0};
    for (size_t bytes = 0; bytes < BATCH_BYTES && reader->lines_left;) {
        bool found = lines_next(&reader->lines);
        reader->lines_left = found ? reader->lines_left - 1 : 0;
        bytes += reader->lines.length;
        if (found && string_starts_with(reader->lines.text, SAMPLE_LINE_START))
            add_unless_repeated(reader, batch);
    }
    batch->is_last = !reader->lines_left;
}

static void *read_ahead(void *argument) {
    LineReader *reader = argument;
    for (size_t turn = 0; reader->lines_left; turn++) {
        read_batch(reader, &reader->batches[turn % 2]);
        pthread_barrier_wait(&reader->swap);
    }
    return NULL;
}

static void walk_copy(LineReader *reader, TakeSampleLine *take, void *context) {
    /* On a shared server the user may be at their limit of threads, and then there is no helper. */
    pthread_t helper;
    bool helped = reader->lines_left >= LEAST_LINES_FOR_HELPER &&
                  pthread_create(&helper, NULL, read_ahead, reader) == 0;
    bool ended = false;
    for (size_t turn = 0; !ended; turn++) {
        Batch *batch = &reader->batches[turn % 2];
        if (helped)
            pthread_barrier_wait(&reader->swap);
        else
            read_batch(reader, batch);
        LIST_EACH (line, batch->lines)
            take(context, line);
        ended = batch->is_last;
        arena_release(&batch->arena);
    }
    if (helped)
        pthread_join(helper, NULL);
}

bool sample_lines_walk(const RunCopies *copies, TakeSampleLine *take, void *context,
                       size_t *repeated, Error *error) {
    LineReader reader = {0};
    pthread_barrier_init(&reader.swap, NULL, 2);
    bool ok = true;
    for (size_t i = 0; ok && i < copies->count; i++) {
        const RunCopy *copy = &copies->items[i];
        reader.lines_left = copy->lines;
        ok = lines_open(&reader.lines, copy->start, copy->first_line, error);
        if (ok)
            walk_copy(&reader, take, context);
        ok = lines_close(&reader.lines, error) && ok;
    }
    pthread_barrier_destroy(&reader.swap);
    hash_index_release(&reader.seen);
    *repeated = reader.repeated;
    return ok;
}
