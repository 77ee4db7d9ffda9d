/* Notices samples that did not do the work that their case stands for: a build that changed
 * nothing, or a program that found its work done by an earlier process. */
#pragma once

#include "cases/inputs.h"
#include "cases/recipe.h"
#include "model/sample.h"

/* Zeroed, it is ready. */
typedef struct {
    HashIndex builds, first_runs, spared_variants;
    Arena arena;
} Likeness;

/* Of what a build has left in its folder; 0 if that is nothing, or too much. */
Hash products_digest(const Recipe *recipe);
/* The Sample.built of a recipe whose build is done. Each build's files are read once. */
Hash likeness_of_built(Likeness *likeness, const Recipe *recipe);
/* Call it after every process of a case, warm-ups included, with the time that was its own. */
void likeness_note_process(Likeness *likeness, const Case *sweep_case, double wall_s);
/* Whether a case left files that its next process will find. `inputs` are the case's, or NULL. */
bool likeness_left_files(const InputList *inputs);
/* Gives the sample `first-run-differs` if that is due. `inputs` are the case's, or NULL. */
void likeness_flag(Likeness *likeness, const Case *sweep_case, const InputList *inputs,
                   Sample *sample);
void likeness_release(Likeness *likeness);
