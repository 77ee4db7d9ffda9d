/* Ends the processes that a child has left behind, even those that called setsid. */
#pragma once

#include "base/memory.h"

#include <sys/types.h>

typedef LIST(pid_t) Pids;

/* From now on, every descendant that loses its parent becomes a child of this process. */
void orphans_adopt(void);
/* The children of this process but those that it had before it began to adopt, as a shell can hand
 * them on through exec. */
Pids orphans_list(Arena *arena);
/* Kills and reaps them. */
void orphans_end(void);
