"""A Numba kernel on an NVIDIA GPU, a thread a pixel, in double precision."""

import math
import warnings
from typing import Any

import numpy as np
from numba import cuda
from variant import CannotRun, Problem, Result

# The warm-up's grid is small on purpose.
warnings.filterwarnings("ignore", message=".*Grid size .* under-utilization")


def check() -> None:
    if not cuda.is_available():
        raise CannotRun("Numba finds no NVIDIA GPU with a working driver and CUDA toolkit")


# Numba reads no annotations: it compiles for the types of the first call.
def count_escapes(xs: Any, ys: Any, iterations: int, counts: Any) -> None:
    column, row = cuda.grid(2)
    if column < xs.size and row < ys.size:
        x, y = xs[column], ys[row]
        a = b = 0.0
        count = 0
        while a * a + b * b <= 4.0 and count < iterations:
            a, b = a * a - b * b + x, 2.0 * a * b + y
            count += 1
        counts[row, column] = count


kernel = cuda.jit(count_escapes)


def run(problem: Problem) -> Result:
    width, height = len(problem.xs), len(problem.ys)
    grid = math.ceil(width / problem.block[0]), math.ceil(height / problem.block[1])
    launch = kernel[grid, problem.block]
    counts = cuda.device_array((height, width), dtype=np.int32)
    result = Result()
    with result.timing("h2d_s"):
        xs, ys = cuda.to_device(np.array(problem.xs)), cuda.to_device(np.array(problem.ys))
        cuda.synchronize()

    start, stop = cuda.event(), cuda.event()
    start.record()
    launch(xs, ys, problem.iterations, counts)
    stop.record()
    stop.synchronize()
    result.seconds["kernel_s"] = start.elapsed_time(stop) / 1000

    with result.timing("d2h_s"):
        result.counts = counts.copy_to_host()
    return result
