/* The `gpu` observer: has CUDA load tracers/gpu, and adds up what it saw in each process. */
#include "measure/observers/tracer.h"

static const char INJECTION_VARIABLE[] = "CUDA_INJECTION64_PATH";

static const char *inject(Observation *observation) {
    const char *tracer = tracer_path(observation);
    if (!tracer)
        return "sweepbench was built without CUPTI, which comes with the CUDA toolkit";
    if (*tracer_variable(observation, INJECTION_VARIABLE))
        return "CUDA_INJECTION64_PATH already names another tool, and CUDA loads only one";
    tracer_set_variable(observation, INJECTION_VARIABLE, tracer);
    return tracer_prepare_folder(observation);
}

static void add_kernels(Observation *observation, const TracerFiles *files) {
    LIST_EACH (header, *files) {
        const GpuKernelTotal *top = ((const GpuFile *)*header)->top;
        for (int i = 0; i < GPU_TOP_KERNELS && top[i].launches > 0; i++)
            list_push(observation->arena, &observation->rows,
                      (NamedRow){{tracer_string(observation->arena, top[i].name, GPU_NAME_SIZE)},
                                 {(double)top[i].launches, (double)top[i].ns / 1e9}});
    }
}

static const char *why_untraced(Arena *arena, const TracerFiles *files) {
    LIST_EACH (header, *files) {
        const GpuFile *file = (const GpuFile *)*header;
        if (*file->refusal)
            return arena_printf(arena,
                                "CUPTI would not trace it, as when a profiler is running: %s",
                                tracer_string(arena, file->refusal, GPU_NAME_SIZE));
        if (file->lost)
            return "CUPTI lost some of its records";
    }
    return tracer_files_gap(
        files, "CUDA was not started: the program does not use it, or CUPTI could not be loaded",
        "a process ended by _exit or a signal, before CUPTI had handed over its records");
}

static GpuFile sum_of(const TracerFiles *files) {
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

static void set_time(const Observation *observation, const TracerFiles *files, ObservedId id,
                     size_t offset) {
    observation_set(observation, id, tracer_files_time(files, offset));
}

static const char *collect(Observation *observation) {
    TracerFiles taken = tracer_take_files(observation, sizeof(GpuFile)), *files = &taken;
    const char *gap = why_untraced(observation->arena, files);
    if (gap)
        return gap;
    GpuFile sum = sum_of(files);
    int64_t launches = sum.activities[GPU_KERNELS].count;
    observation_set(observation, OBSERVED_GPU_LAUNCHES, (double)launches);
    observation_set(observation, OBSERVED_H2D_BYTES, (double)sum.activities[GPU_COPIES_IN].bytes);
    observation_set(observation, OBSERVED_D2H_BYTES, (double)sum.activities[GPU_COPIES_OUT].bytes);
    if (sum.untimed)
        return "its times are unknown, since it exited without waiting for the GPU to finish";
    set_time(observation, files, OBSERVED_GPU_H2D, offsetof(GpuFile, activities[GPU_COPIES_IN].ns));
    set_time(observation, files, OBSERVED_GPU_D2H,
             offsetof(GpuFile, activities[GPU_COPIES_OUT].ns));
    if (!launches)
        return "it started CUDA, but launched no kernel";
    set_time(observation, files, OBSERVED_GPU_KERNEL,
             offsetof(GpuFile, activities[GPU_KERNELS].ns));
    add_kernels(observation, files);
    return NULL;
}

const ObserverHooks gpu_hooks = {.before = inject, .after = collect};
