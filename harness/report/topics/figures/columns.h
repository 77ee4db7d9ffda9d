#ifndef REPORT_TOPICS_FIGURES_COLUMNS_H
#define REPORT_TOPICS_FIGURES_COLUMNS_H

#include "model/sweep.h"

/* Checks what the config's figures name, so that a mistake is heard of before a run. */
bool figures_check(const Sweep *sweep, Error *error);

#endif
