"""Every launcher on the two nodes: where ranks go, and what they are given."""

import os
import re

import pytest
from launchers import IMPLEMENTATIONS, QUICK_START, Mpi, own_account
from support import REPO, SWEEPBENCH, shell
from two_nodes import runs_of

SHOW = 'echo "$OMPI_COMM_WORLD_RANK$PMI_RANK $("$1" doctor --cpus)"'
# The stand-in for ssh runs the command here, with a login's bare environment.
SSH = """#!/bin/sh
while [ "$1" != two ]; do shift; done
shift
exec env -i HOME="$HOME" PATH="$PATH" sh -c "$*"
"""


def printed(cluster, project):
    project.call("submit")
    cluster.drain()
    samples = [sample for _, own in runs_of(project) for sample in own]
    assert samples and all(sample["status"] == "ok" for sample in samples), samples
    return [sample["stdout"] for sample in samples]


@pytest.mark.parametrize("name", ["openmpi5", "mpich"])
def test_neighbours_stay_together_and_the_nodes_get_equal_shares(cluster, project, name):
    """The job has four slots on each node, which mpirun alone would fill in turn."""
    launcher = [Mpi(name).mpirun, "-n", "{ranks}"]
    variant = shell("a", SHOW, str(SWEEPBENCH), "{threads}", launcher=launcher)
    project.configure(
        tuning={"ranks": [4, 6]},
        threads=[1, 2],
        where="ranks * threads == 6 or ranks * threads == 8",
        repeats=1,
        timeout=20,
        variants=[variant],
    )
    outputs = printed(cluster, project)
    assert len(outputs) == 2
    for output in outputs:
        ranks = sorted(re.findall(r"(?m)^(\d) (\w+): .* cores ([\d-]+)", output))
        half = len(ranks) // 2
        assert [host for _, host, _ in ranks] == ["one"] * half + ["two"] * half
        expected = [{"0-1", "2-3"}] if half == 2 else [{"0", "1", "2"}, {"0", "2", "3"}]
        assert {it[2] for it in ranks[:half]} in expected
        assert {it[2] for it in ranks[half:]} in expected


def test_a_small_step_has_all_the_jobs_memory_and_variables(cluster, project):
    script = 'echo "$MODE"; scontrol show step "$SLURM_JOB_ID.$SLURM_STEP_ID"'
    launcher = ["srun", "-n", "1"]
    variant = shell("a", script, "{threads}", launcher=launcher, env={"MODE": "given"})
    exported = ",".join(cluster.env)
    slurm = {"options": [f"--export=PATH,{exported}"]}
    project.configure(threads=[1, 4], repeats=1, variants=[variant], slurm=slurm)
    for output in printed(cluster, project):
        assert output.startswith("given\n")
        assert re.search(r"mem=(\w+)", output)[1] in ("0", "40M", "80M"), output


def test_the_users_cpus_per_gpu_stand(cluster, project):
    variant = shell("a", 'echo "$SLURM_CPUS_PER_GPU"', "{threads}")
    slurm = {"options": ["--cpus-per-gpu=4"], "gpus": 1}
    project.configure(threads=2, repeats=1, variants=[variant], slurm=slurm)
    assert printed(cluster, project) == ["4\n"]


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("mpich", "nothing"),
        *(
            (name, own)
            for name in IMPLEMENTATIONS[:2]
            for own in ("nothing", "-x", "--mca", "exported")
        ),
    ],
)
def test_ranks_that_are_started_over_ssh_get_the_variables(project, name, own):
    mpi = Mpi(name)
    ssh = str(project.write(project.env["TMPDIR"] + "/ssh", SSH, executable=True))
    for pretence in "HWLOC_XMLFILE", "HWLOC_THISSYSTEM", "LD_PRELOAD":
        del project.env[pretence]
    project.env.update(
        PATH=f"{mpi.prefix}/bin:{os.environ['PATH']}",
        OMPI_MCA_plm_rsh_agent=ssh,
        PRTE_MCA_plm_ssh_agent=ssh,
        HYDRA_LAUNCHER_EXEC=ssh,
    )
    options = {"-x": ["-x", "OWN=kept"], "--mca": ["--mca", "mca_base_env_list", "OWN=kept"]}
    project.env.update({"OMPI_MCA_mca_base_env_list": "OWN=kept"} if own == "exported" else {})
    launcher = [mpi.mpirun, *options.get(own, []), "-host", "two", "-n", "1"]
    script = 'echo "$OMP_NUM_THREADS|$MODE|$LIST|$OWN|$UNDECLARED"'
    variant = shell(
        "a", script, "{threads}", launcher=launcher, env={"MODE": "a=b c", "LIST": "d;e"}
    )
    project.env["UNDECLARED"] = "local"
    project.configure(threads=3, repeats=1, timeout=30, variants=[variant])
    project.call("run")
    ((_, (sample,)),) = runs_of(project)
    kept, inherited = "kept" * (own != "nothing"), "local" * (name == "mpich")
    assert sample["stdout"] == f"3|a=b c|d;e|{kept}|{inherited}\n"


@pytest.mark.parametrize("name", [*IMPLEMENTATIONS, "srun"])
def test_the_observers_see_the_ranks_of_both_nodes(cluster, project, name):
    mpi = Mpi("openmpi4" if name == "srun" else name)
    project.env.update(QUICK_START, OMPI_MCA_btl="self,tcp", FI_PROVIDER="tcp", FI_TCP_IFACE="mpi")
    project.env.update(MPIR_CVAR_CH4_NETMOD="ofi")
    project.env["SWEEPBENCH_WORK_DIR"] = str(cluster.folder)
    program = mpi.compile(REPO / "tests/observers/ranks.c", cluster.folder / name, "-fopenmp")
    launcher = ["srun", "--mpi=pmix"] if name == "srun" else [mpi.mpirun]
    variant = {"name": "a", "launcher": [*launcher, "-n", "2"], "env": {"OMP_NUM_THREADS": "4"}}
    variant |= {"command": [program, "800", "3", "200"], "observe": ["mpi", "openmp"]}
    project.configure(repeats=1, timeout=30, variants=[variant])
    printed(cluster, project)
    ((run, samples),) = runs_of(project)
    (sample,) = [sample for sample in samples if "observed" in sample]
    assert run["machine"]["facts"]["nodes of the job"] == "one,two"
    own, (row,) = own_account(sample["stdout"]), project.summary()
    assert {key: float(row[key]) for key in own} == pytest.approx(own, abs=0.02)
    assert row["omp_regions"] == "2" and 0.6 <= float(row["parallel_s"]) < 0.8
