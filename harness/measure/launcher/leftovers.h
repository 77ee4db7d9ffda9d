/* Tells work that a command did not wait for from a helper that ends because its parent has. */
#pragma once

#include "measure/launcher/protocol.h"

/* Call it when the child has been reaped. It gives the processes that are left a moment to end, and
 * fills in Reply.leftovers if they are work. `wait` passes at most that many nanoseconds, reaps,
 * and returns early when a process ends. */
void leftovers_judge(Reply *reply, void (*wait)(void *context, int64_t ns), void *context);
