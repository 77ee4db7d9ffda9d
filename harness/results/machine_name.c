#include "results/machine_name.h"

#include <string.h>

/* A model that is nothing but filler words keeps them. */
static const char *short_model(Arena *arena, const char *model) {
    Strings filler = STRINGS("Intel", "AMD", "NVIDIA", "CPU", "Processor");
    Text kept = {0};
    char *rest = arena_copy(arena, model, strcspn(model, "@"));
    for (char *word; (word = strsep(&rest, " "));) {
        if (string_ends_with(word, "(R)") || string_ends_with(word, "(TM)"))
            *strrchr(word, '(') = '\0';
        if (*word && !strings_contain(&filler, word) && !string_ends_with(word, "-Core")) {
            text_add(&kept, kept.length ? " " : "");
            text_add_one_line(&kept, word);
        }
    }
    if (!kept.length)
        text_add_one_line(&kept, model);
    return text_finish(&kept, arena);
}

const char *machine_name(Arena *arena, const Machine *machine, bool with_gpu) {
    const char *cpu = short_model(arena, machine->cpu);
    return with_gpu && machine->gpu
               ? arena_printf(arena, "%s + %s", cpu, short_model(arena, machine->gpu))
               : cpu;
}

bool sweep_uses_gpu(const Sweep *sweep) {
    LIST_EACH (variant, sweep->variants)
        if ((*variant)->gpu)
            return true;
    return false;
}

int sweep_machine_axis(const Sweep *sweep) {
    return sweep_axis_with_role(sweep, AXIS_IS_MACHINE);
}

const char *machine_column_name(const Sweep *sweep) {
    int axis = sweep_find_axis(sweep, "machine");
    bool taken = (axis >= 0 && axis != sweep_machine_axis(sweep)) ||
                 metrics_find(&sweep->metrics, "machine") != NO_METRIC;
    return taken ? "measured_on" : "machine";
}

const char *machine_column_text(Arena *arena, const Sweep *sweep, const Case *sweep_case,
                                const Machine *machine) {
    int axis = sweep_machine_axis(sweep);
    if (axis >= 0)
        return sweep_case->values[axis]->text;
    return machine ? machine_name(arena, machine, sweep_uses_gpu(sweep)) : NULL;
}
