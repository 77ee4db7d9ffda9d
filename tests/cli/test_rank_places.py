"""Where the real launchers put ranks on made-up machines, and what the ranks are given."""

import json
import re
import subprocess
from collections import Counter, namedtuple

import pytest
from hardware import build_pretend_cpus, hwloc_xml, pretend_cores, server
from harness_helpers import record_lines
from launchers import AS_ROOT, IMPLEMENTATIONS, Mpi
from support import SWEEPBENCH, shell

MACHINE = server(sockets=2, cores=6, interleaved=True)
Rank = namedtuple("Rank", "cores binding")
SHOW = 'echo "$OMPI_COMM_WORLD_RANK$PMI_RANK $OMP_PROC_BIND $("$1" doctor --cpus)"'


@pytest.fixture(scope="module")
def pretend_cpus(tmp_path_factory):
    return build_pretend_cpus(tmp_path_factory.mktemp("cpus"))


@pytest.fixture(params=IMPLEMENTATIONS)
def mpi(request):
    return Mpi(request.param)


@pytest.fixture
def project(project, pretend_cpus):
    project.env.update(
        AS_ROOT,
        HWLOC_XMLFILE=str(project.write("machine.xml", hwloc_xml(MACHINE))),
        HWLOC_THISSYSTEM="1",
        LD_PRELOAD=str(pretend_cpus),
        PRETEND_CORES=pretend_cores(MACHINE),
    )
    return project


def ranks_in(output):
    """In the order of their numbers, with their cores' positions in MACHINE."""
    ranks = {}
    for number, binding, cpus in re.findall(r"(?m)^(\d+) (\w*) .*: CPUs (\S+),", output):
        ends = [[int(end) for end in part.split("-")] for part in cpus.split(",")]
        cpus = {cpu for part in ends for cpu in range(part[0], part[-1] + 1)}
        ranks[int(number)] = Rank([i for i, c in enumerate(MACHINE) if cpus & {*c.cpus}], binding)
    return [ranks[number] for number in range(len(ranks))]


def run_ranks(project, launcher, threads=None, **settings):
    arguments = [str(SWEEPBENCH), "{threads}"] if threads else [str(SWEEPBENCH)]
    variant = shell("a", SHOW, *arguments, launcher=launcher, **settings)
    project.configure(repeats=1, variants=[variant], **({"threads": threads} if threads else {}))
    project.call("run")
    return ranks_in(record_lines(project, "sample")[-1]["stdout"])


def run_alone(project, launcher):
    command = [*launcher, "sh", "-c", SHOW, "sh", SWEEPBENCH]
    return ranks_in(subprocess.check_output(command, env=project.env, text=True))


def cores_of(ranks):
    return [rank.cores for rank in ranks]


def is_confined(project):
    return "confined" in project.summary()[0]["flags"]


@pytest.mark.parametrize(("count", "threads"), [(2, 2), (3, 1), (3, 2), (2, 5), (4, 3)])
def test_spread_shares_the_ranks_out_among_the_sockets(project, mpi, count, threads):
    ranks = run_ranks(project, [mpi.mpirun, "-n", str(count)], threads)
    assert len({core for rank in ranks for core in rank.cores}) == count * threads
    assert all(len(rank.cores) == threads and rank.binding == "spread" for rank in ranks)
    on_socket = Counter(MACHINE[core].socket for rank in ranks for core in rank.cores)
    assert sorted(on_socket.values()) == [count // 2 * threads, (count + 1) // 2 * threads]


def test_close_fills_one_socket_first(project, mpi):
    ranks = run_ranks(project, [mpi.mpirun, "-n", "2"], 2, placement="close")
    assert cores_of(ranks) == [[0, 1], [2, 3]]


def test_one_rank_can_have_cores_of_two_sockets(project, mpi):
    (rank,) = run_ranks(project, [mpi.mpirun, "-n", "1"], 8)
    assert len(rank.cores) >= 8 and rank.binding == "spread" and not is_confined(project)


def test_ranks_that_straddle_sockets_never_bind_threads_to_the_same_cores(project, mpi):
    ranks = run_ranks(project, [mpi.mpirun, "-n", "3"], 4)
    if mpi.name == "openmpi5":
        assert ranks == [Rank([*range(12)], "")] * 3
    else:
        assert ranks == [Rank([*range(first, first + 4)], "spread") for first in (0, 4, 8)]
    assert not is_confined(project)


@pytest.mark.parametrize("count", ["1", "4"])
def test_with_an_unknown_number_of_threads_the_launcher_is_left_to_itself(project, mpi, count):
    launcher = [mpi.mpirun, "-n", count]
    assert run_ranks(project, launcher) == run_alone(project, launcher)


def test_a_number_of_threads_among_the_launchers_options_is_seen(project, mpi):
    given = (
        ["-genv", "OMP_NUM_THREADS", "3"] if mpi.name == "mpich" else ["-x", "OMP_NUM_THREADS=3"]
    )
    assert cores_of(run_ranks(project, [mpi.mpirun, *given, "-n", "2"])) == [[0, 1, 2], [6, 7, 8]]


@pytest.mark.parametrize("where", ["option", "env", "exported"])
def test_a_users_own_binding_holds_and_ranks_that_share_cores_leave_threads_free(
    project, mpi, where
):
    unit = "package" if mpi.name == "openmpi5" else "socket"
    variable = {
        "openmpi4": "OMPI_MCA_hwloc_base_binding_policy",
        "openmpi5": "PRTE_MCA_hwloc_default_binding_policy",
        "mpich": "HYDRA_BINDING",
    }[mpi.name]
    mapping = {"PRTE_MCA_rmaps_default_mapping_policy": unit}
    own = {variable: unit} | (mapping if mpi.name == "openmpi5" else {})
    launcher = [mpi.mpirun, "-n", "4", *(["--bind-to", unit] if where == "option" else [])]
    project.env.update(own if where == "exported" else {})
    ranks = run_ranks(project, launcher, 1, env=own if where == "env" else {})
    project.env.update(own if where == "env" else {})
    assert ranks == run_alone(project, launcher) and len(ranks[0].cores) == 6
    assert not is_confined(project)


def test_exporting_a_binding_makes_the_results_stale(project):
    run_ranks(project, [Mpi("openmpi4").mpirun, "-n", "2"], 1)
    project.env["PRTE_MCA_rmaps_default_mapping_policy"] = ":oversubscribe"
    assert "1 stored" in project.call("plan").stdout
    project.env["OMPI_MCA_hwloc_base_binding_policy"] = "none"
    assert "1 stale" in project.call("plan").stdout


@pytest.mark.parametrize(
    ("name", "options", "threads", "flags", "is_stale"),
    [
        ("openmpi4", "-n 2", 2, [], False),
        ("openmpi5", "-n 2", 2, [], False),
        ("mpich", "-n 2", 2, [], True),
        ("mpich", "-n 2", 6, [], False),
        ("mpich", "-n 1", 8, [], False),
        ("openmpi5", "-n 1", 8, [], True),
        ("openmpi4", "-n 3", 1, [], True),
        ("openmpi4", "-n 2", None, [], True),
        ("openmpi4", "-n 1 -host localhost", 2, [], True),
        ("mpich", "-n 1 -host localhost", 2, [], False),
        ("mpich", "-n 2 -bind-to core", 1, [], False),
        ("mpich", "-n 2 -ppn 2", 1, ["confined"], True),
    ],
)
def test_what_0_2_0_measured_is_stale_only_if_its_ranks_have_moved(
    project, name, options, threads, flags, is_stale
):
    run_ranks(project, [Mpi(name).mpirun, *options.split()], threads)
    (path,) = project.results.glob("*.jsonl")
    header, case, sample = (record_lines(project, kind)[0] for kind in ("run", "case", "sample"))
    lines = [header | {"version": "0.2.0"}, case, sample | {"flags": flags}]
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    plan = project.call("plan").stdout
    assert f" {is_stale:d} stale" in plan and ("placement has changed" in plan) == is_stale
    project.call("run")
    assert [row["run"] for row in project.samples()] == ["2" if is_stale else "1"]
