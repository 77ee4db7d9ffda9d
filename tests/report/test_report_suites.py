"""Suites of benchmarks, and a baseline at each case's own threads."""

import html
import re

import pytest
from support import read_csv, shell
from sweeps import chart_data, computed

# The time of `new` on one thread, and its serial fraction. `old` always takes 1.
BENCHMARKS = [
    {"name": "cg", "time": 0.5, "serial": 0.5},
    {"name": "ep", "time": 0.125, "serial": 0},
    {"name": "ft", "time": 2, "serial": 0.25},
]
BARS = {"name": "bars", "kind": "bars", "x": "bench", "y": "kernel_speedup"}


def configure(project, benchmarks, **more):
    new = ("a * (b + (1 - b) / c) * 1e-4", "{bench.time}", "{bench.serial}", "{p}")
    project.configure(
        axes={"bench": benchmarks},
        tuning={"p": [1, 2]},
        scaling_axis="p",
        suite="bench",
        variants=[computed("old", "1e-4", "{bench}"), computed("new", *new)],
        **more,
    )


def findings(project):
    page = (project.reports / "index.html").read_text()
    lists = "".join(re.findall(r'<ul class="(?:answer|findings)">.*?</ul>', page, re.S))
    return [html.unescape(item) for item in re.findall(r"<li>(.*?)</li>", lists, re.S)]


def means(project):
    return {(row["variant"], row["p"]): row for row in read_csv(project.reports / "suite.csv")}


def test_findings_are_about_every_benchmark_in_any_order(project):
    configure(project, BENCHMARKS, repeats=6)
    project.call("run")
    first, first_means = findings(project), means(project)
    assert "all 3 benchmarks" in first[0] and re.search(r"0\.800× on ft to 16\.0+× on ep", first[0])
    assert "67% on cg to 100% on ep" in first[1]
    assert float(first_means["new", "1"]["kernel_speedup"]) == pytest.approx(2)
    assert float(first_means["new", "1"]["e2e_speedup_lo"]) < float(
        first_means["new", "1"]["e2e_speedup_hi"]
    )
    for order in ([2, 1, 0], [1, 2, 0]):
        configure(project, [BENCHMARKS[i] for i in order], repeats=6)
        project.call("report")
        assert findings(project) == first
        assert len(chart_data(project.reports / "scaling.dat").keys() & {"cg", "ep", "ft"}) == 3
    assert not re.search(r"with lines", (project.reports / "speedup.gp").read_text())


def test_a_mean_names_what_it_leaves_out(project):
    line = "echo sweepbench: kernel_s=0.000025000 checksum=1"
    project.configure(
        axes={"bench": ["mg", "cg", "ft", "ep"]},
        suite="bench",
        figures=[BARS],
        variants=[
            computed("old", "1e-4", "{bench}"),
            shell("new", f"case $1 in mg | ft) exit 1 ;; esac; {line}", "{bench}"),
        ],
    )
    done = project.call("run", status=1)
    old, new = read_csv(project.reports / "suite.csv")
    assert (old["problems"], old["left_out"]) == ("4", "")
    assert (new["problems"], new["left_out"], new["kernel_speedup"]) == ("2", "ft, mg", "4")
    assert new["kernel_speedup_lo"] == ""
    assert any("2 of the 4 benchmarks (without ft, mg)" in text for text in findings(project))
    bars = chart_data(project.reports / "bars.dat")
    assert (len(bars["old"]), len(bars["new"])) == (5, 2)
    assert "new lacks a benchmark" in done.stderr

    def last_row(*where):
        table = project.call("table", "--rows", "bench", "--columns", "variant", "--bare", *where)
        return table.stdout.splitlines()[-1].split()

    assert last_row() == ["geo.", "mean", "1.00"]
    both = last_row(
        "--where", "bench == 'cg' or bench == 'ep'", "--show", "kernel_speedup,kernel_s"
    )
    assert both == ["geo.", "mean", "1.00", "4.00"]


def test_no_output_drops_a_benchmark_that_every_variant_lacks(project):
    project.with_charts()
    script = "test $1 != mg && echo sweepbench: kernel_s=$2 checksum=1"
    project.configure(
        axes={"bench": ["cg", "mg", "ep"]},
        suite="bench",
        figures=[BARS, {**BARS, "name": "rest", "where": "bench != 'mg'"}],
        variants=[
            shell("old", script, "{bench}", "0.000100000"),
            shell("new", script, "{bench}", "0.000025000"),
        ],
    )
    assert "new lacks a benchmark (mg)" in project.call("run", status=1).stderr
    assert len(chart_data(project.reports / "bars.dat")["new"]) == 2
    assert len(chart_data(project.reports / "rest.dat")["new"]) == 3
    page = (project.reports / "index.html").read_text()
    assert "no mean of new, which lacks mg" in page and "The mean leaves out mg." in page
    table = project.call("table", "--rows", "bench", "--columns", "variant").stdout
    assert re.search(r"geo\. mean +1\.00\*? partial +4\.00\*? partial", table)
    assert "The mean of old and of new leaves out mg." in table


def test_no_variant_leads_by_failing_a_benchmark(project):
    line = "echo sweepbench: checksum=1 kernel_s=0.0000"
    variants = [
        shell("old", f"{line}80000", "{bench}"),
        shell("part", f"test $1 = cg && {line}10000", "{bench}"),
        shell("whole", f"{line}40000", "{bench}"),
    ]
    project.configure(axes={"bench": ["cg", "mg"]}, suite="bench", variants=variants)
    project.call("run", status=1)
    first, second = findings(project)[:2]
    assert "all 2 benchmarks, whole" in first and "(without mg), part" in second


def test_a_mean_of_stale_cases_is_marked_wherever_it_stands(project):
    configure(project, BENCHMARKS)
    project.call("run")
    assert "old-version" not in means(project)["new", "2"]["flags"]
    configure(project, [{**BENCHMARKS[0], "time": 0.25}, *BENCHMARKS[1:]])
    assert "old-version" in project.call("report").stdout.splitlines()[-1]
    assert "old-version" in means(project)["new", "2"]["flags"]
    assert "old version" in findings(project)[0]
    pivot = project.call("table", "--rows", "bench", "--columns", "variant", "--best").stdout
    assert re.search(r"geo\. mean +\S+ +\S+ stale$", pivot, re.M)


def test_an_axis_keeps_a_name_that_the_suite_has_a_column_for(project):
    variant = computed("a", "1e-4", "{bench}", "{problems}")
    project.configure(axes={"bench": ["x", "y"], "problems": 7}, suite="bench", variants=[variant])
    project.call("run")
    (row,) = read_csv(project.reports / "suite.csv")
    assert (row["problems"], row["suite_problems"]) == ("7", "2")


def test_a_mean_has_the_name_of_its_column_in_the_summary(project):
    configure(project, BENCHMARKS, measure="wall")
    project.call("run")
    assert means(project)["old", ""]["wall_s_speedup"] == project.summary()[0]["wall_s_speedup"]


def test_a_matched_baseline_has_the_cases_own_threads(project):
    variants = [
        computed("gcc", "1e-3 / a", "{threads}"),
        computed("clang", "5e-4 / a", "{threads}"),
        computed("serial", "2e-3"),
    ]
    project.configure(threads=[1, 8], baseline_match=["threads"], variants=variants)
    table = project.call("run").stdout
    assert "gcc at each case's own threads" in table
    assert [float(row["kernel_speedup"]) for row in project.summary()] == [1, 1, 2, 2, 0.5]

    project.configure(threads=[1, 8], variants=variants)
    assert "gcc (threads=1)" in project.call("report").stdout
    assert [float(row["kernel_speedup"]) for row in project.summary()] == [1, 8, 2, 16, 0.5]


def test_a_matched_baseline_is_still_checked_against_its_first_case(project):
    racy = "echo sweepbench: kernel_s=0.000100000 checksum=$(($1 == 8 ? 2 : 1))"
    variants = [shell("gcc", racy, "{threads}"), computed("clang", "1e-4", "{threads}")]
    project.configure(threads=[1, 8], baseline_match="threads", variants=variants)
    project.call("run", status=1)
    assert [(row["status"], row["kernel_speedup"]) for row in project.summary()] == [
        ("ok", "1"),
        ("wrong", ""),
        ("ok", "1"),
        ("ok", ""),
    ]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"suite": "p"}, "a problem axis"),
        ({"suite": "bnech"}, "bench"),
        ({"baseline_match": ["bench"]}, "a tuning axis"),
        ({"baseline_match": ["p"]}, 'the baseline, "old", does not use {p}'),
        ({"measure": "kernal"}, 'did you mean "kernel"'),
    ],
)
def test_a_mistaken_key_is_named_with_its_place(project, keys, message):
    variants = [computed("old", "1", "{bench}"), computed("new", "1", "{bench}", "{p}")]
    project.configure(axes={"bench": ["a", "b"]}, tuning={"p": [1, 2]}, variants=variants, **keys)
    error = project.call("plan", status=2).stderr
    assert message in error and re.search(r"sweep\.json:\d+:\d+", error)
