#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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

void *arena_array(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)-1 / 2)
        out_of_memory();
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    ArenaBlock *block = arena->newest;
    if (!block || block->size - block->used < bytes) {
        size_t room = bytes > BLOCK_BYTES ? bytes : BLOCK_BYTES;
        block = memory_resize(NULL, 1, sizeof *block + room);
        *block = (ArenaBlock){.older = arena->newest, .size = room};
        arena->newest = block;
    }
    block->used += bytes;
    return memset(block->bytes + block->used - bytes, 0, bytes);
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
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_array(arena, size, 1);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

void arena_release(Arena *arena) {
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
