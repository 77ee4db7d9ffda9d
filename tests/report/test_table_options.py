"""The options of `table` that choose cases, rows and columns, and its LaTeX in a paper."""

import csv
import io
import re
import subprocess

import pytest
from support import REPO, Project
from sweeps import computed, needs

PIVOT = ["--rows", "n", "--columns", "variant", "--best"]


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """omp takes n/p microseconds, but fails at n = 2000 with p = 4."""
    project = Project(tmp_path_factory.mktemp("options"))
    omp = computed("omp", "a * 1e-6 / b", "{n}", "{p}")
    omp["command"][2] = f'[ "$1 $2" != "2000 4" ] && {omp["command"][2]}'
    variants = [computed("serial", "a * 1e-6", "{n}"), omp]
    project.configure(axes={"n": [100, 2000]}, tuning={"p": [1, 2, 4]}, variants=variants)
    project.call("run", status=1)
    return project


def cells(project, *options):
    return list(csv.reader(io.StringIO(project.call("table", "--format", "csv", *options).stdout)))


def test_rows_by_columns_at_the_best_tuning(measured):
    assert cells(measured, *PIVOT) == [
        ["n", "serial", "omp"],
        ["100", "1", "4"],
        ["2000", "1", "2"],
    ]
    assert cells(measured, *PIVOT, "--where", "p < 4")[1] == ["100", "1", "2"]


def test_cases_that_would_share_a_cell_get_rows_of_their_own(measured):
    table = cells(measured, "--columns", "n", "--show", "kernel_s,status")
    assert table[0] == [
        "variant",
        "p",
        "100 kernel_s",
        "100 status",
        "2000 kernel_s",
        "2000 status",
    ]
    assert (len(table), table[-1]) == (5, ["omp", "4", "2.5e-05", "ok", "", "failed"])


def test_the_best_of_some_tunings_is_chosen_as_the_best_of_all_is(project):
    """An oversubscribed case that is not shown to be faster gives way to a clean one."""
    omp = computed("omp", "1e-4 * a * (b > 1 ? 0.98 : 1)", "{q}", "{threads}")
    project.configure(tuning={"q": [1, 2]}, threads=[1, 999], repeats=1, variants=[omp])
    project.call("run")
    for options, rows in [((), 1), (("--where", "q == 2"), 1), (("--rows", "q"), 2)]:
        table = cells(project, "--best", "--show", "threads", *options)
        assert [row[-1] for row in table[1:]] == ["1"] * rows


def test_best_keeps_a_tuning_axis_that_is_named(measured):
    table = cells(
        measured, "--rows", "p", "--best", "--where", "n == 100", "--where", 'variant == "omp"'
    )
    assert [row[:2] for row in table[1:]] == [["1", "1"], ["2", "2"], ["4", "4"]]


@pytest.mark.parametrize(
    ("measure", "column"),
    [("kernel", "kernel_speedup"), ("e2e", "e2e_speedup"), ("wall", "wall_s_speedup")],
)
def test_the_measures_speedup_is_shown_by_default(measured, measure, column):
    assert cells(measured, "--measure", measure, "--rows", "n", "--best")[0][2] == column


def test_where_and_best_alone_filter_the_usual_table(measured):
    header, *rows = cells(measured, "--where", "n == 100", "--best")
    assert header == list(measured.summary()[0])
    assert [row[:3] for row in rows] == [["serial", "100", ""], ["omp", "100", "4"]]
    assert "failed" in measured.call("table", "--where", "n == 2000").stdout
    assert "failed" not in measured.call("table", "--where", "n == 100").stdout


@pytest.mark.parametrize("form", ["text", "md", "latex"])
def test_a_column_has_one_unit_and_bare_has_no_sentences(measured, form):
    options = ["table", *PIVOT, "--show", "kernel_s", "--format", form]
    whole, bare = measured.call(*options).stdout, measured.call(*options, "--bare").stdout
    assert "Baseline: serial" in whole and "too few samples" in whole
    assert "Baseline" not in bare and "sweep:" not in bare and "samples" not in bare
    assert len(re.findall(r"\((µ|\\textmu\{\})s\)", bare)) == 2
    assert re.search(r"2000\W+2000\W+1000\b", bare)


@pytest.mark.parametrize(
    "options, message",
    [
        (["--show", "kernel_speedp"], '--show: summary.csv has no column "kernel_speedp"'),
        (["--rows", "kernel_s"], '--rows: expected "variant" or an axis'),
        (["--rows", "n", "--columns", "n"], '--columns: "n" is named twice'),
        (["--where", "q > 1"], '--where: unknown name "q"'),
        (["--where", "n == 7"], "--where: no case is left"),
    ],
)
def test_a_mistake_names_its_option(measured, options, message):
    assert message in measured.call("table", *options, status=2).stderr


def test_a_sweeps_name_finds_its_results_even_beside_a_program_of_that_name(measured):
    measured.write("sweep", "#!/bin/sh\n").chmod(0o755)
    assert measured.call("table", "sweep").stdout == measured.call("table").stdout


def test_the_matrix_leads_speedup_md(measured):
    first = (measured.reports / "speedup.md").read_text().split("\n## ")[0]
    assert re.search(r"^\| omp \| 4\.00×\S* \| 2\.00×\S* \|$", first, re.M)


@needs("pdflatex", "pdftotext")
def test_latex_is_legible_in_a_two_column_page(project):
    tables = {
        "narrow": ["--rows", "resolution", "--show", "kernel_s", "--where", 'variant == "simd"'],
        "wide": ["--rows", "resolution", "--columns", "variant", "--bare"],
        "whole": [],
    }
    for name, options in tables.items():
        source = REPO / "results" / "example-h100"
        done = project.call("table", source, "--best", "--format", "latex", *options)
        project.write(f"{name}.tex", done.stdout)
    project.write(
        "paper.tex",
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}"
        r"\textwidth=7in\columnsep=.4in\oddsidemargin=-.25in\textheight=9in\topmargin=-.5in"
        r"\renewcommand\resizebox[3]{\errmessage{The table had to be shrunk}}\begin{document}"
        r"\input{narrow}\input{wide}\input{whole}\end{document}",
    )
    for command in (
        ["pdflatex", "-halt-on-error", "paper.tex"],
        ["pdftotext", "-f", "1", "-l", "1", "paper.pdf"],
    ):
        done = subprocess.run(command, cwd=project.folder, capture_output=True, input=b"")
        assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout.decode()
    first_page = (project.folder / "paper.txt").read_text()
    assert "kernel time" in first_page and "cuda-tuned" not in first_page


@pytest.mark.parametrize(
    "options", [["--bare"], ["--bare", "--format", "latex"], ["--format", "csv", *PIVOT]]
)
def test_a_table_without_notes_tells_of_stale_cases_on_stderr(project, options):
    project.configure(axes={"n": 100}, variants=[computed("serial", "a * 1e-6", "{n}")])
    project.call("run")
    assert project.call("table", *options).stderr == ""
    project.configure(axes={"n": 100}, variants=[computed("serial", "a * 2e-6", "{n}")])
    assert "1 of 1 cases show the last version" in project.call("table", *options).stderr


def test_a_speedup_carries_the_flags_of_a_baseline_that_is_not_shown(project):
    """The baseline prints milliseconds, which are taken for seconds."""
    variants = [computed("serial", "4000"), computed("omp", "1e-6 / a", "{p}")]
    project.configure(tuning={"p": [1, 2]}, variants=variants)
    project.call("run")
    only_omp = ["table", "--where", "variant == 'omp'"]
    assert re.search("not shown, and is flagged .*over-wall", project.call(*only_omp).stdout)
    assert "over-wall" in project.call(*only_omp, "--rows", "p").stdout
    assert "over-wall" not in project.call(*only_omp, "--show", "kernel_s").stdout
    assert "over-wall" in project.call("tune", "--only", "omp").stdout


def test_output_without_a_place_for_flags_tells_of_the_grave_ones(project):
    project.configure(variants=[computed("serial", "4000"), computed("omp", "1e-6")])
    project.call("run")
    for view in (
        ["table", "--rows", "variant", "--bare"],
        ["table", "--format", "csv", "--where", "variant == 'omp'"],
        ["export", "--format", "gbench"],
    ):
        assert "Kernel time in doubt for 1 case" in project.call(*view).stderr
