"""The table of speedups, and what each is taken against."""

from harness_helpers import (
    reporting,
)
from support import shell


def test_speedup_is_against_the_baselines_first_tuning_on_the_same_problem(project):
    timed = "awk -v n=$1 -v t=$2 'BEGIN { print \"sweepbench: kernel_s=\" n / t / 1000 }'"
    variants = [
        reporting("flat", "kernel_s=0.001", "{n}"),
        shell("team", timed, "{n}", "{threads}"),
    ]
    project.configure(axes={"n": [4, 8]}, threads=[2, 1], baseline="team", variants=variants)
    project.call("run")
    speedups = {
        (row["variant"], row["n"], row["threads"]): float(row["kernel_speedup"])
        for row in project.summary()
    }
    assert speedups == {
        ("flat", "4", ""): 2, ("team", "4", "2"): 1, ("team", "4", "1"): 0.5,
        ("flat", "8", ""): 4, ("team", "8", "2"): 1, ("team", "8", "1"): 0.5,
    }  # fmt: skip


def test_a_kernel_time_that_only_some_samples_have_gives_no_speedup(project):
    mark = project.folder / "mark"
    fickle = f"[ -e '{mark}' ] || echo 'sweepbench: kernel_s=0.001'; touch '{mark}'"
    project.configure(variants=[reporting("plain", "kernel_s=0.004"), shell("fickle", fickle)])
    project.call("run")
    row = project.by_variant()["fickle"]
    assert row["kernel_speedup"] == ""
    assert float(row["e2e_speedup"]) > 0


def test_an_exception_does_not_move_the_baseline_to_another_tuning(project):
    project.configure(
        axes={"n": [1, 2]},
        tuning={"t": [1, 4]},
        variants=[reporting("a", "kernel_s=0.00$2", "{n}", "{t}")],
        exceptions=[{"n": 2, "t": 1, "repeats": 0}],
    )
    project.call("run")
    speedups = {(row["n"], row["t"]): row["kernel_speedup"] for row in project.summary()}
    assert speedups == {("1", "1"): "1", ("1", "4"): "0.25", ("2", "4"): ""}


def test_the_regenerated_table_is_the_live_one(project):
    project.configure(repeats=6, variants=[shell("a", "true"), shell("b", ":")])
    live = project.call("run").stdout
    assert "1.00" in live
    assert live == project.call("table").stdout == project.call("report", "results/sweep").stdout
