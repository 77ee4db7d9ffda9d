/* Hashes what a build made. Debug information names the folder of the build, and nvcc's symbols
 * name its temporary files, so with them no two builds would ever give the same program. */
#pragma once

#include "base/hash.h"

/* As hash_file, but leaves out the debug information of a program, library or object. */
bool hash_code(const char *path, Hash *hash, Error *error);
