/* Chooses the tuning to try next. The choice depends only on the seed and on the trials so far, so
 * a search that is rebuilt from the record goes on as it would have. */
#pragma once

#include "analysis/surrogate/search_space.h"

typedef struct Search Search;

Search *search_new(Arena *arena, const SearchSpace *space, uint64_t seed) NEVER_NULL;
/* Writes an allowed tuning that is not among `trials`, or returns false if it finds none. From
 * one call to the next, `trials` may only grow at its end. */
bool search_choose(Search *search, const Trial *trials, size_t count, size_t *tuning);
