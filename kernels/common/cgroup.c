#include "common/cgroup.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A missing file and the word "max" both mean that there is no limit. */
static size_t read_limit(const char *path) {
    char line[32];
    FILE *file = fopen(path, "r");
    size_t limit = file && fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
    if (file)
        fclose(file);
    return limit > 0 ? limit : SIZE_MAX;
}

/* Shortens `group` up to the root. A container may have only that root mounted, as its own. */
static size_t tightest_limit(const char *mount, const char *tree, char *group, const char *name) {
    size_t tightest = SIZE_MAX;
    for (;;) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s/%s", mount, tree, group, name);
        size_t limit = read_limit(path);
        tightest = limit < tightest ? limit : tightest;
        char *slash = strrchr(group, '/');
        if (!slash)
            return tightest;
        *slash = '\0';
    }
}

/* A line is "ID:CONTROLLERS:GROUP". Version 2 of control groups names no controllers. */
static size_t limit_of_line(const char *mount, char *line) {
    strsep(&line, ":");
    const char *controllers = strsep(&line, ":");
    char *group = strsep(&line, "\n");
    if (!group)
        return SIZE_MAX;
    if (*controllers == '\0')
        return tightest_limit(mount, "", group, "memory.max");
    if (strstr(controllers, "memory"))
        return tightest_limit(mount, "/memory", group, "memory.limit_in_bytes");
    return SIZE_MAX;
}

size_t cgroup_memory_limit(const char *membership, const char *mount) {
    size_t tightest = SIZE_MAX;
    FILE *file = fopen(membership, "r");
    if (!file)
        return tightest;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        size_t limit = limit_of_line(mount, line);
        tightest = limit < tightest ? limit : tightest;
    }
    fclose(file);
    return tightest;
}
