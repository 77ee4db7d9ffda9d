#include "results/tuned.h"

#include <math.h>

/* A larger grid's allowed cases are estimated from a number of random points. */
enum { MOST_POINTS_COUNTED = 200000, POINTS_DRAWN = 50000 };

static bool is_fresh(const Sample *sample) {
    return role_traits[sample->role].fresh && !sample_is_discarded(sample);
}

FreshBatch version_fresh_batch(const CaseVersion *version) {
    FreshBatch batch = {0};
    LIST_EACH (sample, version->extras) {
        if (!is_fresh(sample))
            continue;
        if (sample->opens_batch || !batch.first)
            batch = (FreshBatch){.first = sample};
        batch.count++;
        batch.last = sample;
    }
    return batch;
}

static const Sample *last_that_counts(const Samples *samples) {
    const Sample *last = NULL;
    LIST_EACH (sample, *samples)
        last = sample_counts(sample) ? sample : last;
    return last;
}

void result_choose_samples(CaseResult *result, const CaseVersion *version, Arena *arena) {
    FreshBatch batch = version_fresh_batch(version);
    const Sample *timed = last_that_counts(&version->samples);
    result->version = version;
    result->samples = version->samples;
    result->extras = version->extras;
    if (!last_that_counts(&version->extras) ||
        (timed && (!batch.last || timed->order > batch.last->order)))
        return;
    result->samples = result->extras = (Samples){0};
    LIST_EACH (sample, version->extras) {
        bool chosen = batch.first ? sample >= batch.first && is_fresh(sample)
                                  : role_serves_tuning(sample->role);
        list_push(arena, chosen ? &result->samples : &result->extras, *sample);
    }
    LIST_EACH (sample, version->samples)
        list_push(arena, sample->status == STATUS_OK ? &result->extras : &result->samples, *sample);
    if (!batch.last)
        result->flags |= 1u << FLAG_SEARCH_ONLY;
}

void space_add_tuned_cases(Space *space, const Record *record, const Run *run) {
    LIST_EACH (stored, record->cases) {
        const CaseVersion *version = (*stored)->history->version;
        bool was_measured = hash_index_get(&record->sampled_keys, version->key.whole);
        if ((*stored)->variant && (was_measured || version->last_run == run->number))
            space_case_from_texts(space, (*stored)->variant, &(*stored)->values, true);
    }
}

static double count_allowed(Space *space, const Grid *grid, bool *estimated) {
    double size = grid_size(grid, ALL_AXES), allowed = 0;
    bool draws = size > MOST_POINTS_COUNTED;
    size_t points = draws ? POINTS_DRAWN : (size_t)size;
    Point point = {.grid = grid};
    Random random = {0};
    for (size_t i = 0; i < points; i++) {
        bool is_allowed;
        Error ignored;
        if (draws)
            point_draw(&point, ALL_AXES, &random);
        else
            point_next(&point, ALL_AXES);
        allowed += space_allows(space, &point, &is_allowed, &ignored) && is_allowed;
    }
    *estimated = *estimated || (draws && allowed < POINTS_DRAWN);
    return draws ? allowed / POINTS_DRAWN * size : allowed;
}

const char *untried_notice(Space *space, Arena *arena) {
    double untried = 0;
    bool estimated = false;
    LIST_EACH (grid, space->grids)
        untried += grid->variant->limit ? 0 : count_allowed(space, grid, &estimated);
    untried -= (double)space->sweep->cases.count;
    if (untried < 1)
        return NULL;
    if (estimated) {
        double unit = pow(10, floor(log10(untried)) - 1);
        untried = round(round(untried / unit) * unit);
    }
    return arena_printf(arena, "%s%s other tuning%s not been tried.", estimated ? "About " : "",
                        number_text(untried).string, untried == 1 ? " has" : "s have");
}
