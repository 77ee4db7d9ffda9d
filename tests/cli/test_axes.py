"""Declared axes beside the user's own."""

import re

import pytest


@pytest.mark.parametrize("name", ["size", "width", "block_x", "iterations", "schedule"])
def test_an_own_axis_takes_a_name_that_nothing_claims(project, name):
    variant = {"name": "a", "command": ["true", f"{{{name}}}"]}
    project.configure(axes={name: ["small", "big"]}, variants=[variant])
    project.call("run", "--set", f"{name}=small,huge")
    assert [row[name] for row in project.summary()] == ["small", "huge"]
    assert "huge" in project.call("table", project.results).stdout


def test_a_schedule_has_a_chunk(project):
    project.configure(resolutions=8, schedules=["dynamic, 4", "dynamic,4"], variants="openmp")
    project.call("run")
    assert [(row["schedule"], row["status"]) for row in project.summary()] == [("dynamic,4", "ok")]
    plan = project.call("plan", "--verbose", "--set", "schedule=static,guided,2,dynamic").stdout
    assert re.findall(r"schedule=([\w,]+)", plan) == ["static", "guided,2", "dynamic"]


def test_a_config_declares_a_pair_that_grows_and_an_axis_that_counts_workers(project):
    project.configure(
        declared_axes={
            "mesh": {"key": "meshes", "type": "pair", "sides": ["rows", "cols"], "role": "size"},
            "ranks": {"type": "count", "tuning": True, "role": "workers"},
        },
        meshes="4 x 2",
        ranks=[1, 3],
        scaling="weak",
        variants=[{"name": "a", "command": ["true", "{rows}", "{cols}", "{ranks}"]}],
    )
    project.call("run")
    cases = [(row["mesh"], row["ranks"]) for row in project.summary()]
    assert cases == [("4x2", "1"), ("4x6", "1"), ("4x6", "3")]
