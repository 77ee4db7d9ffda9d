/* Allocation that never returns NULL (it ends the process with status 3), arenas and lists. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/param.h> /* MIN and MAX */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define NEVER_NULL __attribute__((returns_nonnull))
/* For a local variable that is released however its block is left. */
#define SCOPED(release) __attribute__((cleanup(release)))

/* Small sets, such as those of axes or flags, are bit masks in which member i is 1u << i. */
static inline bool set_has(uint32_t set, size_t member) {
    return (set >> member) & 1u;
}

void *memory_zeroed(size_t count, size_t size) NEVER_NULL;
void *memory_resize(void *block, size_t count, size_t size) NEVER_NULL;

/* Owns many allocations that end together. A zeroed Arena is ready for use. */
typedef struct {
    struct ArenaBlock *newest;
    struct ArenaGuest *guests;
} Arena;

/* Zeroed, and aligned for any of our types. */
void *arena_array(Arena *arena, size_t count, size_t size) NEVER_NULL;
/* The same without the zeroes, for a caller that writes every byte itself. */
void *arena_uncleared(Arena *arena, size_t bytes) NEVER_NULL;
#define arena_new(arena, type) ((type *)arena_array(arena, 1, sizeof(type)))
/* Copies `length` bytes and adds a NUL. */
char *arena_copy(Arena *arena, const char *bytes, size_t length) NEVER_NULL;
/* NULL gives NULL. */
char *arena_string(Arena *arena, const char *string);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2) NEVER_NULL;
/* Makes the arena own something that was allocated elsewhere. */
void arena_adopt(Arena *arena, void *guest, void (*release)(void *guest));
void arena_release(Arena *arena);

/* A growing array; zeroed, it is empty. Growing moves the items. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    } /* NOLINT(bugprone-macro-*) */
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(&*(list).items) item = (list).items; /* NOLINT(bugprone-macro-*) */            \
         (item) && (item) < (list).items + (list).count; (item)++)

/* Declares `at`, the first index of `count` sorted items for which `is_before`, an expression in
 * `at`, is false. It is `count` if there is none. */
#define SEARCH_SORTED(at, count, is_before)                                                        \
    size_t at = (count) / 2; /* NOLINT(bugprone-macro-*) */                                        \
    for (size_t low = 0, high = (count); low < high; (at) = (low + high) / 2)                      \
    (is_before) ? (low = (at) + 1) : (high = (at))

/* Appends the value. With an arena the list is released with it; with NULL, by free(items). */
#define list_push(arena, list, ...)                                                                \
    do {                                                                                           \
        (list)->items = list_make_room(arena, (list)->items, (list)->count, &(list)->capacity,     \
                                       sizeof *(list)->items);                                     \
        (list)->items[(list)->count] = (__VA_ARGS__);                                              \
        (list)->count++;                                                                           \
    } while (0)
void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity,
                     size_t size) NEVER_NULL;

typedef LIST(const char *) Strings;
/* A list that lasts to the end of the block. It can grow, but only in an arena. */
#define STRINGS(...)                                                                               \
    ((Strings){.items = (const char *[]){__VA_ARGS__},                                             \
               .count = COUNT_OF(((const char *[]){__VA_ARGS__}))})

typedef struct {
    const char *name, *value;
} NamedText;

typedef LIST(NamedText) NamedTexts;

/* Appends `string` unless an equal one is there. */
void strings_add_once(Arena *arena, Strings *strings, const char *string);
bool strings_contain(const Strings *strings, const char *string);
