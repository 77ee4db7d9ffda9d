"""mandelbrot-view draws whole .bin files and refuses all others."""

import struct

import pytest
from kernel_programs import read_png, result, run

BLACK = bytes(3)


def bin_file(width, height, iterations, counts, code="H"):
    return struct.pack(f"<3i{len(counts)}{code}", width, height, iterations, *counts)


def view(folder, contents, *arguments):
    (folder / "m.bin").write_bytes(contents)
    return run("mandelbrot-view", "m.bin", "--output", "v.png", *arguments, cwd=folder)


def black_pixels(folder):
    return [[pixel == BLACK for pixel in row] for row in read_png(folder / "v.png")]


def test_draws_what_the_kernel_itself_draws(tmp_path):
    for name in ("k.bin", "k.png"):
        result("mandelbrot-simd", 90, 60, 200, "--output", tmp_path / name)
    assert view(tmp_path, (tmp_path / "k.bin").read_bytes(), "--size", 90).returncode == 0
    assert (tmp_path / "v.png").read_bytes() == (tmp_path / "k.png").read_bytes()


def test_zoom_selects_by_coordinates_and_enlarges(tmp_path):
    counts = [1] * 25
    counts[3 * 5 + 1] = 9  # x = 1, y = 3
    contents = bin_file(5, 5, 9, counts)
    process = view(tmp_path, contents, "--region", "0,4,0,4", "--zoom", "1,2,2,3", "--size", 4)
    assert process.returncode == 0
    assert black_pixels(tmp_path) == [[True, True, False, False]] * 2 + [[False] * 4] * 2


def test_zoom_assumes_the_default_region(tmp_path):
    result("mandelbrot-simd", 200, 200, 100, "--output", tmp_path / "k.bin")
    contents = (tmp_path / "k.bin").read_bytes()
    assert view(tmp_path, contents, "--zoom", "-0.3,0,-0.2,0.2", "--size", 8).returncode == 0
    assert all(all(row) for row in black_pixels(tmp_path))


@pytest.mark.parametrize(("code", "inside"), [("I", 70_000), ("H", 70_000 % 65536)])
def test_reads_both_count_widths_past_65535_iterations(code, inside, tmp_path):
    process = view(tmp_path, bin_file(2, 1, 70_000, [inside, 3], code), "--size", 2)
    assert process.returncode == 0
    assert ("wrapped" in process.stderr) == (code == "H")
    assert black_pixels(tmp_path) == [[True, False]]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "m.bin is truncated"),
        (bin_file(4, 4, 9, [1] * 15), "m.bin is truncated: it has 42 bytes"),
        (bin_file(2**31 - 1, 2**31 - 1, 2**31 - 1, [1]), "m.bin is truncated"),
        (bin_file(4, 4, 9, [1] * 17), "m.bin is too long"),
        (bin_file(-4, 4, 9, [1] * 16), "m.bin is not a Mandelbrot .bin"),
    ],
    ids=["empty", "short", "huge header", "long", "negative width"],
)
def test_refuses_a_damaged_file(contents, message, tmp_path):
    process = view(tmp_path, contents)
    assert process.returncode == 1
    assert message in process.stderr
    assert not (tmp_path / "v.png").exists()


def test_refuses_a_zoom_outside_the_file(tmp_path):
    process = view(tmp_path, bin_file(1, 1, 9, [1]), "--zoom", "0,2,0,1")
    assert process.returncode == 2
    assert "--zoom reaches outside" in process.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--output v.png", 2, "expected one .bin file"),
        ("m.bin", 2, "--output FILE.png is required"),
        ("m.bin --output v.png", 1, "cannot read m.bin"),
        (". --output v.png", 1, "not a regular file"),
    ],
)
def test_missing_arguments_and_files(arguments, status, message, tmp_path):
    process = run("mandelbrot-view", *arguments.split(), cwd=tmp_path)
    assert process.returncode == status
    assert message in process.stderr
