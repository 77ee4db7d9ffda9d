/* Defined in a file that the Makefile generates. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

extern const char sweepbench_version[];
extern const char sweepbench_commit[];

#endif
