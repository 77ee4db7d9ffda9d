/* The sbatch options that the user wrote in the config, and what they mean for ours. */
#ifndef SLURM_OPTIONS_H
#define SLURM_OPTIONS_H

#include "model/sweep.h"

/* Whether "--NAME" or "--NAME=VALUE" has one of the names, given as for string_matches. */
bool option_is(const char *option, const char *names);
/* The value of the user's last option with one of the names: "" if it has none, NULL if no such
 * option is there. */
const char *users_option(const SlurmSettings *settings, const char *names);
/* Whether the user's options say how many nodes or tasks a job has. */
bool user_sizes_jobs(const SlurmSettings *settings);
/* Refuses options with which a queued job could not be traced to its tasks. */
bool users_options_check(const SlurmSettings *settings, Error *error);

#endif
