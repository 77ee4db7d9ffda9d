"""The `gpu` observer, against a stand-in for CUPTI and against a card if there is one."""

import shutil
import subprocess
import sys

import pytest
from observing import GPU_COLUMNS, compile_to, gaps, table_rows
from support import BUILD, Project, shell

pytestmark = pytest.mark.skipif(
    not (BUILD / "tracers" / "gpu.so").exists() or not shutil.which("nvcc"),
    reason="CUPTI is not installed",
)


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
    observe(
        project,
        *[{"name": scene, "command": [program, scene]} for scene in scenes],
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


def test_more_launches_than_the_tracer_keeps_are_all_counted(stood_in):
    assert numbers(stood_in.by_variant()["many"], "gpu_kernel_s", "gpu_launches") == [0.012, 1.2e6]


@pytest.mark.parametrize(
    ("variant", "launches", "reason"),
    [
        ("unfinished", 4, "without waiting for the GPU"),
        ("abrupt", None, "_exit or a signal"),
        ("busy", None, "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED"),
        ("dropped", None, "lost some of its records"),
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
    program = compile_to(project.folder / "work", "nvcc", "gpu_work.cu", "-arch=native")
    scenes = ["copies", "reset", "graph", "streams", "unfinished", "abrupt"]
    rows = observe(project, *[{"name": scene, "command": [program, scene]} for scene in scenes])
    assert [rows[scene]["gpu_launches"] for scene in scenes] == ["3", "3", "10", "4", "1", ""]
    for scene in ("copies", "reset", "graph"):
        assert float(rows[scene]["kernel_s"]) == pytest.approx(0.050, rel=0.05)
    assert 0.040 <= float(rows["streams"]["kernel_s"]) < 0.120
    assert numbers(rows["copies"], "gpu_h2d_bytes", "gpu_d2h_bytes") == [3000000, 1000001]
    assert rows["unfinished"]["kernel_s"] == rows["abrupt"]["kernel_s"] == ""


def test_every_launch_of_pytorch_is_counted(card, project):
    if subprocess.run([sys.executable, "-c", "import torch"], check=False).returncode:
        pytest.skip("torch is not installed")
    loop = (
        "import torch\n"
        "x = torch.empty(1000, device='cuda')\n"
        "for _ in range(100000): x.add_(1)\n"
        "torch.cuda.synchronize()"
    )
    rows = observe(project, {"name": "torch", "command": [sys.executable, "-c", loop]})
    assert rows["torch"]["gpu_launches"] == "100000"
