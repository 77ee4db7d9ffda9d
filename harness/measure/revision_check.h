/* Notices a case that does not run its own revision's code. A search path, an editable install or a
 * shared build folder can give every revision the same code, and they would then seem to tie. */
#pragma once

#include "cases/recipe.h"
#include "measure/footprint.h"

/* Whether the traced build compiled something, and used no file that its revision's copy had. */
bool revision_is_bypassed(Arena *arena, const Recipe *recipe, const Footprint *footprint);
/* Why the traced case does not stand for its revision, or NULL. `build` may be NULL. */
const char *revision_mistake(Arena *arena, CaseContext *context, const Variant *variant,
                             const Recipe *recipe, const Footprint *footprint,
                             const InputList *build);
