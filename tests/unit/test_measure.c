#include "base/files.h"
#include "measure/machine/load.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* The quota under a made-up root that holds the given files; the last name is NULL. */
static double quota_with(const NamedText *files) {
    char root[] = "/tmp/sweepbench-test-XXXXXX";
    Arena arena = {0};
    Error error;
    assert_non_null(mkdtemp(root));
    for (; files->name; files++) {
        const char *path = path_join(&arena, root, files->name);
        Text content = {0};
        text_add(&content, files->value);
        assert_true(folder_make(path_parent(&arena, path), &error) &&
                    file_replace(path, &content, &error));
        text_release(&content);
    }
    double quota = cgroup_cpu_quota(root);
    folder_remove(root);
    arena_release(&arena);
    return quota;
}

static void the_tightest_quota_on_the_way_up_counts(void **state) {
    (void)state;
    assert_true(quota_with((NamedText[]){{"proc/self/cgroup", "0::/users/kim\n"},
                                         {"sys/fs/cgroup/users/kim/cpu.max", "max 100000\n"},
                                         {"sys/fs/cgroup/users/cpu.max", "250000 100000\n"},
                                         {"sys/fs/cgroup/cpu.max", "800000 100000\n"},
                                         {0}}) == 2.5);
    assert_true(
        quota_with((NamedText[]){{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/job\n"},
                                 {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "150000\n"},
                                 {"sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "50000\n"},
                                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
                                 {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n"},
                                 {0}}) == 3);
    assert_true(isinf(quota_with((NamedText[]){{"proc/self/cgroup", "0::/\n"}, {0}})));
}

static void load_disturbs_only_when_it_is_in_the_way_or_heavy(void **state) {
    (void)state;
    Host host = {.cpu_ids.count = 16};
    assert_false(load_disturbs(&host, 0.1, 16));
    assert_true(load_disturbs(&host, 1, 16));
    assert_false(load_disturbs(&host, 1, 8));
    assert_true(load_disturbs(&host, 6, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_on_the_way_up_counts),
        cmocka_unit_test(load_disturbs_only_when_it_is_in_the_way_or_heavy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
