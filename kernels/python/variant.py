"""What the driver gives a variant, and what it gets back.

A variant is a module with `run(problem) -> Result`. One that needs a device also has `check()`,
which raises `CannotRun` without it.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple


class CannotRun(Exception):
    """This machine lacks a library or a device. The message says what would mend that."""


def spread(low: float, high: float, pixels: int) -> list[float]:
    # The order of operations is that of the C kernels, so that the points are the same doubles.
    if pixels == 1:
        return [low]
    return [low + (high - low) * pixel / (pixels - 1) for pixel in range(pixels)]


class Problem(NamedTuple):
    xs: list[float]  # of each column
    ys: list[float]  # of each row
    iterations: int
    threads: int | None
    block: tuple[int, int]


class Result:
    def __init__(self) -> None:
        self.counts: Any = None  # on the host, by rows from ymin: an array.array or an ndarray
        self.seconds: dict[str, float] = {}  # by key of the result line
        self.threads: int | None = None

    @contextmanager
    def timing(self, key: str) -> Iterator[None]:
        """Times a block on the host's clock. The block must wait for its device."""
        start = time.perf_counter()
        yield
        self.seconds[key] = time.perf_counter() - start
