"""MLX on its default device, in single precision, since Metal has no doubles.

The shape of an MLX array cannot depend on data, so escaped points are masked, not dropped.
"""

import mlx.core as mx
import numpy as np
from variant import Problem, Result


def step(
    x: mx.array, y: mx.array, a: mx.array, b: mx.array, counts: mx.array
) -> tuple[mx.array, mx.array, mx.array]:
    aa, bb = a * a, b * b
    bounded = aa + bb <= 4.0
    return (
        mx.where(bounded, aa - bb + x, a),
        mx.where(bounded, 2.0 * a * b + y, b),
        counts + bounded,
    )


# Shapeless, so that what the warm-up compiled also serves the timed size.
fused_step = mx.compile(step, shapeless=True)


def escape_counts(xs: mx.array, ys: mx.array, iterations: int) -> mx.array:
    x, y = (mx.contiguous(grid) for grid in mx.meshgrid(xs, ys))
    a, b, counts = mx.zeros_like(x), mx.zeros_like(x), mx.zeros(x.shape, dtype=mx.int32)
    for _ in range(iterations):
        a, b, counts = fused_step(x, y, a, b, counts)
        # Evaluation is lazy: without this the graph would grow with every step.
        mx.async_eval(a, b, counts)
    return counts


def run(problem: Problem) -> Result:
    xs, ys = mx.array(problem.xs, dtype=mx.float32), mx.array(problem.ys, dtype=mx.float32)
    result = Result()
    with result.timing("kernel_s"):
        counts = escape_counts(xs, ys, problem.iterations)
        mx.eval(counts)
    result.counts = np.asarray(counts)
    return result
