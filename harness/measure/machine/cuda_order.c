#include "measure/machine/cuda_order.h"

#include "base/files.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CUDA_SUCCESS = 0, DRIVER_TIMEOUT_S = 60 };

static bool ask_driver(ShortText *id) {
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!driver)
        return false;
    int (*init)(unsigned) = (int (*)(unsigned))dlsym(driver, "cuInit");
    int (*get)(int *, int) = (int (*)(int *, int))dlsym(driver, "cuDeviceGet");
    int (*bus_id)(char *, int, int) =
        (int (*)(char *, int, int))dlsym(driver, "cuDeviceGetPCIBusId");
    int device;
    return init && get && bus_id && init(0) == CUDA_SUCCESS && get(&device, 0) == CUDA_SUCCESS &&
           bus_id(id->string, sizeof id->string - 1, device) == CUDA_SUCCESS;
}

/* A child asks, because the driver reads its variables once and cannot be unloaded. */
ShortText cuda_bus_id(const char *index) {
    ShortText id = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return id;
    pid_t child = fork();
    if (child == 0) {
        alarm(DRIVER_TIMEOUT_S);
        setenv("CUDA_VISIBLE_DEVICES", index, 1);
        unsetenv("CUDA_DEVICE_ORDER");
        _exit(!ask_driver(&id) || !fd_write_all(ends[1], &id, sizeof id));
    }
    close(ends[1]);
    if (!fd_read_all(ends[0], &id, sizeof id))
        id = (ShortText){0};
    close(ends[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    return id;
}
