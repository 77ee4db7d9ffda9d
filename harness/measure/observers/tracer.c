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

static const char **declared_variable(const Step *step, const char *name) {
    LIST_EACH (variable, step->env)
        if (string_starts_with(*variable, name) && (*variable)[strlen(name)] == '=')
            return variable;
    return NULL;
}

const char *tracer_variable(const Observation *observation, const char *name) {
    const char **declared = declared_variable(observation->step, name);
    const char *value = declared ? *declared + strlen(name) + 1 : getenv(name);
    return value ? value : "";
}

void tracer_set_variable(const Observation *observation, const char *name, const char *value) {
    const char *variable = arena_printf(observation->arena, "%s=%s", name, value);
    const char **declared = declared_variable(observation->step, name);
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

const char *tracer_string(Arena *arena, const char *string, size_t size) {
    Text text = {0};
    text_add_one_line(&text, arena_copy(arena, string, strnlen(string, size)));
    return text_finish(&text, arena);
}

TracerFiles tracer_take_files(const Observation *observation, size_t size) {
    Arena *arena = observation->arena;
    TracerFiles files = {0};
    Strings paths = folder_glob(arena, tracer_folder(observation),
                                arena_printf(arena, "*.%s", name_of(observation)));
    LIST_EACH (path, paths) {
        TracerHeader *file = arena_array(arena, 1, size);
        Text bytes = {0};
        Error ignored;
        if (file_read(*path, size, &bytes, &ignored) && bytes.length == size)
            memcpy(file, bytes.bytes, size);
        else
            file->unfinished = true;
        list_push(arena, &files, file);
        text_release(&bytes);
        unlink(*path);
    }
    return files;
}

const char *tracer_files_gap(const TracerFiles *files, const char *if_none,
                             const char *if_unfinished) {
    LIST_EACH (file, *files) {
        if ((*file)->other_nodes)
            return "some of its ranks ran on other nodes, where they cannot be seen";
        if ((*file)->unfinished)
            return if_unfinished;
    }
    return files->count ? NULL : if_none;
}

static int by_end(const void *a, const void *b) {
    int64_t left = ((const ProcessTime *)a)->last_ns, right = ((const ProcessTime *)b)->last_ns;
    return (left > right) - (left < right);
}

/* This is the heaviest chain of processes in which each begins after the one before has ended. */
double processes_time(ProcessTime *processes, size_t count) {
    if (count)
        qsort(processes, count, sizeof *processes, by_end);
    /* The heaviest chain among the first i processes. */
    double *heaviest = memory_zeroed(count + 1, sizeof *heaviest);
    for (size_t i = 0; i < count; i++) {
        size_t earlier = i;
        while (earlier > 0 && processes[earlier - 1].last_ns > processes[i].first_ns)
            earlier--;
        heaviest[i + 1] = fmax(heaviest[i], heaviest[earlier] + processes[i].seconds);
    }
    double seconds = heaviest[count];
    free(heaviest);
    return seconds;
}

double tracer_files_time(const TracerFiles *files, size_t offset) {
    ProcessTime *processes = memory_zeroed(files->count + 1, sizeof *processes);
    for (size_t i = 0; i < files->count; i++) {
        const TracerHeader *file = files->items[i];
        int64_t ns = *(const int64_t *)((const char *)file + offset);
        processes[i] = (ProcessTime){file->first_ns, file->last_ns, (double)ns / 1e9};
    }
    double seconds = processes_time(processes, files->count);
    free(processes);
    return seconds;
}
