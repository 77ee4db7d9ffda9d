"""The variants in single precision: one exact image, close to that of doubles, or a refusal."""

import struct
from fractions import Fraction

import pytest
from kernel_programs import (
    CANNOT_RUN,
    EMULATOR,
    ISAS,
    answer,
    catalogue,
    image_arguments,
    require,
    result,
    run,
)
from mandelbrot_cases import BLOCKS, BOUNDARY, WHOLE, axis, random_cases
from support import read_bin

VARIANTS = [*[("mandelbrot-simd-float", "--isa", isa) for isa in ISAS], ("mandelbrot-cuda-float",)]
every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=" ".join)


def to_float(exact):
    """Rounds a fraction to 24 bits, in one step."""
    if exact == 0:
        return exact
    exponent = abs(exact).numerator.bit_length() - abs(exact).denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    unit = Fraction(2) ** max(exponent - 23, -149)
    return round(exact / unit) * unit


def reference_count(x, y, iterations):
    x, y = (Fraction(*struct.unpack("f", struct.pack("f", value))) for value in (x, y))
    a = b = Fraction(0)
    for count in range(iterations):
        if to_float(a * a + to_float(b * b)) > 4:
            return count
        a, b = to_float(a * a + to_float(x - b * b)), to_float(2 * a * b + y)
    return iterations


@every_variant
@pytest.mark.parametrize(
    "case",
    [(11, 7, 40, WHOLE), (3, 2, 300, BOUNDARY), (8, 1, 200, (-1.9, -1.8, 1e-20, 1))],
    ids=str,
)
def test_counts_match_exact_rational_arithmetic(variant, case, tmp_path):
    require(*variant)
    width, height, iterations, (xmin, xmax, ymin, ymax) = case
    expected = [
        reference_count(x, y, iterations)
        for y in axis(ymin, ymax, height)
        for x in axis(xmin, xmax, width)
    ]
    result(*variant, *image_arguments(*case), "--output", tmp_path / "m.bin")
    assert read_bin(tmp_path / "m.bin")[1] == expected


@pytest.mark.parametrize("variant", VARIANTS[1:], ids=" ".join)
def test_random_images_are_identical_on_all_hardware(variant):
    require(*variant)
    compared = 0
    for index, case in enumerate(random_cases(24)):
        arguments = image_arguments(*case)
        if run(*VARIANTS[0], *arguments).returncode == CANNOT_RUN:
            continue
        tuning = ("--block", BLOCKS[index % len(BLOCKS)]) if "cuda" in variant[0] else ()
        assert answer(*variant, *arguments, *tuning) == answer(*VARIANTS[0], *arguments), arguments
        compared += 1
    assert compared >= 8


def test_counts_stay_exact_past_the_whole_numbers_of_a_float():
    if EMULATOR:
        pytest.skip("millions of steps take too long under emulation")
    iterations = 2**24 + 3
    fields = result("mandelbrot-simd-float", *image_arguments(1, 1, iterations, (-2, 0, 0, 1)))
    assert int(fields["value"]) == iterations


@pytest.mark.parametrize("region", [WHOLE, (-0.8, -0.6, 0, 0.2), BOUNDARY], ids=str)
def test_the_sum_is_within_the_catalogues_tolerance(region):
    floats = [v for v in catalogue("mandelbrot")["variants"] if v["name"].endswith("-float")]
    (tolerance,) = {variant["tolerance"] for variant in floats}
    arguments = image_arguments(200, 200, 1000, region)
    exact, rough = (int(answer(f"mandelbrot-{v}", *arguments)[0]) for v in ("simd", "simd-float"))
    assert 0 < abs(rough - exact) <= tolerance * exact


@pytest.mark.parametrize("program", ["mandelbrot-simd-float", "mandelbrot-cuda-float"])
@pytest.mark.parametrize(
    ("region", "reason"),
    [
        ((-0.75, -0.749999, 0, 1), "its pixels are 1e-08 apart in x, and floats there are 6e-08"),
        ((0, 1, 0.1, 0.1000001), "its pixels are 1e-09 apart in y"),
        ((0, 1e50, 0, 1), "x reaches 1e+50"),
    ],
)
def test_a_region_that_floats_cannot_resolve_is_refused(program, region, reason):
    require(program)
    process = run(program, *image_arguments(101, 101, 50, region))
    assert (process.returncode, process.stdout) == (CANNOT_RUN, "")
    assert f"floats cannot resolve this region: {reason}" in process.stderr
