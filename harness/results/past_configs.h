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

/* Whether the case of `sweep` was started in another way in the run `then` than it would be after
 * the run `last`. The answer is no where a config lacks the case. */
bool config_edited_since(PastConfigs *configs, const Run *then, const Run *last, const Sweep *sweep,
                         const Case *sweep_case);
void past_configs_release(PastConfigs *configs);
