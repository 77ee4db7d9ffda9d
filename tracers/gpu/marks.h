/* The part of a program that it marks as timed: between cudaProfilerStart and Stop, or inside the
 * NVTX ranges that the variant names.
 *
 * The card works later than it is told to, so work belongs to the part in which it was launched.
 * CUPTI numbers the calls into CUDA, and gives each record the number of the call that made it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Any thread may call these. */
void marks_note_call(uint32_t call);
/* Opens a mark with 1, and closes one with -1. */
void marks_change(int change);
void marks_switch_profiler(bool on);
/* Whether the program has begun a marked part yet. */
bool marks_exist(void);
bool marks_include(uint32_t call);
/* Whether there was no memory for some part. */
bool marks_were_lost(void);
