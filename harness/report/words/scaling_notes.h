/* Why a case has no efficiency, or has one that is not what a reader would take it for. */
#pragma once

#include "analysis/summary.h"

/* A sentence, or NULL if there is nothing to say. The cases of a curve share it. */
const char *scaling_note(Arena *arena, const Summary *summary);
/* Those of all cases, each once. Past `most` it says where the others are. */
void scaling_add_notes(Arena *arena, Strings *notes, const Analysis *analysis, size_t most);
/* No heading says what an efficiency is by. This sentence does, unless that is kernel time for all
 * the cases or end-to-end time for all: then it is NULL. */
const char *scaling_measures_note(Arena *arena, const SummaryRefs *cases);
