"""What the record and `doctor` say of the machine and its GPU."""

import os
import subprocess

import pytest
from harness_helpers import (
    flags,
    logging,
    record_lines,
    take_calls,
)
from support import REPO, shell


@pytest.fixture(scope="module")
def nvml_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nvml")
    source = REPO / "tests" / "fake_nvml.c"
    subprocess.run(
        ["cc", "-shared", "-fPIC", source, "-o", folder / "libnvidia-ml.so.1"], check=True
    )
    return folder


@pytest.fixture
def gpu_project(project, nvml_folder):
    project.env["LD_LIBRARY_PATH"] = f"{nvml_folder}:{project.env.get('LD_LIBRARY_PATH', '')}"
    project.env.pop("CUDA_VISIBLE_DEVICES", None)
    return project


def test_the_record_has_the_machine_and_not_the_environment(gpu_project):
    project = gpu_project
    project.env["API_TOKEN"] = "hunter2"
    project.configure(variants=[shell("a", "true")], slurm={"setup": "export KEY=hunter2"})
    project.call("run")
    (run,) = record_lines(project, "run")
    machine = run["machine"]
    assert machine["cpu"] and machine["gpu"] == "Test Card" and run["commit"]
    assert 1 <= machine["cores"] <= machine["cpus"] <= len(os.sched_getaffinity(0))
    assert machine["facts"]["GPU driver"] == "555.5" and os.uname().release in str(machine)
    assert {"topology", "governor", "memory", "built-in kernels' cflags"} <= set(machine["facts"])
    written = [path for path in project.folder.glob("re*/sweep/*") if path.is_file()]
    assert len(written) > 3 and not any(b"hunter2" in path.read_bytes() for path in written)


@pytest.mark.parametrize(
    ("state", "expected", "advice"),
    [
        ("FAKE_GPU_IDLE", set(), "Test Card"),
        ("FAKE_GPU_HOT", {"gpu-throttled"}, "power or heat limit"),
        ("FAKE_GPU_BUSY", {"gpu-shared"}, "Another process is using the GPU"),
    ],
)
def test_a_hot_or_shared_gpu_flags_only_gpu_variants(gpu_project, state, expected, advice):
    project = gpu_project
    project.env[state] = "1"
    project.configure(variants=[shell("cpu", "true"), shell("gpu", ":", device="gpu")])
    project.call("run")
    possible = {"gpu-throttled", "gpu-shared"}
    assert flags(project, "gpu") & possible == expected and not flags(project, "cpu") & possible
    assert advice in project.call("doctor").stdout


def test_machine_classes_are_never_divided(gpu_project):
    project = gpu_project
    project.configure(variants=[logging(project, "base"), logging(project, "other")])
    project.call("run")
    project.env["FAKE_GPU_NAME"] = "Newer Card"
    assert "another class of machine" in project.call("plan").stdout
    project.call("run", "--only", "other")
    rows = project.by_variant()
    assert rows["other"]["status"] == "ok" and rows["other"]["e2e_speedup"] == ""
    assert rows["base"]["e2e_s"] == ""

    take_calls(project)
    del project.env["FAKE_GPU_NAME"]
    project.call("run")
    assert take_calls(project) == [] and project.by_variant()["other"]["e2e_speedup"] != ""


def test_doctor_names_inherited_openmp_settings(project):
    project.env["OMP_DYNAMIC"] = "true"
    assert "OMP_DYNAMIC is set here" in project.call("doctor").stdout
