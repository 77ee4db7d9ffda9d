/* The lines of the record, each written and read in one place. docs/files.md describes them. */
#pragma once

#include "base/json.h"
#include "cases/recipe.h"
#include "model/observed.h"
#include "output/reading.h"
#include "record/input_lines.h"

enum { RECORD_FORMAT = 1 };

/* How lines begin, which lets a reader tell them apart without parsing. */
#define RUN_LINE_START "{\"type\":\"run\""
#define SAMPLE_LINE_START "{\"type\":\"sample\""

/* "From this run on, the case with this identity is measured under this key." */
typedef struct {
    Hash identity;
    CaseKey key;
    bool fresh;              /* the key's earlier samples no longer count */
    bool retry;              /* its earlier failures no longer count */
    const InputList *inputs; /* what the case reads, or NULL if that is no news or not known */
    double put_off_s;        /* as in CaseVersion, or 0 if that is no news */
} Binding;

/* "What this class of machine measured of this variant before this time is superseded." */
typedef struct {
    Hash machine;
    const char *variant; /* NULL stands for all */
    double time;         /* as Run.time */
    bool narrowed;       /* it covers only the cases with these identities */
    LIST(Hash) cases;
} FreshMark;

typedef LIST(FreshMark) FreshMarks;

/* A sample, and what is stored with it. */
typedef struct {
    Hash key;
    Sample sample;
    Output output;
    Hash reading_rules;
    double timeout_s;        /* the limit that it ran into or was skipped for, or NAN */
    bool is_retake;          /* it takes the place of the key's oldest disturbed sample */
    const char *preview_id;  /* or NULL */
    const char *preview_png; /* in base64; stored only the first time that a file has this id */
} SampleEntry;

/* Each appends one line. */
void format_run(Text *line, const Run *run, const FreshMarks *marks, const Sweep *sweep);
void format_binding(Text *line, const Binding *binding, InputTable *table, const Sweep *sweep,
                    const Case *sweep_case);
void format_sample(Text *line, const SampleEntry *entry, const Sweep *sweep);

/* Each is false for a line that lacks what it must have. */
bool parse_run(const cJSON *line, Arena *arena, Run *run);
FreshMarks parse_fresh_marks(const cJSON *line, const Run *run, Arena *arena);
bool parse_binding(const cJSON *line, InputTable *table, Arena *arena, Binding *binding);
/* The names that a `case` line gives its case. The variant is "" if the line lacks it. */
void parse_case_names(const cJSON *line, Arena *arena, const char **variant, NamedTexts *values);
/* The results point into `line` and `scratch`. A sample's output is parsed apart from the rest of
 * its entry, since it is seldom needed. */
bool parse_sample(const cJSON *line, const Sweep *sweep, Arena *scratch, SampleEntry *entry);
void parse_output(const cJSON *line, Arena *scratch, Output *output);

/* A sample's "observed" member has an object for each observer that took part. */
void format_observed(cJSON *line, const Sweep *sweep, const Sample *sample);
/* The result points into `line` and `scratch`. A sweep that observes nothing reads nothing. */
void parse_observed(const cJSON *line, const Sweep *sweep, Arena *scratch, Sample *sample);
/* A copy that shares what it can with `previous`. Either may be NULL. */
const Observed *observed_copy(Arena *arena, const Observed *observed, const Observed *previous);
