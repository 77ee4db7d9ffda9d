#include "report/folder.h"

#include "base/files.h"
#include "base/hash.h"
#include "results/machine_name.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static const char LIST_NAME[] = ".files";
/* It has one line: the id of a run that the report showed, a space, and its machines. */
static const char SUBJECT_NAME[] = ".subject";
static const char FAILURES[] = "failures/";
enum { LONGEST_LIST = 256 << 20 };

/* The list may have come with a copied folder, so it must not be able to point outside it. */
static bool could_be_ours(const char *name) {
    if (string_starts_with(name, FAILURES))
        name += strlen(FAILURES);
    return *name && *name != '.' && !strchr(name, '/');
}

static void read_list(ReportFolder *folder) {
    Text list = {0};
    Error none_yet;
    file_read(path_join(&folder->arena, folder->path, LIST_NAME), LONGEST_LIST, &list, &none_yet);
    char *rest = text_finish(&list, &folder->arena);
    for (char *name; (name = strsep(&rest, "\n"));)
        if (could_be_ours(name))
            list_push(&folder->arena, &folder->earlier, name);
}

bool report_folder_open(ReportFolder *folder, const char *path, Error *error) {
    *folder = (ReportFolder){.path = path, .lock = -1};
    if (!folder_make(path, error))
        return false;
    /* Some network file systems cannot lock a folder; each file is still replaced whole. */
    folder->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->lock >= 0)
        flock(folder->lock, LOCK_EX);
    folder_remove_leftovers(path);
    folder_remove_leftovers(path_join(&folder->arena, path, FAILURES));
    read_list(folder);
    return true;
}

static const char *add_to_list(ReportFolder *folder, const char *name) {
    list_push(&folder->arena, &folder->current, arena_string(&folder->arena, name));
    return path_join(&folder->arena, folder->path, name);
}

bool report_folder_write(ReportFolder *folder, const char *name, Text *content, Error *error) {
    const char *path = add_to_list(folder, name);
    bool ok =
        folder_make(path_parent(&folder->arena, path), error) && file_replace(path, content, error);
    text_release(content);
    return ok;
}

const char *report_folder_claim(ReportFolder *folder, const char *name) {
    const char *path = add_to_list(folder, name);
    unlink(path);
    return path;
}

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

bool report_folder_note_subject(const ReportFolder *folder, const Dataset *dataset, Arena *arena,
                                Strings *notices, Error *error) {
    if (!dataset->runs.count)
        return true;
    const char *path = path_join(arena, folder->path, SUBJECT_NAME),
               *machines = machines_of(arena, dataset);
    const char *before = file_first_line(arena, path);
    Text text SCOPED(text_release) = {0};
    if (before && !is_same_subject(arena, before, dataset, machines)) {
        text_printf(&text, "this replaces the report in %s, which was of other results (from ",
                    folder->path);
        text_add_one_line(&text, strchr(before, ' ') + 1);
        text_add(&text,
                 "); --dir puts a report elsewhere, and `report A B` shows two side by side");
        list_push(arena, notices, text_finish(&text, arena));
    }
    text_printf(&text, "%s %s\n", dataset->runs.items[dataset->runs.count - 1]->id, machines);
    return file_replace(path, &text, error);
}

bool report_folder_finish(ReportFolder *folder, Error *error) {
    HashIndex kept SCOPED(hash_index_release) = {0};
    Text list SCOPED(text_release) = {0};
    LIST_EACH (name, folder->current) {
        hash_index_set(&kept, hash_string(0, *name), folder);
        text_printf(&list, "%s\n", *name);
    }
    LIST_EACH (name, folder->earlier)
        if (!hash_index_get(&kept, hash_string(0, *name)))
            unlink(path_join(&folder->arena, folder->path, *name));
    rmdir(path_join(&folder->arena, folder->path, FAILURES));
    return file_replace(path_join(&folder->arena, folder->path, LIST_NAME), &list, error);
}

void report_folder_close(ReportFolder *folder) {
    if (folder->lock >= 0)
        close(folder->lock);
    arena_release(&folder->arena);
}
