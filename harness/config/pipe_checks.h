/* A shell tells only of a pipe's last stage, and only until the next command. The option pipefail
 * would change what a line does, and fail a writer that `head` has ended with SIGPIPE. */
#pragma once

#include "base/text.h"

/* A line for bash that does the same, but ends with a failure if a stage of any pipe has failed.
 * It does not look within ( ) or $( ), nor at a pipe that `|| true` excuses. */
const char *line_with_pipe_checks(Arena *arena, const char *line);
