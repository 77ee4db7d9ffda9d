/* Any bytes as what is learnt by watching a process. The parts are the files that it touched, what
 * ldd, a compiler or addr2line prints, its program, and then a file from each of its tracers. */
#include "fuzz.h"
#include "measure/code_hash.h"
#include "measure/observers/tracer.h"
#include "measure/tools.h"
#include "mpi_file.h"
#include "profile_file.h"

#include <math.h>

extern const ObserverHooks openmp_hooks, gpu_hooks, profile_hooks, mpi_hooks;

static const struct {
    const ObserverHooks *hooks;
    ObserverKind kind;
    size_t size;
} tracers[] = {{&openmp_hooks, OBSERVER_OPENMP, sizeof(OpenmpFile)},
               {&gpu_hooks, OBSERVER_GPU, sizeof(GpuFile)},
               {&mpi_hooks, OBSERVER_MPI, sizeof(MpiFile)},
               {&profile_hooks, OBSERVER_PROFILE, sizeof(ProfileFile)}};

static const char *printed;

/* This takes the place of the harness's own, so nothing is started. */
bool helper_run(Launcher *launcher, const Launch *launch, Arena *arena, HelperResult *result,
                Error *error) {
    (void)launcher, (void)launch, (void)arena, (void)error;
    *result = (HelperResult){.ok = true, .output = {printed, .err = ""}};
    return true;
}

/* Each line is a digit for the kind of touch, one for what was found, and a path. */
static void trace(Arena *arena, char *lines) {
    Text log SCOPED(text_release) = {0};
    for (const char *line; (line = strsep(&lines, "\n")) && strlen(line) > 2;) {
        const char *path = path_join(arena, scratch_folder(), line + 2);
        Touch touch = {(line[0] & 15) % (TOUCH_MAKE_FOLDER + 1),
                       (line[1] & 15) % (FOUND_FOLDER + 1), .path_bytes = strlen(path) + 1};
        text_add_bytes(&log, (const char *)&touch, sizeof touch);
        text_add_bytes(&log, path, touch.path_bytes);
    }
    Footprint footprint SCOPED(footprint_release) = {0};
    PresentFiles files SCOPED(present_files_release) = {.home = scratch_folder()};
    ToolVersions versions SCOPED(tool_versions_release) = {0};
    Step step = {.argv = STRINGS("/bin/true")};
    Error error;
    footprint_add_log(&footprint, &log);
    footprint_working_files(&footprint);
    tools_add_linked_files(&(Launcher){0}, &footprint, &step, &error);
    FootprintInputs found = footprint_inputs(
        &footprint, &(FootprintSetting){&files, .env = &step.env, &step.env, log.length % 2});
    tools_add_versions(&versions, &(Launcher){0}, &found, &step.env, &error);
}

/* The files are large and mostly zeros, so the text has pairs of numbers: the position of a word,
 * and its value. Those stay within 48 bits, which as nanoseconds is a day and a half. */
static void leave_file(Arena *arena, size_t number, char *text, const char *program) {
    size_t tracer = strtoul(text, &text, 10) % COUNT_OF(tracers), size = tracers[tracer].size;
    int64_t *words = arena_array(arena, 1, size);
    if (tracers[tracer].kind == OBSERVER_PROFILE)
        snprintf(((ProfileFile *)words)->paths, FILE_PATH_BYTES, "%s", program);
    for (char *before = NULL; text != before;) {
        size_t position = strtoul(before = text, &text, 10) % (size / sizeof *words);
        words[position] += strtoll(text, &text, 0) % (INT64_C(1) << 47);
    }
    scratch_write(
        arena,
        arena_printf(arena, "traced/%zu.%s", number, observer_table[tracers[tracer].kind].name),
        words, size);
}

static const char config[] = "{\"observe\": [\"openmp\", \"gpu\", \"mpi\", \"profile\"],"
                             " \"variants\": [{\"name\": \"a\", \"command\": [\"a\"]}]}";

/* What the observers make of their files must be stored as a line that can be read back. */
static void observe(Arena *arena, const Sweep *sweep) {
    SampleEntry entry = {.key = 1, sample_blank(arena, sweep), {"", .err = ""}, .timeout_s = NAN};
    double *values = entry.sample.values;
    values[METRIC_WALL] = values[METRIC_E2E] = 1;
    values[METRIC_KERNEL] = 0.5;
    Observations all = {0};
    for (size_t i = 0; i < COUNT_OF(tracers); i++)
        list_push(arena, &all,
                  (Observation){sweep, sweep->cases.items[0], .scratch = scratch_folder(), arena,
                                arena_new(arena, Step), &entry, arena_new(arena, int64_t),
                                .hooks = tracers[i].hooks, tracers[i].kind});
    observers_after(&all);
    Text line SCOPED(text_release) = {0};
    format_sample(&line, &entry, sweep);
    const cJSON *stored = json_parse_into(arena, line.bytes, line.length);
    if (!stored || !parse_sample(stored, sweep, arena, &entry))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { MOST_FILES = 6 };
    Arena arena SCOPED(arena_release) = {0};
    const Sweep *sweep = the_sweep(config);
    Text rest = {(char *)data, .length = size}, touches = next_part(&arena, &rest);
    printed = next_part(&arena, &rest).bytes;
    Text elf = next_part(&arena, &rest);
    const char *program = scratch_write(&arena, "gcc", elf.bytes, elf.length);
    if (!hash_code(program, &(Hash){0}, &(Error){0}))
        abort();
    trace(&arena, touches.bytes);
    for (size_t i = 0; i < MOST_FILES && rest.length; i++)
        leave_file(&arena, i, next_part(&arena, &rest).bytes, program);
    observe(&arena, sweep);
    return 0;
}
