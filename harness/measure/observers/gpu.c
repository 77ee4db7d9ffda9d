/* The `gpu` observer: has CUDA load tracers/gpu, and adds up what it saw in each process. */
#include "measure/observers/tracer.h"

static const char CUDA_VARIABLE[] = "CUDA_INJECTION64_PATH",
                  NVTX_VARIABLE[] = "NVTX_INJECTION64_PATH";

static bool has_ranges(const Observation *observation) {
    return *tracer_variable(observation, GPU_RANGE_VARIABLE);
}

static const char *inject(Observation *observation) {
    const char *tracer = tracer_path(observation);
    if (!tracer)
        return "sweepbench was built without CUPTI, which comes with the CUDA toolkit";
    if (*tracer_variable(observation, CUDA_VARIABLE))
        return "CUDA_INJECTION64_PATH already names another tool, and CUDA loads only one";
    if (has_ranges(observation)) {
        if (*tracer_variable(observation, NVTX_VARIABLE))
            return "NVTX_INJECTION64_PATH already names another tool, and NVTX loads only one";
        tracer_set_variable(observation, NVTX_VARIABLE, tracer);
    }
    tracer_set_variable(observation, CUDA_VARIABLE, tracer);
    return tracer_prepare_folder(observation);
}

static void add_kernels(Observation *observation, const TracerFiles *files) {
    LIST_EACH (header, *files) {
        const GpuKernelTotal *top = ((const GpuFile *)*header)->top;
        for (int i = 0; i < GPU_TOP_KERNELS && top[i].launches > 0; i++)
            list_push(observation->arena, &observation->rows,
                      (NamedRow){{arena_one_line(observation->arena, top[i].name, GPU_NAME_SIZE)},
                                 {(double)top[i].launches, (double)top[i].ns / 1e9}});
    }
}

static const char *why_untraced(Arena *arena, const TracerFiles *files) {
    LIST_EACH (header, *files) {
        const GpuFile *file = (const GpuFile *)*header;
        if (*file->refusal)
            return arena_printf(arena,
                                "CUPTI would not trace it, as when a profiler is running: %s",
                                arena_one_line(arena, file->refusal, GPU_NAME_SIZE));
        if (file->lost)
            return "CUPTI lost some of its records, or handed them over too late";
        if (file->device_graphs)
            return "it makes a graph to be launched on the device, and CUPTI records no kernels of "
                   "those";
    }
    return tracer_files_gap(
        files, "CUDA was not started: the program does not use it, or CUPTI could not be loaded",
        "a process ended by _exit or a signal, before CUPTI had handed over its records");
}

/* Where some processes mark a timed part, the others have no share in it. */
static TracerFiles marked_files(Arena *arena, const TracerFiles *files) {
    TracerFiles marked = {0};
    LIST_EACH (header, *files)
        if (((const GpuFile *)*header)->marked)
            list_push(arena, &marked, *header);
    return marked;
}

static void set_time(const Observation *observation, const TracerFiles *files, ObservedId id,
                     size_t offset) {
    observation_set(observation, id, tracer_files_time(files, offset));
}

/* Returns why some values are missing, or NULL. */
static const char *set_values(Observation *observation, const TracerFiles *files, bool marked) {
    double launches = 0, bytes_in = 0, bytes_out = 0;
    bool untimed = false, calls_unseen = false;
    LIST_EACH (header, *files) {
        const GpuFile *file = (const GpuFile *)*header;
        launches += (double)file->work[GPU_KERNELS].count;
        bytes_in += (double)file->work[GPU_COPIES_IN].bytes;
        bytes_out += (double)file->work[GPU_COPIES_OUT].bytes;
        untimed = untimed || file->untimed;
        calls_unseen = calls_unseen || file->calls_unseen;
    }
    observation_set(observation, OBSERVED_GPU_LAUNCHES, launches);
    observation_set(observation, OBSERVED_H2D_BYTES, bytes_in);
    observation_set(observation, OBSERVED_D2H_BYTES, bytes_out);
    if (untimed)
        return "its times are unknown, since it exited without waiting for the GPU to finish";
    set_time(observation, files, OBSERVED_GPU_H2D,
             offsetof(GpuFile, work[GPU_COPIES_IN].under_way));
    set_time(observation, files, OBSERVED_GPU_D2H,
             offsetof(GpuFile, work[GPU_COPIES_OUT].under_way));
    if (launches == 0)
        return marked ? "it launched no kernel in the part that it marks"
                      : "it started CUDA, but launched no kernel";
    set_time(observation, files, OBSERVED_GPU_KERNEL,
             offsetof(GpuFile, work[GPU_KERNELS].under_way));
    add_kernels(observation, files);
    return calls_unseen ? "CUPTI would not tell of its calls, so marks and graphs for the device "
                          "went unnoticed"
                        : NULL;
}

static const char *collect(Observation *observation) {
    TracerFiles files = tracer_take_files(observation, sizeof(GpuFile));
    const char *gap = why_untraced(observation->arena, &files);
    if (gap)
        return gap;
    TracerFiles marked = marked_files(observation->arena, &files);
    if (!marked.count && has_ranges(observation))
        return "it opened no NVTX range with a name that \"gpu_range\" gives";
    return set_values(observation, marked.count ? &marked : &files, marked.count > 0);
}

const ObserverHooks gpu_hooks = {.before = inject, .after = collect};
