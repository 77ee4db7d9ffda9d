/* A key cannot hold the files that a case reads, since they are known only once it has run. So the
 * versions with one key from the config form a family of editions, each with its list of inputs.
 * A case takes the edition whose files are as they were, which brings back its samples when an edit
 * is undone. If there is none, it gets a key for a new one. */
#pragma once

#include "record/record.h"

typedef enum {
    EDITIONS_TO_SHOW,    /* those of other machines are held only to the files that they share */
    EDITIONS_TO_PLAN,    /* all that have this machine's key are taken to be of this machine */
    EDITIONS_TO_MEASURE, /* likewise, and those without a list are left for the run to look at */
} EditionsUse;

/* The newest of a case's versions that has a list of inputs, or NULL. */
const CaseVersion *newest_with_list(const History *history);

/* Tells the context which files the stored cases write, and what is known of files' hashes. */
void editions_recall(const Record *record, CaseContext *context);
/* Saves the hashes for the next command. */
void editions_save_hashes(const Record *record, CaseContext *context);

/* Finds what has changed of every stored version with this recipe, and makes `key` the key of the
 * present edition. */
void editions_choose(Record *record, CaseContext *context, const Case *sweep_case, EditionsUse use,
                     CaseKey *key);
/* Does both for all the sweep's cases, in the manner of case_keys. */
CaseKey *editions_keys(Record *record, CaseContext *context, EditionsUse use,
                       bool *runnable) NEVER_NULL;

/* A file with a later date is newer than the version's samples. It is 0 if there are none. */
double version_sampled_until(const Record *record, const CaseVersion *version);

/* Tells of a newer C library, and of files that are not known. */
void editions_add_notices(const CaseVersions *versions, Arena *arena, Strings *notices);
