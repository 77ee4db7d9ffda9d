#include "measure/machine/cuda_driver.h"

#include "base/clock.h"
#include "base/files.h"

#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

Hash gpu_choice_hash(GpuChoice choice) {
    return hash_string(hash_string(0, choice.visible_devices), choice.device_order);
}

/* Gives 0 if it cannot be started. */
static pid_t spawn_holder(GpuChoice choice, int socket) {
    Arena arena SCOPED(arena_release) = {0};
    Strings argv = {0};
    list_push(&arena, &argv, path_join(&arena, path_of_installation(&arena), "sweep-cuda"));
    if (choice.visible_devices)
        strings_printf(&arena, &argv, "CUDA_VISIBLE_DEVICES=%s", choice.visible_devices);
    if (choice.device_order)
        strings_printf(&arena, &argv, "CUDA_DEVICE_ORDER=%s", choice.device_order);
    list_push(&arena, &argv, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, socket, STDOUT_FILENO);
    pid_t pid;
    int failure =
        posix_spawn(&pid, argv.items[0], &actions, NULL, (char *const *)argv.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? 0 : pid;
}

/* The holder prints nothing after the bus id, so there is more to read only when it has ended. */
static bool is_running(const CudaDriver *driver) {
    return driver->pid && poll(&(struct pollfd){.fd = driver->socket, .events = POLLIN}, 1, 0) == 0;
}

void cuda_driver_start(CudaDriver *driver, GpuChoice choice) {
    if (is_running(driver) && driver->choice == gpu_choice_hash(choice))
        return;
    cuda_driver_stop(driver);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    driver->pid = spawn_holder(choice, ends[1]);
    driver->socket = ends[0];
    driver->choice = gpu_choice_hash(choice);
    close(ends[1]);
    if (!driver->pid)
        close(ends[0]);
    else if (read(ends[0], driver->bus_id.string, sizeof driver->bus_id.string - 1) <= 0)
        cuda_driver_stop(driver);
}

void cuda_driver_stop(CudaDriver *driver) {
    if (!driver->pid)
        return;
    close(driver->socket);
    struct rusage usage = {0};
    wait4(driver->pid, NULL, 0, &usage);
    *driver = (CudaDriver){.ended_cpu_s = driver->ended_cpu_s + (double)usage_cpu_ns(&usage) / 1e9};
}

double cuda_driver_cpu_s(const CudaDriver *driver) {
    clockid_t clock;
    bool has_clock = driver->pid && clock_getcpuclockid(driver->pid, &clock) == 0;
    return driver->ended_cpu_s + (has_clock ? clock_seconds(clock) : 0);
}
