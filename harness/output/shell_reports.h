/* Notices what a shell says of a command that it could not start, or that crashed. A script goes on
 * after that and may end with status 0, so the sample would be the time of no work. */
#pragma once

#include "output/rules.h"

/* Each fails if stderr has a report of its kind. */
bool shell_reports_check_starts(Reading *reading);
bool shell_reports_check_crashes(Reading *reading);
