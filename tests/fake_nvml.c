/* Stands in for libnvidia-ml.so.1, as a card that FAKE_GPU_* variables describe. */
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CARDS = 4 };
static char cards[MOST_CARDS];

/* The first card's file is the one that the variable names, and the others' have their number too.
 */
static FILE *open_file_of(const char *device, const char *variable, const char *mode) {
    char path[4096];
    if (!getenv(variable))
        return NULL;
    snprintf(path, sizeof path, device == cards ? "%s" : "%s%d", getenv(variable),
             (int)(device - cards));
    return fopen(path, mode);
}

int nvmlInit_v2(void) {
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device) {
    const char *count = getenv("FAKE_GPU_COUNT");
    *device = &cards[index % MOST_CARDS];
    return index < (count ? strtoul(count, NULL, 10) : 1) ? 0 : 2;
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
    (void)processes;
    FILE *user = open_file_of(device, "FAKE_GPU_USER", "r");
    *count = user || getenv("FAKE_GPU_BUSY");
    if (user)
        fclose(user);
    return *count ? INSUFFICIENT_SIZE : 0;
}

/* The counter is the length of a file, in joules, so a program adds to it by appending. */
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules) {
    FILE *meter = open_file_of(device, "FAKE_GPU_METER", "a");
    if (!meter)
        return 3;
    fseek(meter, 0, SEEK_END);
    *millijoules = 1000ULL * (unsigned long long)ftell(meter);
    fclose(meter);
    return 0;
}
