/* The few lines that `tune` prints for each variant and problem, and the phrases that the page
 * shares with them. */
#pragma once

#include "analysis/search_story.h"

/* `only` names the variants to show, or is empty for all. Returns whether each has a best tuning
 * or cannot run on this machine. */
bool search_brief_write(Text *out, const Dataset *dataset, const Strings *only);

/* "40 tunings tried (2 failed, 1 cut short)" */
const char *tries_phrase(Arena *arena, const SearchStory *story);
/* Tells of the tunings that the best has not been shown to beat, or is NULL if there are none. */
const char *untimed_phrase(Arena *arena, const SearchStory *story);
/* Says why the best was not chosen by the measure that was asked for, or is NULL if it was. */
const char *other_measure_phrase(Arena *arena, const VariantSummary *tunings);
/* Names the first `most` ties by how they differ from the best tuning, and counts the rest. */
const char *ties_phrase(Arena *arena, const VariantSummary *tunings, size_t most);
