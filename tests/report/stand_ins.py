"""Stand-ins for the programs of configs/examples, which print in their layouts and do no work."""

import shutil

from support import REPO

MPIRUN = '#!/bin/sh\nexport RANKS=$2\nshift 2\nexec "$@"\n'

# Each benchmark's time under gcc on one thread, and clang's speedup there.
NPB = {
    "bt": (80, 1.25),
    "cg": (30, 1),
    "ep": (20, 2),
    "ft": (16, 0.8),
    "mg": (4, 1.1),
    "sp": (60, 0.9),
}

LAMMPS = """-v x=$5 'BEGIN {
    ranks = ENVIRON["RANKS"]; threads = ENVIRON["OMP_NUM_THREADS"]
    step = x / (ranks * threads) * (1 + (threads - 1) / 100) + (ranks - 1) / 200
    printf "Loop time of %.12f on %d procs for 100 steps with %d atoms\\n",
           step * 1e-6, ranks, x * 32000
    printf "Pair    | 0 | %.12f | 1 |\\nNeigh   | 0 | %.12f | 1 |\\n", step * 5e-7, step * 2e-7
    printf "Comm    | 0 | %.12f | 1 |\\n", step * 1e-7 }'"""

LULESH = """'BEGIN {
    printf "Run completed:\\n   Final Origin Energy =  %d.000000e+05\\n", ENVIRON["RANKS"]
    printf "Grind time (us/z/c)  =  7.37 (per dom)  (  %.9f overall)\\n",
           1e-4 * (1 + (ENVIRON["RANKS"] - 1) / 252) }'"""

STREAM = r"""#include <stdio.h>
#include <stdlib.h>
int main(void) {
    const char *names[] = {"Copy:", "Scale:", "Add:", "Triad:"};
    double threads = atof(getenv("OMP_NUM_THREADS"));
    for (int i = 0; i < 4; i++)
        printf("%-11s%12.1f  0.03  0.02  0.04\n", names[i],
               (60 + 6 * i) * 1e3 * threads / (threads + 5));
    puts("Solution Validates: avg error less than 1.000000e-13 on all three arrays");
}
"""


def use_example(project, name):
    example = REPO / "configs/examples" / f"{name}.json"
    assert len(example.read_text().splitlines()) <= 40
    shutil.copy(example, project.folder / "sweep.json")
    project.env["PATH"] = f"{project.folder}/bin:{project.env['PATH']}"


def write_awk(project, path, arguments):
    project.write(path, f"#!/bin/sh\nexec awk {arguments}\n", executable=True)


def set_up_npb(project):
    """clang's advantage shrinks by 1% for each further thread."""
    use_example(project, "npb-suite")
    for bench, (seconds, speedup) in NPB.items():
        for compiler, factor in (("gcc", "1"), ("clang", f"{speedup} * 0.99 ^ (p - 1)")):
            report = '" Time in seconds = %.12f\\n Verification    =  SUCCESSFUL\\n"'
            program = f"BEGIN {{ printf {report}, {seconds}e-6 / p / ({factor}) }}"
            write_awk(project, f"{compiler}/{bench}.B.x", f"-v p=$OMP_NUM_THREADS '{program}'")


def set_up_lammps(project):
    use_example(project, "lammps")
    project.write("bin/mpirun", MPIRUN, executable=True)
    project.write("in.lj", "")
    write_awk(project, "bin/lmp", LAMMPS)


def set_up_lulesh(project):
    use_example(project, "lulesh-weak")
    project.write("bin/mpirun", MPIRUN, executable=True)
    write_awk(project, "lulesh2.0", LULESH)


def set_up_stream(project):
    use_example(project, "stream-rates")
    project.write("stream.c", STREAM)
