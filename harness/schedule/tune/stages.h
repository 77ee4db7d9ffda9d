/* The three steps of `tune`, which tune.h describes, and how they share a budget. */
#ifndef SCHEDULE_TUNE_STAGES_H
#define SCHEDULE_TUNE_STAGES_H

#include "schedule/tune/session.h"

/* Fails on an interrupt, and when the machine gets in the way; what was measured is stored. */
bool session_tune(TuneSession *session, Error *error);

#endif
