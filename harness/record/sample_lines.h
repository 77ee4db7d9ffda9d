/* Gives the sample lines of one run, parsed, in order, and each only once. */
#ifndef RECORD_SAMPLE_LINES_H
#define RECORD_SAMPLE_LINES_H

#include "record/record.h"

typedef struct {
    const cJSON *json; /* NULL if the line is damaged */
    LinePlace place;
    size_t number;
} SampleLine;

/* Later lines may be being parsed meanwhile, with cJSON's allocator redirected, so this must
 * neither build nor parse JSON. */
typedef void TakeSampleLine(void *context, const SampleLine *line);

/* Sets `*repeated` to the number of lines that were passed over because they had been seen. */
bool sample_lines_walk(const RunCopies *copies, TakeSampleLine *take, void *context,
                       size_t *repeated, Error *error);

#endif
