"""The kernels find the memory limit of their control group, wherever it was set."""

import subprocess

import pytest
from support import REPO

MAIN = r"""
#include "common/cgroup.h"
#include <stdio.h>
int main(int argc, char **argv) { printf("%zd", cgroup_memory_limit(argv[1], argv[2])); }
"""
NO_LIMIT = -1


@pytest.fixture(scope="module")
def finder(tmp_path_factory):
    program = tmp_path_factory.mktemp("cgroup") / "finder"
    sources = [REPO / "kernels/common/cgroup.c", "-x", "c", "-"]
    command = ["cc", "-D_GNU_SOURCE", f"-I{REPO}/kernels", *sources, "-o", program]
    subprocess.run(command, input=MAIN, text=True, check=True)
    return program


SETUPS = {
    "container": ("0::/\n", {"memory.max": 500}, 500),
    "systemd": (
        "0::/user.slice/run.scope\n",
        {"user.slice/memory.max": 900, "user.slice/run.scope/memory.max": 300},
        300,
    ),
    "Slurm, which limits the job above the task": (
        "0::/slurm/job_7/step_0/task_0\n",
        {"slurm/job_7/memory.max": 200, "slurm/job_7/step_0/task_0/memory.max": "max"},
        200,
    ),
    "version 1": (
        "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7/step_0\n0::/\n",
        {
            "memory/memory.limit_in_bytes": 9223372036854771712,
            "memory/slurm/job_7/memory.limit_in_bytes": 400,
            "memory/other/memory.limit_in_bytes": 1,
        },
        400,
    ),
    "version 1 in a container": ("4:memory:/docker/ab\n", {"memory/memory.limit_in_bytes": 7}, 7),
    "no limit": ("0::/a\n", {"a/memory.max": "max", "b/memory.max": 1}, NO_LIMIT),
    "a line of another form": ("nonsense\n", {"memory.max": 1}, NO_LIMIT),
}


@pytest.mark.parametrize("name", SETUPS)
def test_the_tightest_limit_is_found(finder, name, tmp_path):
    membership, files, expected = SETUPS[name]
    (tmp_path / "cgroup").write_text(membership)
    for path, limit in files.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f"{limit}\n")
    assert int(subprocess.check_output([finder, tmp_path / "cgroup", tmp_path])) == expected
