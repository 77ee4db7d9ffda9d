"""A change to a program or its inputs makes its samples stale, and nothing else does."""

import shutil

import pytest
from harness_helpers import (
    kernel_times_by,
    take_calls,
)
from support import UNTRACED, Project, shell


def write_program(project, name, seconds):
    log = f'echo {name} >>"{project.folder}/calls.log"'
    project.write(name, f"#!/bin/sh\n{log}\necho sweepbench: kernel_s={seconds}\n", executable=True)
    return {"name": name, "command": [f"./{name}"], **UNTRACED}


def test_a_rebuild_makes_only_that_variant_stale(project):
    project.configure(variants=[write_program(project, name, 0.004) for name in ("a", "b")])
    project.call("run")
    take_calls(project)
    write_program(project, "a", 0.004)
    write_program(project, "b", 0.002)
    plan = project.call("plan").stdout
    assert "1 stored, 0 new, 1 stale" in plan and "b: the program or one of its sources" in plan

    assert "last version that was measured" in project.call("report").stdout
    row = project.by_variant()["b"]
    assert float(row["kernel_s"]) == 0.004 and "old-version" in row["flags"]

    project.call("run")
    row = project.by_variant()["b"]
    assert take_calls(project) == ["b"] * 2
    assert float(row["kernel_s"]) == 0.002 and "old-version" not in row["flags"]

    write_program(project, "b", 0.004)
    project.call("run")
    assert take_calls(project) == [] and float(project.by_variant()["b"]["kernel_s"]) == 0.004


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"env": {"MODE": "2"}}, "its environment or placement has changed"),
        ({"stack": "16M"}, "its command or input has changed"),
        ({"files": {"in": "x"}}, "its command or input has changed"),
        ({"version": ["echo", "2.0"]}, "its tools, libraries or exported settings have changed"),
    ],
)
def test_plan_says_why_a_case_is_stale(project, change, why):
    project.configure(variants=[shell("a", "true")])
    project.call("run")
    project.configure(variants=[shell("a", "true", **change)])
    assert why in project.call("plan").stdout


def test_a_script_given_to_an_interpreter_is_in_the_key(project):
    project.write("job.sh", "true\n")
    project.configure(variants=[{"name": "a", "command": ["sh", "job.sh"]}])
    project.call("run")
    project.write("job.sh", ":\n")
    assert "1 stale" in project.call("plan").stdout


def test_moving_the_whole_folder_keeps_every_case(project, tmp_path_factory):
    project.write("prog", "#!/bin/sh\n", executable=True)
    project.configure(variants=[{"name": "a", "command": ["{config_dir}/prog", "{config_dir}"]}])
    project.call("run")
    moved = Project(tmp_path_factory.mktemp("elsewhere") / "with space")
    shutil.copytree(project.folder, moved.folder)
    assert "1 stored, 0 new, 0 stale" in moved.call("plan").stdout


def test_a_program_replaced_during_a_run_is_never_mixed_with_the_old(project):
    subject = write_program(project, "subject", 0.004)
    write_program(project, "next", 0.002)
    move = f'cd "{project.folder}"; if grep -qs subject calls.log; then cp next subject; fi'
    project.configure(repeats=4, variants=[shell("mover", move), subject])
    assert "changed during the run" in project.call("run").stderr
    times = [row["kernel_s"] for row in project.samples() if row["variant"] == "subject"]
    assert [float(time) for time in times] == [0.002] * 4


def test_equal_scripts_in_two_folders_keep_their_own_samples(project):
    variants = []
    for name, seconds in ("old", 0.004), ("new", 0.002):
        project.write(f"{name}/run.sh", '#!/bin/sh\ncat "${0%/*}/line"\n', executable=True)
        project.write(f"{name}/line", f"sweepbench: kernel_s={seconds}\n")
        variants.append({"name": name, "command": [f"{name}/run.sh"]})
    for order in variants, variants[::-1]:
        project.configure(variants=order)
        project.call("run")
        assert kernel_times_by(project, "variant") == {("old",): 0.004, ("new",): 0.002}


@pytest.mark.parametrize(
    "settings",
    [
        {"sources": "src"},
        {"sources": "."},
        {"sources": "src/**"},
        {"sources": "**/*.sh"},
        {"sources": "s*/**/er/*.sh"},
        {"command": ["sh", "-c", "true; sh '{config_dir}/src/deep/er/part.sh' >/dev/null"]},
    ],
)
def test_a_change_deep_in_the_sources_makes_a_case_stale(project, settings):
    project.write("src/deep/er/part.sh", "true\n")
    (project.folder / "src/loop").symlink_to(project.folder)
    project.configure(variants=[{"name": "a", "command": ["true"], **settings}])
    project.call("run")
    assert "stored, 0 to measure" in project.call("plan").stdout
    project.write("src/deep/er/part.sh", "true; true\n")
    assert "one of its sources or inputs has changed" in project.call("plan").stdout
