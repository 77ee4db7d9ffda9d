"""The `mpi` observer, on programs that keep their own account under each real implementation."""

import json
import re
import shutil
import subprocess

import pytest
from launchers import AS_ROOT, IMPLEMENTATIONS, QUICK_START, Mpi, own_account
from observing import HERE, compile_to, findings, gaps, stored_samples, table_rows
from support import REPO, shell


@pytest.fixture
def project(project):
    project.env.update(AS_ROOT, **QUICK_START, OMPI_MCA_rmaps_base_oversubscribe="1")
    return project


@pytest.fixture(scope="module")
def open_mpi():
    return Mpi("openmpi4")


@pytest.fixture(scope="module")
def ranks(open_mpi, tmp_path_factory):
    return open_mpi.compile(HERE / "ranks.c", tmp_path_factory.mktemp("mpi") / "ranks", "-fopenmp")


def observe(project, mpi, command):
    """Gives what `try` saw of two ranks, and what they printed meanwhile."""
    log = project.folder / "printed"
    launcher = ["sh", "-c", f'"$@" >"{log}"', "sh", mpi.mpirun, "-n", "2"]
    variant = {"name": "a", "command": [*launcher, *command]}
    project.configure(variants=[variant], observe="mpi")
    (seen,) = re.findall(r"(?m)^  mpi +(.*)", project.call("try").stdout)
    return seen, log.read_text()


def command_in(language, mpi, folder):
    if language == "Python":
        python = mpi.program("python3")
        if subprocess.run([python, "-c", "import mpi4py"]).returncode:
            pytest.skip("mpi4py is not installed")
        return [python, str(HERE / "ranks.py")]
    source, *flags = language.split()
    if source.endswith(".F90") and not shutil.which("gfortran"):
        pytest.skip("gfortran is not installed")
    return [mpi.compile(HERE / source, folder / "ranks", *flags), "400", "3", "100"]


@pytest.mark.parametrize(
    ("name", "language"),
    [
        *((name, it) for name in IMPLEMENTATIONS for it in ("ranks.c", "ranks.F90", "Python")),
        ("openmpi4", "ranks.F90 -DMODULE=mpi_f08 -DF08"),
        ("openmpi4", "ranks.c -fno-plt -Wl,-z,now,-z,relro"),
    ],
)
def test_balance_and_communication_are_those_of_the_programs_own_account(project, name, language):
    mpi = Mpi(name)
    seen, printed = observe(project, mpi, command_in(language, mpi, project.folder))
    seen = {key: float(value) for key, value in re.findall(r"(\w+)=(\S+)", seen)}
    own = own_account(printed)
    assert own["rank_balance"] < 0.9 and own["comm_efficiency"] < 0.9
    assert seen == pytest.approx(own, abs=0.02)


@pytest.mark.parametrize(
    ("twist", "reason"),
    [("listener", "several threads of a rank call MPI"), ("no-finalize", "MPI_Finalize")],
)
def test_a_rank_that_cannot_be_followed_gives_no_figures(project, twist, reason):
    mpi = Mpi("mpich")
    program = mpi.compile(HERE / "ranks.c", project.folder / "ranks")
    command = [program, "100", "1", "0", twist]
    launcher = [mpi.mpirun, "-n", "1"]
    variant = {"name": "a", "launcher": launcher, "command": command, "exit_codes": [0, 1]}
    project.configure(variants=[variant], observe="mpi", repeats=1)
    project.call("run")
    assert reason in gaps(project)["a"] and project.summary()[0]["rank_balance"] == ""


def test_a_rank_that_sleeps_between_polls_is_waiting(project, open_mpi, ranks):
    seen, _ = observe(project, open_mpi, [str(ranks), "600", "19", "0", "poller"])
    assert float(re.search(r"rank_balance=(\S+)", seen)[1]) == pytest.approx(10 / 19, abs=0.1)


def test_two_jobs_in_one_sample_are_not_taken_for_one(project, open_mpi, ranks):
    twice = shell("a", '"$@" && "$@"', open_mpi.mpirun, "-n", "1", ranks, "1", "1", "0")
    project.configure(variants=[twice], observe="mpi")
    assert "more than one MPI job" in project.call("try").stdout


WITHOUT_MPI = """#include <dlfcn.h>
#include <stdio.h>
int MPI_Init(void *, void *) __attribute__((weak));
int main(void) {
    printf("%d %d\\n", MPI_Init ? MPI_Init(0, 0) : -1, !!dlsym(dlopen(0, RTLD_LAZY), "MPI_Send"));
    return !dlopen("libm.so.6", RTLD_NOW);
}"""


def test_a_program_that_looks_for_mpi_finds_none(project):
    source = project.write("plain.c", WITHOUT_MPI)
    subprocess.run(["cc", source, "-ldl", "-o", project.folder / "plain"], check=True)
    project.configure(variants=[{"name": "a", "command": ["./plain"]}], observe="mpi", repeats=1)
    project.call("run")
    assert [sample["stdout"] for sample in stored_samples(project)] == ["-1 0\n"] * 2
    assert "no call of MPI_Init" in gaps(project)["a"]


PROFILED = """#include <mpi.h>
#include <stdio.h>
int MPI_Barrier(MPI_Comm ranks) { puts("wrapped"); return PMPI_Barrier(ranks); }
int main(void) {
    int (*volatile finalize)(void) = MPI_Finalize;
    MPI_Init(0, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    return finalize();
}"""


def test_a_programs_own_wrappers_and_pointers_to_functions_keep_working(project, open_mpi):
    source = project.write("own.c", PROFILED)
    program = open_mpi.compile(source, project.folder / "own", "-fno-pie", "-no-pie")
    seen, printed = observe(project, open_mpi, [program])
    assert printed == "wrapped\n" * 2 and "rank_balance=" in seen


GARBLED = """#include "mpi_file.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
static void leave(const char *name, int64_t span_ns, int64_t in_mpi_ns) {
    MpiFile file = {{.ranks = 2}, span_ns, .functions = {{1, in_mpi_ns, "MPI_Barrier"}}};
    fwrite(&file, sizeof file, 1, fopen(name, "w"));
}
int main(void) {
    const char *folder = getenv(TRACER_FOLDER_VARIABLE);
    if (folder && chdir(folder) == 0) {
        leave("0.mpi", 4000, 1000);
        leave("1.mpi", 1000, 5000);
    }
}"""


def test_a_rank_with_more_time_in_mpi_than_in_all_has_no_useful_time(project):
    """One rank's useful time is 3 µs of 4, and the other's is none rather than -4 µs."""
    source = project.write("garbled.c", GARBLED)
    program = compile_to(project.folder / "garbled", "cc", source, f"-I{REPO}/tracers")
    project.configure(variants=[{"name": "a", "command": [program]}], observe="mpi", repeats=1)
    project.call("run")
    (row,) = project.summary()
    assert (row["rank_balance"], row["comm_efficiency"]) == ("0.5", "0.75")


def test_the_new_columns_follow_all_that_0_2_0_wrote(project):
    variant = shell("a", "echo rate 1", metrics={"rate": {"regex": "rate (.*)"}})
    project.configure(variants=[variant], repeats=1)
    project.call("run")
    columns = list(project.summary()[0])
    assert columns.index("rate_lo") == columns.index("gpu_d2h_bytes") + 1
    assert columns.index("mpi_s") > columns.index("rate_speedup_hi")


def test_a_rank_with_most_of_the_work_is_imbalance_between_ranks(project, open_mpi, ranks):
    launcher = [open_mpi.mpirun, "-n", "{ranks}"]
    variant = {"name": "a", "launcher": launcher, "command": [ranks, "600", "19", "0"]}
    project.configure(
        tuning={"ranks": [1, 2]},
        scaling_axis="ranks",
        variants=[variant | {"env": {"OMP_NUM_THREADS": "1"}}],
        observe=["mpi", "openmp"],
        repeats=1,
    )
    project.call("run")
    (finding,) = [text for text in findings(project) if "largest cause" in text]
    assert "imbalance between its ranks" in finding and "is MPI_Allreduce" in finding
    # The table is of the best tuning, which load can decide. Each rank makes one such call.
    (winner,) = json.loads(project.call("export", "--format", "best").stdout)
    best = str(winner["tuning"]["ranks"])
    assert ["MPI_Allreduce", best] in [row[-3:-1] for row in table_rows(project, "costliest MPI")]
