"""Builds run side by side, but never beside a sample or where they could spoil each other."""

import itertools
import os
import shutil
import signal
import sys
import tempfile

import pytest
from harness_helpers import kernel_times_by, record_lines, take_calls, wait_until
from support import UNTRACED

WRITE_PROGRAM = 'echo "echo sweepbench: kernel_s=$1.0e-6" >'


def configure(project, steps=f"{WRITE_PROGRAM} p", build=(), count=7, **settings):
    """The build of T runs the steps, and leaves a script that prints T microseconds."""
    log = project.folder / "calls.log"
    project.write("build.sh", f'echo begin $1 >>"{log}"\n{steps}\necho end $1 >>"{log}"\n')
    variant = {
        "name": "v",
        "build": ["sh", "build.sh", "{T}", *build],
        "command": ["sh", "-c", f'echo sample >>"{log}"; . "$0"', "{build_dir}/p"],
        **settings,
    }
    project.configure(tuning={"T": list(range(1, count + 1))}, repeats=1, variants=[variant])


def wait_for_company(project, count):
    """Steps in which each build but the first waits until that many have begun."""
    begun = project.folder / "begun"
    begun.mkdir()
    return f"""
        : >"{begun}/$1"
        for i in $(seq 200); do
            case $(ls "{begun}" | wc -l) in 1) break;; esac
            [ $(ls "{begun}" | wc -l) -ge {count} ] && break
            sleep 0.05
        done
        {WRITE_PROGRAM} p"""


def most_at_a_time(project):
    calls = [call.split()[0] for call in take_calls(project)]
    under_way = [*itertools.accumulate({"begin": 1, "end": -1}.get(call, 0) for call in calls)]
    assert all(n == 0 for call, n in zip(calls, under_way, strict=True) if call == "sample")
    return max(under_way)


def assert_each_has_its_program(project, count=7):
    expected = {(str(T),): pytest.approx(T * 1e-6) for T in range(1, count + 1)}
    assert kernel_times_by(project, "T") == expected


@pytest.mark.parametrize("command", ["run", "tune"])
def test_builds_run_together_and_never_beside_a_sample(project, command):
    configure(project, wait_for_company(project, 4))
    project.call(command, "--jobs", "3")
    assert most_at_a_time(project) == 3
    assert_each_has_its_program(project)


def test_a_file_that_is_sought_in_vain_is_no_shared_place(project):
    """As it starts, the CUDA driver tries to open a file for writing that only a profiler makes."""
    seek = f'{sys.executable} -Ic "import sys; open(sys.argv[1], \'r+\')" "$0.absent" 2>/dev/null'
    configure(project, seek + wait_for_company(project, 4), count=4)
    project.call("run", "--jobs", "3")
    assert most_at_a_time(project) == 3


def configure_compiler(project, steps, words=(), count=4):
    """The build is a script named nvcc. Its steps begin once `count` builds have, or after 10 s."""
    log, begun = project.folder / "calls.log", project.folder / "begun"
    begun.mkdir()
    project.write(
        "nvcc",
        f"""#!/bin/sh
        [ $1 = --version ] && exit
        echo begin $1 >>"{log}"; : >"{begun}/$1"
        for i in $(seq 200); do [ $(ls "{begun}" | wc -l) -ge {count} ] && break; sleep 0.05; done
        {steps}
        echo end $1 >>"{log}"
        """,
    )
    (project.folder / "nvcc").chmod(0o755)
    variant = {
        "name": "v",
        "build": ["{config_dir}/nvcc", "{T}", *words],
        "command": ["sh", "-c", f'echo sample >>"{log}"; . "$0"', "{build_dir}/p"],
    }
    project.configure(tuning={"T": list(range(1, count + 1))}, repeats=1, variants=[variant])


def assert_all_were_built_once_and_together(project, count=4):
    calls = [call.split()[0] for call in take_calls(project)]
    assert calls[: 2 * count] == ["begin"] * count + ["end"] * count
    assert set(calls[2 * count :]) == {"sample"}
    assert_each_has_its_program(project, count)


@pytest.mark.parametrize("command", ["run", "tune"])
def test_a_compiler_runs_beside_others_whatever_its_temporary_files(project, command):
    with tempfile.TemporaryDirectory() as folder:
        steps = f"""
            : 3<>"{folder}/stays"
            : 3<>"$0.goes"; rm -f "$0.goes"
            {WRITE_PROGRAM} p"""
        configure_compiler(project, steps)
        project.call(command, "--jobs", "4")
    assert_all_were_built_once_and_together(project)


def test_a_compiler_that_leaves_a_file_in_the_project_runs_alone(project):
    configure_compiler(project, f'{WRITE_PROGRAM} "$0.out"; sleep 0.05; cp "$0.out" p')
    project.call("run", "--jobs", "4")
    assert_each_has_its_program(project, 4)


@pytest.mark.skipif(not shutil.which("nvcc"), reason="there is no nvcc")
def test_the_real_nvcc_runs_beside_others(project):
    project.write("k.cu", "__global__ void k(int *x) { *x = VALUE; }\n")
    steps = f'"{shutil.which("nvcc")}" -arch=native -DVALUE=$1 -cubin "$2" -o k || exit'
    configure_compiler(project, f"{steps}\n{WRITE_PROGRAM} p", ["{config_dir}/k.cu"], count=2)
    project.call("run", "--jobs", "2")
    assert_all_were_built_once_and_together(project, 2)


def test_a_search_builds_and_runs_no_more_than_it_tries(project):
    configure(project, count=40)
    project.call("tune", "--jobs", "4", "--cases", "10")
    calls = take_calls(project)
    assert sum(call.startswith("begin") for call in calls) == 10
    # Each try of a script is traced, which takes a process of its own.
    assert calls.count("sample") <= len(record_lines(project, "sample")) + 10


@pytest.mark.parametrize(
    "how",
    [
        {"build": ["{config_dir}"]},
        {"steps": f'{WRITE_PROGRAM} "$0.out"; sleep 0.02; cp "$0.out" p'},
        {"steps": f'{WRITE_PROGRAM} "$0.out"; sleep 0.02; mv "$0.out" p'},
        UNTRACED,
    ],
)
def test_builds_that_may_write_to_one_place_run_alone(project, how):
    configure(project, **how)
    project.call("run", "--jobs", "4")
    assert most_at_a_time(project) == 1
    assert_each_has_its_program(project)


def test_builds_that_turn_out_to_share_a_file_are_made_again(project):
    first = project.folder / "first"
    steps = f"""
        if mkdir "{first}"; then {WRITE_PROGRAM} p
        else {WRITE_PROGRAM} "$0.out"; sleep 0.1; cp "$0.out" p; fi"""
    configure(project, steps, count=4)
    project.call("run", "--jobs", "4")
    assert_each_has_its_program(project, 4)


def test_a_build_that_runs_out_of_memory_in_company_is_made_again(project):
    steps = f"""
        mkdir "{project.folder}/first" || ! mkdir "{project.folder}/again$1" ||
            {{ echo out of memory >&2; exit 1; }}
        {WRITE_PROGRAM} p"""
    configure(project, steps, count=3)
    project.call("run", "--jobs", "2")
    assert_each_has_its_program(project, 3)


def is_alive(pid):
    return os.path.exists(f"/proc/{pid}")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL, "budget"])
def test_no_build_outlives_the_run(project, ending):
    pids, go = project.folder / "pids", project.folder / "go"
    hang = (
        f'mkdir "{project.folder}/first" || [ -d "{go}" ] || {{ echo $$ >>"{pids}"; sleep 100; }}'
    )
    configure(project, f"{hang}\n{WRITE_PROGRAM} p", count=4)
    process = project.start("run", "--jobs", "3", *["--budget", "2s"] * (ending == "budget"))
    if ending != "budget":
        wait_until(lambda: pids.exists() and len(pids.read_text().split()) == 3, "the builds")
        process.send_signal(ending)
    process.communicate(timeout=30)
    started = pids.read_text().split() if pids.exists() else []
    wait_until(lambda: not any(map(is_alive, started)), "the end of the builds")
    go.mkdir()
    project.call("run")
    assert_each_has_its_program(project, 4)


def test_a_bad_number_of_jobs_is_refused(project):
    configure(project)
    assert "--jobs: expected a whole number" in project.call("run", "--jobs", "0", status=2).stderr
