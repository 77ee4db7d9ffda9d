/* A report's folder. It lists the files that it wrote, so that the next report can remove those
 * that no longer apply and leave the user's own alone. */
#ifndef REPORT_FOLDER_H
#define REPORT_FOLDER_H

#include "base/text.h"

typedef struct {
    const char *path;
    int lock;
    Strings earlier, current; /* names within the folder */
    Arena arena;
} ReportFolder;

/* Makes the folder, and waits for any other report that is being written there. Close it whether
 * or not this succeeds. */
bool report_folder_open(ReportFolder *folder, const char *path, Error *error);
/* Replaces a file at one stroke. `name` may begin with "failures/". */
bool report_folder_write(ReportFolder *folder, const char *name, const Text *content, Error *error);
/* Counts a file that another program is to write as ours, removes the old one, gives its path. */
const char *report_folder_claim(ReportFolder *folder, const char *name);
/* Removes the earlier report's other files and stores the new list. */
bool report_folder_finish(ReportFolder *folder, Error *error);
void report_folder_close(ReportFolder *folder);

#endif
