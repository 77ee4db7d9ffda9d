/* Keeps what a child prints. It goes to a memory file and not to a buffer, because a child's peak
 * memory starts at the launcher's. protocol.h has the layout of that file. */
#pragma once

#include "measure/launcher/protocol.h"

#include <poll.h>

/* The size of each of a capture file's two parts. */
uint64_t capture_part_bytes(void);

/* Streams are numbered 0 for stdout and 1 for stderr. These are called in order for each child. */
void capture_begin(void);
/* Returns whether anything was read from the pipe, and stops watching one that has ended. */
bool capture_read(int stream, struct pollfd *source);
void capture_finish(Reply *reply);
