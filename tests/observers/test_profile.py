"""The `profile` observer on real programs. How much time goes where depends on the machine's load,
so these tests ask only where it goes; tests/bench/profile.py has the shares."""

import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from observing import HERE, compile_to, gaps, stored_samples

FLAGS = {
    "libgomp": ["gcc", "-fopenmp"],
    "libomp": ["clang", "-fopenmp"],
    "pthreads": ["gcc", "-pthread"],
    "tbb": ["g++", "-ltbb"],
}
HABITS = ["sleeps", "fills-pipe", "keeps-errno", "blocks-signals", "forks", "has-tiny-stack"]
HABITS += ["rewrites-mmap"]


def line_of(source, comment):
    lines = (HERE / source).read_text().splitlines()
    number = next(i for i, line in enumerate(lines, 1) if line.endswith(f"/* {comment} */"))
    return source, str(number)


def observe(project, command, observers="profile", **variant):
    """The timed sample is of no interest here, so it does nothing."""
    skip = '[ -z "$SWEEPBENCH_TRACER_FOLDER" ] && echo "sweepbench: kernel_s=1e-6" || exec "$@"'
    variant |= {"name": "it", "command": command, "launcher": ["sh", "-c", skip, "sh"]}
    project.configure(variants=[variant], threads=[4], repeats=1, observe=observers)
    project.call("run")
    samples = [sample for sample in stored_samples(project) if "observed" in sample]
    assert {sample["status"] for sample in samples} == {"ok"}
    return [sample["observed"]["profile"] for sample in samples]


def totals(profiles, number, *names):
    """The sums of one of the rows' numbers by place, the largest first."""
    sums = Counter()
    for row in (row for profile in profiles for row in profile.get("lines", [])):
        row = row | {"file": Path(row["file"]).name}
        sums[tuple(row.get(name) for name in names or ("file", "line"))] += row[number]
    return [place for place, seconds in sums.most_common() if seconds > 0]


def planted(project, framework, *flags):
    compiler, flag = FLAGS[framework]
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    header = [compiler, "-E", "-include", "tbb/global_control.h", "-xc++", "/dev/null"]
    if framework == "tbb" and subprocess.run(header, capture_output=True).returncode:
        pytest.skip("TBB is not installed")
    return compile_to(project.folder / "planted", compiler, "planted.c", flag, *flags)


@pytest.fixture(scope="module")
def bystander(tmp_path_factory):
    path = tmp_path_factory.mktemp("bystander") / "bystander"
    return compile_to(
        path, "cc", "bystander.c", "-g", "-D_GNU_SOURCE", "-pthread", "-ldl", "-Wl,-z,now"
    )


@pytest.mark.parametrize("framework", FLAGS)
def test_work_is_put_on_the_users_line(project, framework):
    profiles = observe(project, [planted(project, framework, "-g"), "imbalance", "{threads}", "30"])
    assert totals(profiles, "work_s")[0] == line_of("planted.c", "imbalance")


# The other two yield as they spin, so on a loaded machine no tick need find them at their locks.
@pytest.mark.parametrize("framework", ["libgomp", "pthreads"])
def test_a_wait_is_put_on_the_line_that_takes_the_lock(project, framework):
    profiles = observe(project, [planted(project, framework, "-g"), "lock", "{threads}", "60"])
    assert line_of("planted.c", "lock") in totals(profiles, "waiting_s")
    assert totals(profiles, "work_s", "function")[0] == ("queue",)


@pytest.mark.parametrize("observers", [["profile"], ["openmp", "profile"]])
def test_threads_that_sleep_at_a_critical_section_are_seen(project, observers):
    command = [planted(project, "libgomp", "-g"), "lock", "{threads}", "60"]
    profiles = observe(project, command, observers, env={"OMP_WAIT_POLICY": "passive"})
    assert totals(profiles, "waiting_s")[0] == line_of("planted.c", "lock")


def test_rusts_own_files_are_passed_over(project):
    if not shutil.which("rustc"):
        pytest.skip("rustc is not installed")
    program = project.folder / "planted"
    build = ["rustc", "-O", "-g", "--edition=2021", HERE / "planted.rs", "-o", program]
    subprocess.run(build, check=True)
    profiles = observe(project, [str(program), "lock", "{threads}", "60"])
    assert totals(profiles, "waiting_s")[0] == line_of("planted.rs", "lock")


def test_the_timed_part_is_found_from_the_programs_clock(project):
    profiles = observe(project, [planted(project, "pthreads", "-g"), "set-up", "{threads}", "30"])
    assert totals(profiles, "work_s")[0] == line_of("planted.c", "set-up")
    assert totals(profiles, "timed_work_s")[0] == line_of("planted.c", "imbalance")
    for profile in profiles:
        set_up = next(
            row for row in profile["lines"] if row["serial_s"] > 0 and "set_up" in row["function"]
        )
        assert set_up["timed_work_s"] <= 0.011 < set_up["work_s"]


@pytest.mark.parametrize(("flags", "function"), [([], "uneven"), (["-s"], "planted")])
def test_without_debug_information_it_gives_the_function_or_the_program(project, flags, function):
    profiles = observe(project, [planted(project, "pthreads", *flags), "imbalance", "4", "30"])
    assert totals(profiles, "work_s", "function", "file", "line")[0] == (function, "planted", None)


def test_the_serial_part_of_a_stripped_program_is_not_taken_for_imbalance(project):
    profiles = observe(project, [planted(project, "pthreads", "-s"), "set-up", "{threads}", "30"])
    assert totals(profiles, "serial_s", "function")[0] == ("planted",)


def test_the_lambda_of_a_std_thread_is_the_users(project):
    if not shutil.which("g++"):
        pytest.skip("g++ is not installed")
    program = compile_to(project.folder / "lambda", "g++", "lambda.cc", "-g", "-pthread")
    assert line_of("lambda.cc", "lock") in totals(observe(project, [program]), "waiting_s")


def test_the_workers_of_a_pool_of_processes_are_sampled(project):
    script = (
        "import multiprocessing as m; m.get_context('fork').Pool(2).map(sum, [range(10**7)] * 2)"
    )
    for profile in observe(project, [sys.executable, "-c", script]):
        assert profile["sampled_cpu_s"] > 0.05 and profile["lines"]


@pytest.mark.parametrize("habit", HABITS)
def test_a_program_is_sampled_and_not_disturbed(project, bystander, habit):
    profiles = observe(project, [bystander, habit])
    assert line_of("bystander.c", "compute") in totals(profiles, "work_s")


@pytest.mark.parametrize("habit", ["unloads", "misleads-unwinders"])
def test_unwinding_neither_hangs_nor_crashes(project, bystander, habit):
    assert ("bystander.c",) in totals(observe(project, [bystander, habit]), "work_s", "file")


def test_a_program_that_handles_our_signal_never_gets_it(project, bystander):
    observe(project, [bystander, "handles-signals"])
    assert "handles SIGURG itself" in gaps(project)["it"]


def test_a_static_program_is_said_to_be_out_of_reach(project):
    observe(project, [planted(project, "pthreads", "-static"), "balanced", "4", "200"])
    assert "linked statically" in gaps(project)["it"]


def test_a_program_whose_libraries_load_slowly_is_within_reach(project):
    library = compile_to(project.folder / "libslow.so", "cc", "slow_library.c", "-shared", "-fPIC")
    program = planted(project, "pthreads", "-g", "-Wl,--no-as-needed", library)
    profiles = observe(project, [program, "imbalance", "{threads}", "30"])
    assert totals(profiles, "work_s")[0] == line_of("planted.c", "imbalance")
