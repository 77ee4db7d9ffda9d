"""The `gpu` observer, against a stand-in for CUPTI and against a card if there is one."""

import importlib.util
import shutil
import subprocess
import sys

import pytest
from observing import GPU_COLUMNS, compile_to, findings, gaps, stored_samples, table_rows
from support import BUILD, REPO, Project, shell

pytestmark = pytest.mark.skipif(
    not (BUILD / "tracers" / "gpu.so").exists() or not shutil.which("nvcc"),
    reason="CUPTI is not installed",
)

CARD_FLAGS = ("-arch=native", "-ldl")


def observe(project, *variants):
    project.configure(variants=[{"kernel_from": "gpu", **each} for each in variants], repeats=1)
    project.call("run")
    return project.by_variant()


def numbers(row, *columns):
    return [float(row[column]) if row[column] else None for column in columns]


@pytest.fixture(scope="module")
def stood_in(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("stand-in"))
    flags = ("-O0", "-x", "c++", "-cudart=none", "-Xcompiler=-rdynamic", "-ldl")
    program = compile_to(project.folder / "stand-in", "nvcc", "stand_in_cuda.cu", *flags)
    scenes = ["plain", "unfinished", "abrupt", "busy", "dropped", "many"]
    scenes += ["profiled", "stop-only", "device-graph", "no-calls"]
    observe(
        project,
        *[{"name": scene, "command": [program, scene]} for scene in scenes],
        *[
            {"name": scene, "command": [program, scene], "gpu_range": ["other", "timed"]}
            for scene in ("pushed", "started", "domain")
        ],
        {"name": "misnamed", "command": [program, "pushed"], "gpu_range": "time"},
        shell("helped", "$1 plain; $1 profiled", program),
        shell("ranks", "$1 plain & $1 plain & wait", program),
        {"name": "no-cuda", "command": ["true"]},
        {"name": "nsys", "command": [program], "env": {"CUDA_INJECTION64_PATH": "/no/tool.so"}},
    )
    return project


def test_overlapping_kernels_count_once_and_bytes_are_exact(stood_in):
    row = stood_in.by_variant()["plain"]
    assert numbers(row, "kernel_s", *GPU_COLUMNS) == [0.010, 0.010, 0.002, 0.003, 3]
    assert (row["gpu_h2d_bytes"], row["gpu_d2h_bytes"]) == ("5000000001", "4096")


def test_the_page_has_the_phases_and_the_kernels_names(stood_in):
    kernels = [row[1:3] for row in table_rows(stood_in, "The longest GPU kernels")]
    assert kernels[:2] == [["f", "1"], ["scale<float>", "2"]]
    phases = table_rows(stood_in, "Phases of the median sample")[0]
    assert [float(cell.split()[0]) for cell in phases[2:5]] == [2, 10, 3]


def test_ranks_add_their_launches_but_not_their_times(stood_in):
    assert numbers(stood_in.by_variant()["ranks"], *GPU_COLUMNS) == [0.010, 0.002, 0.003, 6]


def test_a_record_that_comes_a_million_launches_late_is_counted(stood_in):
    row = stood_in.by_variant()["many"]
    assert numbers(row, "gpu_kernel_s", "gpu_launches") == [0.017, 1200001]


@pytest.mark.parametrize(
    "variant", ["profiled", "pushed", "started", "domain", "helped", "stop-only"]
)
def test_only_the_marked_part_counts(stood_in, variant):
    assert numbers(stood_in.by_variant()[variant], *GPU_COLUMNS) == [0.010, 0.002, 0.003, 3]
    rows = table_rows(stood_in, "The longest GPU kernels")
    assert [row[1] for row in rows if row[0] == variant] == ["f", "scale<float>"]


def test_figures_come_with_a_warning_where_marks_could_not_be_seen(stood_in):
    assert stood_in.by_variant()["no-calls"]["gpu_launches"] == "3"
    assert "went unnoticed" in gaps(stood_in)["no-calls"]


def test_a_printed_kernel_time_far_from_the_gpus_gets_a_note(project, stood_in):
    program = str(stood_in.folder / "stand-in")
    printing = (("hasty", 0.002), ("honest", 0.011), ("slow-host", 0.04))
    script = '$1 plain; echo "sweepbench: kernel_s=$2"'
    observe(project, *[shell(name, script, program, str(seconds)) for name, seconds in printing])
    hasty, slow = [note for note in findings(project) if "The GPU ran" in note]
    assert "hasty" in hasty
    assert "warm-up" in hasty
    assert "slow-host" in slow
    assert "something else" in slow


def test_a_full_timeline_keeps_its_total_and_refuses_what_comes_too_late(tmp_path):
    tracers = REPO / "tracers"
    flags = ("-D_GNU_SOURCE", "-I", tracers, tracers / "gpu/timeline.c", tracers / "tracer_file.c")
    subprocess.run([compile_to(tmp_path / "timelines", "cc", "timelines.c", *flags)], check=True)


def test_another_range_is_measured_anew(project):
    for name, state in (("a", "1 new"), ("a", "1 stored"), ("b", "1 stale")):
        project.configure(variants=[{"name": "v", "command": ["true"], "gpu_range": name}])
        assert state in project.call("plan").stdout
        project.call("run")


@pytest.mark.parametrize(
    ("variant", "launches", "reason"),
    [
        ("unfinished", 4, "without waiting for the GPU"),
        ("abrupt", None, "_exit or a signal"),
        ("busy", None, "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED"),
        ("dropped", None, "lost some of its records"),
        ("device-graph", None, "launched on the device"),
        ("misnamed", None, "no NVTX range"),
        ("no-cuda", None, "CUDA was not started"),
        ("nsys", None, "already names another tool"),
    ],
)
def test_what_was_not_seen_is_empty_with_its_reason(stood_in, variant, launches, reason):
    row = stood_in.by_variant()[variant]
    assert row["status"] == "ok"
    assert numbers(row, "kernel_s", *GPU_COLUMNS) == [None, None, None, None, launches]
    assert reason in gaps(stood_in)[variant]


@pytest.fixture(scope="module")
def card():
    if not shutil.which("nvidia-smi") or subprocess.run("nvidia-smi", check=False).returncode:
        pytest.skip("no NVIDIA driver")


def test_real_kernels_and_copies(card, project):
    program = compile_to(project.folder / "work", "nvcc", "gpu_work.cu", *CARD_FLAGS)
    scenes = ["copies", "reset", "graph", "streams", "unfinished", "abrupt"]
    rows = observe(project, *[{"name": scene, "command": [program, scene]} for scene in scenes])
    assert [rows[scene]["gpu_launches"] for scene in scenes] == ["3", "3", "10", "4", "1", ""]
    for scene in ("copies", "reset", "graph"):
        assert float(rows[scene]["kernel_s"]) == pytest.approx(0.050, rel=0.05)
    assert 0.040 <= float(rows["streams"]["kernel_s"]) < 0.120
    assert numbers(rows["copies"], "gpu_h2d_bytes", "gpu_d2h_bytes") == [3000000, 1000001]
    assert rows["unfinished"]["kernel_s"] == rows["abrupt"]["kernel_s"] == ""


def test_marked_parts_on_a_real_card(card, project):
    program = compile_to(project.folder / "marks", "nvcc", "gpu_work.cu", *CARD_FLAGS)
    rows = observe(
        project,
        {"name": "profiled", "command": [program, "profiled"]},
        {"name": "ranged", "command": [program, "ranged"], "gpu_range": "timed"},
        {"name": "device-graph", "command": [program, "device-graph"]},
    )
    for scene in ("profiled", "ranged"):
        assert numbers(rows[scene], "gpu_launches", "gpu_h2d_bytes") == [13, 3000000]
        assert float(rows[scene]["kernel_s"]) == pytest.approx(0.100, rel=0.05)
    assert (rows["device-graph"]["status"], rows["device-graph"]["kernel_s"]) == ("ok", "")
    assert "launched on the device" in gaps(project)["device-graph"]


def python(module, script, **settings):
    if not importlib.util.find_spec(module):
        pytest.skip(f"{module} is not installed")
    return {"name": module, "command": [sys.executable, "-c", script], **settings}


def test_every_launch_in_a_range_of_pytorch_is_counted(card, project):
    loop = (
        "import torch\n"
        "x = torch.zeros(1000, device='cuda')\n"
        "for _ in range(500): x.add_(1)\n"
        "with torch.cuda.nvtx.range('timed'):\n"
        "    for _ in range(100000): x.add_(1)\n"
        "print(x.sum().item())"
    )
    rows = observe(project, python("torch", loop, gpu_range="timed"))
    assert rows["torch"]["gpu_launches"] == "100000"


def test_the_autotuning_and_warm_up_of_jax_are_left_out(card, project):
    script = (
        "import ctypes, time, jax\n"
        "driver = ctypes.CDLL('libcuda.so.1')\n"
        "x = jax.numpy.ones((8192, 8192))\n"
        "square = jax.jit(lambda x: x @ x)\n"
        "for _ in range(10): square(x).block_until_ready()\n"
        "driver.cuProfilerStart()\n"
        "began = time.perf_counter()\n"
        "[square(x) for _ in range(10)][-1].block_until_ready()\n"
        "print('sweepbench: kernel_s=' + str(time.perf_counter() - began))\n"
        "driver.cuProfilerStop()"
    )
    observe(project, python("jax", script))
    (sample,) = [each for each in stored_samples(project) if "observed" in each]
    assert 0.5 < sample["observed"]["gpu"]["gpu_kernel_s"] / sample["kernel_s"] <= 1
