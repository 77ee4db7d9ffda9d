#include "report/topics/speedup/troubles.h"

#include "report/words/characters.h"
#include "report/words/names.h"

enum { MOST_VARIANTS_NAMED = 5 };

static const Status by_gravity[] = {STATUS_WRONG, STATUS_FAILED, STATUS_TIMEOUT, STATUS_SKIPPED};

typedef struct {
    const CaseResult *first;
    Strings variants;
    size_t cases;
} Group;

typedef LIST(Group *) Groups;

/* Skipped cases go by their reason. Bad ones go by their variant, since a reason such as a checksum
 * differs from case to case. */
static Groups groups_of(Arena *arena, const Dataset *dataset, Status status) {
    const CaseResults *lists[] = {&dataset->cases, &dataset->limits};
    Groups groups = {0};
    HashIndex index = {0};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        LIST_EACH (result, *lists[list]) {
            if (result->status != status || result->pending)
                continue;
            const char *variant = result->sweep_case->variant->name;
            Hash key = hash_string(0, status == STATUS_SKIPPED ? result->reason : variant);
            Group *group = hash_index_get(&index, key);
            if (!group) {
                group = arena_new(arena, Group);
                group->first = result;
                hash_index_set(&index, key, group);
                list_push(arena, &groups, group);
            }
            strings_add_once(arena, &group->variants, variant);
            group->cases++;
        }
    }
    hash_index_release(&index);
    return groups;
}

static const char *describe(Arena *arena, const Sweep *sweep, const Group *group, size_t width) {
    const CaseResult *first = group->first;
    Text text = {0};
    text_printf(&text, "%s: ", capitalised(arena, status_name(first->status)));
    if (first->status == STATUS_SKIPPED) {
        for (size_t i = 0; i < group->variants.count && i < MOST_VARIANTS_NAMED; i++)
            text_printf(&text, "%s%s", i ? ", " : "", group->variants.items[i]);
        text_printf(&text, "%s (%zu case%s)",
                    group->variants.count > MOST_VARIANTS_NAMED ? " and others" : "", group->cases,
                    plural(group->cases));
    } else {
        text_add(&text,
                 case_name(arena, sweep, first->sweep_case, axes_that_vary(sweep), VOICE_SPOKEN));
        if (group->cases > 1)
            text_printf(&text, ", and %zu more of its cases", group->cases - 1);
    }
    if (first->reason)
        text_printf(&text, ": %s", text_shortened(arena, first->reason, width));
    return text_finish(&text, arena);
}

Troubles troubles_of(Arena *arena, const Analysis *analysis, size_t most, size_t width) {
    Troubles troubles = {0};
    Text rest = {0};
    bool rest_is_bad = false;
    for (size_t i = 0; i < COUNT_OF(by_gravity); i++) {
        bool is_bad = by_gravity[i] != STATUS_SKIPPED;
        size_t unnamed = 0;
        Groups groups = groups_of(arena, analysis->dataset, by_gravity[i]);
        LIST_EACH (group, groups) {
            if (troubles.count < most)
                list_push(arena, &troubles,
                          (Trouble){describe(arena, analysis->sweep, *group, width), is_bad});
            else
                unnamed += (*group)->cases;
        }
        if (unnamed)
            text_printf(&rest, "%s%zu %s", rest.length ? ", " : "Other cases: ", unnamed,
                        status_name(by_gravity[i]));
        rest_is_bad = rest_is_bad || (unnamed && is_bad);
    }
    if (rest.length)
        list_push(arena, &troubles, (Trouble){text_finish(&rest, arena), rest_is_bad});
    LIST_EACH (notice, analysis->dataset->notices)
        list_push(arena, &troubles, (Trouble){*notice, false});
    return troubles;
}
