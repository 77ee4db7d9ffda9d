"""What the record says of the machine, and the flags on disturbed samples."""

import os
import subprocess
from pathlib import Path

import pytest
from harness_helpers import logging, record_lines, reporting, take_calls
from support import shell


@pytest.fixture(scope="module")
def nvml_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nvml")
    source = Path(__file__).with_name("fake_nvml.c")
    subprocess.run(
        ["cc", "-shared", "-fPIC", source, "-o", folder / "libnvidia-ml.so.1"], check=True
    )
    return folder


@pytest.fixture
def gpu_project(project, nvml_folder):
    project.env["LD_LIBRARY_PATH"] = f"{nvml_folder}:{project.env.get('LD_LIBRARY_PATH', '')}"
    project.env.pop("CUDA_VISIBLE_DEVICES", None)
    return project


def on_one_cpu():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def flags(project, variant):
    return set(project.by_variant()[variant]["flags"].split())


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


def test_inherited_openmp_settings_are_replaced(project):
    project.env.update(OMP_THREAD_LIMIT="1", GOMP_CPU_AFFINITY="0", OMP_PROC_BIND="true")
    show = "echo $(env | grep OMP_ | sort)"
    project.configure(
        threads=3,
        repeats=1,
        variants=[
            shell("serial", show),
            shell("default", show, "{threads}"),
            shell("close", show, "{threads}", placement="close", env={"OMP_PLACES": "threads"}),
            shell("free", show, "{threads}", placement="none"),
        ],
    )
    project.call("run")
    assert {line["stdout"].strip() for line in record_lines(project, "sample")} == {
        "",
        "OMP_NUM_THREADS=3 OMP_PLACES=cores OMP_PROC_BIND=spread",
        "OMP_NUM_THREADS=3 OMP_PLACES=threads OMP_PROC_BIND=close",
        "OMP_NUM_THREADS=3",
    }


def test_max_follows_the_affinity_mask_and_more_threads_are_flagged(project):
    project.configure(threads=["max", "cores", 2], variants=[shell("a", "true", "{threads}")])
    table = project.call("run", preexec_fn=on_one_cpu).stdout
    marked = {row["threads"]: "oversubscribed" in row["flags"] for row in project.summary()}
    assert marked == {"1": False, "2": True} and "oversubscribed" in table


def test_what_a_program_reports_can_raise_flags(project):
    project.configure(
        threads=2,
        variants=[
            reporting("fine", "threads=2 kernel_s=0.0001", "{threads}"),
            reporting("small", "threads=1", "{threads}"),
            reporting("zero", "kernel_s=0"),
            reporting("unit", "kernel_s=5000"),
        ],
    )
    project.call("run")
    assert not flags(project, "fine") & {"small-team", "zero-time", "over-wall"}
    assert "small-team" in flags(project, "small") and "over-wall" in flags(project, "unit")
    assert "zero-time" in flags(project, "zero") and project.by_variant()["zero"]["kernel_s"] == ""


def test_other_load_is_flagged(project):
    project.configure(repeats=1, variants=[shell("a", "sleep 0.5")])
    hog = subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=on_one_cpu)
    try:
        table = project.call("run", preexec_fn=on_one_cpu).stdout
        advice = project.call("doctor", preexec_fn=on_one_cpu).stdout
    finally:
        hog.kill()
        hog.wait()
    assert "other-load" in table and "Other work is keeping" in advice


def test_a_stopped_sample_is_discarded_and_taken_again(project):
    once = project.folder / "once"
    stop = "(sleep 0.1; while kill -CONT $$; do sleep 0.1; done) & kill -STOP $$"
    variants = [
        shell("once", f'[ -e "{once}" ] || {{ touch "{once}"; {stop}; }}'),
        shell("ever", stop),
    ]
    project.configure(repeats=1, variants=variants)
    project.call("run")
    assert "remeasured" in flags(project, "once") and "stopped" not in flags(project, "once")
    assert "stopped" in flags(project, "ever")
    assert [row["samples"] for row in project.summary()] == ["1", "1"]
    assert sum("discarded" in row["flags"] for row in project.samples()) == 1 + 2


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
