/* The harness's side of the launcher, through which every process is started. */
#pragma once

#include "cases/recipe.h"
#include "measure/footprint.h"
#include "measure/launcher/protocol.h"
#include "output/output.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;               /* 0 until started, and after it has been stopped */
    int socket, captures[3]; /* of stdout, stderr and the trace */
    int trace_refusal;       /* the errno with which tracing was refused, or 0 */
    uint64_t capture_part_bytes;
    bool is_ahead;         /* it has been given the next launch already */
    const char *scratch;   /* a private folder that goes when the launcher does */
    const char *work;      /* the working folder inside it */
    double children_cpu_s; /* the CPU time of all the processes that it has run */
    /* If set, this is called about five times a second while a child runs. */
    void (*tick)(void *context);
    void *tick_context;
    Arena arena;
} Launcher;

typedef struct {
    const Step *step;
    const char *folder;     /* NULL means Launcher.work, which the caller makes */
    const char *stdin_path; /* NULL means /dev/null */
    double timeout_s;
    int64_t stack_bytes;
    ExitCodes exit_codes;
    bool has_ranks;       /* it gets longer to end them and to clean up when it is stopped */
    bool minds_leftovers; /* it fails if it leaves work running */
    bool discards_stdout;
    const char *withheld; /* variables not to inherit, as for string_matches; or NULL */
    /* If set, this is called as often as Launcher.tick. */
    void (*watch)(void *context);
    void *watch_context;
    Footprint *footprint; /* if not NULL, the process is traced, and this gains what it touched */
    /* Links that it only resolves are left out. A compiler asks about every folder of every header.
     */
    bool hides_links;
    Remaking remaking; /* only a traced process can be made to */
} Launch;

/* From here on SIGINT, SIGTERM and SIGHUP (unless under nohup) only ask the harness to stop. */
void interrupt_catch(void);
/* The signal that asked the harness to stop, or 0. */
int interrupt_signal(void);

/* Whether NAME=VALUE is a setting of OpenMP's, which children do not inherit. */
bool is_openmp_variable(const char *variable);
/* Adds a warning for each such setting that is exported here and that no variant will get. */
void advise_on_environment(Sweep *sweep);

/* Where working folders are made. */
const char *temporary_folder(void);
bool launcher_start(Launcher *launcher, Error *error);
/* Runs one process to its end. An interrupt ends the process, and is then the only cause of
 * failure other than a lost launcher. The output's text goes in the arena. */
bool launcher_run(Launcher *launcher, const Launch *launch, Arena *arena, Reply *reply,
                  Output *output, Error *error);
/* Starts the process and returns at once. The next launcher_run, of the same launch, waits for it.
 */
void launcher_run_ahead(Launcher *launcher, const Launch *launch);
/* Has it begin to stop, and returns at once. */
void launcher_hang_up(Launcher *launcher);
/* Returns once no child is left. */
void launcher_stop(Launcher *launcher);
