"""`time` beside hyperfine: how soon each ends, and how often it calls two equal commands different.

Usage: time_command.py SWEEPBENCH [TRIALS]. The false alarms need a machine under load. Exits 1 if a
target is missed.
"""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SWEEPBENCH = str(Path(sys.argv[1]).resolve())
TRIALS = int(sys.argv[2]) if len(sys.argv) > 2 else 100
HYPERFINE = ["hyperfine", "--style", "basic"]


def timed(command: list[str]) -> tuple[float, str]:
    began = time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return time.perf_counter() - began, done.stdout


def ends_soon() -> bool:
    commands = ["sleep 0.05", "sleep 0.1"]
    turns = [
        (timed([SWEEPBENCH, "time", *commands])[0], timed([*HYPERFINE, *commands])[0])
        for _ in range(5)
    ]
    ours, theirs = (statistics.median(seconds) for seconds in zip(*turns, strict=True))
    print(f"50 and 100 ms: {ours:.2f} s, hyperfine {theirs:.2f} s, ratio {ours / theirs:.2f}")
    return ours / theirs <= 0.5


def hyperfine_tells_apart(printed: str) -> bool:
    """Its summary says "1.08 ± 0.05 times faster", which leaves 1 out."""
    match = re.search(r"([\d.]+) ± ([\d.]+) times faster", printed)
    assert match, printed
    return float(match[1]) - float(match[2]) > 1


def raises_few_false_alarms(folder: Path) -> bool:
    """Both get at most 40 runs of each command, so that a trial is short."""
    data = folder / "data"
    data.write_bytes(bytes(1_500_000))
    commands = 2 * [f"sha256sum {data}"]
    ours = theirs = 0
    for trial in range(TRIALS):
        limits = ["--set", "max_repeats=40", "--set", f"seed={trial}"]
        ours += "No clear difference" not in timed([SWEEPBENCH, "time", *limits, *commands])[1]
        theirs += hyperfine_tells_apart(timed([*HYPERFINE, "-N", "-w1", "-r40", *commands])[1])
    print(f"equal commands called different: {ours} of {TRIALS}, hyperfine {theirs}")
    return ours <= 0.05 * TRIALS


with tempfile.TemporaryDirectory() as scratch:
    sys.exit(not all([ends_soon(), raises_few_false_alarms(Path(scratch))]))
