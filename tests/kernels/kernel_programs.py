"""Runs the built kernel programs and reads what they print and write."""

import functools
import json
import os
import shlex
import struct
import subprocess
import zlib

import pytest
from support import BUILD, REPO

KERNELS = BUILD / "kernels"
EMULATOR = shlex.split(os.environ.get("SWEEPBENCH_EMULATOR", ""))
CANNOT_RUN = 77
ISAS = ["portable", "avx2", "avx512"]


def run(program, *arguments, env=None, prefix=(), **options):
    """The finished process. OpenMP sees only the settings in `env`."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("OMP_", "GOMP_"))}
    return subprocess.run(
        [*prefix, *EMULATOR, KERNELS / program, *map(str, arguments)],
        env={**inherited, "OMP_WAIT_POLICY": "passive", **(env or {})},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
        **options,
    )


def result(program, *arguments, **options):
    """The result line of a run that must succeed, as a dict of strings."""
    process = run(program, *arguments, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    (line,) = [line for line in process.stdout.splitlines() if line.startswith("sweepbench: ")]
    return dict(pair.split("=") for pair in line.split()[1:])


def answer(program, *arguments, **options):
    fields = result(program, *arguments, **options)
    return fields["value"], fields["checksum"]


@functools.cache
def _why_not(program, *arguments):
    if "cuda" in program and not (KERNELS / program).exists():
        return "built without nvcc"
    process = run(program, *arguments, "--check")
    assert process.returncode in (0, CANNOT_RUN), process.stderr
    return process.stderr.strip() if process.returncode else None


def require(program, *arguments):
    """Skips the test, with the program's own reason, if the hardware is missing."""
    if reason := _why_not(program, *arguments):
        pytest.skip(reason)


def catalogue(workload):
    return json.loads((REPO / "kernels" / workload / "variants.json").read_text())


def image_arguments(width, height, iterations, region=(-2.5, 1, -1.25, 1.25)):
    bounds = ",".join(map(repr, region))
    return ("--resolution", f"{width}x{height}", "--iterations", iterations, "--region", bounds)


def read_png(path):
    """The rows, from the top, of an unfiltered palette PNG, each a list of RGB byte strings."""
    data = path.read_bytes()
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    chunks, at = {}, 8
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + length]
        at += length + 12
    width, height, depth, colour_type = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    assert (depth, colour_type) == (8, 3)
    pixels = zlib.decompress(chunks[b"IDAT"])
    rows = [pixels[row * (width + 1) : (row + 1) * (width + 1)] for row in range(height)]
    assert all(row[0] == 0 for row in rows)
    return [[chunks[b"PLTE"][3 * index : 3 * index + 3] for index in row[1:]] for row in rows]
