/* The layout of the `profile` observer's named rows. Each is one line of source, or else the rest
 * of a function, or a whole library. */
#pragma once

enum { PROFILE_FUNCTION, PROFILE_FILE, PROFILE_LINE };

/* A row's numbers are these thread-seconds for the whole sample. If the part that the program times
 * was found, they are followed by the same for that part. */
typedef enum {
    SPENT_SERIAL,    /* others were idle while it ran, which it does only alone */
    SPENT_IMBALANCE, /* others were idle while it ran, having finished their own share */
    SPENT_WAITING,   /* at a lock, asleep, or in the runtime that hands out work */
    SPENT_WORKING,
    SPENT_KINDS
} Spent;

enum { PROFILE_WHOLE = 0, PROFILE_TIMED = SPENT_KINDS };
