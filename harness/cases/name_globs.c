#include "cases/name_globs.h"

#include <ctype.h>
#include <string.h>

bool name_glob_fits(const char *glob, size_t length, const char *name) {
    const char *star = memchr(glob, '*', length);
    if (!star)
        return false;
    size_t head = (size_t)(star - glob), tail = length - head - 1, size = strlen(name);
    return head + tail <= size && memcmp(name, glob, head) == 0 &&
           memcmp(name + size - tail, star + 1, tail) == 0;
}

static bool fits_any(const char *glob, const Strings *names) {
    LIST_EACH (name, *names)
        if (name_glob_fits(glob, strlen(glob), *name))
            return true;
    return false;
}

/* part-00 and part-01 are followed by part-10 in the end, and train and test are no t*. */
static bool is_shared_by_chance(char shared, char next) {
    return isdigit((unsigned char)shared) ||
           (isalpha((unsigned char)shared) && isalpha((unsigned char)next));
}

const char *name_glob_infer(Arena *arena, const Strings *read, const Strings *passed_over) {
    if (read->count < 2)
        return NULL;
    const char *first = read->items[0], *end = first + strlen(first);
    size_t head = strcspn(first, "*"), tail = strlen(first), shortest = tail;
    LIST_EACH (name, *read) {
        size_t size = strlen(*name), before = 0, after = 0;
        while (before < head && (*name)[before] == first[before])
            before++;
        while (after < MIN(tail, size) && (*name)[size - after - 1] == *(end - after - 1))
            after++;
        head = before;
        tail = after;
        shortest = MIN(shortest, size);
    }
    tail = MIN(tail, shortest - MAX(head, 1));
    while (head && is_shared_by_chance(first[head - 1], first[head]))
        head--;
    while (tail && is_shared_by_chance(*(end - tail), *(end - tail - 1)))
        tail--;
    const char *glob = arena_printf(arena, "%.*s*%s", (int)head, first, end - tail);
    return head + tail && !fits_any(glob, passed_over) ? glob : NULL;
}
