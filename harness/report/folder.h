/* A report's folder. It lists the files that it wrote, so that the next report can remove those
 * that no longer apply and leave the user's own alone. */
#pragma once

#include "results/dataset.h"

typedef struct {
    const char *path;
    int lock;
    Strings earlier, current; /* names within the folder */
    Arena arena;
} ReportFolder;

/* Makes the folder, and waits for any other report that is being written there. Close it whether
 * or not this succeeds. */
bool report_folder_open(ReportFolder *folder, const char *path, Error *error);
/* Two results folders of one sweep share a report folder, so it remembers whose report it holds.
 * This adds a notice if that is about to give way to one of other results. */
bool report_folder_note_subject(const ReportFolder *folder, const Dataset *dataset, Arena *arena,
                                Strings *notices, Error *error);
/* Replaces a file at one stroke, and releases the content. `name` may begin with "failures/". */
bool report_folder_write(ReportFolder *folder, const char *name, Text *content, Error *error);
/* Counts a file that another program is to write as ours, removes the old one, gives its path. */
const char *report_folder_claim(ReportFolder *folder, const char *name);
/* Removes the earlier report's other files and stores the new list. */
bool report_folder_finish(ReportFolder *folder, Error *error);
void report_folder_close(ReportFolder *folder);
