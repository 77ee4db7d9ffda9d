/* Keeps the books on OpenMP's threads, from the events that the other files here report.
 *
 * The thread that starts a region calls region_begin and region_end. In between, every member of
 * the team calls team_join, then thread_switch whenever it starts or stops working, and
 * barrier_passed after each barrier. Any of them may be called on a thread that is in no team.
 */
#pragma once

/* Data that different threads write is kept this far apart, as CPUs fetch cache lines in pairs.
 * Lines that pass between cores are most of what observing a region costs. */
enum { APART_BYTES = 128 };

typedef enum { THREAD_IDLE, THREAD_WORKING, THREAD_LOCKED_OUT } ThreadState;

typedef struct Team Team;

/* Gives NULL for a nested region, which counts as the work of the thread that starts it. */
Team *region_begin(void);
void region_end(void);
/* Once the last barrier is passed, this starts to fetch the members' figures from their caches. */
void region_about_to_end(void);

/* The calling thread starts working as member `index` of the `size` in the team. */
void team_join(Team *team, unsigned index, unsigned size);
/* Gives the state that the thread was in. */
ThreadState thread_switch(ThreadState state);
/* The thread enters a single or master block. */
void single_entered(void);
/* The thread, which went idle before the barrier, starts working on the next phase. */
void barrier_passed(void);
/* Says that some work is not in the books, so that the balance is not to be trusted. */
void note_unseen_threads(void);
/* Says that the runtime will report no further regions. */
void note_dismissal(void);
