/* Notices samples that did not do the work that their case stands for: a build that changed
 * nothing, or a program that found its work done by an earlier process. */
#pragma once

#include "cases/recipe.h"
#include "model/sample.h"

/* Zeroed, it is ready. */
typedef struct {
    HashIndex builds, first_runs, spared_variants;
    Arena arena;
} Likeness;

/* The Sample.built of a recipe whose build is done. Each build's files are read once. */
Hash likeness_of_built(Likeness *likeness, const Recipe *recipe);
/* Hears of every process of a case, warm-ups included, and may flag its sample. */
void likeness_compare_with_first(Likeness *likeness, const Case *sweep_case, bool left_files,
                                 Sample *sample);
void likeness_release(Likeness *likeness);
