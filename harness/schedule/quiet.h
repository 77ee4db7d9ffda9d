/* "wait_for_quiet" holds a sample back while other people's work would disturb it. A flagged sample
 * is better than none, so waiting gets only the time that a budget can spare. */
#pragma once

#include "schedule/schedule.h"

/* Fails only on an interrupt. */
bool wait_for_quiet(Schedule *schedule, const Case *sweep_case, Error *error);
