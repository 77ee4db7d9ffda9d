"""`compare` holds only like against like."""

import csv
import io
import shutil

import pytest
from support import shell
from sweeps import computed

KERNEL = {"regex": "t (\\S+)", "unit": "us"}
RATE = {"formula": "8 / kernel_s", "unit": "cells/s"}


def changes(project, *arguments):
    done = project.call("compare", *arguments, "--format", "csv")
    return list(csv.DictReader(io.StringIO(done.stdout))), done.stderr


def run_and_keep_as_old(project):
    project.call("run")
    shutil.copytree(project.results, project.folder / "old")


@pytest.mark.parametrize(
    ("size", "keys"),
    [("{n}", {"grow": "none"}), ("{m}", {"derive": {"m": "p > 1 and n * p or n"}})],
)
def test_a_variant_is_not_held_against_one_that_does_less_work(project, size, keys):
    variants = [computed("one", "a", "{n}"), computed("many", "1 + 0 * a * b", size, "{p}")]
    project.configure(
        axes={"n": [4]}, tuning={"p": [1, 8]}, scaling_axis="p", variants=variants, **keys
    )
    project.call("run", "--set", "repeats=6")
    rows, _ = changes(project, "--variants", "one,many")
    (grown,) = [row for row in rows if "p=8" in row["case"]]
    assert (grown["verdict"], grown["ratio"]) == ("only in new", "")
    if "grow" in keys:
        assert float(rows[0]["ratio"]) == pytest.approx(0.25)


def test_a_benchmark_whose_linked_size_was_edited_is_not_compared(project):
    def configure(steps):
        jobs = [{"name": "cg", "steps": 4}, {"name": "ft", "steps": steps}]
        project.configure(axes={"job": jobs}, variants=[computed("a", "a", "{job.steps}")])

    configure(8)
    run_and_keep_as_old(project)
    configure(2)
    project.call("run")
    (same, edited), said = changes(project, "old", project.results)
    assert float(same["ratio"]) == 1
    assert (edited["verdict"], edited["ratio"]) == ("not compared", "")
    assert "1 case: a linked or derived value differs" in said


def compared_after_edit(project, measure, edit):
    """Only the config changes, so both sides have the same samples."""

    def configure(**metrics):
        variant = shell("a", "echo t 2.000; echo t 4.000", metrics=metrics)
        project.configure(variants=[variant], measure=measure, repeats=6)

    configure(kernel=KERNEL, rate=RATE)
    run_and_keep_as_old(project)
    configure(**{"kernel": KERNEL, "rate": RATE} | edit)
    (row,), said = changes(project, "old", "sweep.json")
    return row, said


@pytest.mark.parametrize(
    ("measure", "edit"),
    [
        ("kernel", {"kernel": KERNEL | {"scale": 0.25}}),
        ("kernel", {"kernel": KERNEL | {"match": "first"}}),
        ("rate", {"kernel": KERNEL | {"scale": 0.25}}),
        ("rate", {"rate": RATE | {"formula": "16 / kernel_s"}}),
    ],
)
def test_a_measure_that_is_worked_out_anew_is_no_gain(project, measure, edit):
    row, said = compared_after_edit(project, measure, edit)
    assert (row["time"], float(row["ratio"])) == ("end-to-end", 1)
    assert "another formula, scale, match, observer or range" in said


def test_an_edit_to_another_metric_leaves_the_measure(project):
    row, said = compared_after_edit(project, "kernel", {"rate": RATE | {"formula": "1 / kernel_s"}})
    assert (row["time"], float(row["ratio"])) == ("kernel", 1)
    assert "formula" not in said and "pattern" not in said


def test_another_unit_is_pointed_out(project):
    _, said = compared_after_edit(project, "kernel", {"kernel": KERNEL | {"unit": "ns"}})
    assert "its own pattern and unit" in said


def test_another_gpu_range_is_another_measure(project):
    def configure(name):
        project.configure(variants=[shell("a", "true", kernel_from="gpu", gpu_range=name)])

    configure("all")
    run_and_keep_as_old(project)
    assert "or range" not in changes(project, "old", "sweep.json")[1]
    configure("timed")
    project.call("run")
    assert "or range" in changes(project, "old", "sweep.json")[1]
