"""`tune` beside Kernel Tuner on the example matrix product. It needs a GPU, CuPy and Kernel Tuner.

Usage: tune_peer.py SWEEPBENCH [SEEDS [TRIES]]. For each seed Kernel Tuner tries TRIES tunings,
`tune` gets the time that those took, and the two winners are then timed in turns. Exits 1 if a
target is missed.
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest import mock

import cupy
import kernel_tuner
import numpy as np

Tuning = dict[str, int]

EXAMPLES = Path(__file__).resolve().parents[2] / "configs" / "examples"
CONFIG = json.loads(
    "".join(
        line
        for line in (EXAMPLES / "matmul.json").read_text().splitlines()
        if not line.lstrip().startswith("//")
    )
)
SIDE = CONFIG["axes"]["n"]
PROGRAM = (EXAMPLES / "matmul.cu").read_text()
KERNEL = PROGRAM[PROGRAM.index("constexpr") : PROGRAM.index("/* Small whole numbers")]
# Tunings that differ by less than this are equally fast.
TIE = 1.01
# By default, annealing ends at this share of its first temperature.
COOLED = 0.001
MOST_SECONDS_FOR_TRIES = {40: 30, 100: 60}


def kernel_arguments() -> list[object]:
    numbers = np.random.default_rng(1).integers(0, 8, (3, SIDE, SIDE)).astype(np.float32)
    return [*numbers, np.int32(SIDE)]


def their_search(seed: int, tries: int, cache: str) -> tuple[float, Tuning]:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 - Kernel Tuner draws from the global generator.
    arguments = kernel_arguments()
    began = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(
        "multiply",
        KERNEL,
        (SIDE, SIDE),
        arguments,
        CONFIG["tuning"],
        lang="cupy",
        restrictions=CONFIG["where"],
        block_size_names=["BLOCK_X", "BLOCK_Y"],
        grid_div_x=["BLOCK_X", "COLUMNS"],
        grid_div_y=["BLOCK_Y", "ROWS"],
        strategy="simulated_annealing",
        # It cools by `alpha` with each new tuning. `max_fevals` would count second visits as tries.
        strategy_options={"alpha": COOLED ** (1 / (tries - 0.5))},
        cache=str(Path(cache, "tried.json")),  # A second visit then costs it no time.
        quiet=True,
    )
    seconds = time.perf_counter() - began
    tried = {tuple(result[name] for name in CONFIG["tuning"]) for result in results}
    print(f"Kernel Tuner: {len(tried)} tunings tried", flush=True)
    timed = [result for result in results if isinstance(result.get("time"), float)]
    best = min(timed, key=lambda result: result["time"])
    return seconds, {name: int(best[name]) for name in CONFIG["tuning"]}


def our_search(sweepbench: str, seed: int, *options: str) -> tuple[float, Tuning]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(EXAMPLES / "matmul.cu", folder)
        Path(folder, "matmul.json").write_text(json.dumps(CONFIG | {"seed": seed}))
        began = time.perf_counter()
        tune = [sweepbench, "tune", "matmul.json", *options]
        subprocess.run(tune, cwd=folder, check=True, stderr=subprocess.DEVNULL)
        seconds = time.perf_counter() - began
        export = [sweepbench, "export", "matmul.json", "--format", "best"]
        best = json.loads(subprocess.check_output(export, cwd=folder))
    return seconds, {name: int(value) for name, value in best[0]["tuning"].items()}


def microseconds_in_turns(tunings: list[Tuning]) -> list[float]:
    *matrices, side = kernel_arguments()
    arguments = (*map(cupy.asarray, matrices), side)
    launches = []
    for tuning in tunings:
        flags = tuple(f"-D{name}={value}" for name, value in tuning.items())
        module = cupy.RawModule(code=KERNEL, options=flags, name_expressions=["multiply"])
        threads = (tuning["BLOCK_X"], tuning["BLOCK_Y"])
        blocks = (SIDE // threads[0] // tuning["COLUMNS"], SIDE // threads[1] // tuning["ROWS"])
        launches.append((module.get_function("multiply"), blocks, threads))
    samples: list[list[float]] = [[] for _ in tunings]
    began, ended = cupy.cuda.Event(), cupy.cuda.Event()
    for _ in range(50):
        for (kernel, blocks, threads), own in zip(launches, samples, strict=True):
            kernel(blocks, threads, arguments)  # The timed launch queues behind this one.
            began.record()
            kernel(blocks, threads, arguments)
            ended.record()
            ended.synchronize()
            own.append(1000 * cupy.cuda.get_elapsed_time(began, ended))
    return [statistics.median(own) for own in samples]


def in_new_process() -> ProcessPoolExecutor:
    """A CUDA context that stayed open here would change how long the next search takes to start."""
    return ProcessPoolExecutor(1, get_context("spawn"))


def their_search_from_nothing(seed: int, tries: int) -> tuple[float, Tuning]:
    """No seed may use the builds of another. CuPy reads its cache's name as it is imported."""
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, CUPY_CACHE_DIR=cache, CUDA_CACHE_PATH=cache),
        in_new_process() as pool,
    ):
        return pool.submit(their_search, seed, tries, cache).result()


def keeps_up(sweepbench: str, seed: int, tries: int) -> bool:
    their_s, theirs = their_search_from_nothing(seed, tries)
    our_s, ours = our_search(sweepbench, seed, "--budget", f"{their_s:.1f}s")
    with in_new_process() as pool:
        our_us, their_us = pool.submit(microseconds_in_turns, [ours, theirs]).result()
    print(
        f"seed {seed}: tune {our_us:.1f} µs in {our_s:.1f} s {list(ours.values())}, "
        f"Kernel Tuner {their_us:.1f} µs in {their_s:.1f} s {list(theirs.values())}",
        flush=True,
    )
    return our_us <= TIE * their_us


def main() -> int:
    sweepbench = str(Path(sys.argv[1]).resolve())
    seeds = int(sys.argv[2]) if len(sys.argv) > 2 else 5
    tries = int(sys.argv[3]) if len(sys.argv) > 3 else 100
    wins = sum(keeps_up(sweepbench, seed, tries) for seed in range(1, seeds + 1))
    print(f"As fast or faster in {wins} of {seeds} seeds (target: 4 of 5)", flush=True)
    is_met = wins >= 0.8 * seeds
    for cases, most_s in MOST_SECONDS_FOR_TRIES.items():
        seconds, _ = our_search(sweepbench, 1, "--cases", str(cases))
        print(f"{cases} tries: {seconds:.1f} s (target: at most {most_s})", flush=True)
        is_met = is_met and seconds <= most_s
    return not is_met


if __name__ == "__main__":
    sys.exit(main())
