"""A CuPy elementwise kernel on an NVIDIA GPU, in double precision."""

import cupy as cp
from variant import CannotRun, Problem, Result

count_escapes = cp.ElementwiseKernel(
    "float64 x, float64 y, int32 iterations",
    "int32 count",
    """
    double a = 0, b = 0;
    int steps = 0;
    while (a * a + b * b <= 4.0 && steps < iterations) {
        double next_a = a * a - b * b + x;
        b = 2.0 * a * b + y;
        a = next_a;
        steps++;
    }
    count = steps;
    """,
    "count_escapes",
)


def check() -> None:
    try:
        devices = cp.cuda.runtime.getDeviceCount()
    except RuntimeError as error:
        raise CannotRun(f"CuPy finds no NVIDIA GPU with a working driver: {error}") from error
    if devices == 0:
        raise CannotRun("CuPy finds no NVIDIA GPU")


def run(problem: Problem) -> Result:
    counts = cp.empty((len(problem.ys), len(problem.xs)), dtype=cp.int32)
    result = Result()
    with result.timing("h2d_s"):
        xs, ys = cp.asarray(problem.xs), cp.asarray(problem.ys)[:, None]
        cp.cuda.runtime.deviceSynchronize()

    start, stop = cp.cuda.Event(), cp.cuda.Event()
    start.record()
    count_escapes(xs, ys, cp.int32(problem.iterations), counts)
    stop.record()
    stop.synchronize()
    result.seconds["kernel_s"] = cp.cuda.get_elapsed_time(start, stop) / 1000

    with result.timing("d2h_s"):
        result.counts = counts.get()
    return result
