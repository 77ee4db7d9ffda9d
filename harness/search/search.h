/* Chooses the tunings to try next. The choice depends only on the seed and on the trials so far, so
 * a search that is rebuilt from the record goes on as it would have. */
#pragma once

#include "analysis/surrogate/search_space.h"

enum { SEARCH_LARGEST_BATCH = 16 };

typedef struct Search Search;

Search *search_new(Arena *arena, const SearchSpace *space, uint64_t seed) NEVER_NULL;
/* Writes distinct, allowed tunings that are not among `trials`, and returns how many it has found.
 * At most SEARCH_LARGEST_BATCH may be wanted. From one call to the next, `trials` must grow, and
 * only at its end. */
size_t search_choose(Search *search, const Trial *trials, size_t count, size_t wanted,
                     size_t *const *tunings);
