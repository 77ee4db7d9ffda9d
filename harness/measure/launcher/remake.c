#include "measure/launcher/remake.h"

#include "base/clock.h"
#include "base/elf_file.h"
#include "base/files.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef enum {
    FILE_UNSEEN,
    FILE_WRITTEN, /* before make asked about it */
    FILE_OURS,
    FILE_OLD,
    FILE_OLD_PROGRAM,
} Standing;

enum { FAILED_MAKE = -1 };

typedef struct {
    uint64_t path; /* its hash, or 0 in a free slot */
    Standing standing;
    Remaking pass; /* in which it was noted */
    pid_t make;    /* the last that was told that it is old, FAILED_MAKE, or 0 if it is not old */
} Note;

/* The notes are a hash table in a sparse memory file. In the launcher's own memory they would add
 * to the peak of every later child. */
static int notes = -1;
static Remaking pass;
static int64_t began_ns;

bool remake_begin(Remaking remaking) {
    pass = remaking;
    began_ns = clock_ns(CLOCK_REALTIME_COARSE);
    if (pass != REMAKE_ALL)
        return true;
    if (notes < 0)
        notes = memfd_create("notes", MFD_CLOEXEC);
    return ftruncate(notes, 0) == 0;
}

typedef struct {
    char folder[PATH_MAX]; /* without links */
    off_t place;
    Note note;
} NotedFile;

static bool find_note(const char *path, NotedFile *file) {
    enum { SLOTS = 1 << 18 };
    char whole[PATH_MAX];
    if (!realpath(path, whole))
        snprintf(whole, sizeof whole, "%s", path);
    char *slash = strrchr(whole, '/');
    *slash = 0;
    if (!realpath(whole, file->folder))
        return false;
    uint64_t hash =
        XXH64(slash + 1, strlen(slash + 1), XXH64(file->folder, strlen(file->folder), 0)) | 1;
    for (file->place = (off_t)(hash / 2 % SLOTS * sizeof(Note));; file->place += sizeof(Note)) {
        file->note = (Note){0};
        if (pread(notes, &file->note, sizeof(Note), file->place) <= 0 || !file->note.path ||
            file->note.path == hash)
            break;
    }
    if (file->note.pass != pass)
        file->note = (Note){hash, file->note.standing == FILE_OLD_PROGRAM ? FILE_OURS : FILE_UNSEEN,
                            pass, 0};
    return true;
}

static void set_standing(NotedFile *file, Standing standing, pid_t make, TraceSummary *summary) {
    summary->kept_programs +=
        (standing == FILE_OLD_PROGRAM) - (file->note.standing == FILE_OLD_PROGRAM);
    summary->abandoned_files += (make == FAILED_MAKE) - (file->note.make == FAILED_MAKE);
    file->note.standing = standing;
    file->note.make = make;
    summary->has_gaps |= pwrite(notes, &file->note, sizeof(Note), file->place) != sizeof(Note);
}

/* The makefiles that CMake writes know every flag and header, so they are left to their work. */
static bool is_running(pid_t pid, const char *programs) {
    char path[64], words[512];
    snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    size_t length = file_read_start(path, words, sizeof words);
    return length > 0 && string_matches(path_last(words), programs) &&
           !memmem(words, length, "CMakeFiles/", strlen("CMakeFiles/"));
}

/* A copy of an old product is as old, unless make had it made as a target. */
void remake_note_write(pid_t pid, const char *path, TraceSummary *summary) {
    NotedFile file;
    if (!pass || !find_note(path, &file) ||
        (file.note.standing == FILE_UNSEEN && is_running(pid, "cp|rsync|git")))
        return;
    summary->has_remade |= file.note.standing >= FILE_OLD;
    set_standing(&file, file.note.standing <= FILE_WRITTEN ? FILE_WRITTEN : FILE_OURS, 0, summary);
}

/* As by tar, mv or a script that copies a folder. A file server has a clock of its own, so the date
 * must also differ from that of the file's last change. */
static bool came_with_old_date(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 &&
           memcmp(&status.st_mtim, &status.st_ctim, sizeof status.st_mtim) != 0 &&
           status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec < began_ns;
}

/* make also asks about each program that it starts. */
void remake_note_run(const char *path, TraceSummary *summary) {
    NotedFile file;
    if (pass && find_note(path, &file) && file.note.standing == FILE_OLD_PROGRAM)
        set_standing(&file, FILE_OURS, 0, summary);
}

void remake_note_read(const char *path, TraceSummary *summary) {
    NotedFile file;
    if (summary->abandoned_files && find_note(path, &file))
        summary->read_abandoned |= file.note.make == FAILED_MAKE;
}

/* What lies in a folder that cannot be written to is somebody else's to build. */
static Standing first_standing(const NotedFile *file, const char *path) {
    if ((file->note.standing == FILE_WRITTEN && !came_with_old_date(path)) ||
        !file_is_compiled(path) || access(file->folder, W_OK) != 0)
        return FILE_OURS;
    return access(path, X_OK) == 0 && !strstr(path_last(path), ".so") ? FILE_OLD_PROGRAM : FILE_OLD;
}

bool remake_wants_old_date(pid_t pid, const char *path, TraceSummary *summary) {
    NotedFile file;
    if (!pass || !is_running(pid, "make|gmake") || !find_note(path, &file))
        return false;
    if (file.note.standing == FILE_OURS)
        return false;
    Standing standing =
        file.note.standing >= FILE_OLD ? file.note.standing : first_standing(&file, path);
    set_standing(&file, standing, standing >= FILE_OLD ? pid : 0, summary);
    summary->failed_last &= standing < FILE_OLD;
    return standing >= FILE_OLD;
}

/* What a failed make leaves old is abandoned, until it is written or another make takes it up.
 * `make -q` answers a question with status 1. */
void remake_note_end(pid_t pid, int status, TraceSummary *summary) {
    if (!pass || (WIFEXITED(status) && WEXITSTATUS(status) <= 1))
        return;
    Note batch[1024];
    ssize_t size;
    for (off_t start = 0; (size = pread(notes, batch, sizeof batch, start)) > 0; start += size)
        for (size_t i = 0; i < (size_t)size / sizeof(Note); i++)
            if (batch[i].make == pid && batch[i].pass == pass) {
                NotedFile file = {.place = start + (off_t)(i * sizeof(Note)), .note = batch[i]};
                set_standing(&file, file.note.standing, FAILED_MAKE, summary);
                summary->failed_last = true;
            }
}

/* Dividing keeps the files in their order, so a program is still linked anew with a newer library.
 */
bool remake_give_old_date(pid_t pid, uint64_t address) {
    enum { SECOND_NS = 1000000000, DIVISOR = 1000 };
    struct timespec date;
    address += offsetof(struct stat, st_mtim);
    struct iovec here = {&date, sizeof date};
    struct iovec there = {(void *)(uintptr_t)address, sizeof date}; // NOLINT(*-no-int-to-ptr)
    if (process_vm_readv(pid, &here, 1, &there, 1, 0) != sizeof date)
        return false;
    date.tv_nsec = (date.tv_sec % DIVISOR * SECOND_NS + date.tv_nsec) / DIVISOR;
    date.tv_sec /= DIVISOR;
    return process_vm_writev(pid, &here, 1, &there, 1, 0) == sizeof date;
}
