/* Defined in a file that the Makefile generates. */
#pragma once

extern const char sweepbench_version[];
extern const char sweepbench_commit[];
