"""The observers' cost, and what they make of programs whose faults are known. Exits 1 on a miss."""

import csv
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SWEEPBENCH = Path(sys.argv[1]).resolve()
PROGRAMS = Path(__file__).resolve().parent.parent / "observers"
# The cause that the page should name for each program of causes.c, and its millions of steps.
CAUSES = {
    "balanced": (None, 200),
    "imbalanced": ("load imbalance", 100),
    "half-serial": ("its serial part", 100),
    "lock-bound": ("waiting", 50),
    "bandwidth-bound": ("the same work getting slower", 50),
}
# Runs a command, and prints the integral of the card's power meanwhile.
POWER_INTEGRAL = """
import ctypes, subprocess, sys, time
nvml, card, milliwatts = ctypes.CDLL("libnvidia-ml.so.1"), ctypes.c_void_p(), ctypes.c_uint()
nvml.nvmlInit_v2()
nvml.nvmlDeviceGetHandleByIndex_v2(0, ctypes.byref(card))
joules, then, child = 0, time.monotonic(), subprocess.Popen(sys.argv[1:])
while child.poll() is None:
    time.sleep(0.02)
    nvml.nvmlDeviceGetPowerUsage(card, ctypes.byref(milliwatts))
    now = time.monotonic()
    joules, then = joules + milliwatts.value / 1000 * (now - then), now
print("integral", joules)
"""
missed: list[str] = []


def report(what: str, figure: str, met: bool) -> None:
    print(f"{what:<58} {figure}{'' if met else '  MISSED'}", flush=True)
    if not met:
        missed.append(what)


def build(root: Path, compiler: str, source: Path, *flags: str) -> str:
    program = root / f"{source.stem}-{compiler}"
    subprocess.run([compiler, "-O2", source, *flags, "-o", program], check=True)
    return str(program)


def run_sweep(root: Path, **config: object) -> Path:
    """Gives the folder of the report."""
    folder = Path(tempfile.mkdtemp(dir=root))
    (folder / "sweep.json").write_text(json.dumps({"warmups": 0, **config}))
    subprocess.run([SWEEPBENCH, "run"], cwd=folder, capture_output=True, check=True)
    return folder / "reports/sweep"


def region_cost(root: Path, compiler: str) -> None:
    program = build(root, compiler, Path(__file__).with_name("region_cost.c"), "-fopenmp")
    plain = {**os.environ, "OMP_NUM_THREADS": "2", "OMP_PLACES": "cores", "OMP_PROC_BIND": "close"}
    tracer = str(SWEEPBENCH.parent / "tracers/openmp.so")
    traced = {**plain, "LD_PRELOAD": tracer, "SWEEPBENCH_TRACER_FOLDER": str(root)}
    pairs = [
        [float(subprocess.check_output(program, env=env)) for env in (plain, traced)]
        for _ in range(7)
    ]
    cost = statistics.median(observed - alone for alone, observed in pairs)
    alone = statistics.median(alone for alone, _ in pairs)
    figure = f"{cost:.0f} ns on {alone:.0f} ns (target: at most 500)"
    report(f"added to an empty region on two threads, with {compiler}", figure, cost <= 500)


def mpi_call_cost(root: Path) -> None:
    program = build(root, "mpicc", Path(__file__).with_name("mpi_call_cost.c"))
    tracer = str(SWEEPBENCH.parent / "tracers/mpi.so")
    traced = {**os.environ, "LD_PRELOAD": tracer, "SWEEPBENCH_TRACER_FOLDER": str(root)}
    cost = statistics.median(
        float(subprocess.check_output(program, env=traced))
        - float(subprocess.check_output(program))
        for _ in range(5)
    )
    report("added to a call of MPI", f"{cost:.0f} ns (target: at most 100)", cost <= 100)


def causes(root: Path) -> None:
    program = build(root, "cc", PROGRAMS / "causes.c", "-fopenmp")
    env = {"OMP_NUM_THREADS": "{threads}"}
    variants = [
        {"name": name, "command": [program, name, str(millions)], "env": env}
        for name, (_, millions) in CAUSES.items()
    ]
    folder = run_sweep(root, variants=variants, threads=[1, "cores"], repeats=3, observe="openmp")
    page = (folder / "index.html").read_text()
    for name, (expected, _) in CAUSES.items():
        found = re.search(rf" {name} loses [^.]*largest cause is (.*?) \((.*?)\)", page)
        figure = f"{found[1]}, {found[2]}" if found else "none"
        report(f"the cause named for {name}", figure, (found[1] if found else None) == expected)


def energy(root: Path) -> None:
    program = build(root, "nvcc", PROGRAMS / "gpu_work.cu", "-arch=native")
    variant = {
        "name": "steady",
        "command": [sys.executable, "-c", POWER_INTEGRAL, program, "steady"],
        "metrics": {"integral": {"regex": "integral (.*)"}},
    }
    with open(
        run_sweep(root, variants=[variant], repeats=1, observe="energy") / "summary.csv"
    ) as file:
        row = next(csv.DictReader(file))
    counted, integral = float(row["gpu_j"]), float(row["integral"])
    figure = f"{counted:.0f} J against {integral:.0f} J (target: within 5%)"
    report("gpu_j over 10 s, and integrated power", figure, abs(counted / integral - 1) <= 0.05)


with tempfile.TemporaryDirectory() as scratch:
    for name in filter(shutil.which, ("gcc", "clang")):
        region_cost(Path(scratch), name)
    if shutil.which("mpicc"):
        mpi_call_cost(Path(scratch))
    causes(Path(scratch))
    if shutil.which("nvcc") and shutil.which("nvidia-smi"):
        energy(Path(scratch))
sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
