/* How the files of watch.h put lists of inputs together, from traces and from other lists. */
#pragma once

#include "measure/watch.h"

/* The build that a new one replaces. The new one may reuse its products, as make does. */
typedef struct {
    const InputList *list;
    double built_s;          /* when it ended, or was last used if its folder is gone */
    bool had_other_flags;    /* or another command */
    bool is_of_gone_variant; /* it counts only if the two have a product in common */
} OutdatedBuild;

/* A list as it is put together from others. */
typedef struct {
    PresentFiles *files;
    InputList list;
    HashIndex positions; /* by path */
    Arena arena;
} Union;

void union_release(Union *all);
Input *union_find(const Union *all, const char *path);
/* The first content stays, so that an edit between a build and its run shows as a change. */
void union_add(Union *all, const InputList *list);
/* Adds what was traced of the step, and with `uses_named` the files that its commands name. */
bool union_add_tracing(InputWatch *watch, Tracing *tracing, const Step *step, bool uses_named,
                       Union *all, Error *error);

/* A copy that lasts as long as the watch. Equal lists give the same pointer. */
const InputList *watch_keep_list(InputWatch *watch, const InputList *list);
