"""The harness's own cost, beside hyperfine and as sweeps grow. Exits 1 if a target is missed."""

import csv
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SWEEPBENCH = Path(sys.argv[1]).resolve()
TRUE = {"name": "true", "command": ["/bin/true"]}
missed: list[str] = []


def report(what: str, figure: float, most: float) -> None:
    print(f"{what:<66} {figure:8.3f}  (target: at most {most:g})", flush=True)
    if figure > most:
        missed.append(what)


def call(folder: Path, *arguments: str) -> tuple[float, float]:
    """The seconds and the peak megabytes that a command takes."""
    env = {**os.environ, "SWEEPBENCH_GNUPLOT": "none"}
    began = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [SWEEPBENCH, *arguments], cwd=folder, env=env, stdout=quiet, stderr=quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"sweepbench {' '.join(arguments)} failed in {folder}")
    return time.perf_counter() - began, usage.ru_maxrss / 1000


def new_sweep(root: Path, **config: object) -> Path:
    folder = Path(tempfile.mkdtemp(dir=root))
    (folder / "sweep.json").write_text(json.dumps(config))
    return folder


def column(folder: Path, name: str, last: int) -> list[float]:
    with open(folder / "results/sweep/samples.csv", newline="") as file:
        return [float(row[name]) for row in csv.DictReader(file)][-last:]


def beside_hyperfine(root: Path) -> None:
    """In alternating batches, so that drift falls on both."""
    batches, size = 15, 400
    ratios, costs = [], []
    for _ in range(batches):
        export = root / "hyperfine.json"
        command = ["hyperfine", "-N", "-w", "5", "-r", str(size), "--export-json", str(export)]
        subprocess.run([*command, "/bin/true"], check=True, capture_output=True)
        theirs = json.loads(export.read_text())["results"][0]["median"]
        folder = new_sweep(root, variants=[TRUE], repeats=size, warmups=5)
        elapsed, _ = call(folder, "run")
        walls = column(folder, "wall_s", size)
        ratios.append(statistics.median(walls) / theirs)
        costs.append((elapsed - sum(walls)) / size * 1000)
    report("time reported for /bin/true, over hyperfine -N's", statistics.median(ratios), 1.05)
    report("own cost a sample, start-up and report included, in ms", statistics.median(costs), 1)


def grow_record(folder: Path, copies: int) -> None:
    """Multiplies the samples of a real record, with noise on their times."""
    (path,) = (folder / "results/sweep").glob("*.jsonl")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    chance = random.Random(1)
    with open(path, "a") as file:
        for number in range(2, copies + 1):
            for line in (line for line in lines if line["type"] == "sample"):
                noise = chance.uniform(0.9, 1.1)
                times = {
                    key: round(line[key] * noise, 9) for key in ("wall_s", "e2e_s", "kernel_s")
                }
                print(
                    json.dumps(line | times | {"round": number}, separators=(",", ":")), file=file
                )


def large_record(root: Path, samples: int) -> Path:
    cases = 1000
    echo = ["echo", "sweepbench: kernel_s=0.000123456 checksum=0123456789abcdef threads=1", "k={k}"]
    folder = new_sweep(
        root,
        tuning={"k": {"from": 1, "to": cases}},
        repeats=1,
        variants=[{"name": "v", "command": echo}],
    )
    call(folder, "run")
    grow_record(folder, samples // cases)
    return folder


def child_memory(folder: Path) -> float:
    """Of a new variant, measured by a harness that has loaded the folder's record."""
    config = json.loads((folder / "sweep.json").read_text())
    config["variants"].append(TRUE | {"repeats": 30})
    (folder / "sweep.json").write_text(json.dumps(config))
    call(folder, "run")
    newest = max((folder / "results/sweep").glob("*.jsonl"))
    lines = map(json.loads, newest.read_text().splitlines())
    return float(statistics.median(line["max_rss_kib"] for line in lines if "max_rss_kib" in line))


def tables(root: Path) -> None:
    small, large = large_record(root, 100_000), large_record(root, 1_000_000)
    (tenth_s, tenth_mb), (whole_s, whole_mb) = (
        min(call(folder, "table") for _ in range(2)) for folder in (small, large)
    )
    report("table on 1,000,000 samples, in s", whole_s, 13)
    report("  its peak memory, in MB", whole_mb, 500)
    report("  its time over that for 100,000", whole_s / tenth_s, 13)
    report("  its memory over that for 100,000", whole_mb / tenth_mb, 13)
    empty = new_sweep(root, variants=[{"name": "v", "command": ["echo"]}], repeats=1)
    ratio = child_memory(large) / child_memory(empty)
    report("a child's peak memory beside that record, over beside none", ratio, 1.1)


def chain_of_runs(root: Path, runs: int) -> Path:
    """Each run adds a case, and has controls of the one before, so the links form one chain."""
    variant = {"name": "v", "command": ["/bin/true", "{k}"]}
    folder = new_sweep(root, tuning={"k": {"from": 1, "to": runs}}, repeats=1, variants=[variant])
    call(folder, "run")
    (path,) = (folder / "results/sweep").glob("*.jsonl")
    header, *lines = map(json.loads, path.read_text().splitlines())
    samples = {line["key"]: line for line in lines if line["type"] == "sample"}
    path.unlink()
    chance = random.Random(1)
    controls: list[dict[str, object]] = []
    for number, case in enumerate(line for line in lines if line["type"] == "case"):
        sample = samples[case["key"]]
        run = [header | {"id": f"{number:016x}", "later_s": number}, case]
        for turn, line in enumerate([sample] * 6 + controls):
            run.append(line | {"round": turn + 1, "e2e_s": round(chance.uniform(0.9, 1.1), 9)})
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in run)
        path.with_name(f"{number + 1:04}.jsonl").write_text(text)
        controls = [sample | {"role": "control"}] * 3
    return folder


def linked_runs(root: Path) -> None:
    few, many = (chain_of_runs(root, runs) for runs in (400, 4_000))
    for command in ("table", "plan"):
        tenth, whole = (min(call(each, command)[0] for _ in range(5)) for each in (few, many))
        report(f"{command} on 4,000 runs that controls link, in s", whole, 2)
        report("  its time over that for 400", whole / tenth, 13)


def exports(root: Path) -> None:
    """An export needs no more than reading the record does, and that grows in proportion."""
    many_samples = large_record(root, 300_000)
    table_mb = call(many_samples, "table")[1]
    variant = {"name": "v", "command": ["/bin/true", "{n}", "{k}"]}
    few, many = (
        new_sweep(
            root,
            axes={"n": {"from": 1, "to": cases}},
            tuning={"k": [1]},
            repeats=1,
            warmups=0,
            variants=[variant],
        )
        for cases in (2_000, 20_000)
    )
    for folder in (few, many):
        call(folder, "run")
    for form in ("hyperfine", "gbench", "github", "extrap", "best", "header"):
        command = ("export", "--format", form)
        memory = call(many_samples, *command)[1] / table_mb
        report(f"export as {form}: peak memory on 300,000 samples, over table's", memory, 1.1)
        tenth, whole = (min(call(each, *command)[0] for _ in range(3)) for each in (few, many))
        report("  its time for 20,000 cases over that for 2,000", whole / tenth, 15)


def chatty_programs(root: Path) -> None:
    """Output stays in the record's files, so a program that prints much costs no memory."""

    def megabytes(lines: int) -> float:
        script = f"seq {lines}; echo sweepbench: checksum=1"
        variant = {"name": "v", "command": ["sh", "-c", script, "{n}"]}
        folder = new_sweep(root, axes={"n": {"from": 1, "to": 1000}}, repeats=1, variants=[variant])
        call(folder, "run")
        return call(folder, "report")[1]

    report(
        "report's peak memory with 60 kB printed a case, over with none",
        megabytes(12_000) / megabytes(0),
        1.2,
    )


def plans(root: Path) -> None:
    def seconds(cases: int) -> float:
        variant = {"name": "v", "command": ["/bin/true", "--size", "{n}", "--threads", "{threads}"]}
        axes = {"n": {"from": 1, "to": cases // 100}}
        folder = new_sweep(root, axes=axes, threads={"from": 1, "to": 100}, variants=[variant])
        return min(call(folder, "plan")[0] for _ in range(5))

    tenth, whole = seconds(10_000), seconds(100_000)
    report("plan for 100,000 cases, in s", whole, 1)
    report("  its time over that for 10,000", whole / tenth, 13)


def filtering(root: Path) -> None:
    """The condition names every axis, so each combination has to be looked at."""
    hundred = {"from": 1, "to": 100}
    variant = {"name": "v", "command": ["/bin/true", "{a}", "{b}", "{c}"]}
    axes = {"a": hundred, "b": hundred, "c": hundred}
    filtered = new_sweep(
        root, tuning=axes, derive={"p": "a * b * c"}, where="p % 997 == 1", variants=[variant]
    )
    whole = new_sweep(root, tuning=axes, variants=[variant])
    seconds = min(call(filtered, "plan")[0] for _ in range(5))
    report("plan filtering 1,000,000 combinations to about 1,000, in s", seconds, 1)
    report("  its time over that for planning them all", seconds / call(whole, "plan")[0], 0.3)


def linked_values(root: Path) -> None:
    def seconds(count: int) -> float:
        jobs = [{"name": f"j{number}", "n": number} for number in range(count)]
        variant = {"name": "v", "command": ["/bin/true", "{job.n}"]}
        folder = new_sweep(root, axes={"job": jobs}, variants=[variant])
        return min(call(folder, "plan")[0] for _ in range(3))

    report("plan for 30,000 linked values, over 3,000", seconds(30_000) / seconds(3_000), 13)


def read_sources(root: Path) -> None:
    """Each file is both in the key and in the trace."""

    def seconds(count: int) -> float:
        variant = {"name": "v", "command": ["/bin/grep", "-rL", "x", "data"]}
        folder = new_sweep(root, variants=[variant | {"cwd": ".", "sources": "data"}], repeats=1)
        (folder / "data").mkdir()
        for number in range(count):
            (folder / "data" / str(number)).write_text("x")
        return call(folder, "run")[0]

    report("run that reads 50,000 sources, over 5,000", seconds(50_000) / seconds(5_000), 13)


def profiles(root: Path) -> None:
    """Every case scales poorly, so each is held against its profile on one thread."""
    variant = {"name": "v", "command": ["/bin/true", "{n}", "{threads}"]}
    axes = {"n": {"from": 1, "to": 400}}
    folder = new_sweep(
        root, axes=axes, threads=[1, 2], repeats=1, observe="profile", variants=[variant]
    )
    call(folder, "run")
    (path,) = (folder / "results/sweep").glob("*.jsonl")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    chance = random.Random(1)
    with open(path, "w") as file:
        for line in lines:
            times = {"wall_s": 1, "e2e_s": 1} if line["type"] == "sample" else {}
            rows = [
                {
                    "function": f"f{n}",
                    "file": "a.c",
                    "line": str(n),
                    "work_s": chance.random() / 300,
                }
                for n in range(300 if "observed" in line else 0)
            ]
            seen = {"observed": {"profile": {"sampled_cpu_s": 1, "lines": rows}}} if rows else {}
            print(json.dumps(line | times | seen, separators=(",", ":")), file=file)
    table_mb = call(folder, "table")[1]
    report(
        "table's peak memory with profiles, over the record's size",
        table_mb * 1e6 / path.stat().st_size,
        2.5,
    )
    report("  report's over table's", call(folder, "report")[1] / table_mb, 1.5)


BENCHMARKS = (
    beside_hyperfine,
    plans,
    filtering,
    tables,
    linked_runs,
    exports,
    chatty_programs,
    linked_values,
    read_sources,
    profiles,
)

if not shutil.which("hyperfine"):
    sys.exit("make bench needs hyperfine (apt, dnf and conda-forge have it under that name)")
# Beside the build, so that the record is synced to a real disk and not to a tmpfs.
with tempfile.TemporaryDirectory(dir=SWEEPBENCH.parent) as scratch:
    for benchmark in BENCHMARKS:
        benchmark(Path(scratch))
sys.exit(f"missed: {'; '.join(missed)}" if missed else 0)
