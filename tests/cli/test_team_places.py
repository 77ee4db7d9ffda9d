"""The cores that a team gets on made-up machines, as GCC's and LLVM's runtimes take them."""

import re
import shutil
import subprocess
from collections import Counter

import pytest
from hardware import Core, build_pretend_cpus, hwloc_xml, pretend_cores, server, threads_shown
from harness_helpers import record_lines
from support import REPO, shell

FAST, SLOW = ("CoreType", "IntelCore"), ("CoreType", "IntelAtom")
HYBRID = [Core(0, 0, (2 * i, 2 * i + 1), FAST) for i in range(4)]
HYBRID += [Core(0, 0, (8 + i,), SLOW) for i in range(4)]
LITTLE_FIRST = [Core(0, 0, (i,), ("LinuxCapacity", 1024 if i >= 4 else 400)) for i in range(8)]
SERVERS = {
    "blocked": server(2, 12),
    "interleaved": server(2, 12, interleaved=True),
    "four NUMA nodes": server(2, 12, numa=2, interleaved=True),
}


@pytest.fixture(scope="module")
def pretend_cpus(tmp_path_factory):
    return build_pretend_cpus(tmp_path_factory.mktemp("cpus"))


def build_show_places(compiler, folder):
    command = [compiler, "-fopenmp", REPO / "tests/show_places.c", "-o", folder / "show"]
    if not shutil.which(compiler) or subprocess.run(command).returncode:
        pytest.skip(f"{compiler} with OpenMP is not installed")
    return folder / "show"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    built = {}
    return lambda compiler: (
        built.get(compiler)
        or built.setdefault(
            compiler, build_show_places(compiler, tmp_path_factory.mktemp(compiler))
        )
    )


def use_machine(project, machine, allowed=None):
    project.env["HWLOC_XMLFILE"] = str(project.write("machine.xml", hwloc_xml(machine, allowed)))


@pytest.fixture(params=["gcc", "clang"])
def compiler(request):
    return request.param


@pytest.fixture
def teams(project, programs, pretend_cpus):
    """Runs a real OpenMP program, and gives each team's cores by its size."""

    def run(compiler, machine, threads, allowed=None, env=(), **settings):
        use_machine(project, machine, allowed)
        if allowed:
            machine = [c._replace(cpus=tuple(sorted({*c.cpus} & allowed))) for c in machine]
            machine = [core for core in machine if core.cpus]
        pretence = {
            "LD_PRELOAD": str(pretend_cpus),
            "PRETEND_CORES": pretend_cores(machine),
            "KMP_TOPOLOGY_METHOD": "flat",
            "OMP_WAIT_POLICY": "passive",
        }
        command = [str(programs(compiler)), "{threads}"]
        variant = {"name": "a", "command": command, "env": {**pretence, **dict(env)}, **settings}
        project.configure(threads=threads, repeats=1, variants=[variant])
        known = len(record_lines(project, "sample"))
        project.call("run")
        by_cpus = {core.cpus: core for core in machine}
        shown = [threads_shown(line["stdout"]) for line in record_lines(project, "sample")[known:]]
        return {len(team): [by_cpus[cpus] for _, _, cpus in team] for team in shown}

    return run


def is_even(team, machine, domain):
    counts = Counter(getattr(core, domain) for core in team)
    shares = [counts[getattr(core, domain)] for core in machine]
    return max(shares) - min(shares) <= 1


@pytest.mark.parametrize("name", SERVERS)
def test_spread_is_even_over_sockets_and_numa_nodes(teams, compiler, name):
    machine, sizes = SERVERS[name], [1, 2, 3, 4, 6, 12, 16, 24, 30, 48]
    found = teams(compiler, machine, sizes)
    assert sorted(found) == sizes
    for size, team in found.items():
        assert is_even(team, machine, "socket") and is_even(team, machine, "numa"), size
        assert len(set(team)) == min(size, 24) and max(Counter(team).values()) <= 2, size


@pytest.mark.parametrize("name", ["blocked", "interleaved"])
def test_close_fills_one_socket_first_and_shares_cores_last(teams, compiler, name):
    machine = SERVERS[name]
    found = teams(compiler, machine, [4, 16, 26], placement="close")
    assert found[4] == machine[:4] and found[16] == machine[:16]
    assert Counter(found[26]) == Counter(machine + machine[:2])


def test_fast_cores_come_first_then_efficiency_cores_then_siblings(teams, compiler):
    found = teams(compiler, HYBRID, [2, 4, 6, 10])
    assert [core.kind for core in found[2] + found[4]] == [FAST] * 6 and len(set(found[4])) == 4
    assert [core.kind for core in found[6]] == [FAST] * 4 + [SLOW] * 2 and len(set(found[6])) == 6
    assert Counter(found[10]) == Counter(HYBRID + HYBRID[:2])


def test_the_main_thread_is_on_a_fast_core_however_they_are_numbered(teams):
    found = teams("gcc", LITTLE_FIRST, [1, 8])
    assert found[1] == [LITTLE_FIRST[4]] and found[8] == LITTLE_FIRST[4:] + LITTLE_FIRST[:4]


def test_only_the_cpus_of_a_cpuset_with_holes_are_used(teams, compiler):
    allowed = {2, 4, 8, 10, 26, 34, 5, 31}  # four cores of one socket and two of the other
    found = teams(compiler, SERVERS["interleaved"], [2, 4, 6, 8], allowed)
    sockets = {size: [core.socket for core in team].count(1) for size, team in found.items()}
    assert sockets == {2: 1, 4: 2, 6: 2, 8: 2} and len(set(found[6])) == 6
    assert all(count == len(core.cpus) for core, count in Counter(found[8]).items())


def test_try_shows_where_the_threads_go(project):
    use_machine(project, SERVERS["interleaved"])
    project.configure(threads=2, variants=[shell("a", "true", "{threads}")])
    # A script may start workers of its own, so it gets a mask and its threads are not bound.
    shown = project.call("try").stdout
    assert "kept to  CPUs 0,1\n" in shown and "OMP_PROC_BIND" not in shown


def test_a_launcher_that_sets_cpus_is_given_no_list_of_them(project):
    use_machine(project, SERVERS["blocked"])
    project.write("numactl", '#!/bin/sh\nshift; exec "$@"\n', executable=True)
    variants = [
        shell(option, "true", "{threads}", launcher=["./numactl", option])
        for option in ("--cpunodebind=1", "--interleave=all")
    ]
    project.configure(threads=2, variants=variants)
    places = re.findall(r"(?:OMP_PLACES=|kept to  CPUs )(\S+)", project.call("try").stdout)
    assert places == ["0,12"]


def test_doctor_and_the_scaling_chart_show_where_the_fast_cores_end(project):
    use_machine(project, HYBRID)
    assert "Only 4 of the 8 cores are fast" in project.call("doctor").stdout
    bending = "printf 'sweepbench: kernel_s=0.%09d\\n' $((120000 / ($1 > 4 ? 5 : $1)))"
    project.configure(threads=[1, 2, 4, 8], repeats=6, variants=[shell("a", bending, "{threads}")])
    project.call("run")
    assert "100% on the 4 fast cores" in (project.reports / "index.html").read_text()
    assert "4 fast" in (project.reports / "scaling.gp").read_text()


def test_cores_that_turbo_a_little_higher_are_not_another_kind(project):
    clocks = [5200, 5200, 4900, 4900]
    use_machine(project, [Core(0, 0, (i,), ("FrequencyMaxMHz", f)) for i, f in enumerate(clocks)])
    advice = project.call("doctor").stdout
    assert '"cores" is 4' in advice and "efficiency cores" not in advice


def test_arm_servers_that_hwloc_leaves_unnamed_are_different_classes(project):
    use_machine(project, server(1, 4, smt=1))
    project.env.update(HWLOC_FSROOT=str(project.folder), HWLOC_COMPONENTS="xml,stop")
    project.write("proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n")
    project.configure(variants=[shell("a", "true")])
    project.call("run")
    assert "implementer 0x41, part 0xd0c" in record_lines(project, "run")[0]["machine"]["cpu"]
    project.write("proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd40\n")
    assert "another class of machine" in project.call("plan").stdout
