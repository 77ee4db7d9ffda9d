#include "measure/workspace.h"

#include "base/files.h"
#include "cases/folder_walk.h"
#include "measure/launcher/protocol.h"
#include "measure/source_dates.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_COPIED_BYTES = 1 << 30, MAX_PREVIEW_BYTES = 64 << 10 };

static const Replacement *replacement_at(const InputFile *file, const char *text) {
    LIST_EACH (replacement, file->replacements)
        if (*text == *replacement->find && string_starts_with(text, replacement->find))
            return replacement;
    return NULL;
}

/* It takes one pass, since a value that is put in may be the text that another replaces. */
static bool replace_all(Text *content, const InputFile *file, Error *error) {
    const char *rest = text_string(content), *end = rest + content->length;
    HashIndex found SCOPED(hash_index_release) = {0};
    Text result = {0};
    while (rest < end) {
        const Replacement *replacement = replacement_at(file, rest);
        if (!replacement) {
            text_add_char(&result, *rest++);
            continue;
        }
        hash_index_add(&found, hash_string(0, replacement->find));
        text_add(&result, replacement->with);
        rest += strlen(replacement->find);
    }
    text_release(content);
    *content = result;
    /* Every value of the axis would silently measure the same thing. */
    LIST_EACH (replacement, file->replacements)
        if (!hash_index_get(&found, hash_string(0, replacement->find)))
            return error_usage(error, "%s does not contain the text to replace: %s", file->path,
                               replacement->find);
    return true;
}

static bool write_file(const char *folder, const InputFile *file, Error *error) {
    Arena arena SCOPED(arena_release) = {0};
    Text content SCOPED(text_release) = {0};
    const char *path = path_join(&arena, folder, file->name);
    if (file->text)
        text_add(&content, file->text);
    bool ok = file->text || file_read(file->path, MAX_COPIED_BYTES, &content, error);
    ok = ok && (!file->replacements.count || replace_all(&content, file, error));
    ok = ok && folder_make(path_parent(&arena, path), error) && file_replace(path, &content, error);
    /* A template is stored as its text, which has no mode, so a script is known by its "#!". */
    if (ok && (file->path ? path_is_executable(file->path) : string_starts_with(file->text, "#!")))
        chmod(path, 0755);
    return ok;
}

static bool write_link(const char *path, const char *target, Error *error) {
    unlink(path);
    return symlink(target, path) == 0 || error_errno(error, "cannot make the link %s", path);
}

bool workspace_write(const char *folder, const InputFile *input, Error *error) {
    if (!input->path || !path_is_folder(input->path))
        return write_file(folder, input, error);
    if (input->replacements.count)
        return error_usage(error, "%s is a folder, and \"replace\" is for a file", input->path);
    Arena arena SCOPED(arena_release) = {0};
    const char *copy = path_join(&arena, folder, input->name);
    Strings names = folder_contents_to_copy(&arena, input->path);
    bool ok = folder_make(copy, error);
    LIST_EACH (name, names) {
        InputFile file = {.name = *name, .path = path_join(&arena, input->path, *name)};
        const char *path = path_join(&arena, copy, *name),
                   *target = link_within_copy(&arena, input->path, *name);
        if (target)
            ok = ok && write_link(path, target, error);
        else if (path_is_folder(file.path))
            ok = ok && folder_make(path, error);
        else
            ok = ok && write_file(copy, &file, error);
    }
    return ok && source_date_copy(copy, input->path, &names, error);
}

static bool is_empty_folder(const char *path) {
    Arena arena SCOPED(arena_release) = {0};
    return access(path, R_OK | W_OK | X_OK) == 0 && !folder_names(&arena, path).count && !errno;
}

/* Removing a folder and making it again can take longer than a short sample does. */
void workspace_clear(const char *folder) {
    if (!is_empty_folder(folder))
        folder_remove(folder);
}

bool workspace_prepare(const char *folder, const InputFiles *files, Error *error) {
    workspace_clear(folder);
    if (!folder_make(folder, error))
        return false;
    if (!is_empty_folder(folder))
        return error_machine(error, "cannot empty the working folder %s", folder);
    LIST_EACH (file, *files)
        if (!workspace_write(folder, file, error))
            return false;
    return true;
}

/* File dates move in ticks, so a quick write could leave a file with the date that it had. Setting
 * the date back by a nanosecond prevents that, and is too little to mislead `make`. */
static void date_back(const char *path, struct stat *status) {
    struct timespec date = status->st_mtim;
    date = date.tv_nsec ? (struct timespec){date.tv_sec, date.tv_nsec - 1}
                        : (struct timespec){date.tv_sec - 1, 999999999};
    if (utimensat(AT_FDCWD, path, (struct timespec[]){{.tv_nsec = UTIME_OMIT}, date}, 0) == 0)
        stat(path, status);
}

/* A file that is emptied and written again can begin as it did, as the primes up to a larger bound
 * do. Emptying a file discards even the changed pages of a private mapping, which tells that from
 * appending. */
static void plant_witness(InputMark *mark, const char *path) {
    int fd = mark->size ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return;
    char *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
    close(fd);
    if (page != MAP_FAILED) {
        mark->witness = page;
        mark->witness_byte = *page = (char)~*page;
    }
}

void workspace_release_marks(InputMarks *marks) {
    LIST_EACH (mark, *marks) {
        if (mark->witness)
            munmap(mark->witness, 1);
        if (mark->added_part)
            fclose(mark->added_part);
    }
}

InputMarks workspace_mark_inputs(const char *folder, const Variant *variant, Arena *arena) {
    InputMarks marks = {0};
    Strings paths = {0};
    LIST_EACH (rule, variant->output.metric_rules) {
        Strings matching =
            rule_reads_files(rule) ? folder_glob(arena, folder, rule->from) : (Strings){0};
        LIST_EACH (path, matching)
            strings_add_once(arena, &paths, *path);
    }
    LIST_EACH (path, paths) {
        struct stat status;
        Hash content;
        Error ignored;
        if (stat(*path, &status) != 0 || !hash_file(*path, &content, &ignored))
            continue;
        date_back(*path, &status);
        InputMark mark = {.inode = status.st_ino,
                          .date = status.st_mtim,
                          .size = (size_t)status.st_size,
                          .content = content};
        plant_witness(&mark, *path);
        list_push(arena, &marks, mark);
    }
    return marks;
}

/* The bytes are compared too, since a write through mmap need not move the date. */
static bool is_untouched_input(const char *path, const InputMarks *inputs) {
    struct stat status;
    Hash content;
    Error ignored;
    if (!inputs->count || stat(path, &status) != 0)
        return false;
    LIST_EACH (input, *inputs)
        if (input->inode == status.st_ino && input->date.tv_sec == status.st_mtim.tv_sec &&
            input->date.tv_nsec == status.st_mtim.tv_nsec)
            return hash_file(path, &content, &ignored) && content == input->content;
    return false;
}

/* A nameless file with what was appended to the marked one, or NULL if its old bytes are gone. */
static FILE *copy_added_part(const InputMark *mark, const char *path, size_t size) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED)
        return NULL;
    FILE *part = hash_bytes(0, bytes, mark->size) == mark->content
                     ? fdopen(memfd_create("added", MFD_CLOEXEC), "w")
                     : NULL;
    if (part)
        fd_write_all(fileno(part), bytes + mark->size, size - mark->size);
    munmap(bytes, size);
    return part;
}

/* The path at which to read only what the process wrote to the file. */
static const char *own_part(const char *path, const InputMarks *inputs, Arena *arena) {
    struct stat status;
    if (!inputs->count || stat(path, &status) != 0)
        return path;
    LIST_EACH (mark, *inputs) {
        if (mark->inode != status.st_ino || (size_t)status.st_size <= mark->size ||
            !mark->witness || *mark->witness != mark->witness_byte)
            continue;
        if (!mark->added_part)
            mark->added_part = copy_added_part(mark, path, (size_t)status.st_size);
        if (mark->added_part)
            return arena_printf(arena, "/proc/self/fd/%d", fileno(mark->added_part));
    }
    return path;
}

/* Files that the process did not write to are left out. They are inputs, or were left by an earlier
 * sample, and a time or a hash taken from one would be the same for any program. */
static Strings outputs_matching(const char *folder, const InputMarks *inputs, const char *pattern,
                                Arena *arena) {
    Strings paths = folder_glob(arena, folder, pattern), outputs = {0};
    LIST_EACH (path, paths)
        if (!is_untouched_input(*path, inputs))
            list_push(arena, &outputs, own_part(*path, inputs, arena));
    return outputs;
}

/* Returns whether all of the file was added. Of a long one, the two ends are. */
static bool add_file_text(Text *text, const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    off_t end = lseek(fd, 0, SEEK_END);
    bool whole = text_add_both_ends(text, fd, (uint64_t)MAX(end, 0), MOST_KEPT_AT_EACH_END, false);
    if (text->length && text->bytes[text->length - 1] != '\n')
        text_add_char(text, '\n');
    close(fd);
    return whole;
}

static OutputFile collect(const char *pattern, Strings paths, bool as_text, Arena *arena,
                          bool *cut) {
    OutputFile file = {.glob = pattern};
    Text text = {0};
    Hash digest = 0, part;
    bool all_empty = true;
    Error ignored;
    LIST_EACH (path, paths) {
        if (!hash_file(*path, &part, &ignored))
            continue;
        digest = paths.count == 1 ? part : hash_word(digest, part);
        all_empty = all_empty && part == HASH_OF_NOTHING;
        file.hash = arena_string(arena, hash_text(all_empty ? part : digest).string);
        /* The last file is always searched, since by default the last match counts. */
        bool has_room =
            text.length <= 2 * MOST_KEPT_AT_EACH_END || path == &paths.items[paths.count - 1];
        if (as_text && !(has_room && add_file_text(&text, *path)))
            *cut = true;
    }
    if (as_text && file.hash)
        file.text = text_finish(&text, arena);
    return file;
}

/* It does not count which file a line is in either, since each thread may write its own. */
static OutputFile collect_lines(const char *name, Strings paths, Arena *arena) {
    OutputFile file = {.glob = name};
    Hash digest = HASH_OF_NOTHING;
    LIST_EACH (path, paths) {
        FILE *lines = path_is_file(*path) ? fopen(*path, "re") : NULL;
        if (!lines)
            continue;
        digest = hash_lines_in_any_order(digest, lines);
        fclose(lines);
        file.hash = arena_string(arena, hash_text(digest).string);
    }
    return file;
}

void workspace_collect(const char *folder, const Variant *variant, const InputMarks *inputs,
                       Arena *arena, Output *output) {
    Strings searched = {0}, named = {0};
    LIST_EACH (rule, variant->output.metric_rules) {
        if (rule_reads_files(rule) && rule_hashes(rule) && rule->any_order)
            list_push(arena, &output->files,
                      collect_lines(rule->kept_as,
                                    outputs_matching(folder, inputs, rule->from, arena), arena));
        else if (rule_reads_files(rule))
            strings_add_once(arena, &named, rule->from);
        if (rule->regex.text)
            strings_add_once(arena, &searched, rule->from);
    }
    LIST_EACH (pattern, named)
        list_push(arena, &output->files,
                  collect(*pattern, outputs_matching(folder, inputs, *pattern, arena),
                          strings_contain(&searched, *pattern), arena, &output->cut));
}

const char *workspace_preview(const char *folder, const Variant *variant, Arena *arena) {
    if (!variant->process.preview)
        return NULL;
    const char *path = path_join(arena, folder, variant->process.preview);
    Text png = {0}, base64 = {0};
    Error ignored;
    if (path_is_file(path) && file_read(path, MAX_PREVIEW_BYTES, &png, &ignored) &&
        string_starts_with(text_string(&png), "\x89PNG\r\n"))
        text_add_base64(&base64, png.bytes, png.length);
    text_release(&png);
    return base64.bytes ? text_finish(&base64, arena) : NULL;
}
