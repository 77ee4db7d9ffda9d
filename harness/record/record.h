/* The record of a sweep, in memory: its runs, the keys that each case has had, and the samples
 * taken under each key. On disk it is a folder of files that are only ever appended to.
 *
 * A record goes through these steps.
 * 1. record_open reads the runs and the `case` lines. That gives every stored case its history.
 * 2. The caller settles which cases it wants. It may name a version's case itself, as the plan
 *    does for the present keys, or bind a case to a version, as following a rename does.
 * 3. record_load_samples reads the samples of those cases. This comes second because the cases'
 *    patterns are needed to read a sample again from its stored output.
 * 4. A report joins the cases with the record, and only reads it. A run starts a Writer, which puts
 *    each new sample on the disk and then adds it here.
 *
 * No sample is ever removed. A case that is to be measured again is superseded, which starts a
 * new list of samples and keeps the old one behind it. The one change ever made to a sample is that
 * a disturbed one is flagged as discarded when its retake is added. */
#pragma once

#include "record/format.h"

/* The samples taken under one key. */
typedef struct CaseVersion {
    CaseKey key;
    const Case *sweep_case; /* its patterns read the samples, which are loaded only if it is set */
    /* These are run numbers. Samples from before `first_run` are in `superseded`, and failures from
     * before `retry_from` are not loaded. */
    int first_run, last_run, retry_from;
    bool last_run_was_job;
    struct CaseVersion *same_recipe; /* the next in the chain of record_same_recipe */
    const InputList *inputs;         /* NULL if the case has not been traced */
    InputChange change;              /* as editions_choose found it */
    struct CaseVersion *superseded;  /* what the key had before it was begun again, or NULL */

    /* The timed samples, oldest first. The last may be provisional: it then only holds the place
     * of the next one. */
    Samples samples;
    Samples extras;        /* the samples of every other role, oldest first */
    size_t lines;          /* the measured samples in the files, whether or not they were loaded */
    size_t unreadable;     /* left out, since their stored output is not enough for today's rules */
    size_t reread;         /* read again from their stored output under today's rules */
    size_t retaken_before; /* no timed sample before this position is left to be taken again */
    double timeout_s;      /* the limit that a sample ran into or was skipped for, or 0 */
    double put_off_s;      /* the sum of the budgets under which its first sample was put off */

    const char *preview;
} CaseVersion;

typedef LIST(const CaseVersion *) CaseVersions;

static inline bool version_has_samples(const CaseVersion *version) {
    return version->samples.count || version->extras.count;
}

/* The keys that a case has had, newest first. */
typedef struct History {
    CaseVersion *version;
    int run;
    const struct History *older;
} History;

/* A case as the `case` lines name it. The config may no longer have it. */
typedef struct {
    Hash identity;
    const char *variant; /* NULL if the case has been bound in memory only */
    NamedTexts values;   /* by the names of the axes */
    History *history;
} StoredCase;

/* One run's lines in one file. */
typedef struct {
    LinePlace start;
    size_t first_line, lines;
} RunCopy;

typedef LIST(RunCopy) RunCopies;

typedef struct {
    Arena arena;
    const char *folder;
    LIST(Run *) runs;         /* oldest first */
    LIST(RunCopies) copies;   /* where the lines of each of those are */
    FreshMarks fresh_marks;   /* those that no newer one covers */
    const char *config;       /* the newest run's Sweep.standalone */
    LIST(StoredCase *) cases; /* in the order in which they first appear */
    LIST(CaseVersion *) versions;
    HashIndex versions_by_key, versions_by_recipe, cases_by_identity, previews;
    /* The keys that a sample's line has, known before any is loaded. Each gives a double, which is
     * the date after which a file is newer than those samples. */
    HashIndex sampled_keys;
    double copied_after_s;  /* when the first run ended whose file has a copy's date; or 0 */
    HashIndex earlier_keys; /* see earlier_keys.c */
    bool is_part; /* those two indexes, and its runs, belong to the record of the whole folder */
    LIST(const Case *) aliases; /* a part has no other cases of the sweep that shows it */
    /* If not NULL, the samples are read by the rules of these, in place of the variant that has the
     * same position in the sweep. */
    const Variant *read_as;
    uint32_t sample_count;
    int last_run_number;
    long last_file_number;
    Strings notices; /* about lines that had to be passed over */
} Record;

typedef LIST(Record *) Records;

static inline int record_next_run_number(const Record *record) {
    return record->last_run_number + 1;
}

/* The time that orders a run which begins now. It is after all the record's runs and marks, even
 * if this machine's clock is behind the one that made those. */
double record_next_time(const Record *record);

/* NULL if the case has never been bound. */
const History *record_history(const Record *record, const Case *sweep_case);
/* Appends all versions whose samples are loaded, the superseded ones too. */
void record_list_loaded(const Record *record, Arena *arena, CaseVersions *versions);
/* The first of the versions whose keys share this one's recipe, or NULL. */
CaseVersion *record_same_recipe(const Record *record, const CaseKey *key);
/* Makes the version if the key is new. */
CaseVersion *record_version(Record *record, const CaseKey *key) NEVER_NULL;
/* Makes the version the newest in a case's history. */
StoredCase *record_bind(Record *record, Hash identity, CaseVersion *version) NEVER_NULL;
/* Lets a case of another sweep stand for the one with this identity, if the record has that. */
void record_alias(Record *record, Hash identity, const Case *alias);
/* Goes through those of the sweep's cases that the record may have, and gives NULL after the last.
 */
const Case *record_case_at(const Record *record, const Sweep *sweep, size_t index);
/* Begins the version again, with no samples or with only its good ones. */
void record_supersede(Record *record, CaseVersion *version, bool keep_good);

/* Adds a copy of the entry to the version. */
void record_add_sample(Record *record, CaseVersion *version, const SampleEntry *entry,
                       const Sweep *sweep);
/* Keeps the entry's picture, which later entries name only by its id. */
void record_keep_preview(Record *record, const SampleEntry *entry);
void record_release(Record *record);

/* Reads all but the samples. A folder that does not exist is an empty record. Release the record
 * whether or not this succeeds. */
bool record_open(Record *record, const char *folder, Error *error);
/* Likewise, with runs that are numbered after `runs_before`. On success `parts`, unless it is NULL,
 * gains a record for each class of machine, with only its runs. Each is to be released too, and can
 * be used only while the whole lasts. */
bool record_open_parts(Record *record, const char *folder, int runs_before, Records *parts,
                       Error *error);
