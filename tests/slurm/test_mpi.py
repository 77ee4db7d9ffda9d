"""A real Open MPI program over ranks by threads, under `submit` and by hand."""

import os
import re
import subprocess
from collections import Counter

import pytest
from hardware import threads_shown
from support import REPO, SWEEPBENCH, shell
from two_nodes import NODE, runs_of

MPIRUN = ["mpirun", "-n", "{ranks}"]
SRUN = ["srun", "--mpi=pmix", "-n", "{ranks}"]
CORE_OF = {cpu: core for core in NODE for cpu in core.cpus}


@pytest.fixture
def hybrid():
    """A variant that builds show_places.c, so that the other node has to see the build."""
    source = str(REPO / "tests/show_places.c")
    return lambda launcher, **settings: {
        "name": "hybrid",
        "build": ["mpicc", "-fopenmp", "-DWITH_MPI", source, "-o", "show"],
        "launcher": launcher,
        "command": ["{build_dir}/show"],
        "env": {"OMP_NUM_THREADS": "{threads}", "OMP_WAIT_POLICY": "passive"},
        **settings,
    }


def placements(samples):
    """For each sample, by its ranks and threads, the host and core of every thread."""
    found = {}
    for sample in samples:
        assert sample["status"] == "ok", sample
        ranks = int(re.search(r"^ranks (\d+)", sample["stdout"], re.MULTILINE)[1])
        threads = threads_shown(sample["stdout"])
        assert all(len({CORE_OF[cpu] for cpu in cpus}) == 1 for _, _, cpus in threads), threads
        found[ranks, len(threads) // ranks] = [(h, CORE_OF[cpus[0]]) for h, _, cpus in threads]
    return found


@pytest.mark.parametrize("launcher", [MPIRUN, SRUN], ids=["mpirun", "srun"])
def test_each_rank_has_cores_of_its_own_on_as_few_nodes_as_hold_them(
    cluster, project, hybrid, launcher
):
    project.configure(
        tuning={"ranks": [1, 2, 4]},
        threads=[1, 2, 4],
        where="ranks * threads <= 8",
        repeats=1,
        variants=[hybrid(launcher)],
    )
    assert re.findall(r": (.*)", project.call("submit").stdout) == ["1 task"] * 2 + ["the report"]
    cluster.drain()

    by_nodes = {run["machine"]["facts"]["nodes of the job"]: own for run, own in runs_of(project)}
    across = placements(by_nodes.pop("one,two"))
    (alone,) = map(placements, by_nodes.values())
    assert sorted(across) == [(2, 4), (4, 2)]
    assert sorted(alone) == [(1, 1), (1, 2), (1, 4), (2, 1), (2, 2), (4, 1)]
    for threads in [*across.values(), *alone.values()]:
        assert len(set(threads)) == len(threads)
    for threads in across.values():
        assert Counter(host for host, _ in threads) == {"one": 4, "two": 4}
    assert [core.socket for _, core in alone[2, 2]] == [0, 0, 1, 1]

    for row in project.summary():
        two_nodes = int(row["ranks"]) * int(row["threads"]) == 8
        flags = set(row["flags"].split())
        assert float(row["kernel_speedup"]) == pytest.approx(int(row["ranks"]))
        assert ("other-run" in flags) == two_nodes and not flags & {"confined", "oversubscribed"}
    for row in project.samples():
        unseen = launcher is SRUN or int(row["ranks"]) * int(row["threads"]) == 8
        assert (row["user_s"] == "") == (row["max_rss_kib"] == "") == unseen
        assert not (unseen and "other-load" in row["flags"])
    assert "nothing to submit" in project.call("submit").stderr


def test_mpirun_outside_slurm_gives_cores_to_threads_or_the_case_is_flagged(project):
    show = 'echo "$OMP_PROC_BIND"'
    variants = [
        shell(name, show, "{threads}", launcher=["mpirun", *options])
        for name, options in {
            "default": ["-n", "1"],
            "unbound": ["--bind-to", "none", "-n", "2"],
            "one core": ["--bind-to", "core", "-n", "1"],
        }.items()
    ]
    project.configure(threads=2, repeats=1, variants=variants)
    shown = project.call("try").stdout
    default, unbound, one_core = re.split(r"(?m)^(?=\S)", shown)[1:]
    assert "cores 0-1\n" in default and "OMP_PROC_BIND=spread" in default
    assert unbound.count("cores 0-3\n") == 2 and "OMP_PROC_BIND=" not in unbound
    assert ["confined" in part for part in (default, unbound, one_core)] == [False, False, True]


def test_the_reason_for_a_failure_is_mpiruns_message_or_the_programs(project):
    variants = [
        shell("slots", "true", launcher=["mpirun", "-n", "99"]),
        shell("loud", "echo no input file >&2; exit 3", launcher=["mpirun", "-n", "1"]),
        shell("silent", "exit 3", launcher=["mpirun", "-n", "1"]),
    ]
    project.configure(repeats=1, variants=variants)
    project.call("run", status=1)
    slots, loud, silent = (row["reason"] for row in project.summary())
    assert "not enough slots available" in slots and loud == "exit status 3: no input file"
    assert re.match("exit status 3: (mpirun|Primary job) .* non-zero", silent)


def test_mpirun_has_time_to_remove_its_shared_memory_after_a_timeout(project, tmp_path):
    code = "#include <mpi.h>\n#include <unistd.h>\nint main() { MPI_Init(0, 0); pause(); }"
    subprocess.run(["mpicc", "-xc", "-", "-o", tmp_path / "hang"], input=code.encode(), check=True)
    memory = tmp_path / "memory"
    memory.mkdir()
    os.utime(memory, (0, 0))
    project.env["OMPI_MCA_btl_vader_backing_directory"] = str(memory)
    variant = {"name": "a", "launcher": ["mpirun", "-n", "2"], "command": [str(tmp_path / "hang")]}
    project.configure(repeats=1, timeout=4, variants=[variant])
    project.call("run", status=1)
    assert project.summary()[0]["status"] == "timeout"
    assert memory.stat().st_mtime > 0 and not list(memory.iterdir())


def test_ranks_stay_within_the_mask_that_sweepbench_was_started_with(project):
    variant = shell("a", "true", "{threads}", launcher=["mpirun", "-n", "2"])
    project.configure(threads=1, variants=[variant])
    command = ["taskset", "-c", "2,3", SWEEPBENCH, "try"]
    shown = subprocess.check_output(command, cwd=project.folder, env=project.env, text=True)
    assert re.findall(r"CPUs (\S+),", shown) == ["2-3"] * 2 and "confined" not in shown
