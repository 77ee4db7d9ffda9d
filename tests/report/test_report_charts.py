"""What the built-in charts show, read from their scripts and data."""

import re

import pytest
from support import shell
from sweeps import chart_data, computed, constant


def script(project, name):
    return (project.reports / f"{name}.gp").read_text()


def charts(project):
    return {path.stem for path in project.reports.glob("*.gp")}


def benchmark_variant(name, factor):
    formula = f'(a == "cg" ? 4 : a == "ft" ? 2 : 1) * {factor}e-5 / b'
    return computed(name, formula, "{bench}", "{p}")


@pytest.mark.parametrize("benchmarks", [["cg", "ft", "ep"], ["ep", "cg", "ft"]])
def test_benchmarks_get_bars_and_each_a_scaling_curve(project, benchmarks):
    variants = [benchmark_variant("gcc", 4), benchmark_variant("clang", 2)]
    project.configure(
        axes={"bench": benchmarks}, tuning={"p": [1, 2]}, scaling_axis="p", variants=variants
    )
    project.call("run")
    speedup = script(project, "speedup")
    assert "boxxyerror" in speedup and "linespoints" not in speedup
    assert 'ylabel "Speedup over gcc (p=1)"' in speedup and re.search(
        r"title .*(p=2|best p)", speedup
    )
    for name, variant in [("scaling", "gcc"), ("scaling-2", "clang")]:
        assert set(chart_data(project.reports / f"{name}.dat")) == {"cg", "ft", "ep", "ideal"}
        assert f'\\n{variant}"' in script(project, name)
    assert all(f'"{bench}: clang"' in script(project, "phases") for bench in benchmarks)


def test_a_line_does_not_cross_a_problem_without_a_result(project):
    gappy = shell("gappy", "test $1 != 20 && echo sweepbench: kernel_s=0.000010000", "{n}")
    whole = constant("whole", "0.000020000", "{n}")
    project.configure(axes={"n": [10, 20, 40]}, variants=[whole, gappy], repeats=1)
    project.call("run", status=1)
    assert re.search(r"gappy\n10 .*\n\n40 ", (project.reports / "time.dat").read_text())


def test_every_chart_shows_the_tuning_that_the_table_calls_best(project):
    # The first tuning has the shorter kernel, and is by far the slower from start to exit.
    program = "test $1 = 1 && sleep 0.2; echo sweepbench: kernel_s=0.0000$1000"
    project.configure(
        axes={"n": [1, 2]},
        tuning={"t": [1, 2]},
        variants=[shell("a", program.replace("$1000", "${1}000"), "{t}", "{n}")],
        repeats=1,
    )
    project.call("run")
    assert 'ylabel "End-to-end time (' in script(project, "time-e2e")
    best = [float(row["e2e_s"]) for row in project.summary() if row["t"] == "1"]
    shown = [y for _, y in chart_data(project.reports / "time-e2e.dat")["a"]]
    assert shown == pytest.approx([time * (1 if max(best) >= 1 else 1e3) for time in best], 1e-4)


def test_ranks_by_threads_at_a_fixed_total_is_one_chart_with_every_point(project):
    project.configure(
        tuning={"r": [1, 2, 4, 8], "t": [1, 2, 4, 8]},
        where=["r * t == 8"],
        variants=[computed("hybrid", "(a + 2 * b) * 1e-6", "{r}", "{t}")],
        repeats=1,
    )
    project.call("run")
    (name,) = [name for name in charts(project) if name.startswith("time-tuning")]
    assert '("1×8" 0, "2×4" 1, "4×2" 2, "8×1" 3)' in script(project, name)
    assert [y for _, y in chart_data(project.reports / f"{name}.dat")["hybrid"]] == [17, 10, 8, 10]


def test_a_partly_measured_space_has_a_point_for_every_value(project):
    project.configure(
        tuning={"r": [1, 2, 3], "t": [1, 2, 3]},
        where=["r + t == 4 || r == 1"],
        variants=[computed("a", "(10 - a + b) * 1e-6", "{r}", "{t}")],
        repeats=1,
    )
    project.call("run")
    assert chart_data(project.reports / "time-tuning-0.dat") == {"a": [(0, 10), (1, 10), (2, 8)]}


@pytest.mark.parametrize(("fast", "bars"), [("0.000100000", True), ("0.000000100", False)])
def test_bars_are_never_on_a_log_axis_and_one_problem_needs_no_time_chart(project, fast, bars):
    project.configure(variants=[constant("a", "0.000200000"), constant("b", fast)], repeats=1)
    project.call("run")
    speedup = script(project, "speedup")
    assert ("boxxyerror" in speedup, "logscale" in speedup) == (bars, not bars)
    assert "time" not in charts(project)


@pytest.mark.parametrize(("least", "most"), [("1e-306", "1"), ("1e-200", "1e200")])
def test_a_log_axis_holds_any_two_numbers(project, least, most):
    metrics = {"residual": {"regex": "r=(.*)", "better": "lower"}}
    variant = {"name": "a", "command": ["echo", "r={r.value}"], "metrics": metrics}
    values = [{"name": "low", "value": least}, {"name": "high", "value": most}]
    figure = {"name": "f", "x": "r", "y": "residual"}
    project.configure(axes={"r": values}, variants=[variant], figures=[figure], repeats=1)
    project.call("run")
    low, high = re.search(r"set yrange \[(.*):(.*)\]", script(project, "f")).groups()
    assert 0 < float(low) < float(least) and float(most) < float(high) < float("inf")


def test_one_point_is_no_chart_and_two_are_no_fit(project):
    variant = computed("a", "1e-4 / a", "{p}")
    project.configure(tuning={"p": [1, 2]}, scaling_axis="p", variants=[variant], repeats=1)
    project.call("run")
    assert charts(project) == {"scaling", "phases"}
    assert "fit" not in script(project, "scaling")


def test_no_two_lines_look_alike(project):
    variants = [computed(name, "b * 1e-5 / a", "{p}", "{c}") for name in ("a", "b")]
    project.configure(
        tuning={"p": [1, 2], "c": [1, 2, 3]}, scaling_axis="p", variants=variants, repeats=1
    )
    project.call("run")
    looks = re.findall(r'linespoints .* pt (\d+) lc rgb "(#\w+)"', script(project, "scaling"))
    symbols, colours = zip(*looks, strict=True)
    assert len(set(symbols)) == len(set(colours)) == len(looks) == 6


def test_no_line_joins_the_results_of_two_versions_of_a_program(project):
    def configure(seconds, counts):
        variant = computed("a", f"{seconds} / a", "{p}")
        project.configure(tuning={"p": counts}, scaling_axis="p", variants=[variant], repeats=1)

    configure("8e-5", [1, 2, 4, 8])
    project.call("run")
    configure("4e-5", [1, 2])
    project.call("run")
    configure("4e-5", [1, 2, 4, 8])
    project.call("report")
    blocks = (project.reports / "scaling.dat").read_text().split("# a\n")[1:]
    lines = [re.findall(r"(?m)^(\d+) (\d+) ", block.split("#")[0]) for block in blocks]
    assert lines == [[("1", "1"), ("2", "2")], [("4", "1"), ("8", "2")]]


def test_charts_of_the_best_tuning_name_its_ranks_and_its_threads(project):
    project.configure(
        axes={"n": [1, 2]},
        tuning={"ranks": [1, 2]},
        threads=[1, 2],
        scaling_axis="ranks",
        variants=[computed("a", "a * 1e-5 / (b * c)", "{n}", "{ranks}", "{threads}")],
    )
    project.call("run")
    for name in ("time", "speedup", "phases"):
        assert re.search(r"set title .*ranks=2, threads=2", script(project, name)), name
