/* The files and links that a build leaves outside its folder. Another build may replace them, and a
 * case that uses one then needs its own build made again. */
#pragma once

#include "measure/build_places.h"
#include "measure/watch_lists.h"

/* Each gives ABOUT_USED to those in the union that its case uses: as its trace shows, or as the
 * list that it borrows does. */
void left_files_mark_used(Union *all, Tracing *tracing);
void left_files_mark_as_in(Union *all, const InputList *lent, const Recipe *recipe);

/* Keeps their fingerprints in the folder of a build that has just ended. */
bool left_files_note(const BuildPlaces *places, const char *folder, const InputList *list,
                     Error *error);
/* Whether the file is no longer what the build in `folder`, made at `built_s`, left there. */
bool left_file_is_replaced(const BuildPlaces *places, const char *folder, double built_s,
                           const char *path);
