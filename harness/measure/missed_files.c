#include "measure/missed_files.h"

#include "base/files.h"
#include "cases/input_rules.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

static const char *with_advice(Arena *arena, const char *reason, const char *name) {
    return arena_printf(arena,
                        "%s; it does not start beside the config, so name %.200s as "
                        "{config_dir}/%.200s, or set \"cwd\"",
                        reason, name, name);
}

const char *missed_file_advice(Arena *arena, const char *reason, const Variant *variant,
                               const Step *step, const char *folder) {
    for (size_t i = 1; i < step->argv.count; i++) {
        const char *word = step->argv.items[i], *equals = strchr(word, '=');
        word = equals ? equals + 1 : word;
        if (*word && access(path_join(arena, variant->process.home, word), F_OK) == 0 &&
            access(path_join(arena, folder, word), F_OK) != 0)
            return with_advice(arena, reason, word);
    }
    return reason;
}

/* The path as seen from the folder, if it is in that folder or the one above; or NULL. */
static const char *relative_name(Arena *arena, const char *folder, const char *path) {
    const char *name = path_within(folder, path);
    if (name)
        return name;
    name = path_within(path_parent(arena, folder), path);
    return name ? path_join(arena, "..", name) : NULL;
}

/* A folder that is only tested for is mostly a place for output, or the mark of a project. A shell
 * hands on a glob as it is if nothing matches. */
static bool would_be_input(Arena *arena, const InputWatch *watch, const Variant *variant,
                           const TouchedFile *file, const char *name) {
    const char *home = context_files(watch->context)->home;
    Strings matches =
        strpbrk(name, "*?") ? folder_glob(arena, variant->process.home, name) : (Strings){0};
    const char *path = path_absolute(
        arena, matches.count ? matches.items[0] : path_join(arena, variant->process.home, name));
    LIST_EACH (own, watch->own)
        if (path_within(*own, path))
            return false;
    return (path_is_folder(path) ? set_has(file->kinds, TOUCH_READ) : path_is_file(path)) &&
           !string_equal(path_last(path), ".git") && !input_is_incidental(home, path) &&
           !input_is_ignored(&variant->process.ignore, home, path);
}

/* Whether the processes made the file or folder themselves, or found it further on in a search. */
static bool was_made_up_for(const Footprint *footprint, const TouchedFile *missed) {
    LIST_EACH (each, footprint->files) {
        const TouchedFile *file = *each;
        if (file->kinds & (1u << TOUCH_WRITE | 1u << TOUCH_NAME) &&
            (path_within(missed->entry, file->entry) ||
             fnmatch(missed->entry, file->entry, 0) == 0))
            return true;
        if (file->found != FOUND_NOTHING &&
            string_equal(path_last(file->path), path_last(missed->path)))
            return true;
    }
    return false;
}

const char *missed_file_mistake(Arena *arena, const InputWatch *watch, const Tracing *tracing) {
    if (tracing->recipe->cwd || tracing->footprint.unknown)
        return NULL;
    const Variant *variant = tracing->variant;
    const char *folder = path_absolute(arena, watch->launcher->work);
    LIST_EACH (each, tracing->footprint.files) {
        const TouchedFile *file = *each;
        const char *name =
            file->found == FOUND_NOTHING ? relative_name(arena, folder, file->entry) : NULL;
        if (!name || !would_be_input(arena, watch, variant, file, name) ||
            was_made_up_for(&tracing->footprint, file))
            continue;
        const char *reason = arena_printf(arena, "it went on without %.200s", name);
        return arena_printf(arena, "%s, or list it in \"ignore\" if it is not needed",
                            with_advice(arena, reason, name));
    }
    return NULL;
}
