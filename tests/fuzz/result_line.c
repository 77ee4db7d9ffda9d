/* Any bytes as a program's output. A sample that is ok must have usable times. */
#include "fuzz.h"
#include "output/reading.h"

#include <math.h>

static const char config[] =
    "{\"variants\": [{\"name\": \"plain\", \"command\": [\"a\"]},"
    " {\"name\": \"patterns\", \"command\": [\"a\"], \"reject\": \"^bad\", \"metrics\": {"
    "  \"kernel\": {\"regex\": \"^took (.*)\", \"match\": \"sum\", \"scale\": 1e9},"
    "  \"rate\": {\"regex\": \"([0-9.]+)\", \"unit\": \"MiB/s\"},"
    "  \"wait\": {\"regex\": \"([0-9]+)\", \"match\": \"first\", \"unit\": \"us\"},"
    "  \"share\": {\"formula\": \"own / kernel_s\"},"
    "  \"own\": {\"regex\": \"^took ([^ ]*)\"}}},"
    " {\"name\": \"answers\", \"command\": [\"a\"], \"metrics\": {"
    "  \"value\": {\"regex\": \"=\\\\s+(.)\"},"
    "  \"checksum\": {\"regex\": \"([0-9]+)\", \"order\": \"any\"}}}]}";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Sweep *sweep = the_sweep(config);
    Arena arena = {0};
    Text text = {0};
    text_add_valid_utf8(&text, (const char *)data, size);
    Output output = {.out = text_finish(&text, &arena), .err = ""};
    SWEEP_EACH_CASE (sweep_case, sweep) {
        Sample sample = sample_blank(&arena, sweep);
        sample.values[METRIC_WALL] = 1;
        reading_apply(sweep, sweep_case, &output, &arena, &sample, NULL);
        reading_apply_formulas(sweep, sweep_case, &arena, &sample);
        double kernel = sample.values[METRIC_KERNEL];
        bool usable = sample.values[METRIC_E2E] > 0 && sample.values[METRIC_E2E] <= 1 &&
                      (isnan(kernel) || (kernel > 0 && isfinite(kernel)));
        if (sample.status == STATUS_OK ? !usable : !sample.reason)
            abort();
    }
    arena_release(&arena);
    return 0;
}
