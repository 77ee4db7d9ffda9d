"""The speedup table in each format, and the CSV files."""

import csv
import html
import io
import random
import re
import subprocess

import pytest
from support import shell
from sweeps import AWKWARD_NAMES, computed, configure_awkward, constant, listed, needs


def table(project, form):
    return project.call("table", "--format", form).stdout


def row_of(text, *words):
    (row,) = [line for line in text.splitlines() if all(word in line for word in words)]
    return row


def test_a_known_speedup_and_a_slowdown_show_in_every_format(project):
    times = {"plain": 283.402, "quick": 18.7888, "tardy": 566.804}
    project.configure(variants=[constant(*pair) for pair in times.items()], repeats=6)
    printed = project.call("run").stdout
    assert printed == table(project, "text")
    assert (project.reports / "speedup.md").read_text() == table(project, "md")
    assert "Baseline: plain" in printed
    page = (project.reports / "index.html").read_text()
    page = "\n".join(line for line in page.splitlines() if line.startswith("<tr"))
    page = page[page.rindex("<tr", 0, page.index("baseline")) :]
    for text in [printed, table(project, "md"), table(project, "latex"), page]:
        assert row_of(text, "plain", "283.4", "1.00")
        assert row_of(text, "quick", "15.08", "[15.08, 15.09]")
        assert row_of(text, "tardy", "0.500")
    rows = list(csv.DictReader(io.StringIO(table(project, "csv"))))
    assert rows == project.summary()
    assert [round(float(row["kernel_speedup"]), 2) for row in rows] == [1, 15.08, 0.5]


def test_medians_and_their_intervals_agree_with_scipy(project):
    stats = pytest.importorskip("scipy.stats")
    draw = random.Random(1)
    data = {
        f"n{count}": [round(draw.lognormvariate(0, 0.2), 6) for _ in range(count)]
        for count in (6, 8, 9, 10, 17, 40)
    }
    project.configure(variants=[listed(project, *pair) for pair in data.items()])
    project.call("run")
    for name, row in project.by_variant().items():
        times = sorted(data[name])
        rank = int(stats.binom.ppf(0.025, len(times), 0.5))
        assert float(row["kernel_s"]) == pytest.approx(stats.scoreatpercentile(times, 50))
        assert (float(row["kernel_s_lo"]), float(row["kernel_s_hi"])) == (
            times[rank - 1],
            times[-rank],
        )


def test_few_samples_get_no_interval_and_the_table_says_so(project):
    project.configure(variants=[constant("a", 2e-4), constant("b", 1e-4, repeats=6)], repeats=5)
    assert "interval needs 6" in project.call("run").stdout
    row = project.by_variant()["b"]
    assert (row["kernel_speedup"], row["kernel_speedup_lo"]) == ("2", "")
    assert row["kernel_s_lo"] == "0.0001"


def test_without_kernel_times_end_to_end_is_used(project):
    project.configure(tuning={"p": [1, 2]}, scaling_axis="p", variants=[shell("a", "true", "{p}")])
    assert "kernel speedup" not in project.call("run").stdout
    one, two = project.summary()
    assert (two["kernel_s"], two["kernel_speedup"]) == ("", "")
    assert float(two["efficiency"]) == pytest.approx(float(one["e2e_s"]) / float(two["e2e_s"]) / 2)
    assert "speedup in end-to-end time" in (project.reports / "scaling.gp").read_text()


def test_a_long_table_has_every_case_and_a_summary(project):
    variant = computed("omp", "0.7 ^ a * 10", "{p}")
    project.configure(tuning={"p": list(range(1, 46))}, variants=[variant], repeats=1)
    every_case, best = project.call("run").stdout.split("each variant at its best tuning")
    assert re.findall(r"^omp +(\d+)", every_case, re.M) == [str(p) for p in range(1, 46)]
    assert re.findall(r"^omp +(\d+)", best, re.M) == ["1", "45"]


def test_strong_scaling_columns(project):
    variant = computed("mpi", "0.2 + 0.8 / a", "{ranks}")
    project.configure(tuning={"ranks": [1, 2, 4]}, scaling_axis="ranks", variants=[variant])
    project.call("run")
    one, _, four = project.summary()
    assert (one["efficiency"], one["karp_flatt"]) == ("1", "")
    assert float(four["efficiency"]) == pytest.approx(0.625)
    assert float(four["karp_flatt"]) == pytest.approx(0.2)


def test_weak_scaling_gives_weak_efficiency_and_gustafsons_speedup(project):
    variant = computed("mpi", "a / (b - 0.2 * (b - 1)) * 1e-6", "{size}", "{ranks}")
    project.configure(
        sizes=[100],
        tuning={"ranks": [1, 2, 4]},
        scaling_axis="ranks",
        scaling="weak",
        variants=[variant],
    )
    project.call("run")
    four = project.summary()[-1]
    assert (four["size"], four["karp_flatt"]) == ("400", "")
    assert float(four["scaling_speedup"]) == pytest.approx(3.4, rel=1e-4)
    assert float(four["efficiency"]) == pytest.approx(0.85, rel=1e-4)
    page = (project.reports / "index.html").read_text()
    assert "Weak scaling" in page and "Strong scaling" not in page
    assert "Gustafson speedup" in page
    assert re.search(r"^ *400 +mpi +4 .* 3\.40 +85%", table(project, "text"), re.M)


def test_extra_metrics_become_columns(project):
    metrics = {"energy": {"regex": "J=([0-9.]+)"}}
    project.configure(variants=[shell("a", "echo J=12.5", metrics=metrics), shell("b", "true")])
    project.call("run")
    assert [row["energy"] for row in project.summary()] == ["12.5", ""]
    assert {(row["variant"], row["energy"]) for row in project.samples()} == {
        ("a", "12.5"),
        ("b", ""),
    }


def test_awkward_names_stay_text_in_spreadsheets_and_markdown(project):
    configure_awkward(project)
    project.call("run", status=1)
    expected = {"'=1+1", *AWKWARD_NAMES[1:], "fails"}
    for rows in (project.summary(), project.samples()):
        assert {row["variant"] for row in rows} == expected
        assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
    markdown = table(project, "md")
    every_case = markdown[markdown.index("speedup of every case") :]
    rows = [re.split(r"(?<!\\)\|", line) for line in every_case.splitlines() if line[:1] == "|"]
    assert len({len(row) for row in rows}) == 1
    assert "<" not in markdown and not re.search(r"(?<!\\)[`*$]", markdown)
    names = {re.sub(r"\\(.)", r"\1", row[2].strip()) for row in rows}
    assert {html.unescape(name) for name in names} >= set(AWKWARD_NAMES)


@needs("pdflatex", "pdftotext")
def test_latex_compiles_and_shows_awkward_names(project):
    configure_awkward(project)
    project.call("run", status=1)
    project.write("table.tex", table(project, "latex"))
    project.write(
        "paper.tex",
        r"\documentclass{article}\usepackage{booktabs}\pdfpagewidth=15in\hoffset=2in"
        r"\begin{document}\input{table}\end{document}",
    )
    for command in (["pdflatex", "-halt-on-error", "paper.tex"], ["pdftotext", "paper.pdf"]):
        done = subprocess.run(command, cwd=project.folder, capture_output=True, input=b"")
        assert done.returncode == 0, done.stdout.decode(errors="replace")
    shown = (project.folder / "paper.txt").read_text()
    for words in ["=1+1", '"hi"', "touch pwned", "100%s|c", "<b>x</b> &#x41;", "[x] *y* \\U+221E"]:
        assert words in shown


def test_an_unknown_format_is_refused(project):
    assert "text, md, csv or latex" in project.call("table", "--format", "xls", status=2).stderr
