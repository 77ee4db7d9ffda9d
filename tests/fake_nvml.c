/* Stands in for libnvidia-ml.so.1, as a card that FAKE_GPU_* variables describe. */
#include <stdio.h>
#include <stdlib.h>

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device) {
    static int card;
    *device = &card;
    return index == 0 ? 0 : 2;
}

int nvmlDeviceGetName(void *device, char *name, unsigned size) {
    (void)device;
    const char *model = getenv("FAKE_GPU_NAME");
    snprintf(name, size, "%s", model ? model : "Test Card");
    return 0;
}

int nvmlSystemGetDriverVersion(char *version, unsigned size) {
    snprintf(version, size, "555.5");
    return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *device, unsigned long long *reasons) {
    enum { IDLE = 0x1, THERMAL = 0x20 };
    (void)device;
    *reasons = getenv("FAKE_GPU_HOT") ? THERMAL : IDLE;
    return 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void *device, unsigned *count, void *processes) {
    enum { INSUFFICIENT_SIZE = 7 };
    (void)device, (void)processes;
    *count = getenv("FAKE_GPU_BUSY") != NULL;
    return *count ? INSUFFICIENT_SIZE : 0;
}

/* The counter is the length of a file, in joules, so a program adds to it by appending. */
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules) {
    (void)device;
    const char *path = getenv("FAKE_GPU_METER");
    FILE *meter = path ? fopen(path, "a") : NULL;
    if (!meter)
        return 3;
    fseek(meter, 0, SEEK_END);
    *millijoules = 1000ULL * (unsigned long long)ftell(meter);
    fclose(meter);
    return 0;
}
