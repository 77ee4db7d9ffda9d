/* The rules by which a variant's output is read. */
#ifndef MODEL_RULES_H
#define MODEL_RULES_H

#include "model/metric.h"

#include <regex.h>

typedef struct {
    const char *text;
    regex_t compiled;
} Pattern;

typedef LIST(Pattern *) Patterns;

typedef enum { MATCH_LAST, MATCH_FIRST, MATCH_SUM } MatchRule;

/* Where to find one metric, or the checksum. */
typedef struct {
    const char *name;       /* as the config spells it */
    MetricId metric;        /* NO_METRIC for the checksum, which is text */
    const Pattern *pattern; /* NULL when the checksum is the hash of the files in `from` */
    const char *from;       /* "stdout", "stderr" or a glob */
    MatchRule match;
    double per_second; /* 1000 for "ms" */
    const char *scale; /* a template that gives a number, or NULL */
} MetricRule;

#endif
