#include "measure/gpu.h"

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* These are the parts of NVML's stable ABI that we use, so that building needs no CUDA headers. */
enum { NVML_SUCCESS = 0, NVML_ERROR_INSUFFICIENT_SIZE = 7, POLICY_POWER = 0, POLICY_THERMAL = 1 };
/* The bits are power cap, hardware slowdown, software thermal, hardware thermal and power brake. */
static const unsigned long long SLOWING_REASONS = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;

typedef struct {
    unsigned long long reference_us, violation_ns;
} ViolationTime;

/* Calls NVML's function `name` of the given parameter types; one that is missing fails. */
#define NVML_CALL(gpu, name, types, ...)                                                           \
    (dlsym((gpu)->library, name) ? ((int(*) types)dlsym((gpu)->library, name))(__VA_ARGS__)        \
                                 : -1) /* NOLINT(bugprone-macro-*) */

/* The card is the first entry of CUDA_VISIBLE_DEVICES. Where Slurm confines a job to its cards,
 * NVML and CUDA both number from 0 within them. */
static void choose_device(Gpu *gpu) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    char first[96];
    snprintf(first, sizeof first, "%.*s", visible ? (int)strcspn(visible, ",") : 1,
             visible ? visible : "0");
    int result = -1;
    if (isdigit((unsigned char)*first))
        result = NVML_CALL(gpu, "nvmlDeviceGetHandleByIndex_v2", (unsigned, void **),
                           (unsigned)strtoul(first, NULL, 10), &gpu->device);
    else if (isalpha((unsigned char)*first))
        result = NVML_CALL(gpu, "nvmlDeviceGetHandleByUUID", (const char *, void **), first,
                           &gpu->device);
    if (result != NVML_SUCCESS ||
        NVML_CALL(gpu, "nvmlDeviceGetName", (void *, char *, unsigned), gpu->device, gpu->name,
                  sizeof gpu->name) != NVML_SUCCESS)
        gpu->device = NULL;
}

void gpu_open(Gpu *gpu) {
    *gpu = (Gpu){.library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL)};
    if (!gpu->library)
        return;
    if (NVML_CALL(gpu, "nvmlInit_v2", (void), ) != NVML_SUCCESS) {
        gpu->library = NULL;
        return;
    }
    (void)NVML_CALL(gpu, "nvmlSystemGetDriverVersion", (char *, unsigned), gpu->driver,
                    sizeof gpu->driver);
    choose_device(gpu);
}

GpuState gpu_state(const Gpu *gpu) {
    GpuState state = {0};
    if (!gpu->device)
        return state;
    unsigned long long reasons = 0;
    if (NVML_CALL(gpu, "nvmlDeviceGetCurrentClocksThrottleReasons", (void *, unsigned long long *),
                  gpu->device, &reasons) == NVML_SUCCESS)
        state.throttled = (reasons & SLOWING_REASONS) != 0;
    for (int policy = POLICY_POWER; policy <= POLICY_THERMAL; policy++) {
        ViolationTime time = {0};
        if (NVML_CALL(gpu, "nvmlDeviceGetViolationStatus", (void *, int, ViolationTime *),
                      gpu->device, policy, &time) == NVML_SUCCESS)
            state.throttled_ns += time.violation_ns;
    }
    /* Asked for a list with no room, NVML succeeds only if the list is empty. */
    unsigned room = 0;
    state.shared =
        NVML_CALL(gpu, "nvmlDeviceGetComputeRunningProcesses_v3", (void *, unsigned *, void *),
                  gpu->device, &room, NULL) == NVML_ERROR_INSUFFICIENT_SIZE;
    return state;
}

bool gpu_is_persistent(const Gpu *gpu) {
    int mode = 1;
    if (gpu->device)
        (void)NVML_CALL(gpu, "nvmlDeviceGetPersistenceMode", (void *, int *), gpu->device, &mode);
    return mode != 0;
}

double gpu_joules(const Gpu *gpu) {
    unsigned long long millijoules = 0;
    bool known = gpu->device && NVML_CALL(gpu, "nvmlDeviceGetTotalEnergyConsumption",
                                          (void *, unsigned long long *), gpu->device,
                                          &millijoules) == NVML_SUCCESS;
    return known ? (double)millijoules / 1e3 : NAN;
}

void gpu_close(Gpu *gpu) {
    if (gpu->library)
        (void)NVML_CALL(gpu, "nvmlShutdown", (void), );
    *gpu = (Gpu){0};
}
