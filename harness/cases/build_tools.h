/* What is known of the files of compilers, make, CMake and autotools. tool_variables.h has their
 * variables, and input_rules.c lists their caches with all others. */
#pragma once

#include "base/text.h"

bool program_is_compiler(const char *path);
/* Whether it is a compiler's source or a makefile, which people edit. */
bool input_is_source(const char *path);
/* Whether a build may take every file with that ending from a folder. */
bool ending_is_compiled(const char *ending);
/* Whether it looks like what a build makes, and `make clean` removes. */
bool input_is_remade(const char *path);
/* Whether a file in a build's folder holds settings or that folder's path, and no program runs it.
 */
bool input_is_by_product(const char *name);
/* Whether its name is one that build tools and package managers give to their own folders. */
bool folder_is_of_tool(const char *path);
bool input_is_makefile(const char *path);
/* Whether the tool that reads it leaves alone what it finds up to date. */
bool input_has_build_rules(const char *path);
/* Whether a build that finds it may give another program, going by its name. */
bool input_may_steer_build(const char *path);
/* Whether a tool takes it from any folder above the one that it is started in. */
bool input_is_sought_above(const char *path);
/* Whether CMake has generated it to steer a build. CMake renews it as it sees fit, and cleaning
 * leaves it, so its date says nothing of the program. */
bool input_is_from_cmake(const char *path);
/* Whether it holds the user's settings, though a build may write it too. */
bool input_is_cmake_cache(const char *path);
/* Whether an edit to it makes CMake write its cache again. */
bool input_is_cmake_script(const char *path);
bool input_is_from_autotools(const char *path);
/* The name of a file that shows that a folder uses autotools. */
#define AUTOTOOLS_MARK "aclocal.m4"

/* The folders that CMake or venv has made under `top`, less any that holds sources too. */
Strings generated_folders(Arena *arena, const char *top, const Strings *tracked,
                          const Strings *untracked);
/* Whether a file has its tree's path in it, so that a build in a copy would refuse it or be led
 * back to the original. */
bool input_is_tied_to_place(const char *name, const Strings *generated);
