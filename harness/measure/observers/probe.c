#include "measure/observers/probe.h"

#include "base/files.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

const char *probe_path(Arena *arena, const char *name) {
    const char *path = arena_printf(arena, "%s/probes/%s.so", path_of_installation(arena), name);
    return path_is_file(path) ? path : NULL;
}

static const char *probe_folder(const Observation *observation) {
    return path_join(observation->arena, observation->scratch, "probes");
}

bool probe_prepare_folder(const Observation *observation) {
    Error ignored;
    probe_set_variable(observation, PROBE_FOLDER_VARIABLE, probe_folder(observation));
    return folder_make_writable(probe_folder(observation), &ignored);
}

static const char **declared_variable(const Step *step, const char *name) {
    LIST_EACH (variable, step->env)
        if (string_starts_with(*variable, name) && (*variable)[strlen(name)] == '=')
            return variable;
    return NULL;
}

const char *probe_variable(const Observation *observation, const char *name) {
    const char **declared = declared_variable(observation->step, name);
    const char *value = declared ? *declared + strlen(name) + 1 : getenv(name);
    return value ? value : "";
}

void probe_set_variable(const Observation *observation, const char *name, const char *value) {
    const char *variable = arena_printf(observation->arena, "%s=%s", name, value);
    const char **declared = declared_variable(observation->step, name);
    if (declared)
        *declared = variable;
    else
        list_push(observation->arena, &observation->step->env, variable);
}

ProbeFiles probe_take_files(const Observation *observation, const char *suffix, size_t size) {
    Arena *arena = observation->arena;
    ProbeFiles files = {0};
    Strings paths =
        folder_glob(arena, probe_folder(observation), arena_printf(arena, "*%s", suffix));
    LIST_EACH (path, paths) {
        ProbeHeader *file = arena_array(arena, 1, size);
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

const char *probe_files_gap(const ProbeFiles *files, const char *if_none,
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

double probe_files_time(const ProbeFiles *files, size_t offset) {
    ProcessTime *processes = memory_zeroed(files->count + 1, sizeof *processes);
    for (size_t i = 0; i < files->count; i++) {
        const ProbeHeader *file = files->items[i];
        int64_t ns = *(const int64_t *)((const char *)file + offset);
        processes[i] = (ProcessTime){file->first_ns, file->last_ns, (double)ns / 1e9};
    }
    double seconds = processes_time(processes, files->count);
    free(processes);
    return seconds;
}
