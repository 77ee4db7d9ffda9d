"""The Python variants on their own, held against the serial C kernel.

They run under $SWEEPBENCH_TEST_PYTHON, or else the tests' own interpreter. One whose library or
device is missing there is skipped.
"""

import json
import os
import subprocess
import sys

import pytest
from support import BUILD, REPO, read_bin

PYTHON = os.environ.get("SWEEPBENCH_TEST_PYTHON", sys.executable)
FOLDER = BUILD / "kernels" / "python"
VARIANTS = {
    variant["name"]: variant
    for variant in json.loads((REPO / "kernels/python/variants.json").read_text())["variants"]
}


def call(*command, **env):
    return subprocess.run(
        command, capture_output=True, text=True, timeout=300, env={**os.environ, **env}
    )


def drive(*arguments, **env):
    return call(PYTHON, FOLDER / "driver.py", *arguments, **env)


def serial(*arguments):
    return call(BUILD / "kernels" / "mandelbrot-serial", *arguments)


def result_of(done):
    if done.returncode == 77:
        pytest.skip(done.stderr.splitlines()[-1])
    assert done.returncode == 0, done.stderr
    label, *fields = done.stdout.split()
    assert label == "sweepbench:"
    return dict(field.split("=") for field in fields)


def assert_matches_serial(name, folder, problem, **env):
    result = result_of(drive(name, *problem, "--output", folder / "ours.bin", **env))
    expected = result_of(serial(*problem, "--output", folder / "serial.bin"))
    header, counts = read_bin(folder / "ours.bin")
    expected_header, expected_counts = read_bin(folder / "serial.bin")

    assert header == expected_header
    assert int(result["value"]) == sum(counts)
    assert sum(counts) == pytest.approx(int(expected["value"]), rel=VARIANTS[name]["tolerance"])
    # Rounding moves only a few pixels on the boundary; a shifted grid or count moves most.
    moved = sum(ours != theirs for ours, theirs in zip(counts, expected_counts, strict=True))
    assert moved <= len(counts) // 100
    return result


@pytest.mark.parametrize("name", VARIANTS)
@pytest.mark.parametrize(
    ("resolution", "iterations", "region"),
    [
        ("97x64", "200", "-2,1,-0.5,1.5"),
        ("1x1", "50", "-0.5,1,0.25,1"),
        ("37x5", "1", "-2.5,1,-1.25,1.25"),
        ("1x3", "30", "3,4,3,4"),
    ],
)
def test_variant_draws_the_serial_image(name, resolution, iterations, region, tmp_path):
    problem = ["--resolution", resolution, "--iterations", iterations, "--region", region]
    result = assert_matches_serial(name, tmp_path, problem)
    assert float(result["kernel_s"]) > 0
    assert {"setup_s", "write_s", "excluded_s"} <= result.keys()


@pytest.mark.parametrize("name", ["python", "numpy"])
def test_counts_past_16_bits_are_written_wide(name, tmp_path):
    problem = ["--resolution", "3x3", "--iterations", "70000"]
    assert int(assert_matches_serial(name, tmp_path, problem)["value"]) > 70000


def test_numba_kernel_in_the_simulator(tmp_path):
    problem = ["--resolution", "21x10", "--iterations", "60", "--region", "-2,1,-0.5,1.5"]
    assert_matches_serial("numba-cuda", tmp_path, problem, NUMBA_ENABLE_CUDASIM="1")


def test_torch_uses_the_threads_asked_for():
    assert result_of(drive("torch-cpu", "--resolution", "8", "--threads", "1"))["threads"] == "1"


def without_libraries(*arguments):
    return call(PYTHON, "-E", "-S", FOLDER / "driver.py", *arguments)


@pytest.mark.parametrize("name", sorted(VARIANTS.keys() - {"python"}))
def test_missing_library_says_what_to_install(name):
    done = without_libraries(name, "--check")
    assert (done.returncode, done.stdout) == (77, "")
    assert "pip install" in done.stderr.splitlines()[-1]


def test_advice_fits_a_driver_that_runs_only_cuda_12(tmp_path):
    source = "int cuDriverGetVersion(int *version) { *version = 12040; return 0; }"
    compile_driver = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run(compile_driver, input=source, text=True, check=True)
    (tmp_path / "cupy.py").write_text("raise ImportError('no libcudart')")
    (tmp_path / "numpy.py").write_text("")
    (tmp_path / "torch.py").write_text(
        "from unittest.mock import MagicMock\n"
        "Tensor, backends, version = MagicMock(), MagicMock(), MagicMock(cuda='13.0')\n"
    )
    env = {"PYTHONPATH": str(tmp_path), "LD_LIBRARY_PATH": str(tmp_path)}
    assert "pip install cupy-cuda12x" in drive("cupy", "--check", **env).stderr
    done = drive("torch-cuda", "--check", **env)
    assert done.returncode == 77
    assert "install the torch for CUDA 12" in done.stderr


def test_plain_variant_needs_no_library():
    assert without_libraries("python", "--check").returncode == 0
    assert result_of(without_libraries("python", "--resolution", "1"))["value"] == "1"


def test_old_interpreter_is_a_reason_to_skip():
    pretend = "import runpy, sys; sys.version_info = (3, 6); runpy.run_path(sys.argv[1])"
    done = call(PYTHON, "-c", pretend, FOLDER / "driver.py")
    assert done.returncode == 77
    assert "Python 3.9 or later" in done.stderr


def test_broken_library_is_a_one_line_reason(tmp_path):
    (tmp_path / "cupy.py").write_text("raise ImportError('libcuda is gone\\nsee the manual')")
    done = drive("cupy", PYTHONPATH=str(tmp_path))
    assert done.returncode == 77
    assert "libcuda is gone see the manual" in done.stderr.splitlines()[-1]


def test_bytecode_is_cached_for_libraries_but_not_in_the_install(tmp_path):
    (tmp_path / "cupy.py").write_text("")
    env = {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": ""}
    drive("cupy", "--check", **env)
    assert drive("python", "--resolution", "4", **env).returncode == 0
    assert list(tmp_path.glob("__pycache__/cupy.*"))
    assert not (FOLDER / "__pycache__").exists()


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("--resolution", "0"),
        ("--resolution", "8x"),
        ("--iterations", "2.5"),
        ("--iterations", "99999999999"),
        ("--region", "1,-2,0,1"),
        ("--region", "-2,1,0"),
        ("--region", "-2,nan,0,1"),
        ("--threads", "-1"),
        ("--output", "picture.png"),
    ],
)
def test_bad_option_is_named(option, value):
    done = drive("python", option, value)
    assert done.returncode == 2
    assert f"{option}: expected" in done.stderr


def test_unwritable_output_fails_with_its_path(tmp_path):
    done = drive("python", "--resolution", "2", "--output", tmp_path / "absent" / "m.bin")
    assert done.returncode == 1
    assert "absent/m.bin: No such file" in done.stderr


def test_versions_follow_the_installed_library_without_importing_it(tmp_path):
    (tmp_path / "cupy.py").write_text("raise SystemExit(1)")
    metadata = tmp_path / "cupy_cuda99x-1.2.dist-info" / "METADATA"
    metadata.parent.mkdir()
    metadata.write_text("Name: cupy-cuda99x\nVersion: 1.2\n")
    patterns = VARIANTS["cupy"]["version"][2:]
    done = call(sys.executable, FOLDER / "versions.py", *patterns, PYTHONPATH=str(tmp_path))
    assert "cupy-cuda99x 1.2" in done.stdout
    assert sys.version.split()[0] in done.stdout


def test_every_file_that_runs_is_in_a_case_key():
    declared = {source for variant in VARIANTS.values() for source in variant["sources"]}
    present = {f"python/{path.name}" for path in (REPO / "kernels/python").glob("*.py")}
    assert declared == present - {"python/versions.py"}
