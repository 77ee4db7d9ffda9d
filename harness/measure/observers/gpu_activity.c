/* The `gpu` observer: has CUDA load probes/gpu, and adds up what it saw in each process. */
#include "measure/observers/probe.h"

#include <string.h>

enum { KERNELS_KEPT = 8 };

static const char INJECTION_VARIABLE[] = "CUDA_INJECTION64_PATH";

static bool applies(const Observation *observation) {
    return watch_is_due(observation, OBSERVER_GPU);
}

/* Returns why the probe cannot be loaded, or NULL. */
static void *inject(const Observation *observation) {
    const char *probe = probe_path(observation->arena, "gpu");
    if (!probe)
        return "sweepbench was built without CUPTI, which comes with the CUDA toolkit";
    if (*probe_variable(observation, INJECTION_VARIABLE))
        return "CUDA_INJECTION64_PATH already names another tool, and CUDA loads only one";
    if (!probe_prepare_folder(observation))
        return "the probe's files cannot be written under TMPDIR";
    probe_set_variable(observation, INJECTION_VARIABLE, probe);
    return NULL;
}

/* The file is the program's to overwrite, so its strings need not end. */
static const char *string_from_file(Arena *arena, const char string[GPU_NAME_SIZE]) {
    Text text = {0};
    text_add_one_line(&text, arena_copy(arena, string, strnlen(string, GPU_NAME_SIZE)));
    return text_finish(&text, arena);
}

static void add_kernel(Arena *arena, KernelTotals *kernels, const GpuKernelTotal *kernel) {
    KernelTotal total = {string_from_file(arena, kernel->name), (double)kernel->launches,
                         (double)kernel->ns / 1e9};
    LIST_EACH (known, *kernels) {
        if (string_equal(known->name, total.name)) {
            known->launches += total.launches;
            known->seconds += total.seconds;
            return;
        }
    }
    list_push(arena, kernels, total);
}

static int by_falling_time(const void *a, const void *b) {
    double left = ((const KernelTotal *)a)->seconds, right = ((const KernelTotal *)b)->seconds;
    return (left < right) - (left > right);
}

static KernelTotals top_kernels(Arena *arena, const ProbeFiles *files) {
    KernelTotals kernels = {0};
    LIST_EACH (header, *files) {
        const GpuKernelTotal *top = ((const GpuFile *)*header)->top;
        for (int i = 0; i < GPU_TOP_KERNELS && top[i].launches > 0; i++)
            add_kernel(arena, &kernels, &top[i]);
    }
    if (kernels.count)
        qsort(kernels.items, kernels.count, sizeof *kernels.items, by_falling_time);
    kernels.count = kernels.count < KERNELS_KEPT ? kernels.count : KERNELS_KEPT;
    return kernels;
}

static const char *why_untraced(Arena *arena, const ProbeFiles *files) {
    LIST_EACH (header, *files) {
        const GpuFile *file = (const GpuFile *)*header;
        if (*file->refusal)
            return arena_printf(arena,
                                "CUPTI would not trace it, as when a profiler is running: %s",
                                string_from_file(arena, file->refusal));
        if (file->lost)
            return "CUPTI lost some of its records";
    }
    return probe_files_gap(
        files, "CUDA was not started: the program does not use it, or CUPTI could not be loaded",
        "a process ended by _exit or a signal, before CUPTI had handed over its records");
}

static GpuFile sum_of(const ProbeFiles *files) {
    GpuFile sum = {0};
    LIST_EACH (header, *files) {
        const GpuFile *file = (const GpuFile *)*header;
        for (GpuActivity activity = 0; activity < GPU_ACTIVITIES; activity++) {
            sum.activities[activity].count += file->activities[activity].count;
            sum.activities[activity].bytes += file->activities[activity].bytes;
        }
        sum.untimed += file->untimed;
    }
    return sum;
}

static void set_time(const Observation *observation, const ProbeFiles *files, ObservedId id,
                     size_t offset) {
    watch_set(observation, id, probe_files_time(files, offset));
}

/* Returns why some values are missing, or NULL. */
static const char *set_values(const Observation *observation, const ProbeFiles *files,
                              Observed *observed) {
    const char *gap = why_untraced(observation->arena, files);
    if (gap)
        return gap;
    GpuFile sum = sum_of(files);
    int64_t launches = sum.activities[GPU_KERNELS].count;
    watch_set(observation, OBSERVED_GPU_LAUNCHES, (double)launches);
    watch_set(observation, OBSERVED_H2D_BYTES, (double)sum.activities[GPU_COPIES_IN].bytes);
    watch_set(observation, OBSERVED_D2H_BYTES, (double)sum.activities[GPU_COPIES_OUT].bytes);
    if (sum.untimed)
        return "its times are unknown, since it exited without waiting for the GPU to finish";
    set_time(observation, files, OBSERVED_GPU_H2D, offsetof(GpuFile, activities[GPU_COPIES_IN].ns));
    set_time(observation, files, OBSERVED_GPU_D2H,
             offsetof(GpuFile, activities[GPU_COPIES_OUT].ns));
    if (!launches)
        return "it started CUDA, but launched no kernel";
    set_time(observation, files, OBSERVED_GPU_KERNEL,
             offsetof(GpuFile, activities[GPU_KERNELS].ns));
    observed->kernels = top_kernels(observation->arena, files);
    return NULL;
}

static void collect(const Observation *observation, void *why_not_loaded) {
    ProbeFiles files = probe_take_files(observation, GPU_FILE_SUFFIX, sizeof(GpuFile));
    Observed *observed = watch_note(observation, OBSERVER_GPU);
    observed->gaps[OBSERVER_GPU] =
        why_not_loaded ? why_not_loaded : set_values(observation, &files, observed);
}

const Observer gpu_activity_observer = {.applies = applies, .before = inject, .after = collect};
