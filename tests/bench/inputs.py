"""What it costs to know the files that cases read, and whether that works on real programs.

Exits 1 if a target is missed. A program whose tools are not installed is passed over."""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SWEEPBENCH = Path(sys.argv[1]).resolve()
UNTRACED = {"ignore": "**"}
ENV = {**os.environ, "SWEEPBENCH_GNUPLOT": "none"}
ENV |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
missed: list[str] = []


def report(what: str, figure: float, most: float) -> None:
    print(f"{what:<74} {figure:8.3f}  (target: at most {most:g})", flush=True)
    if figure > most:
        missed.append(what)


def project(root: Path, files: dict[str, str], **config: object) -> Path:
    folder = Path(tempfile.mkdtemp(dir=root))
    for name, text in {**files, "sweep.json": json.dumps(config)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def call(folder: Path, *arguments: str) -> str:
    done = subprocess.run(
        [SWEEPBENCH, *arguments], cwd=folder, env=ENV, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(f"sweepbench {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def seconds(folder: Path, *arguments: str) -> float:
    began = time.perf_counter()
    call(folder, *arguments)
    return time.perf_counter() - began


def summary(folder: Path) -> list[dict[str, str]]:
    with open(folder / "reports/sweep/summary.csv", newline="") as file:
        return list(csv.DictReader(file))


def reported_times(root: Path) -> None:
    """Both sides are in one run, so that drift falls on both."""
    for command in (
        ["true"],
        ["sh", "-c", "cat /usr/include/*.h >/dev/null"],
        [sys.executable, "-c", "import json"],
    ):
        variants = [
            {"name": "without", "command": command, **UNTRACED},
            {"name": "with", "command": command},
        ]
        folder = project(root, {}, repeats=100, variants=variants)
        call(folder, "run")
        row = summary(folder)[1]
        low, high = float(row["e2e_speedup_lo"]), float(row["e2e_speedup_hi"])
        what = (
            f"{Path(command[0]).name}: times' ratio is {low:.3f} to {high:.3f}; its distance from 1"
        )
        report(what, max(0, low - 1, 1 - high), 0)


def sweep_cost(root: Path) -> None:
    """The cases sleep, so that their own times are steady, and so the two sweeps can overlap."""
    files = {
        "m.c": "#include <stdio.h>\n#include <unistd.h>\nint main(void) { sleep(2); }\n",
        "job.py": "import time, numpy\ntime.sleep(5)\n",
    }
    variants: dict[str, dict[str, object]] = {
        "C, 2 s": {
            "build": ["cc", "{config_dir}/m.c", "-o", "m"],
            "command": ["{build_dir}/m", "{n}"],
        },
        "NumPy, 5 s": {"command": [sys.executable, "job.py", "{n}"]},
    }
    for name, variant in variants.items():
        sides = [{"name": "a", **variant}, {"name": "a", **variant, **UNTRACED}]
        folders = [
            project(root, files, axes={"n": [1, 2]}, repeats=6, variants=[side]) for side in sides
        ]
        with ThreadPoolExecutor() as pool:
            traced, plain = pool.map(lambda folder: seconds(folder, "run"), folders)
        report(f"{name}: time added to the sweep, in %", 100 * (traced / plain - 1), 2)


def processes(root: Path) -> None:
    variant = {"name": "a", "command": ["sh", "-c", 'echo >>"$0/calls"', "{config_dir}", "{n}"]}
    folder = project(root, {}, axes={"n": {"from": 1, "to": 20}}, warmups=0, variants=[variant])
    call(folder, "run", "--set", "repeats=3")
    call(folder, "run", "--set", "repeats=6")
    report(
        "processes added to a short case, over two runs",
        len((folder / "calls").read_text()) / 20 - 6,
        1,
    )


def plan_cost(root: Path) -> None:
    def added_ms(files: dict[str, str], prepare: Callable[[Path], object]) -> float:
        variant = {"name": "a", "command": ["sh", "-c", 'head -qc1 "$0"/data/*', "{config_dir}"]}
        folders = [
            project(root, files, repeats=1, variants=[variant | side]) for side in ({}, UNTRACED)
        ]
        for folder in folders:
            prepare(folder)
            time.sleep(0.1)
            call(folder, "run")
        pairs = [[seconds(folder, "plan") for folder in folders] for _ in range(40)]
        return 1000 * statistics.median(traced - plain for traced, plain in pairs)

    many = {f"data/{number}.txt": str(number) for number in range(1000)}
    report("plan: checking 1,000 files, in ms", added_ms(many, lambda _: None), 10)
    large = added_ms({"data/large": ""}, lambda folder: os.truncate(folder / "data/large", 2 << 30))
    report("plan: checking an input of 2 GiB, in ms", large, 10)


HEADER = {"k.h": "#define T 4\n"}
MAIN = (
    '#include <stdio.h>\n#include "k.h"\nint main(void) { printf("sweepbench: value=%d\\n", T); }\n'
)
MPI_MAIN = "#include <mpi.h>\n" + MAIN.replace(
    "{ printf", "{ MPI_Init(0, 0); MPI_Finalize(); printf"
)
READER = """#include <stdio.h>
int main(int, char **argv) { printf("sweepbench: value=%c\\n", getc(fopen(argv[1], "r"))); }
"""
CMAKE = """cmake_minimum_required(VERSION 3.13)
project(p C)
add_library(k SHARED k.c)
add_executable(m m.c)
target_link_libraries(m k)
"""
GO = """package main
import ("fmt"; "os")
func main() {
    data, _ := os.ReadFile(os.Args[1])
    fmt.Printf("sweepbench: value=%d\\n", T + int(data[0]))
}
"""
BUILT = ["{build_dir}/m", "{config_dir}/in.txt"]
# The tools that each needs, its files, its variant, and the files in which a 4 becomes a 5.
REAL: dict[str, tuple[list[str], dict[str, str], dict[str, object], list[str]]] = {
    "CMake": (
        ["cmake"],
        {
            "CMakeLists.txt": CMAKE + "target_compile_definitions(m PRIVATE U=4)\n",
            "k.c": "int k(void) { return 4; }\n",
            "m.c": "int k(void);\n" + MAIN.replace(", T)", ", T + U + k())"),
            **HEADER,
        },
        {"build": ["sh", "-c", 'cmake "$0" && cmake --build .', "{config_dir}"], "command": BUILT},
        ["k.h", "k.c", "CMakeLists.txt"],
    ),
    "ccache and mpicc": (
        ["ccache", "mpicc", "mpirun"],
        {"m.c": MPI_MAIN, **HEADER},
        {
            "build": ["sh", "-c", 'mpicc -c "$0/m.c" && mpicc m.o -o m', "{config_dir}"],
            "env": {"OMPI_CC": "ccache gcc", "MPICH_CC": "ccache gcc"},
            "launcher": ["mpirun", "-n", "1"],
            "command": BUILT,
        },
        ["k.h"],
    ),
    "NumPy": (
        [],
        {
            "job.py": "import sys, numpy, k\n"
            "print(f'sweepbench: value={k.T + numpy.loadtxt(sys.argv[1])}')\n",
            "k.py": "T = 4\n",
            "in.txt": "4\n",
        },
        {"command": [sys.executable, "job.py", "{config_dir}/in.txt"]},
        ["k.py", "in.txt"],
    ),
    "static": (
        [],
        {"m.c": READER, "in.txt": "4\n"},
        {"build": ["cc", "-static", "{config_dir}/m.c", "-o", "m"], "command": BUILT},
        ["in.txt"],
    ),
    "Go": (
        ["go"],
        {
            "go.mod": "module m\ngo 1.18\n",
            "m.go": GO,
            "k.go": "package main\nconst T = 4\n",
            "in.txt": "4\n",
        },
        {
            "build": ["sh", "-c", 'cd "$0" && go build -o "$1/m"', "{config_dir}", "{build_dir}"],
            "command": BUILT,
        },
        ["k.go", "in.txt"],
    ),
    "Rust": (
        ["cargo"],
        {
            "Cargo.toml": '[package]\nname = "m"\nversion = "0.1.0"\n',
            "src/k.rs": "pub const T: i32 = 4;\n",
            "src/main.rs": 'mod k;\nfn main() { println!("sweepbench: value={}", k::T); }\n',
        },
        {
            "build": [
                "sh",
                "-c",
                'cd "$0" && cargo build --offline && cp target/debug/m "$1"',
                "{config_dir}",
                "{build_dir}",
            ],
            "command": BUILT,
        },
        ["src/k.rs"],
    ),
}


def answer(folder: Path) -> str:
    call(folder, "run")
    with open(folder / "results/sweep/samples.csv", newline="") as file:
        return next(csv.DictReader(file))["value"]


def real_programs(root: Path) -> None:
    """--fresh builds again, with the caches warm."""
    for name, (tools, files, variant, edited) in REAL.items():
        if not all(map(shutil.which, tools)):
            print(f"{name}: not installed")
            continue
        folder = project(root, files, repeats=1, warmups=0, variants=[{"name": "a", **variant}])
        call(folder, "run")
        call(folder, "run", "--fresh")
        answers, unnamed = [answer(folder)], 0
        for file in edited:
            time.sleep(1.1)  # Python and ccache go by whole seconds.
            (folder / file).write_text(files[file].replace("4", "5"))
            unnamed += f"{file} has changed" not in call(folder, "plan")
            answers.append(answer(folder))
        report(
            f"{name}: edits not named or not measured",
            unnamed + len(answers) - len(set(answers)),
            0,
        )
        # Each rerun takes a sample, so that whatever the program writes has its chance to matter.
        reruns = [
            call(folder, "plan") + call(folder, "run", "--set", f"repeats={count}")
            for count in range(2, 102)
        ]
        report(
            f"{name}: of 100 reruns with no edit, those that were stale",
            sum(" 0 stale" not in text for text in reruns),
            0,
        )


def main() -> None:
    parts = [reported_times, processes, plan_cost, sweep_cost, real_programs]
    with tempfile.TemporaryDirectory() as root:
        ENV["CCACHE_DIR"] = f"{root}/ccache"
        for part in parts:
            if part.__name__ in sys.argv[2:] or len(sys.argv) == 2:
                part(Path(root))
    sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)


main()
