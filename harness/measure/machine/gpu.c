#include "measure/machine/gpu.h"

#include "base/number.h"

#include <ctype.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* These are the parts of NVML's stable ABI that we use, so that building needs no CUDA headers. */
enum {
    NVML_SUCCESS = 0,
    NVML_ERROR_INSUFFICIENT_SIZE = 7,
    NVML_ERROR_GPU_IS_LOST = 15,
    NVML_ERROR_UNKNOWN = 999
};
enum { POLICY_POWER = 0, POLICY_THERMAL = 1, FIELD_POWER_CAP_NS = 74, FIELD_THERMAL_NS = 269 };
enum { MOST_CARDS = 64, UUID_BYTES = 96 };
/* The bits are power cap, hardware slowdown, software thermal, hardware thermal and power brake. */
static const unsigned long long SLOWING_REASONS = 0x4 | 0x8 | 0x20 | 0x40 | 0x80;

typedef struct {
    unsigned long long reference_us, violation_ns;
} ViolationTime;

typedef struct {
    unsigned field, scope;
    long long timestamp_us, latency_us;
    int type, result;
    unsigned long long value;
} FieldValue;

/* Calls NVML's function `name` of the given parameter types; one that is missing fails. */
#define NVML_CALL(gpu, name, types, ...)                                                           \
    (dlsym((gpu)->library, name) ? ((int(*) types)dlsym((gpu)->library, name))(__VA_ARGS__)        \
                                 : -1) /* NOLINT(bugprone-macro-*) */

static void note_fault(Gpu *gpu, int result) {
    const char *(*describe)(int) = (const char *(*)(int))dlsym(gpu->library, "nvmlErrorString");
    snprintf(gpu->fault, sizeof gpu->fault, "%s (error %d)",
             describe ? describe(result) : "failure", result);
}

void gpu_open(Gpu *gpu) {
    *gpu = (Gpu){.library = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL)};
    if (!gpu->library)
        return;
    int result = NVML_CALL(gpu, "nvmlInit_v2", (void), );
    if (result != NVML_SUCCESS) {
        note_fault(gpu, result);
        gpu->library = NULL;
        return;
    }
    (void)NVML_CALL(gpu, "nvmlSystemGetDriverVersion", (char *, unsigned), gpu->driver,
                    sizeof gpu->driver);
}

/* `result` is that of the call that gave `device`. */
static Gpu card_of(const Gpu *opened, int result, void *device) {
    Gpu card = {.library = opened->library};
    memcpy(card.driver, opened->driver, sizeof card.driver);
    if (result == NVML_SUCCESS)
        result = NVML_CALL(opened, "nvmlDeviceGetName", (void *, char *, unsigned), device,
                           card.name, sizeof card.name);
    card.device = result == NVML_SUCCESS ? device : NULL;
    if (result == NVML_ERROR_GPU_IS_LOST || result == NVML_ERROR_UNKNOWN)
        note_fault(&card, result);
    return card;
}

static Gpu card_at(const Gpu *opened, unsigned index) {
    void *device = NULL;
    int result =
        NVML_CALL(opened, "nvmlDeviceGetHandleByIndex_v2", (unsigned, void **), index, &device);
    return card_of(opened, result, device);
}

/* `lookup` is one of NVML's functions that find a card by some text. */
static Gpu card_by(const Gpu *opened, const char *lookup, const char *id) {
    void *device = NULL;
    int result = NVML_CALL(opened, lookup, (const char *, void **), id, &device);
    return card_of(opened, result, device);
}

/* CUDA takes any start of a UUID that only one card has. */
static Gpu card_with_uuid_start(const Gpu *opened, const char *start) {
    Gpu found = card_of(opened, -1, NULL);
    int matches = 0;
    for (unsigned index = 0; index < MOST_CARDS; index++) {
        Gpu card = card_at(opened, index);
        char uuid[UUID_BYTES] = "";
        if (card.device)
            (void)NVML_CALL(opened, "nvmlDeviceGetUUID", (void *, char *, unsigned), card.device,
                            uuid, sizeof uuid);
        if (string_starts_with(uuid, start) && ++matches == 1)
            found = card;
    }
    return matches > 1 ? card_of(opened, -1, NULL) : found;
}

static bool cards_differ(const Gpu *opened) {
    Gpu first = card_at(opened, 0);
    for (unsigned index = 1; index < MOST_CARDS; index++) {
        Gpu card = card_at(opened, index);
        if (card.device && !string_equal(card.name, first.name))
            return true;
    }
    return false;
}

/* The bus id of CUDA's device 0 with CUDA_VISIBLE_DEVICES set to `index`, or "". CUDA puts what it
 * takes for the fastest card first, by a rule that is not published, whereas NVML goes by the bus.
 */
static ShortText cuda_bus_id(const char *index) {
    CudaDriver driver SCOPED(cuda_driver_stop) = {0};
    cuda_driver_start(&driver, (GpuChoice){.visible_devices = index});
    return driver.bus_id;
}

/* Where Slurm confines a job to its cards, NVML and CUDA both number from 0 within them. */
Gpu gpu_choose(const Gpu *opened, GpuChoice choice) {
    if (!opened->library)
        return *opened;
    const char *list = choice.visible_devices ? choice.visible_devices : "0";
    char first[UUID_BYTES];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(list, ","), list);
    if (isalpha((unsigned char)*first)) {
        Gpu named = card_by(opened, "nvmlDeviceGetHandleByUUID", first);
        return named.device || *named.fault ? named : card_with_uuid_start(opened, first);
    }
    if (!isdigit((unsigned char)*first))
        return card_of(opened, -1, NULL);
    Gpu card = card_at(opened, (unsigned)strtoul(first, NULL, 10));
    /* Starting the CUDA driver can take seconds, so it is asked only where its order can differ. */
    if (!card.device || string_equal(choice.device_order, "PCI_BUS_ID") || !cards_differ(opened))
        return card;
    ShortText bus_id = cuda_bus_id(first);
    return *bus_id.string ? card_by(opened, "nvmlDeviceGetHandleByPciBusId_v2", bus_id.string)
                          : card;
}

/* Here and below, the second call is for drivers that lack the first. CUDA 13 deprecates it. */
static bool is_slowed(const Gpu *gpu) {
    unsigned long long reasons = 0;
    bool known = NVML_CALL(gpu, "nvmlDeviceGetCurrentClocksEventReasons",
                           (void *, unsigned long long *), gpu->device, &reasons) == NVML_SUCCESS ||
                 NVML_CALL(gpu, "nvmlDeviceGetCurrentClocksThrottleReasons",
                           (void *, unsigned long long *), gpu->device, &reasons) == NVML_SUCCESS;
    return known && (reasons & SLOWING_REASONS) != 0;
}

static uint64_t slowed_ns(const Gpu *gpu, unsigned field, int policy) {
    FieldValue value = {.field = field};
    if (NVML_CALL(gpu, "nvmlDeviceGetFieldValues", (void *, int, FieldValue *), gpu->device, 1,
                  &value) == NVML_SUCCESS &&
        value.result == NVML_SUCCESS)
        return value.value;
    ViolationTime time = {0};
    int result = NVML_CALL(gpu, "nvmlDeviceGetViolationStatus", (void *, int, ViolationTime *),
                           gpu->device, policy, &time);
    return result == NVML_SUCCESS ? time.violation_ns : 0;
}

/* Asked for a list with no room, NVML succeeds only if the list is empty. */
bool gpu_has_processes(const Gpu *gpu) {
    unsigned room = 0;
    return NVML_CALL(gpu, "nvmlDeviceGetComputeRunningProcesses_v3", (void *, unsigned *, void *),
                     gpu->device, &room, NULL) == NVML_ERROR_INSUFFICIENT_SIZE;
}

GpuState gpu_state(const Gpu *gpu) {
    if (!gpu->device)
        return (GpuState){0};
    GpuState state = {.throttled = is_slowed(gpu),
                      .throttled_ns = slowed_ns(gpu, FIELD_POWER_CAP_NS, POLICY_POWER) +
                                      slowed_ns(gpu, FIELD_THERMAL_NS, POLICY_THERMAL)};
    state.shared = gpu_has_processes(gpu);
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
