/* The three steps of `tune`, which tune.h describes, and how they share a budget. */
#ifndef COMMANDS_STAGES_H
#define COMMANDS_STAGES_H

#include "commands/session.h"

/* Fails on an interrupt, and when the machine gets in the way; what was measured is stored. */
bool session_tune(TuneSession *session, Error *error);

#endif
