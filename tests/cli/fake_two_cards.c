/* Stands in for both libnvidia-ml.so.1 and libcuda.so.1 on a machine with two cards. A display card
 * is first on the bus. CUDA puts the other first, and another process is using that one.
 *
 * FAKE_NVML_ERROR makes NVML fail to start. FAKE_SLOWED is "now" or "counted", for a fast card that
 * says so only through the calls that CUDA 13 does not deprecate. A process that starts CUDA adds
 * its id and its visible devices to the file FAKE_CUDA_STARTS. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS, INVALID_ARGUMENT = 2, NOT_FOUND = 6, INSUFFICIENT_SIZE = 7, FAST = 1 };

typedef struct {
    const char *name, *uuid, *bus_id;
} Card;

static const Card cards[] = {
    {"Display Card", "GPU-aa000000-0000-0000-0000-000000000000", "0000:01:00.0"},
    {"Fast Card", "GPU-ab120000-0000-0000-0000-000000000000", "0000:41:00.0"}};

static int is_slowed(const Card *card, const char *how) {
    const char *slowed = getenv("FAKE_SLOWED");
    return card == &cards[FAST] && slowed && strcmp(slowed, how) == 0;
}

int nvmlInit_v2(void) {
    const char *error = getenv("FAKE_NVML_ERROR");
    return error ? (int)strtol(error, NULL, 10) : SUCCESS;
}

const char *nvmlErrorString(int error) {
    return error == 18 ? "Driver/library version mismatch" : "Unknown Error";
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, const Card **card) {
    *card = &cards[index % 2];
    return index < 2 ? SUCCESS : INVALID_ARGUMENT;
}

int nvmlDeviceGetHandleByUUID(const char *uuid, const Card **card) {
    *card = &cards[strcmp(uuid, cards[FAST].uuid) == 0];
    return strcmp(uuid, (*card)->uuid) == 0 ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *bus_id, const Card **card) {
    *card = &cards[strcmp(bus_id, cards[FAST].bus_id) == 0];
    return strcmp(bus_id, (*card)->bus_id) == 0 ? SUCCESS : NOT_FOUND;
}

int nvmlDeviceGetName(const Card *card, char *name, unsigned size) {
    return snprintf(name, size, "%s", card->name) < 0;
}

int nvmlDeviceGetUUID(const Card *card, char *uuid, unsigned size) {
    return snprintf(uuid, size, "%s", card->uuid) < 0;
}

int nvmlDeviceGetComputeRunningProcesses_v3(const Card *card, unsigned *count, void *processes) {
    (void)processes;
    *count = card == &cards[FAST];
    return *count ? INSUFFICIENT_SIZE : SUCCESS;
}

int nvmlDeviceGetCurrentClocksEventReasons(const Card *card, unsigned long long *reasons) {
    *reasons = is_slowed(card, "now") ? 0x20 : 0x1;
    return SUCCESS;
}

typedef struct {
    unsigned field, scope;
    long long timestamp, latency;
    int type, result;
    unsigned long long value;
} FieldValue;

int nvmlDeviceGetFieldValues(const Card *card, int count, FieldValue *values) {
    static unsigned long long hot_ns;
    hot_ns += is_slowed(card, "counted") ? 60000000000 : 0;
    for (int i = 0; i < count; i++) {
        values[i].result = SUCCESS;
        values[i].value = values[i].field == 269 ? hot_ns : 0;
    }
    return SUCCESS;
}

int cuInit(unsigned flags) {
    const char *path = getenv("FAKE_CUDA_STARTS"), *visible = getenv("CUDA_VISIBLE_DEVICES");
    FILE *starts = path ? fopen(path, "a") : NULL;
    if (starts) {
        fprintf(starts, "%d %s\n", (int)getpid(), visible ? visible : "all");
        fclose(starts);
    }
    return (int)flags;
}

int cuDeviceGet(int *device, int ordinal) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    *device = 1 - (visible ? *visible - '0' : ordinal);
    return *device == 0 || *device == 1 ? SUCCESS : INVALID_ARGUMENT;
}

int cuDeviceGetPCIBusId(char *bus_id, int size, int device) {
    return snprintf(bus_id, (size_t)size, "%s", cards[device].bus_id) < 0;
}
