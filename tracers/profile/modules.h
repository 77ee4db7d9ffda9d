/* The programs and libraries that the process has mapped. All this is safe in a signal handler: it
 * takes none of the loader's locks, and reads each file through a mapping of its own, which stays
 * when the library is unloaded. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Some bytes of a module's file. */
typedef struct {
    const uint8_t *at, *end;
} Bytes;

typedef struct {
    atomic_bool is_loaded;
    uintptr_t start, end;   /* of its code in memory */
    uintptr_t bias;         /* an address in memory, less that in the file's symbols */
    const char *path;       /* empty for code that was compiled while the program ran */
    Bytes image;            /* empty if the file cannot be read */
    uintptr_t unwind_index; /* the address of .eh_frame_hdr, or 0 */
} Module;

/* The module whose code holds this address, or NULL. An address that is only a guess is not always
 * worth a new look at what is mapped. */
const Module *module_holding(uintptr_t code, bool is_guess);
/* The file's bytes from this address, as its symbols have it, to the end of their segment. */
Bytes module_bytes(const Module *module, uintptr_t address);
/* For when a library may have been unloaded. */
void modules_forget(void);
void modules_after_fork(void);
