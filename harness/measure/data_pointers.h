/* A revision's copy can hold a pointer where Git LFS or git-annex has not fetched the data. */
#pragma once

#include "cases/recipe.h"
#include "measure/footprint.h"

/* Says so if a build or a case has read a placeholder in its revision's copy, and not the data that
 * it stands for. NULL if it has not. */
const char *revision_missing_data(Arena *arena, CaseContext *context, const Variant *variant,
                                  const Recipe *recipe, const Footprint *footprint);
