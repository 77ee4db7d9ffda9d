/* A recipe is made before its build, `prepare` and `files` have left anything, since its key must
 * not depend on them. These point its words at what was made for the case, once that is there. */
#pragma once

#include "cases/recipe.h"

/* Call it once the build is done: a program in a folder of the build that is on the declared PATH
 * takes the place of one later on it. */
void recipe_find_built_programs(Recipe *recipe, Arena *arena);
/* One of the recipe's steps, as it is to start in the folder now. A relative path to a file that is
 * there, as from a build or `prepare`, means that file and not a namesake beside the config. */
Step recipe_step_in(const Recipe *recipe, const Step *step, const char *folder, Arena *arena);
/* Likewise its stdin. A folder of the user's or of a revision does not count, since what it holds
 * was not made for the case. */
const char *recipe_stdin_in(const Recipe *recipe, const char *folder, Arena *arena);
