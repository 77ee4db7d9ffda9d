"""Threads and ranks with fewer cores than they asked for. tests/slurm has the real launchers."""

import os
import re

import pytest
from hardware import hwloc_xml, server
from harness_helpers import flags
from support import shell

TWO_BUSY = "timeout 1 sh -c 'while :; do :; done & while :; do :; done'; true"


@pytest.fixture
def two_cores(project):
    if int(re.search(r'"cores" is (\d+)', project.call("doctor").stdout)[1]) < 2:
        pytest.skip("this CPU has no second core")
    return min(os.sched_getaffinity(0))


def test_a_launcher_that_gives_too_few_cores_is_flagged_with_the_remedy(project, two_cores):
    everywhere = ",".join(map(str, os.sched_getaffinity(0)))
    variants = [
        shell(name, "true", "{threads}", launcher=["taskset", "-c", cpus])
        for name, cpus in (("free", everywhere), ("tight", str(two_cores)))
    ]
    project.configure(threads=2, variants=variants)
    assert "widen or remove the binding" in project.call("run").stdout
    assert "confined" in flags(project, "tight") and "confined" not in flags(project, "free")
    assert f": CPUs {two_cores}, cores " in project.call("try", "--only", "tight").stdout


def test_threads_that_a_script_confines_are_seen_as_they_run(project, two_cores):
    variants = []
    for name, prefix in ("free", ""), ("tight", f"taskset -c {two_cores} "):
        project.write(name, f"#!/bin/sh\n{prefix}{TWO_BUSY}\n", executable=True)
        variants.append({"name": name, "command": [f"./{name}", "{threads}"]})
    project.configure(threads=2, repeats=1, variants=variants)
    project.call("run")
    assert "confined" in flags(project, "tight") and "confined" not in flags(project, "free")


@pytest.mark.parametrize(
    ("ranks", "placement", "confined"),
    [
        (["a: CPUs 0-1, cores 0-1", "a: CPUs 2-3, cores 2-3"], "spread", False),
        (["a: CPUs 0-1, cores 0-1", "b: CPUs 0-1, cores 0-1"], "spread", False),
        (["a: CPUs 0,4, cores 0", "a: CPUs 1,5, cores 1"], "spread", True),
        (["a: CPUs 0-1, cores 0-1", "a: CPUs 4-5, cores 0-1"], "none", True),
        (["a: CPUs 0-3, cores 0-3"] * 2, "spread", False),  # their threads are left unbound
        (["a: CPUs 0-3, cores 0-3"] * 2, "none", False),
    ],
)
def test_ranks_of_two_threads_need_two_cores_of_their_own(project, ranks, placement, confined):
    project.env["HWLOC_XMLFILE"] = str(project.write("machine.xml", hwloc_xml(server(1, 4))))
    lines = "".join(f"echo '{line}'\n" for line in ranks)
    project.write("mpirun", f"#!/bin/sh\n{lines}", executable=True)
    variant = shell("a", "true", "{threads}", launcher=["./mpirun", "-n", "2"], placement=placement)
    project.configure(threads=2, variants=[variant])
    project.call("run")
    assert ("confined" in flags(project, "a")) == confined


def test_ranks_whose_threads_the_user_binds_to_the_same_cores_are_confined(project):
    project.env["HWLOC_XMLFILE"] = str(project.write("machine.xml", hwloc_xml(server(1, 4))))
    project.write("mpirun", "#!/bin/sh\n" + "echo 'a: CPUs 0-3, cores 0-3'\n" * 2, executable=True)
    launcher, env = ["./mpirun", "-n", "2"], {"OMP_PROC_BIND": "close"}
    variant = shell("a", "true", "{threads}", launcher=launcher, env=env)
    project.configure(threads=2, variants=[variant])
    project.call("run")
    assert "confined" in flags(project, "a")
