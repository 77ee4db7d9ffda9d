"""The `openmp` observer on each way to start, wait and end, under both runtimes."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from observing import OPENMP_COLUMNS, compile_to, gaps, stored_samples
from support import BUILD, Project, shell

# Each construct's regions, and the units of work that it does. See constructs.c.
UNEVEN = {
    "plain": (1, 4),
    "barrier": (1, 4),
    "alternating_regions": (2, 8),
    "alternating_loops": (1, 8),
    "dynamic_loops": (2, 8),
    "guided_loops": (2, 8),
    "runtime_loops": (3, 12),
    "sections": (1, 4),
    "old_entry": (1, 4),
    "tasks_in_barrier": (1, 4),
    "tasks_at_end": (1, 4),
    "task_wait": (1, 4),
    "task_loop": (1, 4),
    "task_reduction": (1, 4),
    "critical": (2, 8),
    "locks": (2, 8),
    "failed_test_lock": (1, 4),
    "ordered": (1, 4),
    "ordered_skipped": (1, 4),
    "soft_pause": (2, 8),
    "doacross": (1, 4),
    "nested_alone": (1, 4),
    "two_leaders": (2, 8),
    "forked": (2, 0),
}
OTHERS = ["even", "own_spin_wait", "nested_teams", "exit_in_region", "no_region"]
OTHERS += ["child_between", "hard_pause"]
# A thread that spins while it waits is the hard case, as its CPU clock runs on.
TWO_THREADS = {"OMP_NUM_THREADS": "2", "OMP_WAIT_POLICY": "active"}
TWO_THIRDS = pytest.approx(2 / 3, abs=0.03)


def observe(project, *variants):
    # The timed samples are of no interest here, so they do nothing.
    launcher = ["sh", "-c", '[ -z "$SWEEPBENCH_TRACER_FOLDER" ] || exec "$@"', "sh"]
    threaded = [{"env": TWO_THREADS, "launcher": launcher, **variant} for variant in variants]
    project.configure(variants=threaded, repeats=1, observe="openmp")
    project.call("run")
    return project.by_variant()


@pytest.fixture(scope="module", params=["gcc", "clang"])
def compiler(request):
    if not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    return request.param


@pytest.fixture(scope="module")
def program(compiler, tmp_path_factory):
    path = tmp_path_factory.mktemp(compiler) / "constructs"
    return compile_to(path, compiler, "constructs.c", "-fopenmp")


@pytest.fixture(scope="module")
def observed(program, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("sweep"))
    # A variant fails if the tracer keeps it from doing all of its work.
    variants = [
        shell(name, f'[ "$($1 {name})" = "units {units}" ]', program)
        for name, (_, units) in UNEVEN.items()
    ]
    variants += [{"name": name, "command": [program, name]} for name in OTHERS]
    return observe(project, *variants), gaps(project)


@pytest.mark.parametrize("construct", UNEVEN)
def test_load_balance_is_true(observed, construct):
    rows, reasons = observed
    row = rows[construct]
    assert float(row["load_balance"]) == TWO_THIRDS
    assert int(row["omp_regions"]) == UNEVEN[construct][0]
    assert float(row["parallel_s"]) >= 0.024
    assert construct not in reasons


@pytest.mark.parametrize("construct", ["even", "own_spin_wait"])
def test_even_work_and_a_programs_own_spinning_read_as_balanced(observed, construct):
    assert float(observed[0][construct]["load_balance"]) > 0.97


def test_nested_teams_have_a_time_but_no_balance(observed):
    rows, reasons = observed
    assert (rows["nested_teams"]["omp_regions"], rows["nested_teams"]["load_balance"]) == ("1", "")
    assert "nested" in reasons["nested_teams"]


@pytest.mark.parametrize(
    ("construct", "reason"),
    [("exit_in_region", "in the middle of a parallel region"), ("no_region", "no parallel region")],
)
def test_what_was_not_seen_is_empty_with_its_reason(observed, construct, reason):
    rows, reasons = observed
    assert rows[construct]["status"] == "ok"
    assert [rows[construct][column] for column in OPENMP_COLUMNS] == ["", "", ""]
    assert reason in reasons[construct]


def test_a_child_between_its_parents_regions_adds_to_them(observed):
    row = observed[0]["child_between"]
    assert row["omp_regions"] == "3"
    assert float(row["parallel_s"]) >= 0.25


def test_a_hard_pause_loses_no_region_in_silence(observed, compiler):
    rows, reasons = observed
    assert rows["hard_pause"]["omp_regions"] == {"gcc": "2", "clang": ""}[compiler]
    assert ("omp_pause_hard" in reasons.get("hard_pause", "")) == (compiler == "clang")


MAIN_WITH_LIBRARY = """
#include <omp.h>
#include <unistd.h>
int run_construct(const char *name);
int main(void) {
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel
    {
#pragma omp barrier
        omp_set_nest_lock(&lock);
        usleep(100000);
        omp_unset_nest_lock(&lock);
    }
    return run_construct("locks") != 8 || run_construct("doacross") != 4;
}
"""


@pytest.mark.skipif(not shutil.which("clang"), reason="clang is not installed")
def test_a_program_and_its_library_keep_their_own_runtimes(project, compiler):
    other = {"gcc": "clang", "clang": "gcc"}[compiler]
    library = compile_to(
        project.folder / "lib.so", other, "constructs.c", "-fopenmp", "-shared", "-fPIC"
    )
    source = project.write("main.c", MAIN_WITH_LIBRARY)
    program = compile_to(project.folder / "both", compiler, source, "-fopenmp", library)
    row = observe(project, {"name": "both", "command": [program], "timeout": 60})["both"]
    assert row["omp_regions"] == "4"


OLD_DLSYM = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
/* Before glibc 2.36, RTLD_NEXT gave the oldest version. */
void *dlsym(void *handle, const char *name) {
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "%s");
    if (handle == RTLD_NEXT && strstr(name, "nest_lock"))
        return dlvsym(handle, name, "OMP_1.0");
    return real(handle, name);
}
"""


def test_a_nest_lock_under_an_old_glibc(project):
    libc = subprocess.check_output(["gcc", "-print-file-name=libc.so.6"], text=True).strip()
    version = re.search(r" dlsym@@(\S+)", subprocess.check_output(["nm", "-D", libc], text=True))
    if not version:
        pytest.skip("this glibc is itself an old one, which every test of locks runs on")
    source = project.write("old.c", OLD_DLSYM % version[1])
    old = compile_to(project.folder / "old.so", "gcc", source, "-shared", "-fPIC")
    source = project.write("main.c", MAIN_WITH_LIBRARY)
    library = compile_to(
        project.folder / "lib.so", "gcc", "constructs.c", "-fopenmp", "-shared", "-fPIC"
    )
    program = compile_to(project.folder / "nested", "gcc", source, "-fopenmp", library)
    variant = {"name": "old", "command": [program], "timeout": 20}
    # The wrong version never wakes a thread that sleeps, but one that spins would get through.
    env = {**TWO_THREADS, "OMP_WAIT_POLICY": "passive", "LD_PRELOAD": old}
    row = observe(project, {**variant, "env": env})["old"]
    assert row["omp_regions"] == "4"


def python_loading(*libraries):
    """A variant that fails unless each library does all of its work when Python loads it."""
    script = (
        "import ctypes, sys\n"
        "for library in [ctypes.CDLL(path) for path in sys.argv[1:]]:\n"
        "    assert [library.run_construct(name) for name in (b'barrier', b'locks')] == [4, 8]"
    )
    return {"name": "python", "command": [sys.executable, "-S", "-c", script, *libraries]}


def test_a_runtime_that_python_loads_privately(project, compiler):
    flags = ("-fopenmp", "-shared", "-fPIC")
    library = compile_to(project.folder / "lib.so", compiler, "constructs.c", *flags)
    row = observe(project, python_loading(library))["python"]
    assert (float(row["load_balance"]), row["omp_regions"]) == (TWO_THIRDS, "3")


def test_two_extensions_keep_their_own_copies_of_libgomp(project):
    flags = ("-fopenmp", "-shared", "-fPIC", "-Wl,-rpath,$ORIGIN")
    first = Path(compile_to(project.folder / "first.so", "gcc", "constructs.c", *flags))
    libgomp = subprocess.check_output(["gcc", "-print-file-name=libgomp.so.1"], text=True).strip()
    # Wheels rename the copy that they carry, as is done here.
    for source, name in ((Path(libgomp), "libgomq.so.1"), (first, "second.so")):
        renamed = source.read_bytes().replace(b"libgomp.so.1\0", b"libgomq.so.1\0")
        (project.folder / name).write_bytes(renamed)
    row = observe(project, python_loading(str(first), str(project.folder / "second.so")))["python"]
    assert (float(row["load_balance"]), row["omp_regions"]) == (TWO_THIRDS, "6")


def test_a_static_program_runs_unseen(project):
    program = compile_to(project.folder / "static", "gcc", "constructs.c", "-fopenmp", "-static")
    row = observe(project, {"name": "static", "command": [program, "plain"]})["static"]
    assert (row["status"], row["parallel_s"]) == ("ok", "")
    assert "linked statically" in gaps(project)["static"]


def test_a_program_under_address_sanitizer_still_starts(project):
    flags = ("-fopenmp", "-fsanitize=address", "-O0")
    program = compile_to(project.folder / "checked", "gcc", "constructs.c", *flags)
    env = {**TWO_THREADS, "ASAN_OPTIONS": "detect_leaks=0"}
    row = observe(project, {"name": "asan", "command": [program, "plain"], "env": env})["asan"]
    assert row["omp_regions"] == "1"


def test_gccs_code_on_llvms_runtime_is_counted_once(project):
    libomp = subprocess.check_output(["gcc", "-print-file-name=libomp.so.5"], text=True).strip()
    if not Path(libomp).is_absolute():
        pytest.skip("libomp is not installed")
    flags = ("-fopenmp", "-Wl,--as-needed", libomp)
    program = compile_to(project.folder / "mixed", "gcc", "constructs.c", *flags)
    row = observe(project, {"name": "mixed", "command": [program, "alternating_loops"]})["mixed"]
    assert (float(row["load_balance"]), row["omp_regions"]) == (TWO_THIRDS, "1")


def test_every_process_of_a_sample_counts(project, program):
    rows = observe(
        project,
        shell("in-turn", "$1 plain; $1 plain; $1 plain", program),
        shell("together", "$1 plain & $1 plain & wait", program),
        shell("two-nodes", "OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_LOCAL_SIZE=1 $1 plain", program),
    )
    assert [row["omp_regions"] for row in rows.values()] == ["3", "2", ""]
    assert float(rows["in-turn"]["parallel_s"]) >= 3 * 0.024
    assert float(rows["together"]["load_balance"]) == TWO_THIRDS
    assert "other nodes" in gaps(project)["two-nodes"]


def test_the_tracer_stands_in_for_every_way_into_a_region_and_in_libgomps_versions():
    def functions(library):
        symbols = subprocess.check_output(["nm", "-D", "--defined-only", library], text=True)
        return set(re.findall(r" T (GOMP_\S+)", symbols))

    libgomp = subprocess.check_output(["gcc", "-print-file-name=libgomp.so.1"], text=True).strip()
    theirs, ours = functions(libgomp), functions(BUILD / "tracers" / "openmp.so")
    entries = {name for name in theirs if name.startswith("GOMP_parallel")}
    assert len(entries) >= 18
    assert entries <= ours <= theirs


@pytest.mark.parametrize("construct", ["single", "master", "empty_single"])
def test_idling_beside_a_block_is_told_from_imbalance(project, compiler, program, construct):
    """GCC leaves no trace of a master block. Load can shorten the idling, but never lengthen it."""
    observe(project, {"name": "it", "command": [program, construct]})
    seen = [it["observed"]["openmp"] for it in stored_samples(project) if "observed" in it]
    most_s = max(figures["omp_single_s"] for figures in seen)
    if construct == "empty_single" or (construct, compiler) == ("master", "gcc"):
        assert most_s == 0
    else:
        assert 0.008 < most_s < 0.024
