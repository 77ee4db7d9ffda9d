#include "base/files.h"
#include "cli/command.h"
#include "cli/console.h"
#include "measure/launch.h"
#include "measure/machine/load.h"
#include "measure/machine/topology.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { LOAD_WATCH_MS = 500 };

typedef struct {
    Host *host;
    Text out;
    int warnings;
} Checkup;

static void warn(Checkup *checkup, const char *finding, const char *remedy) {
    text_printf(&checkup->out, "  ! %s\n    %s\n", finding, remedy);
    checkup->warnings++;
}

static void check_clock(Checkup *checkup) {
    const char *governor = machine_fact(&checkup->host->machine, "governor");
    if (!string_equal(governor, "performance") && !string_equal(governor, "not exposed"))
        warn(checkup,
             arena_printf(&checkup->host->arena,
                          "The CPU governor is %s, so the clock follows the load.", governor),
             "As root: cpupower frequency-set -g performance. Without root, use problems that run "
             "for a second or more.");
    if (string_equal(machine_fact(&checkup->host->machine, "turbo"), "on"))
        warn(checkup,
             "Turbo is on: one thread gets a higher clock than many, which lowers efficiency.",
             "As root, write 1 to intel_pstate/no_turbo or 0 to cpufreq/boost under "
             "/sys/devices/system/cpu.");
}

static void check_topology(Checkup *checkup) {
    Host *host = checkup->host;
    if (host->quota < (double)host->cpu_ids.count)
        warn(checkup,
             arena_printf(&host->arena,
                          "The cgroup allows %g CPUs' worth of time, though %zu CPUs are visible.",
                          host->quota, host->cpu_ids.count),
             "Keep thread counts at or below \"max\", which respects the quota, or ask for a "
             "larger one.");
    if (host->machine.fast_cores)
        warn(checkup,
             arena_printf(&host->arena,
                          "Only %d of the %d cores are fast. The rest are efficiency cores, so "
                          "scaling bends there.",
                          host->machine.fast_cores, host->machine.cores),
             "Threads take the fast cores first. Put their number in \"threads\" to see the bend.");
    if (host->machine.cpus > host->machine.cores)
        warn(checkup,
             arena_printf(&host->arena,
                          "Threads beyond %d share cores (SMT), so scaling bends there.",
                          host->machine.cores),
             "Put both \"cores\" and \"max\" in \"threads\" to see by how much.");
    if (host->sockets > 1)
        warn(checkup, "There are several sockets, and memory is slower from the other ones.",
             "Touch data first on the thread that uses it, or run under numactl --cpunodebind=0 "
             "--membind=0.");
    const char *info = file_text(&host->arena, "/proc/cpuinfo");
    if (info && strstr(info, " hypervisor"))
        warn(checkup,
             "This is a virtual machine: its neighbours and its real topology cannot be seen.",
             "Use more repeats, and compare only variants measured in the same run.");
}

static void check_load(Checkup *checkup) {
    Host *host = checkup->host;
    LoadMeter meter;
    Launcher idle = {.pid = getpid()};
    load_begin(&meter, host, &idle);
    poll(NULL, 0, LOAD_WATCH_MS);
    double busy = load_update(&meter);
    if (load_disturbs(host, busy, host->machine.cpus))
        warn(checkup,
             arena_printf(&host->arena, "Other work is keeping %.1f of the %zu CPUs busy.", busy,
                          host->cpu_ids.count),
             "Wait for it (top shows what it is), or keep to idle CPUs: taskset -c LIST sweepbench "
             "run.");
}

static void check_gpu(Checkup *checkup) {
    const Gpu *gpu = &checkup->host->gpu;
    GpuState state = gpu_state(gpu);
    if (*gpu->fault)
        warn(checkup,
             arena_printf(&checkup->host->arena,
                          "NVML fails: %s. The GPU can be neither named nor watched.", gpu->fault),
             "nvidia-smi says more. After an upgrade of the driver, a reboot mends it.");
    if (state.shared)
        warn(checkup, "Another process is using the GPU.",
             "nvidia-smi shows whose. CUDA_VISIBLE_DEVICES chooses another card.");
    if (state.throttled)
        warn(checkup, "The GPU is being slowed by its power or heat limit.",
             "nvidia-smi -q -d PERFORMANCE shows which; let it cool or ask its owner.");
    if (!gpu_is_persistent(gpu))
        warn(checkup,
             "The GPU is not in persistence mode, so a program started on its own may start more "
             "slowly than in a sweep.",
             "As root: nvidia-smi -pm 1.");
}

static void check_environment(Checkup *checkup) {
    for (char **variable = environ; *variable; variable++)
        if (is_openmp_variable(*variable) && !string_starts_with(*variable, "OMP_NUM_THREADS="))
            warn(checkup,
                 arena_printf(&checkup->host->arena,
                              "%.*s is set here, but samples do not inherit it.",
                              (int)strcspn(*variable, "="), *variable),
                 "If a variant needs it, put it in that variant's \"env\", where it is recorded.");
    if (getenv("LD_PRELOAD"))
        warn(checkup, "LD_PRELOAD is set: every sample loads it, and the record does not say so.",
             "Unset it, or move it into a variant's \"env\".");
}

static int print_own_cpus(void) {
    Text line SCOPED(text_release) = {0};
    Error error;
    return own_cpus_describe(&line, &error) ? console_write(&line) : console_fail(&error);
}

static int doctor(const Options *options) {
    if (options->cpus)
        return print_own_cpus();
    Host host;
    Error error;
    if (!host_inspect(&host, &error))
        return console_fail(&error);
    Checkup checkup = {.host = &host};
    const Machine *machine = &host.machine;
    text_printf(&checkup.out,
                "Machine\n  CPU: %s\n  usable: \"cores\" is %d, \"max\" is %d\n  GPU: %s\n",
                machine->cpu, machine->cores, machine->cpus, machine->gpu ? machine->gpu : "none");
    LIST_EACH (fact, machine->facts)
        text_printf(&checkup.out, "  %s: %s\n", fact->name, fact->value);
    text_add(&checkup.out, "\nWhat may disturb timings\n");
    check_load(&checkup);
    check_clock(&checkup);
    check_topology(&checkup);
    check_gpu(&checkup);
    check_environment(&checkup);
    if (!checkup.warnings)
        text_add(&checkup.out, "  Nothing found.\n");
    int status = console_write(&checkup.out);
    text_release(&checkup.out);
    host_release(&host);
    return status;
}

const Command command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "Say what on this machine will disturb timings, and how to mend it",
    .details = "Looks at other load, the CPU's clock and topology, the cgroup's quota, the GPU\n"
               "and the environment. It changes nothing, and exits 0 whatever it finds.\n"
               "Under mpirun, srun or taskset, --cpus shows what each process is given.\n",
    .options = {"cpus"},
    .run = doctor,
};
