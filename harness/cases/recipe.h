/* What exactly a case runs, and the key that follows from that. One walk gives both, so that
 * nothing can reach the process without reaching the key. A new setting also goes into
 * results/past_configs.c, which notices edits where there are no programs to make a key from. */
#pragma once

#include "cases/programs.h"
#include "model/topology.h"

/* A key is kept in parts, so that `plan` can say why a case is stale. It holds no folder's path. */
typedef struct {
    Hash program;     /* the bytes of the program, its sources and its inputs */
    Hash tools;       /* the bytes of programs on the PATH, and what `version` prints */
    Hash arguments;   /* the command, the build command, templated files and the stack limit */
    Hash environment; /* the declared variables and the OpenMP placement */
    Hash machine;     /* the class */
    Hash whole;
    Hash stem; /* in a later edition, the `whole` of the first (see record/editions.h); else 0 */
} CaseKey;

/* Whether two keys agree in the parts that any machine can work out. Tools are not among them: a
 * login node's python is not the compute node's. */
bool keys_share_recipe(const CaseKey *a, const CaseKey *b);
/* A digest of the parts that keys_share_recipe compares. */
Hash key_recipe_digest(const CaseKey *key);

/* The `whole` of a key with these parts. */
Hash key_digest(const CaseKey *key);

/* A process to start. */
typedef struct {
    Strings argv;
    Strings env;      /* NAME=VALUE, on top of the inherited environment */
    InputFiles files; /* with placeholders filled and paths absolute */
    CpuIds cpus;      /* it is kept to these, if there are any */
} Step;

typedef struct {
    Step run, build;        /* without a build, its argv is empty */
    Step prepare, cleanup;  /* likewise; they have the variables of `run` */
    const char *cwd;        /* absolute; NULL for a new, empty folder */
    const char *stdin_path; /* absolute, or the name of one of run.files; NULL for none */
    const char *build_dir;
    /* The revision that is copied before the build, and where to; NULL without {source_dir}. */
    const char *revision, *source_dir;
    bool builds_in_source;
    const char *problem;     /* why it cannot start, or NULL */
    LIST(WordFiles *) reads; /* the files that are in the key */
    CaseKey key;
} Recipe;

typedef struct {
    const Sweep *sweep;
    Programs programs;
    Hash machine;
    Hash working_tree;        /* a digest of the files of the revision "." */
    const Topology *topology; /* NULL where the machine that will run the cases is not at hand */
    const Hash *versions;     /* by variant position, or NULL */
    const Hash *rebuilds;   /* by variant position, or NULL; another value asks for another build */
    const char *builds_dir; /* absolute; holds a folder for each distinct build */
} CaseContext;

PresentFiles *context_files(CaseContext *context) NEVER_NULL;

void recipe_for_case(CaseContext *context, const Case *sweep_case, Arena *arena, Recipe *recipe);
/* Makes the recipe for a variant's `version` or `check` command, which mentions no axis. */
void recipe_for_query(CaseContext *context, const Variant *variant, const Strings *command,
                      Arena *arena, Recipe *recipe);

/* A file that is in the recipe's key and that the sweep has since been seen to write, or NULL. */
const char *recipe_product_in_key(CaseContext *context, const Case *sweep_case,
                                  const Recipe *recipe);

/* The whole key for the next case that runs exactly what the case with this one does. */
Hash key_of_twin(Hash whole);
/* The key of every case, by position; free the array. Cases that run exactly the same thing, as in
 * an A/A test, get different keys. `runnable`, if not NULL, gets whether each one's files exist. */
CaseKey *case_keys(CaseContext *context, bool *runnable) NEVER_NULL;
