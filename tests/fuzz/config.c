/* Any bytes as a config. One that is accepted must give the same cases again from its stored form.
 */
#include "config/config.h"
#include "cases/space.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Sweep sweep, stored = {0};
    Error error;
    ConfigOrigin origin = {.path = "/nonexistent/fuzz.json", .kernels_dir = KERNELS_DIR};
    if (config_parse(&sweep, &origin, (const char *)data, size, &error) &&
        has_fewer_cases(&sweep, 20000) && sweep_expand(&sweep, 2, 4, &error)) {
        origin.kernels_dir = NULL;
        if (!config_parse(&stored, &origin, sweep.standalone, strlen(sweep.standalone), &error) ||
            !sweep_expand(&stored, 2, 4, &error) || stored.cases.count != sweep.cases.count)
            abort();
        for (size_t i = 0; i < sweep.cases.count; i++)
            if (sweep.cases.items[i]->identity != stored.cases.items[i]->identity)
                abort();
    }
    sweep_release(&stored);
    sweep_release(&sweep);
    return 0;
}
