/* Two results folders of one sweep share a report folder, so a report remembers whose it is. */
#ifndef REPORT_SUBJECT_H
#define REPORT_SUBJECT_H

#include "results/dataset.h"

/* Adds a notice if the report in the folder is about to give way to one of other results. */
bool report_note_subject(const char *folder, const Dataset *dataset, Arena *arena, Strings *notices,
                         Error *error);

#endif
