"""Launch shapes that the card refuses, and memory errors under compute-sanitizer."""

import re
import shutil

import pytest
from kernel_programs import require, run


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("mandelbrot-cuda", "--block", "64x64"), "--block: 64x64 is 4096 threads"),
        (("saxpy-cuda", "--block", "2048"), "--block: 2048x1 is 2048 threads"),
        (("mandelbrot-cuda-stride", "--grid", "1x70000"), "--grid: 1x70000"),
    ],
)
def test_a_shape_the_card_cannot_launch_is_named(words, message):
    require(words[0])
    process = run(*words)
    assert (process.returncode, process.stdout) == (2, "")
    assert message in process.stderr


@pytest.mark.parametrize("tool", ["memcheck", "initcheck", "racecheck"])
@pytest.mark.parametrize(
    "words",
    [
        "mandelbrot-cuda 101 33 300",
        "mandelbrot-cuda-stride 101 33 300 --grid 2x2",
        "mandelbrot-cuda-tuned 101 33 300",
        "mandelbrot-cuda-tuned 401 301 70000",
        "mandelbrot-cuda-float 401 301 70000",
        "mandelbrot-cuda-pruned 101 33 70000",
        "saxpy-cuda --size 1000003",
        "saxpy-cuda-tuned --size 1000003",
    ],
)
def test_clean_under_compute_sanitizer(words, tool):
    require(words.split()[0])
    if not shutil.which("compute-sanitizer"):
        pytest.skip("compute-sanitizer is not on the PATH")
    sanitizer = ["compute-sanitizer", "--error-exitcode", "9", "--tool", tool]
    process = run(*words.split(), prefix=sanitizer)
    assert process.returncode == 0, process.stdout + process.stderr
    assert re.search(r"SUMMARY: .*\b0 errors", process.stdout)


def test_a_file_that_cannot_be_mapped_is_written_or_refused_like_any_other(tmp_path):
    require("mandelbrot-cuda")
    for device, status in ("/dev/null", 0), ("/dev/full", 1):
        path = tmp_path / f"{status}.bin"
        path.symlink_to(device)
        process = run("mandelbrot-cuda", 64, "--output", path)
        assert process.returncode == status, process.stderr
    assert "No space left on device" in process.stderr
