"""NumPy, in double precision: each step is a few operations on the points still bounded."""

import numpy as np
from numpy.typing import NDArray
from variant import Problem, Result


def escape_counts(c: NDArray[np.complex128], iterations: int) -> NDArray[np.int32]:
    counts = np.full(c.size, iterations, dtype=np.int32)
    pixels = np.arange(c.size)
    z = c.copy()
    for count in range(1, iterations):
        bounded = z.real**2 + z.imag**2 <= 4.0
        if not bounded.all():
            counts[pixels[~bounded]] = count
            pixels, z, c = pixels[bounded], z[bounded], c[bounded]
            if pixels.size == 0:
                break
        z *= z
        z += c
    return counts


def run(problem: Problem) -> Result:
    xs, ys = np.array(problem.xs), np.array(problem.ys)
    result = Result()
    with result.timing("kernel_s"):
        result.counts = escape_counts((xs + 1j * ys[:, None]).ravel(), problem.iterations)
    return result
