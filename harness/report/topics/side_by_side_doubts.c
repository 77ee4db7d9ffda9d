/* Machines that stand side by side should have run the same thing. One machine's results can be
 * from before an edit to the config or the sources, and no key shows that across classes. */
#include "base/files.h"
#include "cases/cases.h"
#include "record/record.h"
#include "report/topics/topic.h"
#include "results/machine_name.h"

#include <string.h>

/* The path from the config's folder, or NULL if it is elsewhere, or looks like a compiled file that
 * each machine makes for itself. */
static const char *shared_name(const InputList *list, const Input *input) {
    if (input->kind != INPUT_FILE || input->content == CONTENT_ABSENT || !list->home)
        return NULL;
    const char *ending = strrchr(path_last(input->path), '.');
    Strings compiled = STRINGS(".o", ".a", ".so", ".out", ".exe", ".x", ".mod", ".d", ".pyc");
    return ending && !strings_contain(&compiled, ending) ? path_within(list->home, input->path)
                                                         : NULL;
}

static const char *differing_file(const InputList *a, const InputList *b) {
    HashIndex by_name SCOPED(hash_index_release) = {0};
    LIST_EACH (input, a->inputs) {
        const char *name = shared_name(a, input);
        if (name)
            hash_index_set(&by_name, hash_string(0, name), input);
    }
    LIST_EACH (input, b->inputs) {
        const char *name = shared_name(b, input);
        const Input *other = name ? hash_index_get(&by_name, hash_string(0, name)) : NULL;
        if (other && other->content != input->content)
            return name;
    }
    return NULL;
}

void side_by_side_add_warnings(Arena *arena, Strings *warnings, const Analysis *analysis) {
    const Sweep *sweep = analysis->sweep;
    int axis = sweep_machine_axis(sweep);
    if (axis < 0)
        return;
    HashIndex firsts SCOPED(hash_index_release) = {0}, told SCOPED(hash_index_release) = {0},
                     compared SCOPED(hash_index_release) = {0};
    LIST_EACH (result, analysis->dataset->cases) {
        const Case *own = result->sweep_case;
        if (result->status != STATUS_OK)
            continue;
        Hash key =
            hash_word(values_digest(sweep, own->values, ~(1u << axis)), own->variant->position);
        const CaseResult *first = hash_index_get(&firsts, key);
        if (!first) {
            hash_index_set(&firsts, key, result);
            continue;
        }
        const InputList *a = first->version->inputs, *b = result->version->inputs;
        const char *what = NULL;
        if (first->version->key.arguments != result->version->key.arguments)
            what = "commands";
        else if (first->version->key.environment != result->version->key.environment)
            what = "environments or placements";
        else if (a && b && hash_index_add(&compared, hash_word((uintptr_t)a, (uintptr_t)b)) &&
                 (what = differing_file(a, b)))
            what = arena_printf(arena, "versions of %s", what);
        const char *machine = own->values[axis]->text;
        if (what && hash_index_add(&told, hash_string(own->variant->position, machine)))
            strings_printf(arena, warnings,
                           "%s was measured with different %s on %s and on %s, so not only the "
                           "machines differ.",
                           own->variant->name, what, first->sweep_case->values[axis]->text,
                           machine);
    }
}
