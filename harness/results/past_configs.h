/* Says from the configs in a record whether a case still runs what it did. A key says that too, but
 * it cannot be worked out without the programs. */
#pragma once

#include "model/sample.h"
#include "model/sweep.h"

/* Zeroed, it has read none. */
typedef struct {
    HashIndex by_text, variants;
    LIST(struct PastConfig *) all;
    Arena arena;
} PastConfigs;

/* The runs on one class of machine, newest first. Of those in a row that share a config, one is
 * enough. */
typedef struct RunChain {
    const Run *run;
    const struct RunChain *older;
} RunChain;

/* Whether the case of `sweep` was started in another way in the run `then` than it would be after
 * all the `runs`. What a config lacks is taken from the newest one that has it. */
bool config_edited_since(PastConfigs *configs, const Run *then, const RunChain *runs,
                         const Sweep *sweep, const Case *sweep_case);
/* A digest of how a run's config started a stored case, less the words that cannot name a file. So
 * cases that share it have the same files and tools in their keys, until one of those changes. It
 * is 0 if the config lacks the case. */
Hash config_file_words(PastConfigs *configs, const Run *run, const char *variant,
                       const NamedTexts *values);
void past_configs_release(PastConfigs *configs);
