/* What other programs can say about a case's files: ldd its libraries, and compilers their
 * versions. */
#pragma once

#include "measure/ending.h"

/* Adds the programs among a command's words, with the libraries that the loader gives them. */
bool tools_add_linked_files(Launcher *launcher, Footprint *named, const Step *step, Error *error);

/* Each tool is asked once. Zeroed, it is empty. */
typedef struct {
    HashIndex by_question;
    Arena arena;
} ToolVersions;

/* Sets `about` for the compilers and MPI launchers that ran. */
bool tools_add_versions(ToolVersions *known, Launcher *launcher, FootprintInputs *found,
                        const Strings *env, Error *error);
void tool_versions_release(ToolVersions *known);
