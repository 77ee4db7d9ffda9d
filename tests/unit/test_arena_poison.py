"""AddressSanitizer sees the bounds of each allocation inside an arena."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import REPO


@pytest.fixture(scope="module", params=["gcc", "clang"])
def write_byte(request, tmp_path_factory):
    compiler = request.param
    program = tmp_path_factory.mktemp("arena") / "overflow"
    command = [compiler, "-fsanitize=address", "-D_GNU_SOURCE", "-o", program]
    empty = {"input": b"int main(void) { return 0; }"}
    if not shutil.which(compiler) or subprocess.run([*command, "-xc", "-"], **empty).returncode:
        pytest.skip(f"{compiler} with AddressSanitizer is not installed")
    sources = [Path(__file__).with_name("arena_overflow.c"), REPO / "harness/base/memory.c"]
    subprocess.run([*command, "-I", REPO / "harness", *sources], check=True)
    # These reports are wanted, so they stay out of the log that scripts/sanitize.sh reads.
    env = {**os.environ, "ASAN_OPTIONS": "symbolize=0:detect_leaks=0", "UBSAN_OPTIONS": ""}
    return lambda size, index: subprocess.run(
        [program, str(size), str(index)], env=env, capture_output=True, text=True
    )


@pytest.mark.parametrize("size", [16, 13, 100_000])
def test_a_write_just_outside_an_allocation_is_caught(write_byte, size):
    for index in 0, size - 1:
        assert write_byte(size, index).returncode == 0
    for index in -1, size, size + 8:
        assert "ERROR: AddressSanitizer" in write_byte(size, index).stderr, index
