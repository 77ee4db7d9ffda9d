/* Steps from a function to its caller, by the tables that C++ exceptions use.
 *
 * libgcc's and libunwind's unwinders take the loader's lock and trust the tables, so in a signal
 * handler they can hang a program, or crash it in hand-written assembly. This one reads nothing but
 * the thread's stack and the module's file, within their bounds, and stops where it is in doubt. */
#pragma once

#include "profile/modules.h"

#include <ucontext.h>

typedef struct {
    uintptr_t pc, sp, fp;
    uintptr_t link;      /* where a leaf returns to, on processors that have such a register */
    bool is_interrupted; /* if not, pc is where a call returns to */
} Registers;

Registers registers_interrupted(const ucontext_t *context);
/* Those of the function that calls this. */
Registers registers_here(void);
/* Turns the registers into the caller's. All from their sp up to `stack_top` must be readable. */
bool unwind_step(const Module *module, Registers *registers, uintptr_t stack_top);
