/* Any bytes as a record file, through to the speedup table. */
#include "record/record.h"
#include "analysis/analysis.h"
#include "base/files.h"
#include "cases/space.h"
#include "config/config.h"
#include "record/samples.h"
#include "report/topics/speedup/table.h"
#include "results/dataset.h"

#include <string.h>

static char folder[] = "/tmp/sweepbench-fuzz-XXXXXX";

static void remove_folder(void) {
    folder_remove(folder);
}

static void write_record(const uint8_t *data, size_t size) {
    static bool made;
    if (!made && (!mkdtemp(folder) || atexit(remove_folder) != 0))
        abort();
    made = true;
    Arena arena = {0};
    Error error;
    if (!file_replace(path_join(&arena, folder, "1.jsonl"),
                      &(Text){.bytes = (char *)data, .length = size}, &error))
        abort();
    arena_release(&arena);
}

static void tabulate(const Sweep *sweep, Record *record) {
    Dataset dataset;
    Analysis analysis;
    Text table = {0};
    dataset_join(&dataset, sweep,
                 &(JoinInput){.records = {.items = (const Record *[]){record}, .count = 1}});
    analysis_build(&analysis, &dataset);
    speedup_tables_write(&table, &analysis.arena, &analysis, FORMAT_TEXT);
    text_release(&table);
    analysis_release(&analysis);
    dataset_release(&dataset);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    enum { FEW_CASES = 2000 };
    Record record;
    Sweep sweep = {0};
    Error error;
    write_record(data, size);
    if (record_open(&record, folder, &error) && record.config &&
        config_parse(&sweep, &(ConfigOrigin){.path = "fuzz"}, record.config, strlen(record.config),
                     &error) &&
        sweep_expand(&sweep, 2, 2, &error) && sweep.cases.count < FEW_CASES &&
        record_load_samples(&record, &sweep, &error))
        tabulate(&sweep, &record);
    record_release(&record);
    sweep_release(&sweep);
    return 0;
}
