#include "cases/tool_variables.h"

#include "cases/build_tools.h"
#include "cases/resources.h"

#include <string.h>

/* The variable that names a tool's folder of products, and that folder's usual name. */
static const NamedText PRODUCT_FOLDERS[] = {{"CARGO_TARGET_DIR", "target"}};

bool variable_steers_compilers(const char *name) {
    return string_matches(name, "*FLAGS|CC|CXX|FC");
}

/* A makefile can turn any variable into flags, as with OMP=1. V and VERBOSE only make it talk. */
static bool command_sets_variable(const Strings *command) {
    Arena arena SCOPED(arena_release) = {0};
    LIST_EACH (word, *command) {
        char *rest = arena_string(&arena, *word);
        for (char *value; (value = strsep(&rest, " \t\n;&"));) {
            const char *name = strsep(&value, "=");
            if (value && *name && !string_matches(name, "-*|V|VERBOSE"))
                return true;
        }
    }
    return false;
}

bool build_sets_flags(const Strings *command, const Strings *env) {
    Arena arena SCOPED(arena_release) = {0};
    LIST_EACH (variable, *env) {
        char *value = arena_string(&arena, *variable);
        const char *name = strsep(&value, "=");
        if (value && (variable_steers_compilers(name) || *value == '-'))
            return true;
    }
    return command_sets_variable(command);
}

#define SEARCH_PATHS                                                                               \
    "CPATH|C_INCLUDE_PATH|CPLUS_INCLUDE_PATH|LIBRARY_PATH|NVCC_*|GOFLAGS|GOAMD64|CGO_*"

/* A compiler that is called by itself takes no flags from the environment. */
const char *variables_read_by_build(const Strings *command) {
    if (command->count && program_is_compiler(command->items[0]))
        return SEARCH_PATHS;
    return SEARCH_PATHS "|*FLAGS|*_CC|*_CXX|*_FC|CC|CXX|FC|F77|CUDACXX|CUDAARCHS|RUSTC|LDLIBS|"
                        "CMAKE_BUILD_TYPE|CMAKE_PREFIX_PATH|CMAKE_TOOLCHAIN_FILE|"
                        "PKG_CONFIG_PATH|CARGO_PROFILE_*";
}

/* Only variants that take a thread count are bound: binding pins any other program that links
 * OpenMP, and all its children, to one CPU. */
NamedTexts openmp_variables(const Sweep *sweep, const Variant *variant, Arena *arena) {
    NamedTexts variables = {0};
    if (!variant_uses(variant, sweep_threads_axis(sweep)))
        return variables;
    if (!variant_variable(variant, "OMP_NUM_THREADS"))
        list_push(arena, &variables, (NamedText){"OMP_NUM_THREADS", "{threads}"});
    if (variant->process.placement == PLACE_NONE || variant_variable(variant, "OMP_PROC_BIND") ||
        variant_variable(variant, "GOMP_CPU_AFFINITY") || variant_variable(variant, "KMP_AFFINITY"))
        return variables;
    const char *binding = variant->process.placement == PLACE_CLOSE ? "close" : "spread";
    list_push(arena, &variables, (NamedText){"OMP_PROC_BIND", binding});
    if (!variant_variable(variant, "OMP_PLACES"))
        list_push(arena, &variables, (NamedText){"OMP_PLACES", "cores"});
    return variables;
}

void keep_products_in_copy(const char *source_dir, Arena *arena, Strings *env) {
    for (size_t i = 0; source_dir && i < COUNT_OF(PRODUCT_FOLDERS); i++) {
        const NamedText *folder = &PRODUCT_FOLDERS[i];
        if (getenv(folder->name) && !variable_in(env, folder->name))
            strings_printf(arena, env, "%s=%s/%s", folder->name, source_dir, folder->value);
    }
}
