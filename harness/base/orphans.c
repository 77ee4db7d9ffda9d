#include "base/orphans.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static Pids earlier_children;

static pid_t parent_of(const char *pid) {
    char path[300], stat[512] = "";
    snprintf(path, sizeof path, "/proc/%s/stat", pid);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return -1;
    const char *name_end = read(fd, stat, sizeof stat - 1) > 0 ? strrchr(stat, ')') : NULL;
    close(fd);
    return name_end && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : -1;
}

static bool is_adopted(pid_t pid) {
    LIST_EACH (earlier, earlier_children)
        if (*earlier == pid)
            return false;
    return true;
}

/* Mostly there are none, which the kernel can say without a walk through /proc. */
Pids orphans_list(Arena *arena) {
    Pids children = {0};
    siginfo_t any;
    DIR *processes =
        waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) == 0 ? opendir("/proc") : NULL;
    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        if (pid > 0 && parent_of(entry->d_name) == getpid() && is_adopted(pid))
            list_push(arena, &children, pid);
    }
    if (processes)
        closedir(processes);
    return children;
}

void orphans_adopt(void) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    free(earlier_children.items);
    earlier_children = (Pids){0};
    earlier_children = orphans_list(NULL);
}

/* Killing a child hands over its own children in turn, so this goes on until none is left. The
 * wait is for any, since a traced process ends only once its tracer has reaped all its threads. */
void orphans_end(void) {
    for (bool killed = true; killed;) {
        Pids children = orphans_list(NULL);
        killed = false;
        LIST_EACH (pid, children)
            if (kill(*pid, SIGKILL) == 0)
                killed = true;
        for (int flags = __WALL; killed && waitpid(-1, NULL, flags) > 0;)
            flags |= WNOHANG;
        free(children.items);
    }
}
