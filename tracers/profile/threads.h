/* Samples each thread of the process.
 *
 * A thread has a timer on its own CPU clock, which sends it a signal at each of the kernel's ticks
 * that finds it running. All CPUs tick together, so the samples of one tick show what ran at the
 * same time. A thread that waits gets no signal; the stand-ins for locks and sleeps log its waits.
 */
#pragma once

#include "profile_file.h"

#include <signal.h>

/* It is ignored by default, so a stray one cannot end a process. */
#define SAMPLING_SIGNAL SIGURG

/* Whether this thread is sampled. */
bool thread_is_sampled(void);
/* How many of our signals it has had. */
unsigned thread_signal_count(void);
/* Ends all sampling in this process, for a program that wants the signal for itself. */
void threads_stop_sampling(void);
/* Stops and starts this thread's timer. Both leave errno alone. */
void thread_pause_timer(void);
void thread_resume_timer(void);

/* These go around a call that may wait. The second leaves errno alone. */
int64_t wait_begin(void);
void wait_end(int64_t begun, SpanKind kind);
