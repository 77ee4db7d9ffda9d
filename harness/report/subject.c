#include "report/subject.h"

#include "base/files.h"
#include "results/machine_name.h"

#include <string.h>

/* The file has one line: the id of a run that the report showed, a space, and its machines. */
static const char FILE_NAME[] = ".subject";

static const char *machines_of(Arena *arena, const Dataset *dataset) {
    Strings names = {0};
    LIST_EACH (run, dataset->runs)
        strings_add_once(arena, &names, machine_name(arena, &(*run)->machine, true));
    return strings_joined(arena, &names, ", ");
}

static bool is_same_subject(Arena *arena, const char *line, const Dataset *dataset,
                            const char *machines) {
    const char *space = strchr(line, ' ');
    return !space ||
           (string_equal(space + 1, machines) &&
            strings_contain(&dataset->run_ids, arena_copy(arena, line, (size_t)(space - line))));
}

bool report_note_subject(const char *folder, const Dataset *dataset, Arena *arena, Strings *notices,
                         Error *error) {
    if (!dataset->runs.count)
        return true;
    const char *path = path_join(arena, folder, FILE_NAME), *machines = machines_of(arena, dataset);
    const char *before = file_first_line(arena, path);
    Text text = {0};
    if (before && !is_same_subject(arena, before, dataset, machines)) {
        text_printf(&text, "this replaces the report in %s, which was of other results (from ",
                    folder);
        text_add_one_line(&text, strchr(before, ' ') + 1);
        text_add(&text,
                 "); --dir puts a report elsewhere, and `report A B` shows two side by side");
        list_push(arena, notices, text_finish(&text, arena));
    }
    text_printf(&text, "%s %s\n", dataset->runs.items[dataset->runs.count - 1]->id, machines);
    bool ok = file_replace(path, &text, error);
    text_release(&text);
    return ok;
}
