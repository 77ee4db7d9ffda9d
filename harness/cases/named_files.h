/* What a recipe's words say of the files that it reads. It is all that is known without a trace. */
#pragma once

#include "cases/recipe.h"

/* The files that exist and that its commands or variables name, be it inside a word. Outputs are
 * among them. */
Strings recipe_named_files(const Recipe *recipe, Arena *arena);
bool recipe_has_in_key(const Recipe *recipe, const char *path);
