/* Notices what a shell says of a command that it could not start, or that crashed. A script goes on
 * after that and may end with status 0, so the sample would be the time of no work. */
#pragma once

#include "output/rules.h"

/* Fails if stderr has such a report. */
bool shell_reports_check(Reading *reading);
