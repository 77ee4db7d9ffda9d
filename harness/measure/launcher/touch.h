/* The log of a traced child, which the launcher writes and the harness reads. */
#pragma once

#include "base/contents.h"

typedef enum {
    TOUCH_READ,
    TOUCH_RUN,
    TOUCH_LOOK,   /* it asked only for the stat data */
    TOUCH_UPDATE, /* it opened the file to read and write, and may do either */
    TOUCH_PATCH,  /* it opened the file to write, and kept the bytes that were there */
    TOUCH_WRITE,  /* it made, emptied or added to the file */
    TOUCH_NAME,   /* it gave the name to a file, or took it away */
    TOUCH_MAKE_FOLDER,
} TouchKind;

typedef enum { FOUND_NOTHING, FOUND_FILE, FOUND_FOLDER } Found;

/* Python lists the folders that it imports from by their full paths, whereas a glob has a name as
 * the user wrote it. */
typedef enum { LISTING_NONE, LISTING_BY_FULL_PATH, LISTING_BY_NAME } ListingKind;

/* A system call that named a file. The absolute path follows, with its NUL. */
typedef struct {
    TouchKind kind;
    Found found; /* just before the call */
    FileStamp stamp;
    size_t path_bytes;
    ListingKind listing;
} Touch;

typedef struct {
    uint64_t log_bytes;
    int64_t delay_ns;    /* a generous estimate of the time for which the child was held up */
    bool has_gaps;       /* some calls could not be read or logged */
    bool interfered;     /* the child did something that works differently under a tracer */
    int kept_programs;   /* make was told that they are old, and neither built nor ran them */
    int abandoned_files; /* still old, and the last make that was told so failed */
    bool read_abandoned; /* the build went on to use one */
    bool failed_last;    /* no later make was told that a file is old */
    bool has_remade;     /* it compiled a file again that it was told is old */
    int crash_signal;    /* of the first descendant that crashed while the child ran, or 0 */
    char crashed_program[64];
} TraceSummary;
