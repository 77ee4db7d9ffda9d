/* How fast the machine was for each variant in each run, as far as its own samples tell.
 *
 * A version of a case that has samples in two runs shows how its variant's level moved between
 * them. It does not matter whether the later ones were controls or more repeats, or whether the
 * config still has the case. Such links chain, so a variant's runs fall into linked groups. Load
 * does not slow all programs alike, so no variant's samples say anything of another's level.
 * docs/statistics.md has the formulas. */
#pragma once

#include "analysis/ratio.h"
#include "record/record.h"

/* One variant in one run. The links that are used form a tree over each group. */
typedef struct RunLevel {
    const Variant *variant;
    const Run *run;
    struct RunLevel *group; /* the root of its tree, which is the group's earliest run */
    struct RunLevel *next;  /* in its group, after its parent */

    const struct RunLevel *parent; /* NULL at the root */
    size_t controls;               /* the control samples in the link to the parent */
    /* These add up the links from the root: their shifts, the squares of their margins, and how
     * many have no margin. */
    double log_factor, squares;
    size_t depth, without_margin;
    const struct RunLevel *jump; /* an ancestor, which makes a climb take logarithmic time */
} RunLevel;

typedef struct {
    LIST(RunLevel *) levels;
    HashIndex by_run, meeting_runs, machine_levels;
    Arena arena;
} RunLevels;

void run_levels_build(RunLevels *levels, const Sweep *sweep, const CaseVersions *versions,
                      MetricId metric);
void run_levels_release(RunLevels *levels);

/* NULL if no link of the variant's reaches the run. */
const RunLevel *run_level(const RunLevels *levels, const Variant *variant, const Run *run);
/* Sets the factor by which the variant's values were greater in run `to` than in run `from`.
 * Returns false if the two are not linked. */
bool run_levels_shift(const RunLevels *levels, const Variant *variant, const Run *from,
                      const Run *to, Shift *shift);
/* The best known run that is in the groups of both levels, or NULL. */
const Run *run_levels_meet(RunLevels *levels, const RunLevel *own, const RunLevel *other);
/* The logarithm of how much greater all variants' values were in this run, where that is beyond
 * doubt. It is rough, so it serves only where it is taken out of both sides of a ratio. */
double run_levels_of_machine(const RunLevels *levels, const Run *run);

/* The run against which a version's samples in other runs are held, or NULL if none can link. */
const Run *version_anchor(const CaseVersion *version);

static inline bool runs_are_one(const Run *a, const Run *b) {
    return a == b || (a->id && string_equal(a->id, b->id));
}
