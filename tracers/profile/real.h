/* The C library's own versions of the functions that this tracer stands in for. */
#pragma once

#include <dlfcn.h>
#include <stdatomic.h>

/* Defines next_NAME(), which gives the function. It is looked up as the tracer is loaded, since a
 * signal handler may not do that, or earlier if another library's constructor needs it. */
#define FIND_NEXT(name)                                                                            \
    static void *next_##name(void) {                                                               \
        static _Atomic(void *) found;                                                              \
        if (!found)                                                                                \
            found = dlsym(RTLD_NEXT, #name);                                                       \
        return found;                                                                              \
    }                                                                                              \
    __attribute__((constructor(101))) static void find_##name(void) {                              \
        if (!next_##name())                                                                        \
            dlerror();                                                                             \
    }

#define NEXT(name) ((__typeof__(&(name)))next_##name())
