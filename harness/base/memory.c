#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* AddressSanitizer knows an arena only as a few large blocks. To let it see the allocations in
 * them, a block starts out poisoned, each allocation is unpoisoned to the byte, and a red zone is
 * left before each. gcc and clang announce the sanitizer in different ways. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier,cert-dcl*) */
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { RED_ZONE_BYTES = 32 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { RED_ZONE_BYTES = 0 };
#endif

enum { BLOCK_BYTES = 64 * 1024, ALIGNMENT = 8 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used, size;
    char bytes[];
} ArenaBlock;

static _Noreturn void out_of_memory(void) {
    fputs("sweepbench: out of memory\n", stderr);
    _Exit(ERROR_MACHINE);
}

void *memory_zeroed(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size);
    if (!block)
        out_of_memory();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
    block = reallocarray(block, count ? count : 1, size);
    if (!block)
        out_of_memory();
    return block;
}

static __attribute__((noinline)) void add_block(Arena *arena, size_t least) {
    size_t room = least > BLOCK_BYTES ? least : BLOCK_BYTES;
    ArenaBlock *block = memory_resize(NULL, 1, sizeof *block + room);
    *block = (ArenaBlock){.older = arena->newest, .size = room};
    ASAN_POISON_MEMORY_REGION(block->bytes, room);
    arena->newest = block;
}

void *arena_uncleared(Arena *arena, size_t bytes) {
    if (bytes > (size_t)-1 / 2)
        out_of_memory();
    size_t taken = RED_ZONE_BYTES + (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->newest || arena->newest->size - arena->newest->used < taken)
        add_block(arena, taken);
    ArenaBlock *block = arena->newest;
    char *start = block->bytes + block->used + RED_ZONE_BYTES;
    block->used += taken;
    ASAN_UNPOISON_MEMORY_REGION(start, bytes);
    return start;
}

void *arena_array(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return memset(arena_uncleared(arena, bytes), 0, bytes);
}

char *arena_copy(Arena *arena, const char *bytes, size_t length) {
    char *copy = arena_array(arena, length + 1, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_string(Arena *arena, const char *string) {
    return string ? arena_copy(arena, string, strlen(string)) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char short_text[256]; /* Most strings fit, and are then formatted only once. */
    size_t size = (size_t)vsnprintf(short_text, sizeof short_text, format, arguments) + 1;
    va_end(arguments);
    if (size <= sizeof short_text)
        return arena_copy(arena, short_text, size - 1);
    char *string = arena_array(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

typedef struct ArenaGuest {
    struct ArenaGuest *older;
    void *guest;
    void (*release)(void *guest);
} ArenaGuest;

void arena_adopt(Arena *arena, void *guest, void (*release)(void *guest)) {
    ArenaGuest *entry = arena_new(arena, ArenaGuest);
    *entry = (ArenaGuest){arena->guests, guest, release};
    arena->guests = entry;
}

void arena_release(Arena *arena) {
    for (; arena->guests; arena->guests = arena->guests->older)
        arena->guests->release(arena->guests->guest);
    while (arena->newest) {
        ArenaBlock *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}

void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity)
        return items;
    *capacity = count < 4 ? 4 : count * 2;
    if (!arena)
        return memory_resize(items, *capacity, size);
    void *larger = arena_array(arena, *capacity, size);
    return items ? memcpy(larger, items, count * size) : larger;
}

bool strings_contain(const Strings *strings, const char *string) {
    LIST_EACH (item, *strings)
        if (strcmp(*item, string) == 0)
            return true;
    return false;
}

void strings_add_once(Arena *arena, Strings *strings, const char *string) {
    if (!strings_contain(strings, string))
        list_push(arena, strings, string);
}
