"""Edits to the config measure only what is new."""

import pytest
from harness_helpers import (
    logging,
    reporting,
    take_calls,
)


@pytest.fixture
def sweep(project):
    """Configures two variants, with `changes` on top."""

    def configure(**changes):
        variants = [logging(project, "base"), logging(project, "team", "", "{threads}")]
        project.configure(**{"threads": [1, 2], "variants": variants, **changes})

    configure()
    project.call("run")
    assert len(take_calls(project)) == 6
    return configure


def test_a_second_run_measures_and_writes_nothing(project, sweep):
    project.call("run")
    assert take_calls(project) == []
    assert len(list(project.results.glob("*.jsonl"))) == 1


def test_a_new_thread_count_is_measured_alone_and_marked(project, sweep):
    sweep(threads=[3, 1, 2])
    assert "3 stored, 1 new, 0 stale" in project.call("plan").stdout
    assert take_calls(project) == []
    project.call("run")
    assert take_calls(project) == ["team 3"] * 2
    assert [row["threads"] for row in project.summary() if "other-run" in row["flags"]] == ["3"]


def test_raising_repeats_adds_only_the_difference_and_marks_nothing(project, sweep):
    sweep(repeats=3)
    project.call("run")
    assert sorted(take_calls(project)) == ["base", "team 1", "team 2"]
    assert not any("other-run" in row["flags"] for row in project.summary())


def test_removing_a_value_hides_it_and_deletes_nothing(project, sweep):
    project.call("run", "--set", "threads=1")
    assert [row["threads"] for row in project.summary()] == ["", "1"]
    project.call("run")
    assert [row["threads"] for row in project.summary()] == ["", "1", "2"]
    assert take_calls(project) == []


def test_fresh_measures_again_and_keeps_the_old_file(project, sweep):
    (old,) = project.results.glob("*.jsonl")
    before = old.read_bytes()
    project.call("run", "--fresh", "--only", "base")
    assert take_calls(project) == ["base"] * 2 and old.read_bytes() == before
    runs = {(row["variant"], row["run"]) for row in project.samples()}
    assert runs == {("base", "2"), ("team", "1")}


def test_a_renamed_variant_keeps_its_samples(project, sweep):
    project.configure(variants=[{**logging(project, "base"), "name": "renamed"}])
    project.call("run")
    assert take_calls(project) == []
    assert project.by_variant()["renamed"]["samples"] == "2"


def test_the_table_follows_a_rename_without_a_run(project):
    def kernel_times(**seconds):
        variants = [reporting(name, f"kernel_s={time}") for name, time in seconds.items()]
        project.configure(variants=variants)
        project.call("report")
        return {row["variant"]: (row["kernel_s"], row["flags"]) for row in project.summary()}

    project.configure(variants=[reporting("a", "kernel_s=0.004"), reporting("b", "kernel_s=0.002")])
    project.call("run")
    slow, fast = kernel_times(a=0.004, b=0.002).values()
    assert kernel_times(plain=0.004, tuned=0.002) == {"plain": slow, "tuned": fast}
    assert kernel_times(b=0.004, a=0.002) == {"b": slow, "a": fast}
    assert kernel_times(twin=0.004, a=0.004) == {"twin": ("", ""), "a": slow}
    assert kernel_times(a=0.004, changed=0.003) == {"a": slow, "changed": ("", "")}


def test_identical_variants_are_measured_apart(project):
    same = logging(project, "x")
    project.configure(variants=[{**same, "name": "a"}, {**same, "name": "b"}])
    project.call("run")
    assert len(take_calls(project)) == len(project.samples()) == 4
