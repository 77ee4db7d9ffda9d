/* Tracing makes a compiler half as slow again. Builds whose commands differ only in the numbers of
 * their -D flags are kindred, and one trace serves them all if those numbers cannot choose a file.
 */
#pragma once

#include "cases/inputs.h"
#include "cases/recipe.h"

/* It is the same for kindred builds, and 0 for a build that can have no kin. */
Hash build_kin(const Variant *variant, const Recipe *recipe);
/* Whether the files that the build read show that its kin must read the same ones. */
bool build_kin_reads_alike(const Recipe *recipe, const InputList *list, const char *home);
