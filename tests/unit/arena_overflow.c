/* Usage: arena_overflow SIZE INDEX
 * Writes one byte at INDEX of an allocation of SIZE bytes that lies between two others. */
#include "base/memory.h"

int main(int count, char **words) {
    if (count != 3)
        return 2;
    Arena arena = {0};
    arena_array(&arena, 64, 1);
    volatile char *bytes = arena_array(&arena, strtoul(words[1], NULL, 10), 1);
    arena_array(&arena, 64, 1);
    bytes[strtol(words[2], NULL, 10)] = 1;
    arena_release(&arena);
    return 0;
}
