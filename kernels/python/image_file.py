"""Sums and stores counts. Imports no NumPy, which the plain variant must run without."""

import struct
from array import array
from typing import Any

from variant import Problem

LARGEST_NARROW_COUNT = 65535


def total(counts: Any) -> int:
    return sum(counts) if isinstance(counts, array) else int(counts.sum(dtype="int64"))


def write_bin(path: str, problem: Problem, counts: Any) -> None:
    """Writes the format of the C kernels: three int32, then uint16 or uint32 counts."""
    typecode = "I" if problem.iterations > LARGEST_NARROW_COUNT else "H"
    packed = array(typecode, counts) if isinstance(counts, array) else counts.astype(typecode)
    with open(path, "wb") as file:
        file.write(struct.pack("<3i", len(problem.xs), len(problem.ys), problem.iterations))
        file.write(packed)
