/* What --fresh means to the record and to the cached builds. It is for a change that no key shows,
 * so it leaves a mark that supersedes all that a class of machine has measured of a variant, or of
 * some of its cases. Every later run repeats the mark, so that it holds even if the file that made
 * it is lost. Call these before the samples are loaded. */
#pragma once

#include "record/record.h"

/* Marks the variants named in `only`, or else all. With `narrowed`, the stored cases that the sweep
 * lacks are left as they are. */
void record_start_fresh(Record *record, const CaseContext *context, const Strings *only,
                        bool narrowed);
/* Keeps the mark, and supersedes what it covers from the next run on, unless the record has a mark
 * that says as much already. */
void record_mark_fresh(Record *record, FreshMark mark);
/* Supersedes one version from the next run on. Doing that twice for one run changes nothing. */
void record_restart_version(Record *record, CaseVersion *version);
/* Gives CaseContext.rebuilds. A build's folder is named for its variant's newest mark, so that a
 * run which resumes a fresh one still builds again. */
const Hash *record_rebuilds(Record *record, const CaseContext *context);
