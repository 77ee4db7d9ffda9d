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

bool name_is_left_out(const char *words, const char *name) {
    for (const char *end; (end = strchr(words, '/')); words = end + 1) {
        size_t length = (size_t)(end - words) - 1;
        if (*words == '!' && (name_glob_fits(words + 1, length, name) ||
                              (strncmp(words + 1, name, length) == 0 && !name[length])))
            return true;
    }
    return false;
}

/* A number in an output's name may be a thread count, a process or the time. */
static const char *output_glob(Arena *arena, const char *name, const Strings *outputs,
                               const Strings *read) {
    const char *dot = strrchr(name, '.'), *ending = dot ? dot : "";
    const char *glob = arena_printf(arena, "*%s", ending);
    if (dot && !fits_any(glob, read))
        return glob;
    Strings alike = {0};
    LIST_EACH (output, *outputs)
        if (string_ends_with(*output, ending))
            list_push(arena, &alike, *output);
    if ((glob = name_glob_infer(arena, &alike, read)) && name_glob_fits(glob, strlen(glob), name))
        return glob;
    size_t head = strcspn(name, "0123456789");
    glob = arena_printf(arena, "%.*s*%s", (int)head, name, ending);
    return head && head + strlen(ending) < strlen(name) && !fits_any(glob, read) ? glob : name;
}

void name_globs_leave_out(Text *words, Arena *arena, const Strings *outputs, const Strings *read) {
    enum { MOST_WORDS = 32 }; /* Any further outputs are still known as products. */
    for (size_t i = 0, added = 0; i < outputs->count && added < MOST_WORDS; i++) {
        if (name_is_left_out(text_string(words), outputs->items[i]))
            continue;
        text_printf(words, "!%s/", output_glob(arena, outputs->items[i], outputs, read));
        added++;
    }
}
