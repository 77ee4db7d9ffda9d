#include "slurm/options.h"

#include <stdio.h>
#include <string.h>

bool option_is(const char *option, const char *names) {
    char name[64];
    option += strspn(option, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(option, "="), option);
    return string_matches(name, names);
}

const char *users_option(const SlurmSettings *settings, const char *names) {
    const char *value = NULL;
    LIST_EACH (option, settings->options) {
        const char *equals = strchr(*option, '=');
        if (option_is(*option, names))
            value = equals ? equals + 1 : "";
    }
    return value;
}

bool user_sizes_jobs(const SlurmSettings *settings) {
    return users_option(settings, "nodes|ntasks|ntasks-per-node|tasks-per-node");
}

bool users_options_check(const SlurmSettings *settings, Error *error) {
    /* sbatch takes any unambiguous start of a name. */
    LIST_EACH (option, settings->options)
        if (option_is(*option, "ar*|wr*|wait|qu*|te*"))
            return error_usage(
                error,
                "slurm: options: remove %s, with which `submit` could not tell what "
                "is in the queue (\"max_parallel\" and \"array_limit\" shape arrays)",
                *option);
    return true;
}
