"""Metrics of the user's as the measure, as phases, and in efficiencies."""

import csv
import io
import json
import re

import pytest
from support import shell
from sweeps import chart_data, computed, constant

RATE = {"regex": "rate (\\S+)", "unit": "MB/s", "better": "higher"}
ERROR = {"regex": "error (\\S+)", "unit": "ulp"}


def rated(name, rate, *arguments, metrics=None):
    """Its kernel time rises with its rate, so the two would rank cases in opposite orders."""
    script = (
        f"r=$(({rate})); echo rate $r.000; echo error 3.000; echo sweepbench: kernel_s=$r.000e-9"
    )
    return shell(name, script, *arguments, metrics=metrics or {"rate": RATE})


def changes(project, *arguments, status):
    done = project.call("compare", *arguments, "--format", "csv", status=status)
    rows = csv.DictReader(io.StringIO(done.stdout))
    return [(row["time"], float(row["old_s"]), float(row["ratio"]), row["verdict"]) for row in rows]


def test_a_higher_rate_is_better_everywhere(project):
    variants = [rated("old", "100 * $1", "{p}"), rated("new", "200 * $1", "{p}")]
    project.configure(
        tuning={"p": [1, 3]}, scaling_axis="p", measure="rate", variants=variants, repeats=6
    )
    lines = project.call("run").stdout.splitlines()
    assert [line.split()[:4] for line in lines if " best" in line] == [
        ["old", "3", "300.0", "MB/s"],
        ["new", "3", "600.0", "MB/s"],
    ]
    rows = project.summary()
    assert [float(row["rate_speedup"]) for row in rows] == [1, 3, 2, 6]
    assert {(row["efficiency"], row["efficiency_of"]) for row in rows} == {("1", "rate")}
    assert float(rows[3]["rate_speedup_lo"]) == pytest.approx(6, rel=1e-3)
    assert chart_data(project.reports / "scaling-values.dat")["new"] == [(1, 200), (3, 600)]

    slower = changes(project, "--variants", "new,old", status=1)
    assert slower == [("rate", 200, 0.5, "slower"), ("rate", 600, 0.5, "slower")]
    assert changes(project, "--variants", "old,new", status=0)[0][2:] == (2, "faster")
    by_time = changes(project, "--variants", "old,new", "--measure", "kernel", status=1)
    assert by_time[0][2:] == (2, "slower")

    def export(form):
        return project.call("export", "--format", form).stdout

    assert [(row["value"], row["unit"]) for row in json.loads(export("github"))][3] == (600, "MB/s")
    assert {row["rate"] for row in json.loads(export("gbench"))["benchmarks"]} == {
        100,
        200,
        300,
        600,
    }
    assert "rate" in {json.loads(line)["metric"] for line in export("extrap").splitlines()}
    assert [(row["tuning"], row["value"]) for row in json.loads(export("best"))] == [
        ({"p": 3}, 300),
        ({"p": 3}, 600),
    ]


def test_sweeps_are_compared_by_the_name_of_the_measure(project):
    for name, rate, metrics in (
        ("old", 200, {"error": ERROR, "rate": RATE}),
        ("new", 100, {"rate": RATE, "error": ERROR}),
    ):
        variants = [rated("a", rate, metrics=metrics)]
        project.configure(name=name, measure="rate", variants=variants, repeats=4)
        project.call("run")
    sides = ("results/old", "results/new")
    assert changes(project, *sides, status=1) == [("rate", 200, 0.5, "slower")]
    assert changes(project, *sides, "--measure", "error", status=0) == [
        ("error", 3, 1, "no change")
    ]


def test_a_measure_must_say_which_way_is_better(project):
    def configure(**keys):
        metrics = {"rate": {"regex": RATE["regex"], **keys}}
        variants = [shell(name, f"echo rate {n}", metrics=metrics) for name, n in ("a1", "b8")]
        project.configure(name="s", measure="rate", variants=variants, repeats=1)

    for keys in ({}, {"unit": "GF"}, {"unit": "B/cycle"}, {"unit": "%"}):
        configure(**keys)
        assert '"better"' in project.call("plan", status=2).stderr
    for unit in ("ms/step", "MiB", "kWh", "MLUPS", "GCUPS", "GUPS", "tokens per second"):
        configure(unit=unit)
        project.call("plan")
    configure(unit="GF", better="higher")
    assert "8.00" in project.call("run").stdout


def test_a_record_opens_with_a_measure_of_no_known_direction(project):
    variant = shell("a", "echo rate 5", metrics={"rate": {"regex": RATE["regex"], "unit": "GF"}})
    project.configure(name="s", variants=[variant], repeats=1)
    project.call("run")
    assert "5.00 GF" in project.call("table", "results/s", "--measure", "rate").stdout


def test_the_table_speaks_of_no_other_cases_when_all_lack_the_measure(project):
    project.configure(variants=[shell("silent", "true")], repeats=1)
    done = project.call("run")
    assert "1 case; 0 samples stored" in done.stderr
    assert "for 1 case: not every sample reported one, so the ranking is by end-to" in done.stdout


def test_the_table_says_when_a_case_lacks_the_measure(project):
    untimed = shell("untimed", "echo rate 5.000", metrics={"rate": RATE})
    project.configure(measure="rate", variants=[untimed])
    assert "No rate" not in project.call("run").stdout
    project.configure(measure="rate", variants=[untimed, constant("other", 1e-4)])
    table = project.call("run").stdout
    assert "No rate for 1 case: not every sample reported one. The other cases keep" in table
    assert "5.00" in next(line for line in table.splitlines() if line.startswith("untimed"))


def test_timers_stand_side_by_side_and_as_phases(project):
    metrics = {
        name: {"regex": f"{name} (\\S+)", "unit": "us", "phase": True} for name in ("halo", "solve")
    }
    variants = [
        shell(name, f"echo halo {halo}.000; echo solve 40.000", metrics=metrics)
        for name, halo in (("blocking", 30), ("overlapped", 10))
    ]
    project.configure(variants=variants)
    project.call("run")
    row = project.by_variant()["overlapped"]
    assert (float(row["halo"]), float(row["halo_speedup"])) == pytest.approx((1e-5, 3))
    for chart in ("metrics", "phases"):
        series = chart_data(project.reports / f"{chart}.dat")
        assert len(series["halo"]) == len(series["solve"]) == 2
    halo = [value for _, value in chart_data(project.reports / "metrics.dat")["halo"]]
    assert halo[0] == pytest.approx(3 * halo[1])


def test_a_time_does_not_stand_in_for_a_rate_where_bigger_is_better(project):
    project.configure(measure="rate", variants=[rated("rated", "100"), shell("mute", "true")])
    project.call("run")
    rows = json.loads(project.call("export", "--format", "github").stdout)
    assert [(row["name"], row["unit"]) for row in rows] == [("rated", "MB/s")]


def test_efficiency_starts_at_the_fewest_workers_and_names_its_measure(project):
    timed = computed("timed", "1e-4 * (0.1 + 3.6 / a)", "{ranks}")
    project.configure(
        tuning={"ranks": [4, 8, 36]},
        scaling_axis="ranks",
        variants=[timed, shell("untimed", "true", "{ranks}")],
    )
    project.call("run")
    rows = project.summary()
    assert [row["efficiency_of"] for row in rows] == ["kernel_s"] * 3 + ["e2e_s"] * 3
    assert [float(row["efficiency"]) for row in rows[:3]] == pytest.approx([1, 1 / 1.1, 5 / 9])
    assert float(rows[2]["karp_flatt"]) == pytest.approx(0.1)


def test_efficiency_against_total_cpus(project):
    project.configure(
        tuning={"ranks": [1, 2, 4], "team": [1, 2, 3, 4, 5, 6, 7, 8]},
        derive={"cpus": "ranks * team"},
        where="team == 1 or ranks == 4",
        scaling_axis="cpus",
        variants=[computed("hybrid", "1e-2 / a / sqrt(b)", "{ranks}", "{team}")],
        repeats=1,
    )
    project.call("run")
    efficiency = {row["cpus"]: float(row["efficiency"]) for row in project.summary()}
    assert (efficiency["4"], efficiency["16"]) == pytest.approx((1, 0.5))
    assert chart_data(project.reports / "scaling.dat")["hybrid, team=1"] == [
        (1, 1),
        (2, 2),
        (4, 4),
    ]


def test_strict_fails_a_comparison_that_judges_nothing(project):
    hangs = shell("hangs", "sleep 60", timeout=0.05)
    variants = [
        constant("a", "0.000100"),
        constant("b", "0.000900"),
        hangs,
        {**hangs, "name": "too"},
    ]
    project.configure(variants=variants, repeats=3)
    project.call("run", status=1)
    assert "1 broken" in project.call("compare", "--variants", "a,hangs", status=1).stdout
    for pair in ("a,b", "hangs,too"):
        assert (
            "1 of 1 cases could not be judged" in project.call("compare", "--variants", pair).stderr
        )
        project.call("compare", "--variants", pair, "--strict", status=1)
    project.call("run", "--set", "repeats=4", status=1)
    project.call("compare", "--variants", "b,a", "--strict")


def test_the_measure_option_leaves_an_axis_of_that_name_alone(project):
    variant = shell("a", "echo rate $1.000", "{measure}", metrics={"rate": RATE})
    project.configure(axes={"measure": [3, 4]}, variants=[variant])
    project.call("run", "--measure", "rate")
    assert [(row["measure"], row["rate"]) for row in project.summary()] == [("3", "3"), ("4", "4")]
    for command in ("plan", "status"):
        assert "2 stored" in project.call(command, "--measure", "rate").stdout
    assert "--measure=rat: " in project.call("plan", "--measure", "rat", status=2).stderr


@pytest.mark.parametrize("measure", ["packed", "power", "max_rss_kib", "cpu_s"])
def test_efficiency_is_by_time_if_the_measure_is_no_speed(project, measure):
    metrics = {
        "packed": {"regex": "amount (\\S+)", "unit": "kB"},
        "power": {"regex": "amount (\\S+)", "unit": "W"},
    }
    script = "echo amount $1.000; echo sweepbench: kernel_s=$((600 / $1)).000e-9"
    project.configure(
        tuning={"p": [1, 2]},
        scaling_axis="p",
        measure=measure,
        variants=[shell("a", script, "{p}", metrics=metrics)],
        repeats=6,
    )
    project.call("run")
    rows = project.summary()
    assert {(row["efficiency"], row["efficiency_of"]) for row in rows} == {("1", "kernel_s")}
    page = (project.reports / "index.html").read_text()
    assert "100% efficiency" in page
    assert "It is faster with" not in page
    if measure == "packed":
        assert chart_data(project.reports / "scaling-values.dat")["a"] == [(1, 1), (2, 2)]


def test_a_finding_on_scaling_names_a_measure_of_the_users(project):
    metrics = {"error": {**ERROR, "better": "lower"}}
    variant = shell("a", "echo error $1.000", "{p}", metrics=metrics)
    project.configure(
        tuning={"p": [1, 2]}, scaling_axis="p", measure="error", variants=[variant], repeats=6
    )
    project.call("run")
    page = (project.reports / "index.html").read_text()
    assert "In strong scaling by error, a has" in page
    assert "It is better with" in page


def test_an_amount_done_in_a_fixed_time_has_its_own_efficiency(project):
    metrics = {"done": {"regex": "done (\\S+)", "unit": "MB", "better": "higher"}}
    variant = shell("a", "echo done $1.000", "{p}", metrics=metrics)
    project.configure(tuning={"p": [1, 2]}, scaling_axis="p", measure="done", variants=[variant])
    project.call("run")
    assert {(row["efficiency"], row["efficiency_of"]) for row in project.summary()} == {
        ("1", "done")
    }


def test_a_ratio_of_sizes_between_tunings_is_not_called_a_time(project):
    metrics = {"packed": {"regex": "size (\\S+)", "unit": "kB"}}
    variant = shell("a", "echo size $1.000", "{level}", metrics=metrics)
    project.configure(tuning={"level": [1, 2]}, measure="packed", variants=[variant], repeats=6)
    project.call("run")
    page = (project.reports / "index.html").read_text()
    assert re.search("Tuning matters for a: level 2 is 2.0[^<]* worse than level 1 in packed", page)


def test_a_table_or_figure_of_efficiency_names_a_measure_of_the_users(project):
    metrics = {"ratio": {"regex": "ratio (\\S+)", "better": "higher"}}
    project.configure(
        tuning={"p": [1, 2]},
        scaling_axis="p",
        measure="ratio",
        variants=[shell("a", "echo ratio 2.500", "{p}", metrics=metrics)],
        figures=[{"name": "mine", "x": "p", "y": "efficiency"}],
        repeats=1,
    )
    project.with_charts()
    project.call("run")
    note = "The figures of scaling are by ratio."
    assert note in project.call("table", "--show=efficiency").stdout
    assert note in project.call("table", "--show=efficiency", "--bare").stderr
    page = (project.reports / "index.html").read_text()
    (caption,) = [text for text in page.split("<figcaption")[1:] if "mine.svg" in text]
    assert note in caption.split("</figcaption>")[0]
    by_time = project.call("table", "--show=efficiency", "--measure=e2e").stdout
    assert "figures of scaling" not in by_time
