/* Any bytes as a record file, through to the editions of its cases and all that is shown of it. */
#include "base/random.h"
#include "config/config.h"
#include "fuzz.h"
#include "record/editions.h"
#include "report/export/csv.h"
#include "report/export/export.h"
#include "report/topics/comparison_table.h"
#include "report/topics/topic.h"
#include "results/source.h"

static int discard(const Text *text) {
    (void)text;
    return 0;
}

static void show(const Dataset *dataset) {
    static Exporter *const exporters[] = {export_hyperfine, export_gbench, export_github,
                                          export_extrap,    export_best,   export_header};
    Arena arena SCOPED(arena_release) = {0};
    Text out SCOPED(text_release) = {0};
    Analysis analysis SCOPED(analysis_release);
    analysis_build(&analysis, dataset);
    Outline outline = topics_outline(&arena, &analysis);
    page_write(&out, &analysis, &outline, scratch_folder());
    csv_write_samples(&out, dataset);
    Comparison comparison SCOPED(comparison_release) =
        compare_sweeps(&analysis, &analysis, DEFAULT_THRESHOLD);
    comparison_write(&out, &comparison, "old", "new", FORMAT_TEXT);
    for (size_t i = 0; i < COUNT_OF(exporters); i++) {
        Export export = {.write = discard, .arena = &arena};
        exporters[i](&export, &analysis);
        export_finish(&export);
    }
}

/* Unlike the harness's own, this runs none of the config's commands. */
static bool choose_editions(Sweep *sweep, Record *record, PresentPrograms *present, Error *error) {
    (void)error;
    CaseContext context = {sweep, .machine = record->runs.items[0]->machine.class_hash};
    size_t count = sweep->cases.count;
    present->runnable = arena_array(&sweep->arena, count, sizeof *present->runnable);
    present->keys = arena_array(&sweep->arena, count, sizeof *present->keys);
    CaseKey *keys = editions_keys(record, &context, EDITIONS_TO_SHOW, present->runnable);
    memcpy(present->keys, keys, count * sizeof *keys);
    free(keys);
    programs_release(&context.programs);
    return true;
}

static bool open_and_show(Location location) {
    Source source SCOPED(source_release);
    SourceRequest request = {location, .stored_too = true, .find_programs = choose_editions};
    if (!source_open(&source, &request, &(Error){0}))
        return false;
    show(&source.dataset);
    return true;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* Changed bytes mostly just spoil a line. So every other time a member gets an extreme number, or
 * the value that it has on the next line with its name. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
    static const char *const numbers[] = {"0", "1", "-1", "2147483647", "1e-300", "1e300"};
    Arena arena SCOPED(arena_release) = {0};
    Random random = {seed};
    const char *text = arena_copy(&arena, (const char *)data, size);
    const char *name = strstr(text + random_below(&random, size + 1), ",\"");
    const char *colon = name ? strchr(name, ':') : NULL;
    if (!colon || random_below(&random, 2))
        return LLVMFuzzerMutate(data, size, most);
    const char *old = colon + 1,
               *next = strstr(old, arena_copy(&arena, name, (size_t)(old - name)));
    const char *value = next && random_below(&random, 2)
                            ? next + (old - name)
                            : numbers[random_below(&random, COUNT_OF(numbers))];
    text = arena_printf(&arena, "%.*s%.*s%s", (int)(old - text), text, (int)strcspn(value, ",}"),
                        value, old + strcspn(old, ",}"));
    size = MIN(strlen(text), most);
    memcpy(data, text, size);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena SCOPED(arena_release) = {0};
    Record record SCOPED(record_release);
    Sweep sweep SCOPED(sweep_release) = {0};
    Error error;
    const char *folder =
        path_parent(&arena, scratch_write(&arena, "results/fuzz/1.jsonl", data, size));
    if (!record_open(&record, folder, &error) || !record.config ||
        !config_parse(&sweep, &(ConfigOrigin){.path = "fuzz"}, record.config, strlen(record.config),
                      &error) ||
        !has_fewer_cases(&sweep, 2000))
        return 0;
    /* Half of the inputs are opened by their config, and the rest as a results folder. */
    Location config = {"/nonexistent/fuzz.json", scratch_folder(), STRINGS("name=fuzz"),
                       .text = record.config};
    if (size % 2 || !open_and_show(config))
        open_and_show((Location){.path = folder});
    return 0;
}
