/* What one process gave, and the run and machine that it came from. */
#pragma once

#include "model/sweep.h"

typedef enum {
    STATUS_OK,
    STATUS_FAILED,
    STATUS_TIMEOUT,
    STATUS_WRONG,
    STATUS_SKIPPED,
    STATUS_COUNT
} Status;

const char *status_name(Status status);

/* What a sample is taken for. */
typedef enum {
    ROLE_TIMED,    /* it goes into the statistics */
    ROLE_PILOT,    /* earlier releases took it to choose the number of repeats */
    ROLE_OBSERVED, /* it runs under observers that would bend its times */
    ROLE_METERED,  /* it gives the energy that the case's stored samples lack */
    ROLE_CONTROL,  /* it repeats a stored case, to show how the machine's speed has shifted */
    ROLE_SEARCH,   /* `tune` took it to try a tuning */
    ROLE_RACE,     /* `tune` took it to choose between the best tunings */
    ROLE_FINAL,    /* `tune` took it afresh, of its winner */
    ROLE_BASELINE, /* `tune` took it afresh, of the baseline */
    ROLE_PAIR,     /* it is one of two revisions that are compared back to back */
    ROLE_WARM_UP,  /* it is not stored */
    ROLE_COUNT
} SampleRole;

/* Which of a variant's observers take part in a sample. */
typedef enum {
    WATCH_FROM_OUTSIDE, /* those that leave its times as they are */
    WATCH_FROM_INSIDE,  /* those that load a library into the program */
    WATCH_THE_MEASURE,  /* whichever gives the first measure, which is all that the sample is for */
    WATCH_NOTHING
} Watchers;

/* What follows from a role. Code asks this table, and names a role only to take or find one. */
typedef struct {
    const char *name;  /* in the record */
    const char *doing; /* what a run says of it, before the case's name */
    Watchers watchers;
    bool counts;       /* a good one can go into the statistics */
    bool fails_case;   /* a bad one is the case's failure, and so is stored as a timed one */
    bool for_observer; /* it is taken only for observers, and a bad one is stored as it is */
    bool for_tuning;   /* a search took it, and it gives figures only where nothing else does */
    bool fresh;        /* `tune` took it after choosing, so the choice cannot flatter it */
    bool extra;        /* no case's quota wants it */
} RoleTraits;

extern const RoleTraits role_traits[ROLE_COUNT];

static inline const char *role_name(SampleRole role) {
    return role_traits[role].name;
}

static inline bool role_serves_tuning(SampleRole role) {
    return role_traits[role].for_tuning;
}

/* Reasons to trust a figure less. A set of them is a bit mask: 1u << flag. */
typedef enum {
    FLAG_OVERSUBSCRIBED,
    FLAG_CONFINED,
    FLAG_SMALL_TEAM,
    FLAG_LARGE_TEAM,
    FLAG_FIRST_RUN_DIFFERS,
    FLAG_EMPTY_FOLDER,
    FLAG_OTHER_LOAD,
    FLAG_STOPPED,
    FLAG_SUSPENDED,
    FLAG_GPU_THROTTLED,
    FLAG_GPU_SHARED,
    FLAG_WARM_START,
    FLAG_ZERO_TIME,
    FLAG_OVER_WALL,
    FLAG_OUTPUT_CUT,
    FLAG_AMBIGUOUS_NUMBER,
    FLAG_FILES_UNKNOWN,
    FLAG_DISCARDED,
    /* The rest describe a case, never one sample. */
    FLAG_REMEASURED,
    FLAG_OLD_VERSION,
    FLAG_OTHER_RUN,
    FLAG_UNCHECKED,
    FLAG_COARSE_TIMER,
    FLAG_SEARCH_ONLY,
    FLAG_SAME_PROGRAM,
    FLAG_IMPRECISE,
    FLAG_BORROWED,
    FLAG_COUNT
} Flag;

/* Those that call for a mark or a warning. A clean run with a precision borrows by design. */
static inline unsigned flags_that_warn(unsigned flags) {
    return flags & ~(1u << FLAG_BORROWED);
}

const char *flag_name(Flag flag);    /* one word, for CSV and tables */
const char *flag_meaning(Flag flag); /* a clause, for a legend */
/* Appends the names of a set's flags. */
void flags_describe(Text *text, unsigned flags, const char *separator);

typedef struct {
    const char *cpu, *gpu; /* the models, which make the class; `gpu` is NULL without one */
    Hash class_hash;       /* times from different classes are never divided by one another */
    int cores, cpus;       /* usable physical cores and logical CPUs */
    int fast_cores;        /* how many of the cores are not efficiency cores; 0 if all are alike */
    NamedTexts facts;      /* everything else, ready to show: "governor", "performance" */
} Machine;

/* The cores that are as fast as any. */
static inline int machine_best_cores(const Machine *machine) {
    return machine->fast_cores ? machine->fast_cores : machine->cores;
}

/* Returns NULL if the fact is not known. */
const char *machine_fact(const Machine *machine, const char *name);

typedef struct {
    int number;             /* from 1, in the record's order */
    const char *id;         /* random, and the same in every copy */
    double time;            /* seconds since 1970; it orders the runs, as record_next_time says */
    const char *file;       /* its name within the results folder */
    const char *started;    /* "2026-01-31T22:00:00Z" */
    const char *config;     /* its Sweep.standalone, if it was read from a record */
    ConfigFile config_file; /* likewise */
    const char *version, *commit;
    const char *job; /* "JOB_TASK" under Slurm, else NULL */
    uint64_t seed;
    /* For a call of `tune`, the name of the measure that it preferred; else NULL. Such a run binds
     * only the cases that have samples. */
    const char *tuned_by;
    Machine machine;
} Run;

/* Where a line of the record is. */
typedef struct {
    const char *path;
    int64_t offset;
} LinePlace;

/* Times are seconds. Whatever is unknown is NAN, never 0. */
typedef struct {
    const Run *run;
    LinePlace place;  /* its path is NULL unless the sample was read from a file */
    uint32_t order;   /* among all samples of the record, as they were taken */
    int round;        /* from 1 in each run; the samples of one round were taken side by side */
    bool paired;      /* its round holds only a case and its partners, back to back */
    bool opens_batch; /* it is the first of a batch of fresh samples */
    Status status;
    int exit_code; /* 128 + N after signal N; -1 if no process ended by itself */
    unsigned flags;
    SampleRole role;
    bool provisional; /* nothing was measured (skipped, or it could not start): every run tries
                         again */
    bool misread;     /* it ran to its end, and only the config's patterns fail it */
    bool checksum_is_partial; /* equal ones do not show that two answers are equal */
    double started_s;         /* since its run began */
    double untimed_s;         /* what "prepare" and "cleanup" took; 0 without them */
    double *values;           /* by MetricId */
    /* By MetricId, what one in the last printed digit is worth; 0 where it is too little to matter.
     * NULL if that holds for every metric. */
    double *steps;
    /* What was printed beside the numbers of metrics that have no unit, as in ";solve=ms;bw=GB/s;";
     * or NULL. */
    const char *units;
    Hash built;           /* a digest of its build's products and of how they were run; or 0 */
    const char *checksum; /* or NULL */
    const char
        *former_checksum;    /* what 0.2.0 made of the same answer, where that differs; or NULL */
    bool checksum_is_former; /* 0.2.0 made it, from output that cannot be read again */
    const char *reason;      /* why it is not ok, or NULL */
    const struct Observed *observed; /* NULL unless an observer of the config's took part */
} Sample;

typedef LIST(Sample) Samples;

/* A sample with nothing known. */
Sample sample_blank(Arena *arena, const Sweep *sweep);
/* Whether it can go into the statistics: it is ok, timed or one of `tune`'s, and not discarded. */
bool sample_counts(const Sample *sample);
/* What it cost the run: its process, and the untimed commands around that. */
double sample_cost_s(const Sample *sample);
/* Sets a value that the program printed, with the worth of its last digit. */
void sample_set_printed(Arena *arena, const Sweep *sweep, Sample *sample, MetricId metric,
                        double value, double step);
/* The finest step among the samples that count: many formats drop trailing zeros, so one sample
 * says little. */
double samples_step(const Samples *samples, MetricId metric);
/* Whether `tune` took it to pick or to time a winner by another measure than the sweep's. */
bool sample_is_of_other_race(const Sample *sample, const Sweep *sweep);
bool sample_is_discarded(const Sample *sample);
/* Whether its process was stopped, or the machine slept, while it ran. */
bool sample_was_paused(const Sample *sample);
/* Whether a set of flags tells of a disturbance that another try might escape, such as load. */
bool flags_show_disturbance(unsigned flags);
/* Whether it counts, and has such a flag. */
bool sample_is_disturbed(const Sample *sample);
/* Returns the run that took most of the samples that count, the later of two equals; or NULL. */
const Run *samples_main_run(const Samples *samples);
/* The one among `others`, which are in the order taken, that was paired with the sample; or NULL.
 * A discarded sample has no partner, and is none. */
const Sample *samples_partner(const Samples *others, const Sample *sample);
/* Whether it reports a checksum or a value. */
bool sample_has_answer(const Sample *sample);
/* The first sample that counts, which is what other answers are held against; or NULL. */
const Sample *samples_reference(const Samples *samples);
