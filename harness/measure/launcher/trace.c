/* A call is stopped once, on its way in. The launcher then looks at the file itself, which tells it
 * what the call will find and spares a second stop for the result. Only remake.h needs one.
 *
 * The filter is made here from the table of calls. libseccomp would need the same table, to say
 * where each call has its path, and every child's peak memory would grow by its size. */
#include "measure/launcher/trace.h"

#include "base/clock.h"
#include "base/files.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* PTRACE_GET_SYSCALL_INFO would do for every processor, but gVisor and kernels before 5.3 lack it.
 */
#if defined(__x86_64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_X86_64
typedef struct user_regs_struct Registers;
#define ARGUMENTS(r)                                                                               \
    { (r).rdi, (r).rsi, (r).rdx, (r).r10, (r).r8 }
#define RESULT(r) (r).rax
#define NUMBER(r) (r).orig_rax
#elif defined(__aarch64__)
#define OWN_ARCHITECTURE AUDIT_ARCH_AARCH64
typedef struct user_regs_struct Registers;
#define ARGUMENTS(r)                                                                               \
    { (r).regs[0], (r).regs[1], (r).regs[2], (r).regs[3], (r).regs[4] }
#define RESULT(r) (r).regs[0]
#define NUMBER(r) (r).regs[8]
#else
#define OWN_ARCHITECTURE 0
typedef uint64_t Registers;
#define ARGUMENTS(r)                                                                               \
    { r }
#define RESULT(r) (r)
#define NUMBER(r) (r)
#endif

/* What the two switches of context cost, beyond the time that the launcher can measure. */
static const int64_t SWITCHES_NS = 20000;
static const uint64_t MOST_LOG_BYTES = 256 << 20;

/* Arguments are counted from 1, and 0 means that the call has no such argument. */
typedef struct {
    int number;
    TouchKind kind;
    int path, other_path;
    TouchKind other_kind;
    int open_flags; /* they decide the kind */
    int stat_data;  /* where the call leaves a struct stat */
    int at_flags;   /* with AT_EMPTY_PATH there, it is fstat and is not stopped */
    bool is_at;     /* the argument before each path is the folder that it starts from */
    bool flags_are_in_memory;
    bool reads_link; /* realpath() asks that of each part of a path, and few are links */
} Call;

static const Call calls[] = {
    {SYS_openat, .path = 2, .is_at = true, .open_flags = 3},
    {SYS_execve, TOUCH_RUN, .path = 1},
    {SYS_execveat, TOUCH_RUN, .path = 2, .is_at = true},
    {SYS_statx, TOUCH_LOOK, .path = 2, .is_at = true, .at_flags = 3},
    {SYS_faccessat, TOUCH_LOOK, .path = 2, .is_at = true},
    {SYS_chdir, TOUCH_LOOK, .path = 1},
    {SYS_truncate, TOUCH_WRITE, .path = 1},
    {SYS_unlinkat, TOUCH_NAME, .path = 2, .is_at = true},
    {SYS_renameat2, TOUCH_NAME, .path = 2, .other_path = 4, TOUCH_NAME, .is_at = true},
    {SYS_linkat, TOUCH_NAME, .path = 4, .other_path = 2, TOUCH_READ, .is_at = true},
    {SYS_symlinkat, TOUCH_NAME, .path = 3, .is_at = true},
    {SYS_mkdirat, TOUCH_MAKE_FOLDER, .path = 2, .is_at = true},
    {SYS_readlinkat, TOUCH_LOOK, .path = 2, .is_at = true, .reads_link = true},
    {SYS_ptrace, .path = 0},
    {SYS_clone, .path = 0},
#ifdef SYS_newfstatat
    {SYS_newfstatat, TOUCH_LOOK, .path = 2, .is_at = true, .stat_data = 3, .at_flags = 4},
#endif
#ifdef SYS_renameat
    {SYS_renameat, TOUCH_NAME, .path = 2, .other_path = 4, TOUCH_NAME, .is_at = true},
#endif
#ifdef SYS_faccessat2
    {SYS_openat2, .path = 2, .is_at = true, .open_flags = 3, .flags_are_in_memory = true},
    {SYS_faccessat2, TOUCH_LOOK, .path = 2, .is_at = true},
#endif
#ifdef SYS_open
    {SYS_open, .path = 1, .open_flags = 2},
    {SYS_creat, TOUCH_WRITE, .path = 1},
    {SYS_stat, TOUCH_LOOK, .path = 1, .stat_data = 2},
    {SYS_lstat, TOUCH_LOOK, .path = 1},
    {SYS_access, TOUCH_LOOK, .path = 1},
    {SYS_readlink, TOUCH_LOOK, .path = 1, .reads_link = true},
    {SYS_mkdir, TOUCH_MAKE_FOLDER, .path = 1},
    {SYS_unlink, TOUCH_NAME, .path = 1},
    {SYS_rename, TOUCH_NAME, .path = 1, .other_path = 2, TOUCH_NAME},
    {SYS_link, TOUCH_NAME, .path = 2, .other_path = 1, TOUCH_READ},
    {SYS_symlink, TOUCH_NAME, .path = 2},
#endif
};

/* Digests of recent touches, so that a loop over the same files does not fill the log. */
static uint64_t recent[1024];

/* The threads that were last sent the signal of a crash. Only their end shows whether it was one,
 * since Java and Go handle their own, and by then their program has no name. */
static struct Fault {
    pid_t pid;
    char program[sizeof(TraceSummary){0}.crashed_program];
} faults[64];

bool trace_attach(pid_t child, Remaking remaking) {
    memset(recent, 0, sizeof recent);
    memset(faults, 0, sizeof faults);
    long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                   PTRACE_O_TRACECLONE | PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL |
                   PTRACE_O_TRACESYSGOOD;
    errno = ENOSYS;
    return OWN_ARCHITECTURE && remake_begin(remaking) &&
           ptrace(PTRACE_SEIZE, child, 0, options) == 0;
}

#define LOAD(offset) (struct sock_filter) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset)
#define RETURN(action) (struct sock_filter) BPF_STMT(BPF_RET | BPF_K, action)
#define SKIP(test, value, if_so, if_not)                                                           \
    (struct sock_filter) BPF_JUMP(BPF_JMP | (test) | BPF_K, value, if_so, if_not)

/* A stop carries the call's position in the table. */
bool trace_filter_self(bool with_links) {
    struct sock_filter code[5 * COUNT_OF(calls) + 5], *next = code;
    *next++ = LOAD(offsetof(struct seccomp_data, arch));
    *next++ = SKIP(BPF_JEQ, OWN_ARCHITECTURE, 1, 0);
    *next++ = RETURN(SECCOMP_RET_ALLOW);
    *next++ = LOAD(offsetof(struct seccomp_data, nr));
    for (uint32_t i = 0; i < COUNT_OF(calls); i++) {
        if (calls[i].reads_link && !with_links)
            continue;
        *next++ = SKIP(BPF_JEQ, (uint32_t)calls[i].number, 0, calls[i].at_flags ? 4 : 1);
        if (calls[i].at_flags) {
            *next++ = LOAD(offsetof(struct seccomp_data, args) + 8 * (calls[i].at_flags - 1u));
            *next++ = SKIP(BPF_JSET, AT_EMPTY_PATH, 0, 1);
            *next++ = RETURN(SECCOMP_RET_ALLOW);
        }
        *next++ = RETURN(SECCOMP_RET_TRACE | i);
    }
    *next++ = RETURN(SECCOMP_RET_ALLOW);
    struct sock_fprog program = {(unsigned short)(next - code), code};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return false;
    /* Without the flag some kernels slow the program down, to guard it against Spectre. Those that
     * do not know the flag refuse it. */
    if (syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) ==
        0)
        return true;
    return errno == EINVAL && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

typedef struct {
    pid_t pid;
    int log;
    TraceSummary *summary;
} Stop;

/* A 32-bit program has fewer, and the filter does not stop it. */
static bool read_registers(const Stop *stop, Registers *registers) {
    struct iovec room = {registers, sizeof *registers};
    if (ptrace(PTRACE_GETREGSET, stop->pid, NT_PRSTATUS, &room) != 0)
        return false;
    stop->summary->has_gaps |= room.iov_len != sizeof *registers;
    return room.iov_len == sizeof *registers;
}

/* A bad address is the program's own affair, and so is being killed meanwhile. */
static bool read_memory(const Stop *stop, uint64_t address, void *bytes, size_t length) {
    struct iovec here = {bytes, length};
    struct iovec there = {(void *)(uintptr_t)address, length}; // NOLINT(performance-no-int-to-ptr)
    ssize_t got = process_vm_readv(stop->pid, &here, 1, &there, 1, 0);
    stop->summary->has_gaps |= got < 0 && errno != EFAULT && errno != ESRCH;
    return got == (ssize_t)length;
}

/* No piece crosses the end of a page, after which there may be nothing to read. */
static bool read_string(const Stop *stop, uint64_t address, char string[PATH_MAX]) {
    enum { PIECE = 256 };
    for (size_t at = 0, length; at + PIECE <= PATH_MAX; at += length) {
        length = PIECE - (address + at) % PIECE;
        if (!read_memory(stop, address + at, string + at, length))
            return false;
        if (memchr(string + at, 0, length))
            return true;
    }
    return false;
}

static bool find_full_path(const Stop *stop, int folder, const char *name, char path[PATH_MAX]) {
    char link[64];
    ssize_t length = 0;
    if (*name != '/') {
        if (folder == AT_FDCWD)
            snprintf(link, sizeof link, "/proc/%d/cwd", stop->pid);
        else
            snprintf(link, sizeof link, "/proc/%d/fd/%d", stop->pid, folder);
        length = readlink(link, path, PATH_MAX - 1);
        if (length <= 0 || *path != '/')
            return false;
        path[length++] = '/';
    }
    if ((size_t)length + strlen(name) >= PATH_MAX)
        return false;
    memcpy(path + length, name, strlen(name) + 1);
    return true;
}

static bool is_made_up_by_kernel(const char *path) {
    return !strncmp(path, "/proc/", 6) || !strncmp(path, "/sys/", 5) ||
           (!strncmp(path, "/dev/", 5) && strncmp(path, "/dev/shm/", 9) != 0);
}

/* `line` is the program's name and a newline. */
static bool is_named(pid_t pid, const char *line) {
    char path[64], name[8];
    snprintf(path, sizeof path, "/proc/%d/comm", pid);
    return file_read_start(path, name, sizeof name) && !strcmp(name, line);
}

/* The filter keeps a program from gaining privileges. */
static bool would_gain_privileges(const char *path, const struct stat *status) {
    return status->st_mode & (S_ISUID | S_ISGID) ||
           getxattr(path, "security.capability", NULL, 0) > 0;
}

static void log_touch(const Stop *stop, TouchKind kind, ListingKind listing, bool may_create,
                      const char *path) {
    uint64_t digest = XXH64(path, strlen(path), kind | listing << 8),
             *slot = &recent[digest % COUNT_OF(recent)];
    if (*slot == digest || is_made_up_by_kernel(path))
        return;
    struct stat status;
    Touch touch = {.kind = kind, .listing = listing, .path_bytes = strlen(path) + 1};
    if (stat(path, &status) == 0) {
        if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
            return;
        touch.found = S_ISDIR(status.st_mode) ? FOUND_FOLDER : FOUND_FILE;
        touch.stamp = file_stamp(&status);
    } else if (may_create) {
        touch.kind = TOUCH_WRITE;
    }
    /* `git describe --dirty`, which many builds call, looks at every file of the project. */
    if (touch.found && (kind == TOUCH_LOOK || kind == TOUCH_READ) && is_named(stop->pid, "git\n"))
        return;
    TraceSummary *summary = stop->summary;
    if (kind == TOUCH_RUN && touch.found == FOUND_FILE && would_gain_privileges(path, &status))
        summary->interfered = true;
    *slot = digest;
    struct iovec parts[] = {{&touch, sizeof touch}, {(char *)path, touch.path_bytes}};
    ssize_t bytes = (ssize_t)(sizeof touch + touch.path_bytes);
    if (summary->log_bytes < MOST_LOG_BYTES &&
        pwritev(stop->log, parts, 2, (off_t)summary->log_bytes) == bytes)
        summary->log_bytes += (uint64_t)bytes;
    else
        summary->has_gaps = true;
}

static TouchKind kind_of_open(uint64_t flags) {
    if (flags & O_PATH)
        return TOUCH_LOOK;
    if ((flags & O_ACCMODE) == O_RDONLY)
        return TOUCH_READ;
    if (flags & O_TRUNC || (flags & (O_ACCMODE | O_APPEND)) == (O_WRONLY | O_APPEND))
        return TOUCH_WRITE;
    return (flags & O_ACCMODE) == O_RDWR ? TOUCH_UPDATE : TOUCH_PATCH;
}

/* These are the flags of opendir. A folder is opened with others to be flushed or returned to. make
 * lists its folder whatever it is to do. */
static ListingKind listing_of_open(pid_t pid, uint64_t flags, const char *name) {
    if (~flags & (O_DIRECTORY | O_NONBLOCK) || flags & O_PATH || is_named(pid, "make\n"))
        return LISTING_NONE;
    return *name == '/' ? LISTING_BY_FULL_PATH : LISTING_BY_NAME;
}

/* Returns whether the call must be stopped again on its way out. */
static bool log_call(const Stop *stop) {
    unsigned long position;
    Registers registers;
    if (ptrace(PTRACE_GETEVENTMSG, stop->pid, 0, &position) != 0 || position >= COUNT_OF(calls) ||
        !read_registers(stop, &registers))
        return false;
    const Call *call = &calls[position];
    const uint64_t arguments[5] = ARGUMENTS(registers);
    /* A process can have only one tracer. LeakSanitizer starts its own with CLONE_UNTRACED, so we
     * never see that one's calls, and the filter makes them fail. */
    stop->summary->interfered |=
        call->number == SYS_ptrace || (call->number == SYS_clone && arguments[0] & CLONE_UNTRACED);
    uint64_t flags = call->open_flags ? arguments[call->open_flags - 1] : 0;
    if ((call->flags_are_in_memory && !read_memory(stop, flags, &flags, sizeof flags)) ||
        (flags & O_TMPFILE) == O_TMPFILE)
        return false;
    const int places[] = {call->path, call->other_path};
    const TouchKind kinds[] = {call->open_flags ? kind_of_open(flags) : call->kind,
                               call->other_kind};
    for (size_t i = 0; i < COUNT_OF(places) && places[i]; i++) {
        char name[PATH_MAX], path[PATH_MAX];
        int folder = call->is_at ? (int)arguments[places[i] - 2] : AT_FDCWD;
        if (!read_string(stop, arguments[places[i] - 1], name) || !*name ||
            !find_full_path(stop, folder, name, path) || (call->reads_link && !path_is_link(path)))
            continue;
        log_touch(stop, kinds[i], listing_of_open(stop->pid, flags, name), flags & O_CREAT, path);
        /* Of the calls that change names, only a rename brings new bytes, to its second path. */
        if (kinds[i] == TOUCH_NAME ? i > 0 : kinds[i] >= TOUCH_UPDATE && kinds[i] <= TOUCH_WRITE)
            remake_note_write(stop->pid, path, stop->summary);
        if (kinds[i] == TOUCH_READ)
            remake_note_read(path, stop->summary);
        if (kinds[i] == TOUCH_RUN)
            remake_note_run(path, stop->summary);
        if (call->stat_data)
            return remake_wants_old_date(stop->pid, path, stop->summary);
    }
    return false;
}

static void amend_answer(const Stop *stop) {
    Registers registers;
    if (!read_registers(stop, &registers) || RESULT(registers) != 0)
        return;
    const uint64_t arguments[5] = ARGUMENTS(registers);
    for (const Call *call = calls; call < calls + COUNT_OF(calls); call++)
        if (call->stat_data && call->number == (int)NUMBER(registers))
            stop->summary->has_gaps |=
                !remake_give_old_date(stop->pid, arguments[call->stat_data - 1]);
}

/* Scripts end their own helpers with other signals, and `head` ends a pipe with one. */
static bool is_crash(int signal) {
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
           signal == SIGABRT;
}

static void note_fault(pid_t pid) {
    struct Fault *fault = &faults[(size_t)pid % COUNT_OF(faults)];
    char link[64], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", pid);
    const char *slash = readlink(link, path, sizeof path - 1) > 0 ? strrchr(path, '/') : NULL;
    fault->pid = pid;
    snprintf(fault->program, sizeof fault->program, "%s", slash ? slash + 1 : "a process");
}

void trace_handle_end(pid_t pid, int status, TraceSummary *summary) {
    remake_note_end(pid, status, summary);
    const struct Fault *fault = &faults[(size_t)pid % COUNT_OF(faults)];
    if (summary->crash_signal || fault->pid != pid || !WIFSIGNALED(status) ||
        !is_crash(WTERMSIG(status)))
        return;
    summary->crash_signal = WTERMSIG(status);
    memcpy(summary->crashed_program, fault->program, sizeof fault->program);
}

bool trace_handle_stop(pid_t pid, int status, int log, TraceSummary *summary) {
    int64_t began = clock_ns(CLOCK_MONOTONIC);
    Stop stop = {pid, log, summary};
    Registers registers;
    int event = status >> 16, signal = WSTOPSIG(status);
    bool is_paused = event == PTRACE_EVENT_STOP && signal != SIGTRAP;
    bool is_leaving_call = signal == (SIGTRAP | 0x80), stops_again = false;
    if (event == PTRACE_EVENT_SECCOMP)
        stops_again = log_call(&stop);
    else if (is_leaving_call)
        amend_answer(&stop);
    else if (event == PTRACE_EVENT_EXEC)
        read_registers(&stop, &registers);
    /* Under a tracer, even a signal that is ignored breaks off a call such as epoll_wait. */
    else if (!event && read_registers(&stop, &registers))
        summary->interfered |= (int64_t)RESULT(registers) == -EINTR;
    if (!event && is_crash(signal))
        note_fault(pid);
    summary->delay_ns += clock_ns(CLOCK_MONOTONIC) - began + SWITCHES_NS;
    if (is_paused)
        ptrace(PTRACE_LISTEN, pid, 0, 0);
    else
        ptrace(stops_again ? PTRACE_SYSCALL : PTRACE_CONT, pid, 0,
               (long)(event || is_leaving_call ? 0 : signal));
    return is_paused;
}
