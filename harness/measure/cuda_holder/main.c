/* sweep-cuda: starts the CUDA driver, prints the bus id of its device 0, and keeps the driver
 * started until its input ends. It makes no context, so it takes no memory on the card and is not
 * among the card's processes. Its arguments are the variables that choose the cards. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CUDA_SUCCESS = 0, DRIVER_TIMEOUT_S = 60, BUS_ID_BYTES = 32 };

static bool start_driver(char id[BUS_ID_BYTES]) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!driver)
        return false;
    int (*init)(unsigned) = (int (*)(unsigned))dlsym(driver, "cuInit");
    int (*get)(int *, int) = (int (*)(int *, int))dlsym(driver, "cuDeviceGet");
    int (*bus_id)(char *, int, int) =
        (int (*)(char *, int, int))dlsym(driver, "cuDeviceGetPCIBusId");
    int device;
    return init && get && bus_id && init(0) == CUDA_SUCCESS && get(&device, 0) == CUDA_SUCCESS &&
           bus_id(id, BUS_ID_BYTES - 1, device) == CUDA_SUCCESS;
}

int main(int argc, char **argv) {
    unsetenv("CUDA_VISIBLE_DEVICES");
    unsetenv("CUDA_DEVICE_ORDER");
    for (int i = 1; i < argc; i++)
        putenv(argv[i]);
    char id[BUS_ID_BYTES] = "";
    alarm(DRIVER_TIMEOUT_S);
    if (!start_driver(id) || fputs(id, stdout) < 0 || fflush(stdout) != 0)
        return EXIT_FAILURE;
    alarm(0);
    while (getchar() != EOF)
        continue;
    return EXIT_SUCCESS;
}
