/* What is known of the variables that compilers, OpenMP and build tools read. */
#pragma once

#include "model/sweep.h"

bool variable_steers_compilers(const char *name);
/* Whether the command or a script in it sets a variable, or `env` has a compiler or its flags. */
bool build_sets_flags(const Strings *command, const Strings *env);
/* Those that count among a build's inputs if they are inherited, as choices for string_matches. */
const char *variables_read_by_build(const Strings *command);
/* The templates that size and bind the variant's team, where its "env" does not. */
NamedTexts openmp_variables(const Sweep *sweep, const Variant *variant, Arena *arena);
/* Moves an exported folder of products into a revision's copy, unless `env` sets it. In one folder
 * for all revisions, the tool would find one's program up to date for another. */
void keep_products_in_copy(const char *source_dir, Arena *arena, Strings *env);
