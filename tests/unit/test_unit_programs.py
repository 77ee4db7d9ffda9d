"""Runs each cmocka program, so that one command runs and counts all tests."""

import subprocess
from pathlib import Path

import pytest
from support import BUILD

PROGRAMS = sorted(source.stem for source in Path(__file__).parent.glob("test_*.c"))


@pytest.mark.parametrize("program", PROGRAMS)
def test_unit_program(program):
    done = subprocess.run([BUILD / "tests" / program], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
