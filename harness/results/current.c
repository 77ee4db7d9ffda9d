#include "results/current.h"

/* Tools are the machine's own: a login node's python says nothing about a compute node's, even if
 * the two have the same CPU. */
bool version_is_current(const PresentPrograms *present, const Case *sweep_case,
                        const CaseVersion *version) {
    if (!present || !present->runnable[sweep_case->position])
        return true;
    const CaseKey *now = &present->keys[sweep_case->position], *then = &version->key;
    bool measured_here = now->machine == then->machine && !version->last_run_was_job;
    return keys_share_recipe(now, then) && (!measured_here || now->tools == then->tools);
}
