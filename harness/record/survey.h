/* Finds the runs in a results folder, however people have handled its files. A run is known by its
 * id and ordered by its time, so the names of the files mean nothing. It may be there several
 * times, whole or in part, and several runs may have been joined into one file. */
#ifndef SURVEY_H
#define SURVEY_H

#include "record/record.h"

typedef struct {
    Binding binding;
    const char *variant;
    NamedTexts values;
} CaseLine;

typedef struct {
    Run *run;
    const char *config;
    FreshMarks fresh_marks;
    RunCopies copies; /* the longest first */
    LIST(CaseLine) case_lines;
} SurveyedRun;

typedef struct {
    LIST(SurveyedRun *) runs; /* oldest first */
    Arena arena;              /* has the lists and the case lines; all else is the record's */
} Survey;

/* Reads every line but the samples. The record gains only notices and its last file number.
 * Release the survey whether or not this succeeds. */
bool survey_folder(Survey *survey, Record *record, Error *error);
void survey_release(Survey *survey);

#endif
