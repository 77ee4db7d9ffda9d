/* Finds the keys that `run` would use now, so that a report can tell which samples are stale. */
#ifndef JOB_PRESENT_H
#define JOB_PRESENT_H

#include "results/source.h"

/* It starts no process but the variants' `version` commands. */
FindPrograms find_present_programs;

#endif
