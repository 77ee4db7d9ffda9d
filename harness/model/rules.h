/* The rules by which a variant's output is read. */
#ifndef MODEL_RULES_H
#define MODEL_RULES_H

#include "base/pattern.h"
#include "model/metric.h"
#include "model/unit.h"

/* A regular expression as a config gives it. */
typedef struct {
    const char *text;
    const Pattern *compiled; /* NULL if it has placeholders, and is compiled for each case */
} Regex;

typedef LIST(Regex) Regexes;

/* What counts when several lines match. */
typedef enum { MATCH_LAST, MATCH_FIRST, MATCH_SUM, MATCH_MAX, MATCH_MIN, MATCH_MEAN } MatchRule;

/* Where to find one metric, or the checksum. */
typedef struct {
    const char *name; /* as the config spells it */
    MetricId metric;  /* NO_METRIC for the checksum, which is text */
    Regex regex;      /* it has no text when the checksum is the hash of all that is in `from` */
    const char *from; /* "stdout", "stderr" or a glob */
    MatchRule match;
    bool match_given;
    const TimeUnit *unit; /* of a time that is printed without one; NULL if the number is no time */
    const char *scale;    /* a template that gives a number, or NULL */
    /* The hash of a stream of text takes in a closing NUL, as it has in every stored record. This
     * leaves that out, so that the hash can equal the one of another variant's file. */
    bool hashes_as_file;
} MetricRule;

/* Whether it takes the hash of all that is in `from` as the checksum. */
static inline bool rule_hashes(const MetricRule *rule) {
    return !rule->regex.text;
}

static inline bool rule_reads_files(const MetricRule *rule) {
    return !string_equal(rule->from, "stdout") && !string_equal(rule->from, "stderr");
}

#endif
