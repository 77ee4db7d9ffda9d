#include "results/answers.h"

#include <string.h>

Answer result_answer(const CaseResult *result) {
    return (Answer){result->sweep_case->variant, samples_reference(&result->samples)};
}

static void copy_samples(Arena *arena, Samples *samples) {
    size_t bytes = samples->count * sizeof *samples->items;
    samples->items = memcpy(arena_array(arena, 1, bytes), samples->items, bytes);
}

void result_check_answers(Dataset *dataset, CaseResult *result, const Sample *reference) {
    const Samples stored = result->samples;
    bool first = true;
    LIST_EACH (sample, stored) {
        if (!sample_counts(sample))
            continue;
        Text why = {0};
        Verified verdict =
            verify_sample(dataset->sweep, result->sweep_case->variant, sample, reference, &why);
        if (first || verdict == VERIFIED_WRONG ||
            (verdict == VERIFIED_UNCHECKED && result->verified != VERIFIED_WRONG))
            result->verified = verdict;
        first = false;
        if (verdict == VERIFIED_UNCHECKED && reference &&
            (sample_has_answer(sample) || sample_has_answer(reference)))
            result->flags |= 1u << FLAG_UNCHECKED;
        if (verdict != VERIFIED_WRONG)
            continue;
        if (result->samples.items == stored.items)
            copy_samples(&dataset->arena, &result->samples);
        Sample *marked = &result->samples.items[sample - stored.items];
        marked->status = STATUS_WRONG;
        marked->reason =
            result->status == STATUS_WRONG ? result->reason : text_finish(&why, &dataset->arena);
        text_release(&why);
        if (result->status == STATUS_OK) {
            result->status = STATUS_WRONG;
            result->reason = marked->reason;
        }
    }
}
