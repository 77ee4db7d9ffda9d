#include "measure/observers/tracer.h"

#include "base/files.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const char CANNOT_WRITE[] = "its files cannot be written under TMPDIR";

static const char *name_of(const Observation *observation) {
    return observer_table[observation->kind].name;
}

const char *tracer_path(const Observation *observation) {
    Arena *arena = observation->arena;
    const char *path =
        arena_printf(arena, "%s/tracers/%s.so", path_of_installation(arena), name_of(observation));
    return path_is_file(path) ? path : NULL;
}

static const char *tracer_folder(const Observation *observation) {
    return path_join(observation->arena, observation->scratch, "traced");
}

const char *tracer_prepare_folder(const Observation *observation) {
    Error ignored;
    tracer_set_variable(observation, TRACER_FOLDER_VARIABLE, tracer_folder(observation));
    return folder_make_writable(tracer_folder(observation), &ignored) ? NULL : CANNOT_WRITE;
}

const char *tracer_variable(const Observation *observation, const char *name) {
    const char **declared = variable_in(&observation->step->env, name);
    const char *value = declared ? *declared + strlen(name) + 1 : getenv(name);
    return value ? value : "";
}

void tracer_set_variable(const Observation *observation, const char *name, const char *value) {
    const char *variable = arena_printf(observation->arena, "%s=%s", name, value);
    const char **declared = variable_in(&observation->step->env, name);
    if (declared)
        *declared = variable;
    else
        list_push(observation->arena, &observation->step->env, variable);
}

static void append_to_variable(const Observation *observation, const char *name, const char *part) {
    const char *so_far = tracer_variable(observation, name);
    tracer_set_variable(
        observation, name,
        arena_printf(observation->arena, "%s%s%s", so_far, *so_far ? ":" : "", part));
}

const char *tracer_preload(Observation *observation) {
    Arena *arena = observation->arena;
    const char *tracer = tracer_path(observation);
    if (!tracer)
        return arena_printf(arena, "this installation lacks tracers/%s.so", name_of(observation));
    /* LD_PRELOAD cannot name a path with a space or a colon in it, as the installation's may be. */
    const char *link = path_join(arena, observation->scratch, path_last(tracer));
    if (strpbrk(link, " :"))
        return "a library cannot be preloaded from a TMPDIR that has a space or a colon in it";
    if (tracer_prepare_folder(observation) || (symlink(tracer, link) != 0 && errno != EEXIST))
        return CANNOT_WRITE;
    append_to_variable(observation, "LD_PRELOAD", link);
    /* A program built with GCC's AddressSanitizer would refuse to start behind another library. */
    append_to_variable(observation, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return NULL;
}

TracerFiles tracer_take_files(const Observation *observation, size_t size) {
    Arena *arena = observation->arena;
    TracerFiles files = {0};
    Strings paths = folder_glob(arena, tracer_folder(observation),
                                arena_printf(arena, "*.%s", name_of(observation)));
    LIST_EACH (path, paths) {
        TracerHeader *file = arena_array(arena, 1, size);
        Text bytes SCOPED(text_release) = {0};
        Error ignored;
        if (file_read(*path, size, &bytes, &ignored) && bytes.length == size)
            memcpy(file, bytes.bytes, size);
        else
            file->unfinished = true;
        list_push(arena, &files, file);
        unlink(*path);
    }
    return files;
}

/* A rank on another node leaves its file here only if the folder is shared. */
static bool lacks_remote_ranks(const TracerFiles *files) {
    HashIndex seen SCOPED(hash_index_release) = {0};
    int32_t ranks = 0;
    LIST_EACH (file, *files) {
        if (!(*file)->other_nodes)
            continue;
        hash_index_add(&seen, hash_word(0, (uint64_t)(*file)->rank));
        ranks = MAX(ranks, MAX(2, (*file)->ranks));
    }
    return seen.count < (size_t)ranks;
}

const char *tracer_files_gap(const TracerFiles *files, const char *if_none,
                             const char *if_unfinished) {
    if (lacks_remote_ranks(files))
        return "some of its ranks ran on other nodes and were not seen: set SWEEPBENCH_WORK_DIR to "
               "a "
               "folder that all nodes share";
    LIST_EACH (file, *files)
        if ((*file)->unfinished)
            return if_unfinished;
    return files->count ? NULL : if_none;
}

typedef LIST(Stretch) Stretches;

static int by_end(const void *a, const void *b) {
    int64_t left = ((const Stretch *)a)->last_ns, right = ((const Stretch *)b)->last_ns;
    return (left > right) - (left < right);
}

/* How many of the first `count` sorted stretches have ended by that time. */
static size_t ended_by(const Stretch *sorted, size_t count, int64_t ns) {
    SEARCH_SORTED(at, count, sorted[at].last_ns <= ns);
    return at;
}

static bool any_within(const Stretches *sorted, int64_t from_ns, int64_t to_ns) {
    for (size_t i = ended_by(sorted->items, sorted->count, from_ns);
         i < sorted->count && sorted->items[i].last_ns <= to_ns; i++)
        if (sorted->items[i].first_ns >= from_ns)
            return true;
    return false;
}

/* Splits each process's activity at the pauses within which one of the sorted `others` lies. */
static Stretches divide(Arena *arena, const TracerFiles *files, size_t offset,
                        const Stretches *others) {
    Stretches parts = {0};
    LIST_EACH (file, *files) {
        const Activity *activity = (const Activity *)((const char *)*file + offset);
        for (int64_t i = 0; i < MIN(activity->count, MOST_STRETCHES); i++) {
            Stretch next = activity->stretches[i], *last = i ? &parts.items[parts.count - 1] : NULL;
            if (last && !any_within(others, last->last_ns, next.first_ns))
                *last = (Stretch){last->first_ns, next.last_ns, last->ns + next.ns};
            else
                list_push(arena, &parts, next);
        }
    }
    if (parts.count)
        qsort(parts.items, parts.count, sizeof(Stretch), by_end);
    return parts;
}

/* This is the heaviest chain of parts in which each begins after the one before has ended. */
static double time_on_one_node(const TracerFiles *files, size_t offset) {
    Arena arena SCOPED(arena_release) = {0};
    Stretches processes = divide(&arena, files, offset, &(Stretches){0});
    Stretches parts = divide(&arena, files, offset, &processes);
    /* The heaviest chain among the first i parts. */
    double *heaviest = arena_array(&arena, parts.count + 1, sizeof *heaviest);
    for (size_t i = 0; i < parts.count; i++) {
        size_t earlier = ended_by(parts.items, i, parts.items[i].first_ns);
        heaviest[i + 1] = fmax(heaviest[i], heaviest[earlier] + (double)parts.items[i].ns);
    }
    return heaviest[parts.count] / 1e9;
}

static int by_node(const void *a, const void *b) {
    const TracerHeader *left = *(const TracerHeader *const *)a;
    return strncmp(left->node, (*(const TracerHeader *const *)b)->node, sizeof left->node);
}

/* The clocks of two nodes cannot be compared, so the slowest node counts. */
double tracer_files_time(const TracerFiles *files, size_t offset) {
    Arena arena SCOPED(arena_release) = {0};
    TracerFiles sorted = {0};
    LIST_EACH (file, *files)
        list_push(&arena, &sorted, *file);
    if (sorted.count)
        qsort((void *)sorted.items, sorted.count, sizeof(void *), by_node);
    double longest_s = 0;
    for (size_t start = 0, end = 0; start < sorted.count; start = end) {
        while (end < sorted.count && by_node(&sorted.items[start], &sorted.items[end]) == 0)
            end++;
        TracerFiles of_node = {.items = sorted.items + start, .count = end - start};
        longest_s = fmax(longest_s, time_on_one_node(&of_node, offset));
    }
    return longest_s;
}
