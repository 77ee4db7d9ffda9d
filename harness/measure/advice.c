#include "measure/advice.h"

#include "base/files.h"
#include "cases/resources.h"

#include <string.h>
#include <unistd.h>

/* The harness chooses these itself, so exporting them is no loss. */
static bool is_set_by_harness(const char *name) {
    return string_equal(name, "OMP_NUM_THREADS") || string_equal(name, "OMP_PROC_BIND") ||
           string_equal(name, "OMP_PLACES");
}

static bool any_variant_declares(const Sweep *sweep, const char *name) {
    LIST_EACH (variant, sweep->variants)
        if (variant_variable(*variant, name))
            return true;
    return false;
}

void advise_on_environment(Sweep *sweep) {
    for (char **variable = environ; *variable; variable++) {
        if (!is_openmp_variable(*variable))
            continue;
        const char *name = arena_copy(&sweep->arena, *variable, strcspn(*variable, "="));
        if (!is_set_by_harness(name) && !any_variant_declares(sweep, name))
            list_push(&sweep->arena, &sweep->warnings,
                      arena_printf(&sweep->arena,
                                   "warning: %s is exported here, but samples do not inherit it; "
                                   "if a variant needs it, put it in that variant's \"env\"",
                                   name));
    }
}

const char *advise_on_failure(Arena *arena, const char *reason, const Variant *variant,
                              const Step *step, const char *folder) {
    for (size_t i = 1; i < step->argv.count; i++) {
        const char *word = step->argv.items[i], *equals = strchr(word, '=');
        word = equals ? equals + 1 : word;
        if (*word && access(path_join(arena, variant->process.home, word), F_OK) == 0 &&
            access(path_join(arena, folder, word), F_OK) != 0)
            return arena_printf(arena,
                                "%s; it does not start beside the config, so name %.200s as "
                                "{config_dir}/%.200s, or set \"cwd\"",
                                reason, word, word);
    }
    return reason;
}
