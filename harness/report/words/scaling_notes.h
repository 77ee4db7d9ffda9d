/* Why a case has no efficiency, or has one that is not against the sweep's fewest workers. */
#pragma once

#include "analysis/summary.h"

/* A sentence, or NULL if there is nothing to say. The cases of a curve share it. */
const char *scaling_note(Arena *arena, const Summary *summary);
/* Those of all cases, each once. Past `most` it says where the others are. */
void scaling_add_notes(Arena *arena, Strings *notes, const Analysis *analysis, size_t most);
