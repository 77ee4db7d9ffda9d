"""The driver: options, the result line, output files and errors."""

import platform
import re
import shutil

import pytest
from kernel_programs import (
    CANNOT_RUN,
    EMULATOR,
    KERNELS,
    answer,
    catalogue,
    read_png,
    require,
    result,
    run,
)
from support import REPO, read_bin

WORKLOADS = sorted(path.parent.name for path in REPO.glob("kernels/*/variants.json"))
COMPILED = [
    pytest.param(variant, id=variant["command"][0][2:])
    for workload in WORKLOADS
    for variant in catalogue(workload)["variants"]
    if variant["command"][0].startswith(f"./{workload}-")
]
SMALL_CASE = {
    "resolution": "48x32",
    "iterations": 50,
    "region": "-2,1,-1,1",
    "threads": 2,
    "schedule": "guided",
    "block_size": "8x4",
    "grid_size": "2x2",
    "size": 1000,
}


@pytest.mark.parametrize("variant", COMPILED)
def test_catalogue_command_runs_as_described(variant, tmp_path):
    program, *words = [word.format(**SMALL_CASE) for word in variant["command"]]
    require(program)
    process = run(program, *words, *variant.get("output_args", []), cwd=tmp_path)
    assert (process.returncode, process.stderr) == (0, "")
    assert re.fullmatch(
        r"sweepbench:( \w+=\d+(\.\d+)?)+( checksum=[0-9a-f]{16})?\n", process.stdout
    )

    fields = dict(pair.split("=") for pair in process.stdout.split()[1:])
    assert "kernel_s" in fields
    if "limit" in variant:
        assert {"flops", "bytes"} & set(fields) == {variant["limit"]}
    else:
        assert {"checksum", "value", "bytes", "setup_s", "excluded_s"} <= set(fields)
        assert ("flops" in fields) != variant.get("skips_work", False)
        assert ("d2h_s" in fields) == (variant.get("device") == "gpu")
    if "{threads}" in variant["command"]:
        assert fields["threads"] == "2"
    if "preview" in variant:
        assert (tmp_path / variant["preview"]).exists()
    assert ("write_s" in fields) == ("output_args" in variant)


def test_flops_and_bytes_follow_from_the_image():
    fields = result("mandelbrot-simd", 40, 30, 100)
    assert int(fields["flops"]) == 8 * int(fields["value"])
    assert int(fields["bytes"]) == 40 * 30 * 2


def test_positional_arguments_and_omp_num_threads():
    fields = result("mandelbrot-openmp", 40, 30, 70, env={"OMP_NUM_THREADS": "3"})
    assert fields["threads"] == "3"
    named = answer("mandelbrot-serial", "--resolution", "40x30", "--iterations", 70)
    assert (fields["value"], fields["checksum"]) == named


@pytest.mark.parametrize("program", ["mandelbrot-openmp", "mandelbrot-simd"])
def test_threads_is_the_team_that_ran(program):
    fields = result(program, 40, "--threads", 4, env={"OMP_THREAD_LIMIT": "2"})
    assert fields["threads"] == "2"


def test_checksum_sees_order_where_the_sum_does_not():
    upper = answer("mandelbrot-serial", 33, "--region", "-2,1,0,1")
    lower = answer("mandelbrot-serial", 33, "--region", "-2,1,-1,0")
    assert upper[0] == lower[0]
    assert upper[1] != lower[1]


@pytest.mark.parametrize(("iterations", "count_bytes"), [(65535, 2), (65536, 4)])
def test_counts_widen_past_65535_iterations(iterations, count_bytes, tmp_path):
    path = tmp_path / "m.bin"
    result("mandelbrot-simd", 2, 1, iterations, "--region", "0,3,0,1", "--output", path)
    assert path.stat().st_size == 12 + 2 * count_bytes
    assert read_bin(path) == ((2, 1, iterations), [iterations, 1])


def test_png_output_has_a_pixel_a_count_and_ymax_on_top(tmp_path):
    for name in ("m.png", "m.bin"):
        result("mandelbrot-simd", 50, 20, 80, "--region", "-2,1,0,1", "--output", tmp_path / name)
    black = [pixel == bytes(3) for row in reversed(read_png(tmp_path / "m.png")) for pixel in row]
    assert black == [count == 80 for count in read_bin(tmp_path / "m.bin")[1]]


def test_previews_are_small_and_identical_for_identical_images(tmp_path):
    first, second = tmp_path / "first.png", tmp_path / "second.png"
    result("mandelbrot-serial", 400, 200, 100, "--preview", first)
    result("mandelbrot-simd-pruned", 400, 200, 100, "--preview", second)
    assert first.read_bytes() == second.read_bytes()
    assert first.stat().st_size < 8000
    rows = read_png(first)
    assert (len(rows[0]), len(rows)) == (160, 80)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("--resolution 0", "--resolution"),
        ("--resolution 10x", "--resolution"),
        ("--resolution 10x10x10", "--resolution"),
        ("--resolution 3000000000", "--resolution"),
        ("--iterations -5", "--iterations"),
        ("--iterations 1.5", "--iterations"),
        ("--iterations 99999999999999999999", "--iterations"),
        ("--iterations", "--iterations needs a value"),
        ("--region 0,1,0", "four numbers"),
        ("--region 0,1,0,1,2", "four numbers"),
        ("--region 1,0,0,1", "xmin below xmax"),
        ("--region 0,nan,0,1", "--region"),
        ("--threads 0", "--threads"),
        ("--isa sse9", "portable, avx2, avx512"),
        ("--output m.jpg", ".bin or .png"),
        ("--preview m.bin", "--preview"),
        ("--colour red", "unknown option '--colour'"),
        ("-50", "unknown option '-5'"),
        ("10 ten", "HEIGHT"),
        ("10 10 10 11", "unexpected argument '11'"),
    ],
)
def test_bad_usage_names_the_argument(arguments, named, tmp_path):
    process = run("mandelbrot-simd", *arguments.split(), cwd=tmp_path)
    assert (process.returncode, process.stdout) == (2, "")
    assert named in process.stderr


@pytest.mark.parametrize(
    "words",
    [
        "mandelbrot-serial 8 --threads 4",
        "mandelbrot-serial 8 --size 4",
        "saxpy-serial --check --resolution 4",
    ],
)
def test_an_option_of_another_variant_is_refused(words):
    process = run(*words.split())
    assert process.returncode == 2
    assert words.split()[-2] in process.stderr


def test_help_lists_only_the_variants_own_options():
    process = run("mandelbrot-openmp", "--help")
    assert process.returncode == 0
    assert "--schedule" in process.stdout
    assert "--block" not in process.stdout


@pytest.mark.parametrize(
    "words",
    [
        ("mandelbrot-serial", 2_000_000_000, 2_000_000_000, 70_000),
        ("saxpy-serial", "--size", 2**46),
    ],
)
def test_a_problem_larger_than_memory_fails_clearly(words):
    process = run(*words)
    assert (process.returncode, process.stdout) == (1, "")
    assert "not enough memory" in process.stderr


@pytest.mark.parametrize("name", ["m.bin", "m.png"])
def test_a_failed_write_is_an_error(name, tmp_path):
    (tmp_path / name).symlink_to("/dev/full")
    for path, cause in [(tmp_path / name, "No space"), (tmp_path / "none" / name, "No such file")]:
        process = run("mandelbrot-serial", 16, "--output", path)
        assert (process.returncode, process.stdout) == (1, "")
        assert f"cannot write {path}: {cause}" in process.stderr


@pytest.mark.parametrize("arguments", [["--check"], []])
@pytest.mark.parametrize("program", ["mandelbrot-cuda-tuned", "saxpy-cuda", "peak-cuda-fma"])
def test_no_gpu_means_cannot_run(program, arguments):
    if not (KERNELS / program).exists():
        pytest.skip("built without nvcc")
    process = run(program, *arguments, env={"CUDA_VISIBLE_DEVICES": ""})
    assert (process.returncode, process.stdout) == (CANNOT_RUN, "")
    assert re.search("GPU|driver", process.stderr)


@pytest.mark.parametrize(("cpu", "missing"), [("Nehalem", "avx2"), ("Haswell", "avx512")])
def test_an_older_cpu_gets_the_vectors_it_has(cpu, missing):
    if EMULATOR or platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("needs an x86-64 build and qemu-x86_64")
    if b"__asan_init" in (KERNELS / "mandelbrot-simd").read_bytes():
        pytest.skip("AddressSanitizer does not run under qemu")
    older = ["qemu-x86_64", "-cpu", cpu]
    expected = answer("mandelbrot-serial", 40, 30, 200)
    for program in ("mandelbrot-serial", "mandelbrot-simd"):
        assert answer(program, 40, 30, 200, prefix=older) == expected
    process = run("mandelbrot-simd", "--isa", missing, prefix=older)
    assert process.returncode == CANNOT_RUN
    assert f"this CPU has no {missing}" in process.stderr
