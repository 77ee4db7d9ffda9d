/* Units, as configs name them and programs print them: times, sizes, counts and their rates, with
 * prefixes. A noun that is not known, as in "Mlookups/s", is taken to be something counted. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The ratio `times / per`. It is kept as two whole numbers, so that a conversion rounds once. */
typedef struct {
    double times, per;
} Factor;

#define FACTOR_ONE ((Factor){1, 1})

static inline Factor factor_product(Factor a, Factor b) {
    return (Factor){a.times * b.times, a.per * b.per};
}

static inline double factor_apply(Factor factor, double number) {
    return factor.times >= factor.per ? number * (factor.times / factor.per)
                                      : number / (factor.per / factor.times);
}

/* What turns a number of `from` into a number of `to`. Both return false if the two measure
 * different things; equal names always convert. A `from` that is only a prefix, as "k" and "G/s"
 * are, counts what `to` does. */
bool unit_factor(const char *from, const char *to, Factor *factor);
bool unit_convert(const char *from, const char *to, double *number);

/* Whether it is surely a unit, and not an ordinary word such as "threads". */
bool unit_is_known(const char *name);
bool unit_is_time(const char *name);   /* "ms", "µs" or "Minutes", but not "ms/step" */
bool unit_is_rate(const char *name);   /* "MB/s", "GFLOPS" or "ns/day": more is better */
bool unit_is_prefix(const char *name); /* "k", "Gi" or "million" */
/* Whether it says which way is better: more of a rate, or less of a time, a size or an energy. */
bool unit_has_direction(const char *name);
/* Whether it is a size, an energy, a power or a share. */
bool unit_is_amount(const char *name);

/* Whether it counts steps, as "it/s", "ms/frame" and "ns/day" do, and not what is done in one. */
bool unit_counts_steps(const char *name);
bool unit_is_per_something(const char *name); /* "us/cell" or "J/op", but not "MB/s" */

/* The length of the word that could be a unit at `text`, with all that it is divided by. */
size_t unit_name_length(const char *text);
