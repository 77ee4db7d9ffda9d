/* Reads from a thread's stack what it was doing, and at which line of the user's. */
#pragma once

#include "measure/observers/profile/symbols.h"
#include "profile_file.h"

typedef enum {
    DOING_WORK,
    DOING_LOCK,   /* it waits for a lock, or for the runtime to hand it a piece of a loop */
    DOING_IDLE,   /* it spins in a runtime, as at a barrier or in MPI */
    DOING_SLEEP,  /* it has asked to */
    DOING_QUEUED, /* it has work, and waits for a CPU */
    DOING_KINDS
} Doing;

typedef struct {
    Doing doing;
    /* Without a line, its file is the name of the program or library. If the thread had only a
     * runtime's functions on its stack, its function is NULL. */
    SourcePlace place;
    SourcePlace caller; /* the next line of the user's further out, or zeros */
    /* The same for all lines of a function that was called from one address. It needs no names. */
    Hash call;
} StackMeaning;

/* Whether the module can hold the user's code, not being the C library or a runtime. */
bool module_may_be_users(const char *path);
StackMeaning stack_meaning(SpanKind kind, const Code *const *frames, size_t depth);
