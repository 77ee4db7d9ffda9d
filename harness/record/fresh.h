/* What --fresh means to the record. It is for a change that no key shows, so it supersedes all that
 * a class of machine has measured of a variant, whatever the cases and versions of that run are.
 * Every later run repeats the mark, so that it holds even if the file that made it is lost. */
#ifndef RECORD_FRESH_H
#define RECORD_FRESH_H

#include "record/record.h"

/* Keeps the mark, and supersedes what it covers from the next run on, unless the record has a mark
 * that says as much already. Call it before the samples are loaded. */
void record_mark_fresh(Record *record, FreshMark mark);
/* Supersedes one version from the next run on. Doing that twice for one run changes nothing. */
void record_restart_version(Record *record, CaseVersion *version);
/* The time of the newest mark that covers the variant on that class of machine, or 0. */
double record_fresh_time(const Record *record, Hash machine, const char *variant);

#endif
