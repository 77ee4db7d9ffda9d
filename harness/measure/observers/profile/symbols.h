/* Names the addresses of programs and libraries, from their symbols and with addr2line. */
#pragma once

#include "base/hash.h"
#include "measure/launch.h"

typedef struct {
    const char *function; /* without arguments or the compiler's suffixes; "" if unknown */
    const char *file;     /* NULL without debug information */
    long line;
} SourcePlace;

typedef struct {
    const char *module; /* the path of its program or library */
    uint32_t address;
    /* The innermost inlined function first. There is at least one, once the names are found. */
    LIST(SourcePlace) places;
} Code;

typedef struct {
    Arena *arena;
    HashIndex index;
    LIST(Code *) codes;
} Symbols;

/* The one Code of this address. The module's path must outlive it. */
const Code *symbols_code(Symbols *symbols, const char *module, uint32_t address);
/* Fills in the places of all those. Lines take time to find, so they are not looked for in modules
 * that `wants_lines` refuses. */
void symbols_find_names(Symbols *symbols, Launcher *launcher, bool (*wants_lines)(const char *));
