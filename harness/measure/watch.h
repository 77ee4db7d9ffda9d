/* Learns which files each case and each build reads, and watches them while a run goes on.
 *
 * A build is traced unless a kindred one has been, and so is a case's first process. Tracing holds
 * a process up, so that process counts as a sample only if the delay is too small to matter.
 * Otherwise the sampler runs the case again, untraced. */
#pragma once

#include "cases/recipe.h"
#include "measure/tools.h"

/* This file has a build's inputs. It is written last, so that a build cut short is begun again. */
#define BUILT_MARK ".built"

/* Zeroed, it is off: nothing is traced, and no case has inputs. */
typedef struct {
    CaseContext *context;
    Launcher *launcher;
    Strings own;    /* sweepbench's files and folders */
    double began_s; /* on the clock that dates files */
    /* A file that changes yet again flags its cases, where otherwise they would be planned anew. */
    bool bears_changes;
    HashIndex cases, builds, outdated_builds, lists, last_seen;
    HashIndex new_variants;          /* by position: those of which the record knows no build */
    HashIndex kin_lists, judged_kin; /* what kindred builds read, and which lists were looked at */
    HashIndex lost_inputs, searched_lists; /* by variant, and the former lists that gave them */
    ToolVersions tool_versions;
    Arena arena;
} InputWatch;

/* `folders` are those of the sweep's results and reports. */
void watch_begin(InputWatch *watch, CaseContext *context, Launcher *launcher,
                 const Strings *folders);
void watch_release(InputWatch *watch);

/* Gives a case the list that the record has for it. If it has samples and no list, `sampled_s` is
 * the date after which a file is newer than they are, and otherwise 0. */
void watch_recall(InputWatch *watch, const Case *sweep_case, const InputList *list,
                  double sampled_s);
/* Tells of the other versions that a case has had, the newest first. Its next build may have
 * another folder, and yet reuse what they left in the user's. So may that of a new variant, which
 * may be one that is gone under another name. */
void watch_recall_former_build(InputWatch *watch, const Case *sweep_case, const CaseKey *key,
                               const InputList *list, double sampled_s, bool is_of_gone_variant);
/* The products that its build finds were made by hand or by `try`, with flags that are not known.
 */
void watch_note_new_variant(InputWatch *watch, const Variant *variant);
/* A file that a case only tests for is no input, and nor is an empty folder. But what a former list
 * had may be put back, so it is watched for each case of the variant that misses it. */
void watch_recall_lost_inputs(InputWatch *watch, const Variant *variant, const InputList *former);
/* The case's inputs as far as they are known, or NULL. The same files give the same pointer. */
const InputList *watch_inputs(const InputWatch *watch, const Case *sweep_case);
bool watch_sees(const InputWatch *watch, const Variant *variant);
/* Whether a process of the case has yet to be traced. */
bool watch_wants_trace(const InputWatch *watch, const Case *sweep_case);
/* Lets a case that has no list take that of the last case of its variant and problem that was
 * traced, if that was a compiled program that read nothing of the user's, and this one names no
 * other files. Returns whether the case has a list now. */
bool watch_borrow(InputWatch *watch, const Case *sweep_case, const Recipe *recipe);

/* The tracing of one build, or of one sample with its hooks. */
typedef struct {
    Footprint footprint; /* for Launch.footprint */
    Footprint named;     /* the files in the commands, which stand in if the trace has gaps */
    const Variant *variant;
    const Recipe *recipe;
    const InputList *kin_list;   /* what a build that is not traced is known to read, or NULL */
    const char *namesake_advice; /* what namesake_mistake said before the folder was cleared */
    const char *namesake_doubt;  /* and what namesake_doubt said */
    bool is_mistaken;            /* the case ran, but not as it was meant to */
    const char *changed_file;    /* on return, a file that makes the plan out of date; or NULL */
} Tracing;

/* Call it before the first process starts. */
Tracing tracing_begin(const Variant *variant, const Recipe *recipe);
void tracing_release(Tracing *tracing);

/* What the build will read, if a kindred one has shown that and the files are unchanged; or NULL.
 */
const InputList *watch_kin_list(InputWatch *watch, const Variant *variant, const Recipe *recipe);
/* Each makes a list of what was traced. Either may ask ldd and the compilers that ran. */
bool watch_learn_build(InputWatch *watch, Tracing *tracing, const InputList **list, Error *error);
bool watch_learn_case(InputWatch *watch, Tracing *tracing, const Case *sweep_case, bool ended_well,
                      Error *error);
/* Takes up a build that an earlier run made, if its inputs are as they were. */
bool watch_adopt_build(InputWatch *watch, const Variant *variant, const char *build_dir,
                       const InputList *list);
/* When an edit that make overlooks is undone, a case's list holds again, but its build may
 * give the edited program. Returns a product that was left over in such a build, or NULL. */
const char *watch_foreign_product(InputWatch *watch, const InputList *list, const char *build_dir);
/* The list of a build that this run has made or taken up, or NULL. */
const InputList *watch_build_inputs(const InputWatch *watch, const char *build_dir);

/* An input of the case that is not what it was, or NULL. Call it after each sample. */
const char *watch_changed_file(InputWatch *watch, const Case *sweep_case);
/* The flags that the case's samples get from its list. */
unsigned watch_flags(const InputWatch *watch, const Case *sweep_case);
