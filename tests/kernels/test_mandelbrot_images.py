"""Every Mandelbrot variant gives the image of `serial`, and `serial` that of the definition."""

import functools
from fractions import Fraction

import pytest
from kernel_programs import EMULATOR, ISAS, answer, image_arguments, require, result
from mandelbrot_cases import BLOCKS, BOUNDARY, WHOLE, axis, random_cases
from support import read_bin

CPU_VARIANTS = [
    *[("openmp", "--schedule", kind) for kind in ("static", "dynamic", "guided,4")],
    *[(name, "--isa", isa) for name in ("simd", "simd-pruned") for isa in ISAS],
]
GPU_VARIANTS = [("cuda",), ("cuda-stride",), ("cuda-tuned",), ("cuda-pruned",)]
every_variant = pytest.mark.parametrize("variant", CPU_VARIANTS + GPU_VARIANTS, ids=" ".join)

GRIDS = ["32x16", "1x1", "5x3", "200"]


def command(variant):
    words = (f"mandelbrot-{variant[0]}", *variant[1:])
    require(*words)
    return words


@functools.cache
def serial_answer(case):
    return answer("mandelbrot-serial", *image_arguments(*case))


def fma(a, b, c):
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def reference_count(x, y, iterations):
    a = b = 0.0
    for count in range(iterations):
        if fma(a, a, b * b) > 4:
            return count
        a, b = fma(a, a, fma(-b, b, x)), fma(2 * a, b, y)
    return iterations


@pytest.mark.parametrize(
    "case",
    [
        (23, 17, 60, WHOLE),
        (1, 1, 9, (-1, 0, 0.3, 1)),
        (6, 5, 400, BOUNDARY),
        # Chaotic orbits, in which a single different rounding changes the count.
        (12, 2, 300, (-1.9, -1.8, 1e-40, 2e-40)),
    ],
    ids=str,
)
def test_serial_matches_exact_rational_arithmetic(case, tmp_path):
    width, height, iterations, (xmin, xmax, ymin, ymax) = case
    expected = [
        reference_count(x, y, iterations)
        for y in axis(ymin, ymax, height)
        for x in axis(xmin, xmax, width)
    ]
    fields = result("mandelbrot-serial", *image_arguments(*case), "--output", tmp_path / "m.bin")
    assert read_bin(tmp_path / "m.bin") == ((width, height, iterations), expected)
    assert int(fields["value"]) == sum(expected)


@pytest.mark.parametrize(
    ("name", "side", "total"),
    [
        ("serial", 1000, 865_109_145),
        ("openmp", 1000, 865_109_145),
        ("simd", 1000, 865_109_145),
        ("simd-pruned", 2000, 3_463_841_593),
        ("simd-pruned", 4000, 13_860_361_436),
        *[(name, 1000, 865_109_145) for (name,) in GPU_VARIANTS],
        *[(name, 12000, 124_794_777_125) for (name,) in GPU_VARIANTS],
    ],
)
def test_known_sums(name, side, total):
    if EMULATOR and (name, side) != ("simd-pruned", 2000):
        pytest.skip("billions of steps take too long under emulation")
    assert int(result(*command([name]), side, side, 5000)["value"]) == total


FIXED_CASES = {
    "one pixel": (1, 1, 100),
    "37x5": (37, 5, 300),
    "1001x333": (1001, 333, 100),
    "one iteration": (65, 33, 1),
    "32-bit counts": (19, 9, 70_000),
    "boundary zoom": (96, 64, 2000, BOUNDARY),
    "taller than a grid": (1, 70_001, 30, (-0.7, 0, -1, 1)),
    "subnormal y": (150, 5, 900, (-2, 0.3, -1e-310, 1e-310)),
    "overflowing orbits": (9, 9, 50, (-1e100, 1e100, -1e100, 1e100)),
}


@every_variant
@pytest.mark.parametrize("name", FIXED_CASES)
def test_same_image_as_serial(variant, name):
    case = FIXED_CASES[name]
    block = ("--block", "32") if variant in GPU_VARIANTS and name == "taller than a grid" else ()
    assert answer(*command(variant), *image_arguments(*case), *block) == serial_answer(case)


def tuning(variant, index):
    if variant not in GPU_VARIANTS:
        return ["--threads", 1 + index % 3]
    grid = ["--grid", GRIDS[index % len(GRIDS)]] if variant == ("cuda-stride",) else []
    return ["--block", BLOCKS[index % len(BLOCKS)], *grid]


@every_variant
def test_random_images_match_serial(variant):
    program = command(variant)
    slow_to_start = variant in GPU_VARIANTS or EMULATOR
    for index, case in enumerate(random_cases(18 if slow_to_start else 60)):
        arguments = [*image_arguments(*case), *tuning(variant, index)]
        assert answer(*program, *arguments) == serial_answer(case), arguments


# Large enough for the GPU kernels to batch or queue their long orbits.
LARGE_CASES = {
    "whole set, with a row at y = 0": (3001, 3001, 1001),
    "boundary zoom": (1700, 1700, 3000, BOUNDARY),
    "more long orbits than the queue holds": (2100, 1000, 4000, (-0.25, 0, 0.65, 0.85)),
    "the tip, where tests cannot be deferred": (3001, 701, 4000, (-2.001, -1.99, -1e-6, 1e-6)),
    "32-bit counts": (401, 301, 70_000),
    "taller than a grid": (5, 600_001, 3000, (-1.3, 0.3, -1, 1)),
}


@pytest.mark.parametrize("name", ["cuda-tuned", "cuda-pruned", "cuda-float"])
@pytest.mark.parametrize("index", range(len(LARGE_CASES)), ids=list(LARGE_CASES))
def test_long_orbits_on_the_gpu(name, index):
    program = command([name])
    arguments = image_arguments(*list(LARGE_CASES.values())[index])
    expected = answer("mandelbrot-simd-float" if "float" in name else "mandelbrot-simd", *arguments)
    for block in ("8x16", ["32", "16x16", "7x3", "32x32", "3x32", "1x64"][index]):
        assert answer(*program, *arguments, "--block", block) == expected, block


# On a data-centre GPU these go through the row queue: in quarters, and in whole chunks.
QUEUED_CASES = {
    "small, with a row at y = 0": (751, 751, 5000),
    "32-bit counts": (750, 700, 70_000),
    "all inside, in rows that end in part of a chunk": (1001, 700, 2001, (-0.3, 0.1, -0.2, 0.2)),
    "escapes at every age": (1999, 1500, 3000, (-0.8, -0.6, 0, 0.2)),
    "few rows": (100_003, 7, 2500, (-2.1, 0.4, -0.2, 0.25)),
}


@pytest.mark.parametrize("index", range(len(QUEUED_CASES)), ids=list(QUEUED_CASES))
def test_the_row_queue_gives_the_same_image(index):
    program = command(["cuda-tuned"])
    arguments = image_arguments(*list(QUEUED_CASES.values())[index])
    expected = answer("mandelbrot-simd", *arguments)
    for block in ("8x16", ["32", "16x16", "3x32", "1x64", "7x3"][index]):
        assert answer(*program, *arguments, "--block", block) == expected, block


@pytest.mark.parametrize("name", ["cuda-tuned", "cuda-pruned"])
def test_random_images_with_long_orbits_on_the_gpu(name):
    program = command([name])
    for index, (width, height, iterations, region) in enumerate(random_cases(6)):
        arguments = image_arguments(1500 + width, 1500 + height, 4000 + iterations, region)
        expected = answer("mandelbrot-simd", *arguments)
        assert answer(*program, *arguments, "--block", BLOCKS[index % 4]) == expected, arguments


@pytest.mark.parametrize("name", ["cuda-tuned", "cuda-pruned"])
def test_several_pixels_a_gpu_thread(name):
    """Only a large image makes these kernels give a thread more than one pixel."""
    arguments = image_arguments(7001, 5003, 300)
    assert answer(*command([name]), *arguments) == answer("mandelbrot-simd", *arguments)


@pytest.mark.parametrize(
    ("name", "case"), [("m.bin", (301, 77, 200)), ("m.bin", (19, 9, 70_000)), ("m.png", (64, 9, 9))]
)
def test_the_gpu_writes_the_file_of_serial(name, case, tmp_path):
    """A .bin is copied from the GPU straight into the file, here over a longer one."""
    files = {variant: tmp_path / f"{variant}-{name}" for variant in ("cuda-pruned", "serial")}
    for variant, path in files.items():
        path.write_bytes(b"x" * 100_000)
        result(*command([variant]), *image_arguments(*case), "--output", path)
    assert files["cuda-pruned"].read_bytes() == files["serial"].read_bytes()


@pytest.mark.parametrize("name", ["simd", "simd-pruned"])
def test_full_tiles_inside_the_set(name):
    """The lists of running orbits reach their capacity: a period-3 bulb, in the tallest tiles."""
    case = (1024, 512, 40, (-0.14, -0.11, 0.73, 0.76))
    assert answer(*command([name]), *image_arguments(*case), "--threads", 1) == serial_answer(case)
