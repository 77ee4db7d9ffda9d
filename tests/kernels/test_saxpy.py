"""Every SAXPY variant computes a x + y on the documented data."""

import pytest
from kernel_programs import answer, require, result

VARIANTS = [
    ("saxpy-openmp", "--threads", "3"),
    ("saxpy-cuda", "--block", "32"),
    ("saxpy-cuda-tuned", "--block", "1024"),
    ("saxpy-cuda-tuned", "--block", "7x3"),
]


def starting_values(size, multiplier):
    return [((i + 1) * multiplier % 2**32 >> 20) / 64 for i in range(size)]


@pytest.mark.parametrize("size", [1, 5001])
def test_serial_matches_the_definition(size):
    x, y = starting_values(size, 2654435761), starting_values(size, 2246822519)
    fields = result("saxpy-serial", "--size", size)
    assert float(fields["value"]) == 2.5 * sum(x) + sum(y)
    assert (int(fields["flops"]), int(fields["bytes"])) == (2 * size, 12 * size)


@pytest.mark.parametrize("variant", VARIANTS, ids=" ".join)
@pytest.mark.parametrize("size", [1, 4099, 2**25 + 2])
def test_same_vector_as_serial(variant, size):
    require(variant[0])
    assert answer(*variant, "--size", size) == answer("saxpy-serial", "--size", size)


@pytest.mark.parametrize("program", ["saxpy-cuda", "saxpy-cuda-tuned"])
def test_both_copies_are_timed(program):
    require(program)
    assert {"h2d_s", "d2h_s"} <= set(result(program, "--size", 1000))
