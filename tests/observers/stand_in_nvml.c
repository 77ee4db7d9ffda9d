/* Stands in for libnvidia-ml.so.1, as a card whose energy counter a test can move. */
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
    snprintf(name, size, "Test Card");
    return 0;
}

/* The counter is the length of the file, in joules, so that a program can add to it by appending.
 */
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules) {
    (void)device;
    const char *path = getenv("STAND_IN_METER");
    FILE *meter = path ? fopen(path, "a") : NULL;
    if (!meter)
        return 3;
    fseek(meter, 0, SEEK_END);
    *millijoules = 1000ULL * (unsigned long long)ftell(meter);
    fclose(meter);
    return 0;
}
