"""The config's "figures": which cases they show, how large they are, and what is refused."""

import json
import re
import shutil
import subprocess

import pytest
from repositories import commit, git
from support import REPO, Project, shell
from sweeps import chart_data, computed, needs, svg_texts

FIG3 = {
    **{"name": "fig3", "kind": "lines", "x": "p", "y": "kernel_speedup", "series": "variant"},
    **{"where": "n == 40", "width": "3.3in", "height": "2.1in", "font_size": 9, "title": ""},
    **{"x_label": "Threads", "labels": {"omp": "OpenMP"}},
}


def draw(project, *figures, command="report", status=0, **settings):
    project.configure(
        axes={"n": [10, 40]},
        tuning={"p": [1, 2, 4], "chunk": [1, 8]},
        variants=[
            computed("serial", "a * 8e-6", "{n}"),
            computed("omp", "a * 8e-6 / b * (c == 8 ? 1 : 2)", "{n}", "{p}", "{chunk}"),
            computed("tbb", "a * 16e-6 / b", "{n}", "{p}"),
        ],
        repeats=1,
        figures=figures,
        **settings,
    )
    return project.call(command, status=status)


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("figures"))
    draw(project, command="run")
    return project


@pytest.fixture
def study(project, measured):
    shutil.copytree(measured.results, project.results)
    return project


def test_a_figure_shows_the_best_tuning_of_the_cases_it_chooses_and_measures_nothing(study):
    assert "0 new, 0 stale" in draw(study, FIG3, command="plan").stdout
    draw(study, FIG3)
    assert chart_data(study.reports / "fig3.dat") == {
        "OpenMP": [(1, 1), (2, 2), (4, 4)],
        "tbb": [(1, 0.5), (2, 1), (4, 2)],
    }
    draw(study)
    assert not list(study.reports.glob("fig3.*"))


def test_unlike_cases_never_share_a_point(study):
    draw(study, {"name": "f", "x": "p", "y": "kernel_s", "series": "chunk", "where": "p == 1"})
    assert chart_data(study.reports / "f.dat") == {
        "omp, chunk=1, n=10": [(1, 160)],
        "omp, chunk=8, n=10": [(1, 80)],
        "tbb, n=10": [(1, 160)],
        "omp, chunk=1, n=40": [(1, 640)],
        "omp, chunk=8, n=40": [(1, 320)],
        "tbb, n=40": [(1, 640)],
    }


def test_a_list_of_columns_gives_a_series_each(study):
    figure = {"name": "f", "kind": "bars", "x": "variant", "y": ["kernel_s", "e2e_s"]}
    draw(study, {**figure, "where": "n == 10", "y_label": "Time"})
    data = chart_data(study.reports / "f.dat")
    assert list(data) == ["kernel time", "end-to-end time"]
    assert data["kernel time"] == [(0, 8e-5), (1, 2e-5), (2, 4e-5)]


@pytest.mark.parametrize(
    ("label", "factor"),
    [
        ("Time (ms)", 1e3),
        ("t in us", 1e6),
        ("T", 1),
        ("Time (ms), lower is better", 1e3),
        ("Time [µs/step]", 1e6),
        ("Milliseconds to converge", 1e3),
        ("Time in min for a day", 1 / 60),
        ("Time (s) with steps of 5 ms", 1),
        ("Time to cover 10 m", 1),
        ("Time (min of 5 runs)", 1),
        ("Second pass (h = 0.1)", 1),
        ("Time (10⁻³ s)", 1e3),
        ("Time for 10⁶ steps (ms)", 1e3),
        ("Time at dt = 10⁻³ s", 1),
        ("T (ms)", 1e3),
        ("M (ms)", 1e3),
        ("Time (ms/million)", 1e3),
        ("Time (ms, micro)", 1e3),
    ],
)
def test_times_are_in_the_unit_that_their_label_names(study, label, factor):
    draw(study, {"name": "f", "x": "n", "y": "kernel_s", "y_label": label})
    assert chart_data(study.reports / "f.dat")["serial"][0][1] == pytest.approx(8e-5 * factor, 1e-5)
    assert f'set ylabel "{label}"' in (study.reports / "f.gp").read_text()


@pytest.mark.parametrize(
    ("changes", "label", "value"),
    [
        ({}, "Rate (MB/s)", 2500),
        ({"y_label": "Bandwidth"}, "Bandwidth", 2500),
        ({"y_label": "Bandwidth (GB/s)"}, "Bandwidth (GB/s)", 2.5),
        ({"y_label": "Gbit/s for 8 MB"}, "Gbit/s for 8 MB", 20),
        ({"labels": {"rate": "Triad [GB/s]"}}, "Triad [GB/s]", 2.5),
        ({"y": "heap", "y_label": "(b) Heap in MiB"}, "(b) Heap in MiB", 2),
        ({"y": "kernel_s", "labels": {"kernel_s": "Solve (s)"}}, "Solve (s)", 0.002),
        ({"y": "kernel_s", "labels": {"kernel_s": "Solve"}}, "Solve (ms)", 2),
    ],
)
def test_any_value_is_in_the_unit_that_its_axis_names(project, changes, label, value):
    units = {"kernel": "s", "rate": "MB/s", "heap": "KiB"}
    metrics = {name: {"regex": name + r"=(\S+)", "unit": unit} for name, unit in units.items()}
    project.configure(
        axes={"n": 1},
        variants=[shell("a", "echo kernel=0.00200 rate=2500 heap=2048", "{n}", metrics=metrics)],
        repeats=1,
        figures=[{"name": "f", "x": "n", "y": "rate", "series": "variant", **changes}],
    )
    project.call("run")
    assert chart_data(project.reports / "f.dat") == {"a": [(1, value)]}
    assert f'set ylabel "{label}"' in (project.reports / "f.gp").read_text()


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("10^6 cells/s", 2500),
        ("\u00d710^6 cells/s", 2500),
        ("Rate (10^{9} cells/s)", 2.5),
        ("Rate (\u00d710⁹ cells/s)", 2.5),
        ("Rate in 1e9 cells/s", 2.5),
        ("Rate (G cells/s)", 2.5),
        ("Million cells per second", 2500),
        ("Billions of cells/s", 2.5),
        ("Cells per second (millions)", 2500),
        ("Rate (Gcells s⁻¹)", 2.5),
        ("Gcells/s with 10^6 cells", 2.5),
    ],
)
@pytest.mark.parametrize("unit", ["Mcells/s", "10^6 cells/s", "million cells/s"])
def test_a_unit_in_a_label_may_be_written_as_in_a_paper(project, unit, label, value):
    metrics = {"rate": {"regex": r"rate=(\S+)", "unit": unit}}
    project.configure(
        axes={"n": 1},
        variants=[shell("a", "echo rate=2500", "{n}", metrics=metrics)],
        repeats=1,
        figures=[{"name": "f", "x": "n", "y": "rate", "series": "variant", "y_label": label}],
    )
    project.call("run")
    assert chart_data(project.reports / "f.dat") == {"a": [(1, value)]}


@pytest.mark.parametrize(
    ("changes", "notice"),
    [
        ({"y_label": "GLUPS"}, "drawn in Mcells/s, as no unit"),
        ({"y_label": ""}, "drawn in Mcells/s, as no unit"),
        ({"y_label": "Rate ($10^6$ cells/s)"}, "drawn in cells/s, which"),
        ({"y_label": "cells/s (M)"}, "drawn in cells/s, which"),
        ({"y": "kernel_s", "y_label": r"Time ($\mu$s)"}, "drawn in s, as no unit"),
        ({"y": "kernel_s", "y_label": r"Time (\mu s)"}, "drawn in s, which"),
        ({"x": "kernel_s", "x_label": "Time"}, "drawn in s, as no unit"),
        ({"y": "efficiency", "y_label": "Efficiency (fraction)"}, "drawn in %, as no unit"),
        ({"kind": "heatmap", "y": "variant", "value": "rate", "value_label": "R"}, "in Mcells/s"),
        ({"y": "kernel_speedup", "y_label": "Speedup (%)"}, "drawn unconverted"),
        ({"y": "kernel_speedup", "y_label": "Speedup (\u00d71000)"}, "drawn unconverted"),
        ({"y": "kernel_speedup", "y_label": "Gain (vs. serial, dB)"}, "drawn unconverted"),
        ({"y": "kernel_speedup", "y_label": "Speedup over serial"}, None),
        ({"y": "kernel_speedup", "y_label": "Speedup (\u00d7)"}, None),
        ({"y": "kernel_speedup", "y_label": "Speedup (vs. serial)"}, None),
        ({"y": "kernel_speedup", "y_label": "Speedup [x, higher is better]"}, None),
        ({"y": "kernel_s", "y_label": "Time (ms), lower is better"}, None),
        ({"y": "efficiency", "y_label": "Efficiency (%)"}, None),
        ({"y": "each", "y_label": "Share (MB/s per core)"}, None),
        ({"y_label": "Rate in 10^9 cells/s", "x_label": "Workers (pinned)"}, None),
        ({}, None),
    ],
)
def test_a_label_that_leaves_the_unit_in_doubt_gets_a_notice(project, changes, notice):
    units = {"kernel": "s", "rate": "Mcells/s", "each": "MB/s per core"}
    metrics = {name: {"regex": name + r"=(\S+)", "unit": unit} for name, unit in units.items()}
    project.configure(
        tuning={"p": [1, 2]},
        scaling_axis="p",
        variants=[shell("a", "echo kernel=0.00002 rate=2500 each=3", "{p}", metrics=metrics)],
        repeats=1,
        figures=[{"name": "f", "x": "p", "y": "rate", **changes}],
    )
    said = project.call("run").stderr
    assert notice in said if notice else "figure f" not in said


def ranges(project):
    found = re.findall(r"set ([xy])range \[(.*):(.*)\]", (project.reports / "f.gp").read_text())
    return {axis: (float(least), float(most)) for axis, least, most in found}


@pytest.mark.parametrize(
    ("changes", "y"),
    [
        ({"y_range": [0, 0.001]}, (0, 1000)),
        ({"y_range": [0, 1], "y_label": "Time (ms)"}, (0, 1)),
        ({"y_range": [1e-5, 1], "y_label": "Time", "y_scale": "log"}, (1e-5, 1)),
        ({"y_range": [None, 120], "y": "efficiency"}, (0, 120)),
    ],
)
def test_a_range_is_in_seconds_or_in_the_unit_of_the_label(study, changes, y):
    figure = {"name": "f", "x": "p", "y": "kernel_s", "x_range": [0, 8], **changes}
    said = draw(study, figure, scaling_axis="p")
    assert ranges(study) == {"x": (0, 8), "y": pytest.approx(y)}
    assert "cut off" not in said.stderr


@needs("gnuplot")
@pytest.mark.parametrize("y_range", [[100, None], [None, -1], [None, 0]])
def test_an_open_range_beyond_all_values_is_still_drawn(study, y_range):
    said = draw(study.with_charts(), {**FIG3, "name": "f", "y_range": y_range}).stderr
    least, most = ranges(study)["y"]
    assert least < most and "cut off 6 values" in said and (study.reports / "f.pdf").exists()


def guides(project):
    """The points of each ideal line, which are the last blocks of the data."""
    data = (project.reports / "f.dat").read_text().split("# ideal\n")[1]
    blocks = [block.splitlines() for block in data.split("\n\n\n")]
    return [[tuple(map(float, line.split())) for line in block] for block in blocks]


@pytest.mark.parametrize(
    ("y", "lines"),
    [
        ("kernel_speedup", [lambda p: p]),
        ("scaling_speedup", [lambda p: p]),
        ("efficiency", [lambda p: 100]),
        ("kernel_s", [lambda p: 320 / p, lambda p: 640 / p]),
    ],
)
def test_the_ideal_is_that_of_one_worker_even_where_the_figure_begins_later(study, y, lines):
    draw(
        study,
        {"name": "f", "x": "p", "y": y, "where": "n == 40 and p > 1", "ideal": True},
        scaling_axis="p",
    )
    for points, line in zip(guides(study), lines, strict=True):
        assert (points[0][0], points[-1][0]) == (2, 4)
        assert [value for _, value in points] == pytest.approx([line(p) for p, _ in points], 1e-5)


@pytest.mark.parametrize(
    ("settings", "y", "ends"),
    [
        ({}, "kernel_speedup", [1, 4]),
        ({"baseline_match": ["p"]}, "kernel_speedup", [1, 1]),
        ({"scaling": "weak", "grow": {"axis": "n"}}, "kernel_s", [80, 80]),
    ],
)
def test_the_ideal_follows_the_baseline_and_the_kind_of_scaling(project, settings, y, ends):
    project.configure(
        axes={"n": [8]},
        tuning={"p": [2, 8]},
        scaling_axis="p",
        variants=[computed("a", "1e-5 * a / b * (b == 2 ? 1 : 3)", "{n}", "{p}")],
        repeats=1,
        figures=[{"name": "f", "x": "p", "y": y, "ideal": True}],
        **settings,
    )
    project.call("run")
    (line,) = guides(project)
    assert [line[0], line[-1]] == [(2, ends[0]), (8, ends[1])]


@pytest.mark.parametrize(
    ("names", "ticks"),
    [
        (["a"], '("1" 0, "4" 1)'),
        (["a", "b"], '("a, ranks=1" 0, "a, ranks=4" 1, "b, ranks=1" 2, "b, ranks=4" 3)'),
    ],
)
def test_stacked_bars_by_ranks_have_a_part_for_each_column(project, names, ticks):
    script = 'echo "pair $((8 / $1)).000 comm $1.000"'
    metrics = {name: {"regex": name + r" (\S+)", "unit": "s"} for name in ("pair", "comm")}
    project.configure(
        tuning={"ranks": [4, 1]},
        variants=[shell(name, script, "{ranks}", metrics=metrics) for name in names],
        repeats=1,
        figures=[{"name": "f", "kind": "stacked", "x": "ranks", "y": ["pair", "comm"]}],
    )
    project.call("run")
    tops = chart_data(project.reports / "f.dat")
    assert [top for _, top in tops["pair time"]] == [8, 2] * len(names)
    assert [top for _, top in tops["comm time"]] == [9, 6] * len(names)
    assert ticks in (project.reports / "f.gp").read_text()


@pytest.mark.parametrize(
    "tops",
    [
        {"rest of kernel time": 7, "comm time": 10},
        {"wait time": 1, "rest of comm time": 3, "rest of kernel time": 10},
        {"wait time": 1, "rest of kernel time": 10, "io time": 12},
    ],
)
def test_a_stack_counts_a_phase_within_another_once(project, tops):
    meanings = {"kernel": {}, "comm": {"within": "kernel"}, "wait": {"within": "comm"}, "io": {}}
    metrics = {
        name: {"regex": name + r"=(\S+)", "unit": "s", **more} for name, more in meanings.items()
    }
    columns = [label.split()[-2].replace("kernel", "kernel_s") for label in tops]
    project.configure(
        variants=[shell("a", "echo kernel=10 comm=3 wait=1 io=2", metrics=metrics)],
        repeats=1,
        figures=[{"name": "f", "kind": "stacked", "x": "variant", "y": columns}],
    )
    project.call("run")
    assert chart_data(project.reports / "f.dat") == {name: [(0, top)] for name, top in tops.items()}


def test_a_series_calls_a_revision_as_the_tables_do(project):
    commit(project.folder, {"solve.sh": "echo sweepbench: kernel_s=0.00200"}, "Begin")
    git(project.folder, "tag", "v1")
    commit(project.folder, {"solve.sh": "echo sweepbench: kernel_s=0.00100"}, "Halve")
    project.configure(
        revisions=["v1", "main"],
        axes={"n": 1},
        variants=[{"name": "a", "command": ["sh", "{source_dir}/solve.sh", "{n}"]}],
        repeats=1,
        figures=[{"name": "f", "x": "n", "y": "kernel_s"}],
    )
    project.call("run")
    assert chart_data(project.reports / "f.dat") == {"v1": [(1, 2)], "main": [(1, 1)]}


def test_a_figure_takes_the_place_of_the_chart_with_its_name(study):
    draw(study, {**FIG3, "name": "speedup"})
    assert "OpenMP" in chart_data(study.reports / "speedup.dat")
    assert (study.reports / ".files").read_text().split().count("speedup.gp") == 1


@pytest.mark.parametrize(
    ("changes", "notice"),
    [
        ({"where": "n == 41"}, "where: no case is left by"),
        ({"kind": "heatmap", "series": "chunk", "where": []}, "it shows only n=40"),
        ({"height": "1in", "font_size": 14}, "little room"),
        ({"x_range": [1, 2]}, "its ranges cut off 2 values"),
    ],
)
def test_what_a_figure_leaves_out_is_a_notice(study, changes, notice):
    assert re.search(f"figure fig3: .*{notice}", draw(study, {**FIG3, **changes}).stderr)
    assert notice in (study.reports / "index.html").read_text()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"y": "kernel_sped"}, 'y: summary.csv has no column "kernel_sped"; did you mean'),
        ({"y": "variant"}, "y: expected a column of results"),
        ({"y": ["kernel_s", "kernel_speedup"]}, "units differ"),
        ({"series": "e2e_s"}, 'series: expected "variant" or an axis'),
        ({"kind": "pie"}, "kind: "),
        ({"value": "kernel_s"}, "value: only a heat map"),
        ({"name": "../fig3"}, "name: expected a name for its files"),
        ({"width": 3.3}, 'width: expected a length from 1 to 20 inches, such as "3.3in"'),
        ({"font": "Times,9"}, "font: expected one font's name"),
        ({"where": "m == 1"}, "where: "),
        ({"y_range": [4, 1]}, "y_range: expected a lower and a higher end"),
        ({"y_range": 4}, "y_range: expected a lower and a higher end"),
        ({"y_range": [0, 4], "y_scale": "log"}, "y_range: expected ends above 0"),
        ({"x_range": [0, 4], "kind": "bars"}, '"x_range" is for lines along numbers'),
        ({"kind": "stacked", "y_scale": "log"}, "only on a linear axis"),
        ({"ideal": True, "x": "n"}, 'an ideal needs an "x" that counts workers'),
        ({"ideal": True, "y": "karp_flatt"}, "only a speedup, efficiency, a time or a rate"),
    ],
)
def test_a_mistake_is_named_with_its_place(study, changes, message):
    for command in ("plan", "report"):
        said = draw(study, {**FIG3, **changes}, command=command, status=2, scaling_axis="p").stderr
        assert re.search(r"sweep\.json:\d+:\d+: ", said) and message in said


def test_narrowing_a_sweep_past_a_figures_axis_is_no_error(study):
    draw(study, {"name": "f", "x": "chunk", "y": "kernel_s"})
    narrowed = "variants=" + json.dumps([computed("serial", "a * 8e-6", "{n}")])
    assert "figure f: not drawn" in study.call("report", "--set", narrowed).stderr


def output_of(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=True).stdout


@needs("gnuplot", "pdfinfo", "pdftohtml")
def test_a_figure_has_the_size_font_and_labels_asked_for_and_can_be_restyled(study):
    draw(study.with_charts(), FIG3)
    pdf = study.reports / "fig3.pdf"
    size = re.search(r"Page size: +(\S+) x (\S+)", output_of("pdfinfo", pdf))
    assert [float(side) for side in size.groups()] == pytest.approx([3.3 * 72, 2.1 * 72], abs=1)
    text = output_of("pdftohtml", "-xml", "-zoom", "1", "-stdout", pdf)
    assert set(re.findall(r'<fontspec id="\d+" size="(\d+)"', text)) == {"9"}
    assert {"OpenMP", "tbb", "Threads", "Kernel speedup"} <= svg_texts(study.reports / "fig3.svg")

    for name in ("fig3", "speedup"):
        script = (study.reports / f"{name}.gp").read_text()
        assert "screen" not in script and "set label" not in script
        script = re.sub("(?m)^output = .*", 'output = "mine"', script)
        script = re.sub("(?m)^set key .*", "unset key", script)
        study.write("reports/sweep/mine.gp", re.sub("(?m)^set xlabel .*", 'set xlabel "P"', script))
        output_of("gnuplot", "-d", "mine.gp", cwd=study.reports)
        texts = svg_texts(study.reports / "mine.svg")
        assert "P" in texts and not [text for text in texts if "tbb" in text]


@needs("gnuplot")
def test_the_example_heat_map_has_every_block_that_fits(project):
    example = (REPO / "configs/examples/block-shapes.json").read_text()
    assert len(example.splitlines()) <= 40
    project.write("sweep.json", example)
    stand_in = '#!/bin/sh\necho "kernel time: 0.$((100000 + 1000 * $1 + 10 * $2)) ms"\n'
    project.write("stencil", stand_in, executable=True)
    project.with_charts().call("run", "--set", "repeats=1")

    xs, ys = [4 << i for i in range(7)], [1 << i for i in range(6)]
    rows = [line.split() for line in (project.reports / "blocks.dat").read_text().splitlines()[1:]]
    cells = {(xs[int(row[0])], ys[int(row[4])]): float(row[1]) for row in rows}
    wanted = {(x, y): 100 + x + y / 100 for x in xs for y in ys if x * y <= 1024}
    assert cells == pytest.approx(wanted)
    assert {"Kernel time (µs)", "356"} <= svg_texts(project.reports / "blocks.svg")
    assert (project.reports / "blocks.pdf").exists() and (project.reports / "blocks.png").exists()
