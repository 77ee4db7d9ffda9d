/* Reads a results folder: every *.jsonl file in it, in order of name, as one history. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "record/format.h"

/* The samples taken under one key that still count. */
typedef struct {
    CaseKey key;
    const Case *sweep_case; /* whose rules read them; they are loaded only if this is set */
    int last_run, fresh_from, retry_from; /* run numbers */
    Samples samples, pilots;
    size_t unreadable;  /* left out, since their stored output is not enough for today's rules */
    size_t reread;      /* read again from their stored output under today's rules */
    double timeout_s;   /* the limit that a sample ran into, or 0 */
    const char *output; /* of the first bad sample; else of the first sample */
    bool output_is_bad;
    const char *preview;
} CaseVersion;

/* The keys that a case has had, newest first. */
typedef struct History {
    CaseVersion *version;
    int run;
    const struct History *older;
} History;

typedef struct {
    Arena arena;
    const char *folder;
    LIST(Run *) runs;
    const char *config; /* the newest run's Sweep.standalone */
    HashIndex versions_by_key, history_by_identity, previews;
    LIST(CaseVersion *) versions;
    uint32_t sample_count;
    long last_file_number;
    Strings notices; /* of lines that had to be passed over */
} Record;

/* Reads all but the samples. A folder that does not exist is an empty record. Release the record
 * whether or not this succeeds. */
bool record_open(Record *record, const char *folder, Error *error);
/* Reads the samples of every key that the sweep's cases have had, and of those versions whose
 * `sweep_case` the caller has set. */
bool record_load_samples(Record *record, const Sweep *sweep, Error *error);
void record_release(Record *record);

const History *record_history(const Record *record, const Case *sweep_case);
/* Makes the version if the key is new. */
CaseVersion *record_version(Record *record, const CaseKey *key) NEVER_NULL;
/* Makes the version the newest in a case's history, in memory. */
void record_bind(Record *record, Hash identity, CaseVersion *version);
/* Adds a copy of the entry to the version, in memory. */
void record_add_sample(Record *record, CaseVersion *version, const SampleEntry *entry,
                       const Sweep *sweep);
/* What a binding with `fresh`, or with `retry`, means for the samples already loaded. */
void version_forget(CaseVersion *version, bool only_failures);

#endif
