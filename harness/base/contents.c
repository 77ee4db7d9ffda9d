#include "base/contents.h"

#include "base/clock.h"
#include "base/files.h"

#include <inttypes.h>
#include <math.h>

typedef struct KnownFile {
    Hash path, content;
    Hash status;        /* of its stat data when it was read; 0 if it must be read again */
    unsigned looked_at; /* one more than the moment of the last look */
} KnownFile;

double file_modified_s(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (double)file_stamp(&status).modified_ns / 1e9 : -INFINITY;
}

double file_changed_s(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return -INFINITY;
    return (double)(status.st_ctim.tv_sec * INT64_C(1000000000) + status.st_ctim.tv_nsec) / 1e9;
}

bool file_is_newer(const char *path, double time_s) {
    return file_modified_s(path) > time_s;
}

static KnownFile *known_file(Contents *contents, Hash path) {
    KnownFile *file = hash_index_get(&contents->by_path, path);
    if (!file) {
        file = arena_new(&contents->arena, KnownFile);
        file->path = path;
        hash_index_set(&contents->by_path, path, file);
        list_push(&contents->arena, &contents->files, file);
    }
    return file;
}

/* The time of the last change of status cannot be set back, as the date can. */
static Hash status_digest(const struct stat *status) {
    FileStamp stamp = file_stamp(status);
    Hash digest = hash_bytes(0, &stamp, sizeof stamp);
    return hash_word(hash_word(digest, (uint64_t)status->st_ctim.tv_sec),
                     (uint64_t)status->st_ctim.tv_nsec);
}

/* A second edit within one tick of the file system's clock leaves the times as they are. Some file
 * systems count only whole seconds. */
static bool may_change_unseen(const struct stat *status) {
    double changed_s = (double)status->st_ctim.tv_sec + (double)status->st_ctim.tv_nsec / 1e9;
    double age_s = clock_seconds(CLOCK_REALTIME) - changed_s;
    double tick_s = status->st_ctim.tv_nsec ? 0.02 : 2;
    return age_s < tick_s && age_s > -tick_s;
}

Hash contents_of(Contents *contents, const char *path) {
    KnownFile *file = known_file(contents, hash_string(0, path));
    if (file->looked_at == contents->moment + 1)
        return file->content;
    file->looked_at = contents->moment + 1;
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        file->status = 0;
        file->content = CONTENT_ABSENT;
    } else if (file->status != status_digest(&status)) {
        Error ignored;
        bool is_settled = !may_change_unseen(&status);
        bool was_read = hash_file(path, &file->content, &ignored);
        file->status = was_read && is_settled ? status_digest(&status) : 0;
        file->content = was_read ? file->content : CONTENT_UNKNOWN;
        contents->has_news = true;
    }
    return file->content;
}

Hash contents_last_seen(const Contents *contents, const char *path) {
    const KnownFile *file = hash_index_get(&contents->by_path, hash_string(0, path));
    return file && file->looked_at ? file->content : CONTENT_UNKNOWN;
}

void contents_next_moment(Contents *contents) {
    contents->moment++;
}

/* A line has the hashes of a path, its stat data and its bytes, and then a hash of those three, by
 * which a damaged line is known. */
enum { LINE_WORDS = 4, WORD_BYTES = 17, LINE_BYTES = LINE_WORDS * WORD_BYTES };

static Hash line_check(const KnownFile *file) {
    return hash_word(hash_word(file->path, file->status), file->content);
}

void contents_load(Contents *contents, const char *path) {
    Text text = {0};
    Error ignored;
    file_read(path, 1 << 28, &text, &ignored);
    for (size_t at = 0; at + LINE_BYTES <= text.length; at += LINE_BYTES) {
        Hash words[LINE_WORDS];
        for (size_t i = 0; i < LINE_WORDS; i++)
            words[i] = strtoull(text.bytes + at + i * WORD_BYTES, NULL, 16);
        KnownFile saved = {.path = words[0], .status = words[1], .content = words[2]};
        if (line_check(&saved) == words[3])
            *known_file(contents, saved.path) = saved;
    }
    text_release(&text);
}

void contents_save(Contents *contents, const char *path) {
    if (!contents->has_news)
        return;
    Text text = {0};
    Error ignored;
    LIST_EACH (each, contents->files) {
        const KnownFile *file = *each;
        if (file->status)
            text_printf(&text, "%016" PRIx64 " %016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n",
                        file->path, file->status, file->content, line_check(file));
    }
    contents->has_news = !file_replace(path, &text, &ignored);
    text_release(&text);
}

void contents_release(Contents *contents) {
    hash_index_release(&contents->by_path);
    arena_release(&contents->arena);
    *contents = (Contents){0};
}
