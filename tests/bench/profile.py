"""Holds the `profile` observer to programs with planted faults. Exits 1 on a miss."""

import csv
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

SWEEPBENCH = Path(sys.argv[1]).resolve()
PROGRAMS = Path(__file__).resolve().parent.parent / "observers"
BUILDS = {
    "openmp": ["cc", "-O2", "-g", "-fopenmp", "planted.c"],
    "pthreads": ["cc", "-O2", "-g", "-pthread", "planted.c"],
    "tbb": ["c++", "-O2", "-g", "-xc++", "planted.c", "-ltbb"],
    "rust": ["rustc", "-O", "-g", "--edition=2021", "planted.rs"],
}
CPUS = len(os.sched_getaffinity(0))
# Each fault's cause, and the part of its steps that a team of all the CPUs takes one after another.
# The last program has no fault.
FAULTS = {
    "serial": ("serial", 1 / 2 + 1 / CPUS),
    "lock": ("waiting", 1 / 2),
    "imbalance": ("imbalance", 1 - (1 - 1 / CPUS) ** 3),
    "false-sharing": ("more-work", 1 / 3),
    "balanced": (None, 1 / CPUS),
}
# The team runs for half a second. Starting threads is a loss too, but on no planted line.
MILLIONS_IN_A_ROW = 250
TURNS = 96
MOST_ERROR, MOST_COST = 0.05, 0.05
missed: list[str] = []


def report(what: str, figure: str, met: bool) -> None:
    print(f"{what:<24} {figure}{'' if met else '  MISSED'}", flush=True)
    if not met:
        missed.append(what)


def rows_of(path: Path) -> list[dict[str, str]]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def planted_line(source: str, fault: str) -> str:
    lines = (PROGRAMS / source).read_text().splitlines()
    return str(next(i for i, line in enumerate(lines, 1) if line.endswith(f"/* {fault} */")))


def true_share(fault: str, alone: dict[str, str], team: dict[str, str]) -> float:
    """By the timed samples. The serial line is a third of one thread's time, and the rest of that
    program loses a little too. The others do nothing but their faults, except that in a round's
    last turns at the lock, one thread after another has finished and no longer waits there."""
    if fault != "serial":
        finished = (int(team["threads"]) - 1) / 2 / TURNS if fault == "lock" else 0
        return 1 - float(team["efficiency"]) - finished
    return (1 - 1 / int(team["threads"])) * float(alone["e2e_s"]) / 3 / float(team["e2e_s"])


def judge(name: str, source: str, fault: str, folder: Path) -> None:
    cases = [row for row in rows_of(folder / "summary.csv") if row["variant"] == fault]
    causes = [row for row in rows_of(folder / "causes.csv") if row["variant"] == fault]
    cause, truth = FAULTS[fault][0], true_share(fault, *cases)
    if not cause or not causes:
        report(f"{name} {fault}", f"{len(causes)} causes for {truth:.1%}", not cause and not causes)
        return
    first = causes[0]
    found = (first["cause"], Path(first["file"]).name, first["line"])
    # Threads that fight over a cache line also finish at different times, so a line can have two.
    on_line = [
        row for row in causes if (row["file"], row["line"]) == (first["file"], first["line"])
    ]
    share = sum(float(row["share"]) for row in on_line)
    figure = "{} at {}:{}, ".format(*found) + f"{share:.1%} for {truth:.1%}"
    figure += f" ({float(first['share']):.1%} under that cause)" if len(on_line) > 1 else ""
    # Time without a CPU is part of the timed loss, and is on no line.
    figure += f" [{first['flags']}]" if first["flags"] else ""
    is_planted = found == (cause, source, planted_line(source, fault))
    report(f"{name} {fault}", figure, is_planted and abs(share - truth) <= MOST_ERROR)


def cost(name: str, folder: Path) -> None:
    """The program without a fault is the one whose CPU time does not depend on luck."""
    records = (folder / "results/sweep").glob("*.jsonl")
    lines = [json.loads(line) for path in records for line in path.read_text().splitlines()]
    cases = {line["key"]: line for line in lines if line["type"] == "case"}
    for case in (case for case in cases.values() if case["variant"] == "balanced"):
        cpu_s: dict[bool, list[float]] = {False: [], True: []}
        for line in lines:
            if line["type"] == "sample" and line["key"] == case["key"]:
                cpu_s["observed" in line].append(line["user_s"] + line["sys_s"])
        more = statistics.median(cpu_s[True]) / statistics.median(cpu_s[False]) - 1
        figure = f"{more:+.1%} CPU time with {case['values']['threads']} threads"
        report(f"{name} cost", figure, more <= MOST_COST)


def run(name: str, build: list[str], folder: Path) -> None:
    program = str(folder / "planted")
    if not shutil.which(build[0]) or subprocess.call([*build, "-o", program], cwd=PROGRAMS):
        report(name, "could not be built", False)
        return
    variants = [
        {"name": fault, "command": [program, fault, "{threads}", f"{MILLIONS_IN_A_ROW / part:.0f}"]}
        for fault, (_, part) in FAULTS.items()
    ]
    config = {"variants": variants, "threads": [1, "cores"], "observe": "profile"}
    samples = {"repeats": 3, "warmups": 0, "exceptions": [{"threads": 1, "repeats": 2}]}
    (folder / "sweep.json").write_text(json.dumps(config | samples))
    subprocess.run([SWEEPBENCH, "run"], cwd=folder, capture_output=True, check=True)
    source = next(word for word in build if word.startswith("planted."))
    for fault in FAULTS:
        judge(name, source, fault, folder / "reports/sweep")
    cost(name, folder)


print(f"{CPUS} CPUs")
for framework in sys.argv[2:] or BUILDS:
    with tempfile.TemporaryDirectory() as scratch:
        run(framework, BUILDS[framework], Path(scratch))
sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
