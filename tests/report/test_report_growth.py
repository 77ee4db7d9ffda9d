"""A scaling claim is made only where the work is known."""

import csv
import json

import pytest
from support import shell
from sweeps import chart_data


def timed(name, microseconds, *arguments, **keys):
    """Its time is worked out from its arguments, and its answer is the first of them."""
    line = f'echo "sweepbench: kernel_s=$(({microseconds})).0000e-6 checksum=$1"'
    return {"name": name, "command": ["sh", "-c", line, "sh", *arguments], **keys}


def column(project, name):
    return [float(row[name]) if row[name] else None for row in project.summary()]


def derived(project, total, **keys):
    config = {"axes": {"n": 120}, "tuning": {"p": [1, 2, 4]}, "scaling_axis": "p", "repeats": 1}
    config["variants"] = [timed("v", "$1 / $2", "{total}", "{p}", "{n}")]
    project.configure(**config | {"derive": {"total": total}} | keys)
    return project.call("run").stderr, (project.reports / "index.html").read_text()


@pytest.mark.parametrize("total", ["n * p", "120 * p", "round(n * cbrt(p))"])
def test_a_size_that_grows_with_the_workers_is_not_strong_scaling(project, total):
    notices, page = derived(project, total)
    assert "total grows with p" in notices and "Amdahl" not in page
    assert column(project, "efficiency") == [None] * 3
    assert column(project, "kernel_speedup") == [1] * 3


def test_nor_is_a_linked_size_that_grows(project):
    workers = [{"name": p, "cells": 120 * p} for p in (1, 2)]
    variant = timed("v", "$1 / $2", "{p.cells}", "{p}")
    project.configure(tuning={"p": workers}, scaling_axis="p", variants=[variant])
    assert "a linked value grows with p" in project.call("run").stderr
    assert column(project, "efficiency") == [None] * 2


def test_variants_that_grow_alike_are_compared_at_equal_workers(project):
    grown = [timed(name, f"{k} * $1 / $2", "{total}", "{p}") for name, k in (("a", 3), ("b", 1))]
    derived(project, "n * p", variants=[*grown, timed("fixed", "$1 / $2", "{n}", "{p}")])
    assert column(project, "kernel_speedup") == pytest.approx([1] * 3 + [3] * 3 + [None] * 3)
    assert column(project, "efficiency") == [None] * 6 + [1] * 3
    assert "the baseline does other work" in project.call("table").stdout


def test_the_config_can_say_what_the_work_is(project):
    notices, page = derived(project, "n * p", grow="none")
    assert (
        column(project, "efficiency") == [1] * 3 and "Gustafson" in page and "grows" not in notices
    )
    variants = [timed("v", "$1 / $2", "{n}", "{p}", "{total}")]
    notices, page = derived(project, "n * p", scaling="strong", variants=variants)
    assert column(project, "efficiency") == [1] * 3 and "Amdahl" in page and "grows" not in notices


@pytest.mark.parametrize("total", ["n / p", "4 * p", "n + p - 1"])
def test_a_share_a_count_of_tasks_and_padding_are_no_growth(project, total):
    derived(project, total, variants=[timed("v", "$1 / $2", "{n}", "{p}", "{total}")])
    assert column(project, "efficiency") == [1] * 3


def hybrid(project, **keys):
    """The size is per rank. Ranks scale perfectly, and threads gain nothing."""
    config = {"tuning": {"ranks": [1, 8]}, "threads": [1, 8], "repeats": 1}
    config["variants"] = [timed("m", "100", "{ranks}", "{threads}", ranks="{ranks}")]
    project.configure(**config | {"derive": {"cpus": "ranks * threads"}} | keys)


@pytest.mark.parametrize("axis", ["cpus", "threads"])
def test_a_size_per_worker_must_say_which_if_there_are_two_kinds(project, axis):
    hybrid(project, scaling_axis=axis, grow="none")
    assert '{"per": "ranks"}' in project.call("plan", status=2).stderr


@pytest.mark.parametrize(("axis", "law"), [("cpus", "Gustafson"), ("threads", "Amdahl")])
def test_a_size_per_rank_while_threads_vary(project, axis, law):
    figure = {"name": "f", "x": "threads", "y": "kernel_s", "series": "ranks", "ideal": True}
    hybrid(project, scaling_axis=axis, grow={"per": "ranks"}, figures=[figure])
    project.call("run")
    for row in project.summary():
        assert float(row["efficiency"]) == 1 / int(row["threads"])
        assert row["threads"] == "1" or row["verified"] == "checksum"
    assert f"{law} fits" in (project.reports / "index.html").read_text()
    assert chart_data(project.reports / "f.dat")["ideal"][-1] == pytest.approx((8, 12.5))


def test_a_weak_scaling_figure_has_one_line_and_a_level_ideal(project):
    project.configure(
        axes={"n": 120},
        threads=[1, 2, 4],
        scaling="weak",
        variants=[timed("v", "$1 / $2", "{n}", "{threads}")],
        figures=[{"name": "f", "x": "threads", "y": "kernel_s", "ideal": True}],
    )
    project.call("run")
    data = project.reports / "f.dat"
    line, _ = data.read_text().split("\n\n\n")
    assert [row.split()[:2] for row in line.splitlines()[1:]] == [[n, "120"] for n in "124"]
    assert chart_data(data)["ideal"] == [(1, 120), (4, 120)]


def test_a_rate_gives_an_efficiency_but_no_fit_where_the_size_grows(project):
    metrics = {"rate": {"formula": "total / kernel_s", "unit": "cells/s"}}
    variants = [timed("v", "$1 / $2", "{total}", "{p}", metrics=metrics)]
    notices, page = derived(project, "n * p", variants=variants, measure="rate")
    assert column(project, "efficiency") == pytest.approx([1] * 3) and "grows" not in notices
    assert column(project, "karp_flatt") == [None] * 3 and "Amdahl fit" not in page


def said_everywhere(project, note):
    """Tables without room for a note have it on stderr."""
    assert note in (project.reports / "index.html").read_text()
    assert note in project.summary()[-1]["scaling_note"]
    for words in ([], ["--show=efficiency"], ["--format=csv"]):
        assert note in project.call("table", *words).stdout
    for words in (["--bare"], ["--show=efficiency", "--format=csv"]):
        assert note in project.call("table", *words).stderr


@pytest.mark.parametrize(
    ("formula", "unit"),
    [
        ("kernel_s * 1e6 / total", "us/cell"),
        ("kernel_s * 1e6 / total", "us"),
        ("kernel_s * 1e6 / 50", "us/step"),
        ("kernel_s * 1e6 / 50", "us/cell"),
        ("1 / kernel_s", "steps/s"),
        ("1 / kernel_s", "MB/s"),
        ("total / kernel_s", "cells/s"),
        ("total / kernel_s", "steps/s"),
    ],
)
def test_a_measure_that_comes_from_the_kernel_time_has_its_efficiency(project, formula, unit):
    metrics = {"m": {"formula": formula, "unit": unit}}
    variants = [timed("v", "$1 / $2 + 40 * $2", "{total}", "{p}", metrics=metrics)]
    derived(project, "n * p", variants=variants, measure="m", grow="none")
    assert column(project, "efficiency") == pytest.approx([1, 160 / 200, 160 / 280])


def printing(unit, value, kernel):
    """The program prints the measure, and a kernel time that the measure is not worked out from."""
    line = f"echo m $(({value})).0000 sweepbench: kernel_s=$(({kernel})).0000e-6"
    metrics = {"m": {"regex": r"m (\S+)", "unit": unit}}
    return [shell("v", line, "{p}", "{total}", metrics=metrics)]


@pytest.mark.parametrize(
    ("unit", "value"),
    [
        ("us/zone", "120 / $1"),
        ("us/step/atom", "120 / $1"),
        ("ms/step", "120"),
        ("steps/s", "120"),
        ("ns/day", "120"),
        ("Mcells/s", "120 * $1"),
    ],
)
def test_else_its_unit_says_whether_it_allows_for_the_work(project, unit, value):
    figure = {"name": "f", "x": "p", "y": "m", "ideal": unit == "steps/s"}
    variants = printing(unit, value, "100 + 5 * $1")
    derived(project, "n * p", variants=variants, measure="m", grow="none", figures=[figure])
    assert column(project, "efficiency") == pytest.approx([1] * 3)
    if figure["ideal"]:
        assert chart_data(project.reports / "f.dat")["ideal"] == [(1, 120), (4, 120)]


@pytest.mark.parametrize(("unit", "value"), [("us", "120 / $1"), ("MB/s", "120")])
def test_a_unit_that_the_times_speak_against_gives_no_efficiency(project, unit, value):
    variants = printing(unit, value, "100 + 5 * $1")
    derived(project, "n * p", variants=variants, measure="m", grow="none")
    assert column(project, "efficiency") == column(project, "scaling_speedup") == [None] * 3
    said_everywhere(project, "No efficiency for v: its unit and the times disagree")


def test_steps_per_second_need_to_know_how_the_work_grows(project):
    derived(project, "n * p", variants=printing("steps/s", "120", "100"), measure="m")
    assert column(project, "efficiency") == [None] * 3
    said_everywhere(project, "No efficiency for v: m is for the whole problem")


@pytest.mark.parametrize("scaling", ["strong", "weak"])
def test_an_efficiency_without_its_one_worker_says_what_it_is_relative_to(project, scaling):
    script = "[ $2 != 1 ] && echo sweepbench: kernel_s=$(($1 / $2)).0000e-6"
    project.configure(
        axes={"n": 120},
        threads=[1, 2, 4],
        scaling=scaling,
        repeats=1,
        variants=[shell("v", script, "{n}", "{threads}")],
        figures=[{"name": "f", "x": "threads", "y": "efficiency"}],
    )
    note = "is relative to 2 threads, not to 1 thread."
    assert note in project.call("run", status=1).stderr
    assert [row["efficiency"] for row in project.summary() if row["status"] == "ok"] == ["1"] * 2
    said_everywhere(project, note)


@pytest.mark.parametrize("late", [{"variants": "v"}, {"tile": 2}])
def test_an_efficiency_that_starts_later_than_the_others_says_so(project, late):
    words = ("$1 / $2 / $3", "120", "{tile}", "{threads}")
    project.configure(
        tuning={"tile": [1, 2]},
        threads=[1, 2, 4],
        repeats=1,
        exceptions=[{**late, "threads": 1, "repeats": 0}],
        variants=[timed("u", *words), timed("v", *words)],
        figures=[{"name": "f", "x": "threads", "y": "efficiency"}],
    )
    note = "is relative to 2 threads, not to 1 thread."
    assert note in project.call("run").stderr
    assert not project.summary()[0]["scaling_note"]
    said_everywhere(project, note)


def test_an_input_is_generated_once_for_each_size(project):
    project.write("generate", f'#!/bin/sh\necho $1 >>"{project.folder}/calls"; seq $1 >$2\n', True)
    project.configure(
        axes={"n": [3, 4]},
        threads=[1, 2],
        shared={"build": ["{config_dir}/generate", "{n}", "graph.txt"]},
        variants=[
            timed(name, "$(wc -l <$1)", "{build_dir}/graph.txt", "{threads}") for name in "ab"
        ],
    )
    project.call("run")
    assert column(project, "kernel_s") == [3e-6] * 4 + [4e-6] * 4
    assert sorted((project.folder / "calls").read_text().split()) == ["3", "4"]


@pytest.mark.parametrize("keys", [{"grow": "none"}, {}], ids=["per worker", "derived"])
def test_each_amount_of_work_has_a_best_tuning(project, keys):
    """Tile 1 is best for one worker, and tile 4 for four."""
    variant = timed("v", "$1 + ($2 - $3) * ($2 - $3)", "{total}", "{p}", "{tile}")
    derived(project, "n * p", tuning={"p": [1, 4], "tile": [1, 4]}, variants=[variant], **keys)
    winners = json.loads(project.call("export", "--format=best").stdout)
    assert [row["tuning"] for row in winners] == [{"p": p, "tile": p} for p in (1, 4)]
    assert winners[0]["problem"] != winners[1]["problem"]
    assert "#define p_4_tile 4\n" in project.call("export", "--format=header").stdout
    rows = csv.DictReader(project.call("table", "--best", "--format=csv").stdout.splitlines())
    assert [(row["p"], row["tile"]) for row in rows] == [("1", "1"), ("4", "4")]


def test_tune_does_not_search_for_the_least_work(project):
    hybrid(project, scaling_axis="threads", grow={"per": "ranks"})
    assert "the problem changes with ranks" in project.call("tune", status=2).stderr
    project.call("tune", "--set", "ranks=8")


def test_tune_warns_if_the_work_seems_to_grow(project):
    derived(project, "n * p")
    assert "may only have the least to do" in project.call("tune").stderr
    derived(project, "n * p", scaling="strong", variants=[timed("v", "$1", "{n}", "{total}")])
    assert "least to do" not in project.call("tune").stderr


def test_stored_cases_of_strong_scaling_get_no_weak_efficiency(project):
    config = {"axes": {"n": 120}, "tuning": {"p": [1, 2, 4]}, "scaling_axis": "p"}
    config["variants"] = [timed("v", "60 + $1 / $2", "{n}", "{p}")]
    for scaling in ("strong", "weak"):
        project.configure(**config, scaling=scaling)
        project.call("run")
    rows = csv.DictReader(project.call("table", "--stored", "--format=csv").stdout.splitlines())
    shown = {(row["n"], row["p"]): row["efficiency"] for row in rows if row["p"] != "1"}
    assert shown == {("120", "2"): "", ("120", "4"): "", ("240", "2"): "1", ("480", "4"): "1"}


def test_a_strong_sweep_beside_one_with_a_size_per_worker_gets_no_weak_efficiency(project):
    config = {"tuning": {"p": [1, 2]}, "scaling_axis": "p"}
    project.configure(**config, name="weak", grow="none", variants=[timed("v", "60", "1", "{p}")])
    project.call("run")
    project.configure(**config, name="strong", variants=[timed("v", "60 / $2", "1", "{p}")])
    project.call("run")

    def efficiencies(*arguments):
        done = project.call("table", "--format=csv", *arguments)
        rows = csv.DictReader(done.stdout.splitlines())
        shown = {row["machine"]: row["efficiency"] for row in rows if row["p"] == "2"}
        return shown, 'differ in "grow"' in done.stderr

    sources = ["W=results/weak", "S=results/strong"]
    assert efficiencies(*sources) == ({"W": "1"}, True)
    assert efficiencies(*reversed(sources)) == ({"S": "1"}, True)
    assert efficiencies(*sources, "--set", "grow=none") == ({"W": "1", "S": "2"}, False)


def test_a_weak_efficiency_across_runs_is_flagged(project):
    config = {"scaling_axis": "p", "grow": "none", "variants": [timed("v", "60", "1", "{p}")]}
    for workers in ([1], [1, 2]):
        project.configure(**config, tuning={"p": workers})
        project.call("run")
    assert ["other-run" in row["flags"] for row in project.summary()] == [False, True]


def test_a_size_per_worker_is_reported_at_every_number_of_workers(project):
    """`lean` wins on one worker, and `wide` on two."""
    times = {"lean": "10 * $1", "wide": "14 + $1"}
    variants = [timed(name, time, "{p}") for name, time in times.items()]
    project.configure(tuning={"p": [1, 2]}, scaling_axis="p", grow="none", variants=variants)
    project.call("run")
    page = (project.reports / "index.html").read_text()
    assert 0 < page.index("In weak scaling, ") < page.index("wide with p = 2 is fastest")
    assert "with p = 1 is fastest" not in page
    for name, wide in (("speedup", [10 / 15, 20 / 16]), ("time", [15, 16])):
        points = chart_data(project.reports / f"{name}.dat")["wide"]
        assert [point[1] for point in points] == pytest.approx(wide, rel=1e-3)


@pytest.mark.parametrize(
    ("workers", "verdict"),
    [("{p}", "with p = 2, the GPU beats"), ("1", "with p = 1, the GPU never beats")],
)
def test_the_gpu_meets_the_cpu_at_the_most_workers_that_both_ran(project, workers, verdict):
    """The CPU wins on one worker, and the GPU on two."""
    script = 'if [ "$1" = "$2" ]; then sleep 0.01; else sleep 0.15; fi'
    variants = [
        {"name": "cpu", "command": ["sh", "-c", script, "sh", "{p}", "1"]},
        {"name": "card", "command": ["sh", "-c", script, "sh", workers, "2"], "device": "gpu"},
    ]
    project.configure(
        tuning={"p": [1, 2]}, scaling_axis="p", grow="none", repeats=3, variants=variants
    )
    project.call("run")
    assert f"Start to exit, {verdict}" in (project.reports / "index.html").read_text()


def test_a_chart_along_the_size_keeps_to_one_number_of_workers(project):
    """The total of 2 workers at n = 100 is that of one worker at n = 200."""
    variant = timed("v", "$1 / $2 + $2", "{total}", "{p}")
    derived(project, "n * p", axes={"n": [50, 100, 200]}, tuning={"p": [1, 2]}, variants=[variant])
    (points,) = chart_data(project.reports / "time-axis-1.dat").values()
    assert [point[1] for point in points] == pytest.approx([52, 102, 202], rel=1e-3)


def test_a_table_says_when_its_efficiencies_are_by_different_times(project):
    variants = [timed("a", "120 / $2", "1", "{p}"), shell("b", "true", "{p}")]
    project.configure(tuning={"p": [1, 2]}, scaling_axis="p", repeats=1, variants=variants)
    project.call("run")
    note = "a by kernel time; b by end-to-end time"
    assert note in project.call("table", "--show=efficiency").stdout
    for form in ("--bare", "--format=csv"):
        assert note in project.call("table", "--show=efficiency", form).stderr
    for words in (["--show=e2e_s"], ["--show=efficiency", "--where=variant == 'a'"]):
        assert "not alike" not in project.call("table", *words).stdout
