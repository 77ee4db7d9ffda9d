#include "cli/console.h"
#include "cli/job.h"
#include "config/config.h"

#include <string.h>

static void add_variant(Text *out, const Sweep *sweep, const Variant *variant,
                        const char *obstacle) {
    text_printf(out, "  %-20s %-4s %s\n", variant->name, obstacle ? "no" : "yes",
                variant->description ? variant->description : "");
    const char *before = "                            axes: ";
    for (size_t axis = 0; axis < sweep->axes.count; axis++) {
        if (variant_uses(variant, (int)axis)) {
            text_printf(out, "%s%s", before, sweep->axes.items[axis].key);
            before = ", ";
        }
    }
    text_add(out, variant->axes ? "\n" : "");
    if (obstacle)
        text_printf(out, "%28scannot run: %s\n", "", obstacle);
}

static bool add_workload(Text *out, Runner *runner, const NamedText *workload, const char *kernels,
                         Error *error) {
    Sweep sweep SCOPED(sweep_release);
    ConfigOrigin origin = {.path = "list", .kernels_dir = kernels};
    bool ok = config_parse(&sweep, &origin, workload->value, strlen(workload->value), error);
    programs_release(&runner->context.programs);
    runner->context = (CaseContext){.sweep = &sweep};
    text_printf(out, "%sworkload %-13s runs here\n", out->length ? "\n" : "", workload->name);
    LIST_EACH (variant, sweep.variants) {
        const char *obstacle;
        ok = ok && runner_find_obstacle(runner, *variant, &obstacle, error);
        if (ok)
            add_variant(out, &sweep, *variant, obstacle);
    }
    runner->context.sweep = NULL;
    return ok;
}

static int list(const Options *options) {
    (void)options;
    Runner runner SCOPED(runner_release);
    Error error;
    Text out SCOPED(text_release) = {0};
    NamedTexts workloads = {0};
    bool ok = runner_open(&runner, &error) && runner_start_launcher(&runner, &error);
    const char *kernels = kernels_folder(&runner.arena);
    ok =
        ok && catalogue_configs(&runner.arena, kernels, &workloads, &error) &&
        (workloads.count ||
         error_machine(&error, "there are no built-in kernels in %s; `make` builds them", kernels));
    LIST_EACH (workload, workloads)
        ok = ok && add_workload(&out, &runner, workload, kernels, &error);
    return ok ? console_write(&out) : console_fail(&error);
}

const Command command_list = {
    .name = "list",
    .operands = "",
    .summary = "List the built-in variants, and which can run here",
    .details = "For each workload: its variants, the axes that each uses, and for one that\n"
               "cannot run on this machine, what it lacks.\n",
    .run = list,
};
