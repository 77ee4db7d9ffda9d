#include "record/writer.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/version.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/random.h>
#include <unistd.h>

/* A written line survives any kill; syncing is for power cuts. It can take longer than a very short
 * sample does, so those share one, and a cut loses at most this much measuring. */
static const double MOST_UNSYNCED_S = 0.05;

static bool header_is_news(const Record *record, const Sweep *sweep, const Machine *machine) {
    if (!record->runs.count || !string_equal(record->config, sweep->standalone))
        return true;
    const Machine *last = &record->runs.items[record->runs.count - 1]->machine;
    return last->cores != machine->cores || last->cpus != machine->cpus;
}

void writer_begin(Writer *writer, Record *record, const Sweep *sweep, Run *run) {
    *writer = (Writer){.record = record, .sweep = sweep, .run = run, .fd = -1};
    char started[32], stamp[32];
    struct tm utc;
    gmtime_r(&(time_t){time(NULL)}, &utc);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", &utc);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", &utc);
    Hash id = hash_word((Hash)clock_ns(CLOCK_REALTIME), (uint64_t)getpid());
    if (getrandom(&id, sizeof id, GRND_NONBLOCK) < 0)
        id = hash_string(id, run->job);

    run->number = record_next_run_number(record);
    run->id = arena_string(&record->arena, hash_text(id).string);
    run->time = record_next_time(record);
    run->started = arena_string(&record->arena, started);
    run->version = sweepbench_version;
    run->commit = sweepbench_commit;

    run->file = arena_printf(&record->arena, "%04ld-%s-%.8s.jsonl", record->last_file_number + 1,
                             stamp, run->id);
    /* A task always says which class of node it was on, since `submit` cannot see that. */
    writer->must_write = run->job || header_is_news(record, sweep, &run->machine);
    format_run(&writer->pending, run, &record->fresh_marks, sweep);
}

void writer_bind(Writer *writer, const Case *sweep_case, const Binding *binding) {
    const History *history = record_history(writer->record, sweep_case);
    format_binding(&writer->pending, binding, &writer->inputs, writer->sweep, sweep_case);
    if (!history || history->version->key.whole != binding->key.whole || binding->fresh ||
        binding->retry)
        writer->must_write = true;
}

void writer_add_inputs(Writer *writer, CaseVersion *version, const InputList *inputs) {
    Binding binding = {version->sweep_case->identity, version->key, .inputs = inputs};
    format_binding(&writer->pending, &binding, &writer->inputs, writer->sweep, version->sweep_case);
    version->inputs = inputs;
    writer->must_write = true;
}

static bool make_file(Writer *writer, Error *error) {
    writer->path = path_join(&writer->record->arena, writer->record->folder, writer->run->file);
    writer->fd = open(writer->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (writer->fd < 0)
        return error_errno(error, "cannot create %s", writer->path);
    /* Without this a power cut can lose the file's name, and all its lines with it. */
    path_flush(writer->record->folder);
    return true;
}

bool writer_sync(Writer *writer, Error *error) {
    /* Writing to a deleted file succeeds, all night long. */
    if (writer->fd >= 0 && access(writer->path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return error_machine(error, "%s was removed or moved during the run", writer->path);
    if (writer->fd >= 0 && fdatasync(writer->fd) != 0 && errno != EINVAL)
        return error_errno(error, "cannot write %s", writer->path);
    writer->synced_at_s = clock_seconds(CLOCK_MONOTONIC);
    return true;
}

static bool write_pending(Writer *writer, Error *error) {
    if (!writer->path && !make_file(writer, error))
        return false;
    if (!fd_write_all(writer->fd, writer->pending.bytes, writer->pending.length))
        return error_errno(error, "cannot write %s", writer->path);
    text_truncate(&writer->pending, 0);
    return clock_seconds(CLOCK_MONOTONIC) - writer->synced_at_s < MOST_UNSYNCED_S ||
           writer_sync(writer, error);
}

bool writer_commit(Writer *writer, Error *error) {
    return !writer->must_write || write_pending(writer, error);
}

bool writer_put_off(Writer *writer, CaseVersion *version, double budget_s, Error *error) {
    version->put_off_s += budget_s;
    Binding binding = {version->sweep_case->identity, version->key,
                       .put_off_s = version->put_off_s};
    format_binding(&writer->pending, &binding, &writer->inputs, writer->sweep, version->sweep_case);
    writer->must_write = true;
    return writer_commit(writer, error);
}

bool writer_add_sample(Writer *writer, CaseVersion *version, SampleEntry *entry, Error *error) {
    entry->key = version->key.whole;
    entry->sample.run = writer->run;
    if (entry->preview_png) {
        Hash id = hash_string(0, entry->preview_png);
        entry->preview_id = arena_string(&writer->record->arena, hash_text(id).string);
        if (!hash_index_add(&writer->previews, id))
            entry->preview_png = NULL;
    }
    format_sample(&writer->pending, entry, writer->sweep);
    if (!write_pending(writer, error))
        return false;
    record_add_sample(writer->record, version, entry, writer->sweep);
    return true;
}

void writer_release(Writer *writer) {
    if (writer->fd >= 0)
        close(writer->fd);
    text_release(&writer->pending);
    hash_index_release(&writer->previews);
    input_table_release(&writer->inputs);
    *writer = (Writer){.fd = -1};
}

static int open_lock(const char *folder, int flags) {
    Arena arena SCOPED(arena_release) = {0};
    return open(path_join(&arena, folder, ".lock"), flags | O_CLOEXEC, 0666);
}

/* An fcntl lock dies with its process, is not inherited, and works over NFS. */
bool lock_acquire(const char *folder, int *fd, Error *error) {
    *fd = open_lock(folder, O_RDWR | O_CREAT);
    if (*fd < 0)
        return error_errno(error, "cannot create %s/.lock", folder);
    struct flock lock = {.l_type = F_WRLCK};
    if (fcntl(*fd, F_SETLK, &lock) == 0)
        return true;
    bool taken = errno == EACCES || errno == EAGAIN;
    fcntl(*fd, F_GETLK, &lock);
    close(*fd);
    *fd = -1;
    return !taken || error_machine(error,
                                   "the sweep in %s is already running (process %ld); `sweepbench "
                                   "status` shows its progress",
                                   folder, (long)lock.l_pid);
}

bool lock_is_held(const char *folder) {
    int fd = open_lock(folder, O_RDONLY);
    if (fd < 0)
        return false;
    struct flock lock = {.l_type = F_RDLCK};
    bool held = fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return held;
}
