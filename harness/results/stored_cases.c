#include "results/stored_cases.h"

#include "cases/cases.h"

void space_add_stored_cases(Space *space, const Record *record, bool only_asked) {
    LIST_EACH (stored, record->cases)
        if ((*stored)->variant)
            space_case_from_texts(space, (*stored)->variant, &(*stored)->values, only_asked);
}

/* A stored case is hidden if no case of the sweep has its samples, even under another name. */
static bool is_hidden(const StoredCase *stored) {
    const CaseVersion *version = stored->history->version;
    return stored->variant && version->lines &&
           (!version->sweep_case || version->sweep_case->unlisted);
}

/* A case from before an axis was added or removed cannot be shown under this config. */
static bool has_the_variants_axes(const Sweep *sweep, const Variant *variant,
                                  const StoredCase *stored) {
    uint32_t swept = variant->axes & (axes_of_problem(sweep) | axes_of_tuning(sweep)), named = 0;
    LIST_EACH (value, stored->values) {
        int axis = sweep_find_axis(sweep, value->name);
        if (axis < 0)
            return false;
        named |= 1u << axis;
    }
    return (named & swept) == swept && !(named & ~variant->axes);
}

void note_hidden_cases(const Sweep *sweep, const Record *record, bool stored_too, Arena *arena,
                       Strings *notices) {
    size_t count = 0;
    Strings dropped = {0};
    LIST_EACH (each, record->cases) {
        const StoredCase *stored = *each;
        if (!is_hidden(stored))
            continue;
        const Variant *variant = sweep_find_variant(sweep, stored->variant);
        if (variant)
            count += has_the_variants_axes(sweep, variant, stored);
        else
            strings_add_once(arena, &dropped, stored->variant);
    }
    if (count)
        strings_add_once(
            arena, notices,
            arena_printf(arena, "%s has %zu more case%s than the config asks for; %s shows %s",
                         record->folder, count, plural(count),
                         stored_too ? "only putting the values back" : "`table --stored`",
                         count == 1 ? "it" : "them"));
    if (!dropped.count)
        return;
    Text notice = {0};
    text_printf(&notice,
                "%s also has samples of variants that the config lacks, and shows them if they are "
                "put back:",
                record->folder);
    LIST_EACH (name, dropped) {
        text_add(&notice, name == dropped.items ? " " : ", ");
        text_add_one_line(&notice, *name);
    }
    strings_add_once(arena, notices, text_finish(&notice, arena));
}
