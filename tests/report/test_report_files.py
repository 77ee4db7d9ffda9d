"""The report's folder: its files, its charts, and what a second report does to them."""

import csv
import re
import shutil
import subprocess

import pytest
from support import shell
from sweeps import AWKWARD_NAMES, configure_awkward, configure_wide, constant, needs, svg_texts


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def stems(folder, extension):
    return {path.stem for path in folder.glob(f"*.{extension}")}


def test_a_report_is_the_same_again_and_from_a_copy(project, tmp_path_factory):
    configure_wide(project)
    project.call("run")
    first, samples = contents(project.reports), (project.results / "samples.csv").read_bytes()
    project.call("report")
    assert contents(project.reports) == first

    elsewhere = tmp_path_factory.mktemp("laptop")
    shutil.copytree(project.results, elsewhere / "copied")
    (elsewhere / "copied" / "samples.csv").unlink()
    project.call("report", elsewhere / "copied", "--dir", elsewhere)
    assert contents(elsewhere / "reports" / "sweep") == first
    assert (elsewhere / "copied" / "samples.csv").read_bytes() == samples
    assert not [name for name, data in first.items() if bytes(project.folder) in data]


def test_without_gnuplot_all_else_is_written(project):
    configure_wide(project)
    notices = [line for line in project.call("run").stderr.splitlines() if "gnuplot" in line]
    assert len(notices) == 1
    assert {"index.html", "summary.csv", "speedup.md", "speedup.gp", "speedup.dat"} <= set(
        contents(project.reports)
    )
    assert not stems(project.reports, "svg")


@needs("gnuplot")
def test_every_chart_is_drawn_and_its_script_runs_by_hand(project):
    configure_wide(project.with_charts())
    assert "gnuplot" not in project.call("run").stderr
    charts = stems(project.reports, "gp")
    assert charts == {
        *("speedup", "speedup-e2e", "time", "time-e2e", "time-block_size"),
        *("scaling", "scaling-problems", "efficiency", "phases", "drift"),
    }
    assert stems(project.reports, "svg") == stems(project.reports, "png") == charts
    assert not stems(project.reports, "pdf")
    labels = svg_texts(project.reports / "scaling.svg")
    room_for_three = "oversubscribed" not in project.summary()[3]["flags"]
    assert {"mpi", "ideal"} <= labels and ("Amdahl fit" in labels) == room_for_three
    assert {"serial", "mpi", "ranks=8", "card"} <= svg_texts(project.reports / "time.svg")

    drawn = (project.reports / "speedup.svg").read_bytes()
    (project.reports / "speedup.svg").unlink()
    done = subprocess.run(["gnuplot", "-d", "speedup.gp"], cwd=project.reports, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (project.reports / "speedup.svg").read_bytes() == drawn


@needs("gnuplot")
def test_single_samples_are_drawn_and_pdf_comes_on_request(project):
    project.with_charts().configure(variants=[constant("a", 2e-5), constant("b", 1e-5)], repeats=1)
    project.call("run")
    assert "gnuplot" not in project.call("report", "--pdf").stderr
    assert stems(project.reports, "pdf") == stems(project.reports, "gp") >= {"speedup"}
    project.call("report")
    assert not stems(project.reports, "pdf")


@needs("gnuplot")
def test_awkward_names_stay_text_in_charts(project):
    configure_awkward(project.with_charts())
    assert "gnuplot" not in project.call("run", status=1).stderr
    assert svg_texts(project.reports / "speedup.svg") >= {*AWKWARD_NAMES, "=A1 50%d", '<b>`id`|"_'}
    assert "=A1 50%d: `touch pwned`" in svg_texts(project.reports / "phases.svg")
    assert not list(project.folder.rglob("pwned"))


@pytest.mark.parametrize(
    "script, reason",
    [("echo no such font >&2; exit 1", "no such font"), ("echo '<svg' >speedup.svg", "no whole")],
)
def test_a_failing_gnuplot_is_a_notice_and_leaves_no_broken_picture(project, script, reason):
    project.env["SWEEPBENCH_GNUPLOT"] = "./broken"
    project.write("broken", f"#!/bin/sh\n{script}\n", executable=True)
    project.configure(variants=[constant("a", 2e-5), constant("b", 1e-5)], repeats=1)
    assert re.search(f"could not draw speedup.gp: .*{reason}", project.call("run").stderr)
    assert "could not be drawn" in (project.reports / "index.html").read_text()
    assert "<img" not in (project.reports / "index.html").read_text()


def test_a_failure_keeps_its_output_until_it_no_longer_applies(project):
    good = constant("good", 1e-5)
    project.configure(variants=[good, shell("bad", "echo first; echo last words >&2; exit 3")])
    (path,) = re.findall(
        r"reports/sweep/failures/[\w-]+\.txt", project.call("run", status=1).stdout
    )
    assert "last words" in (project.folder / path).read_text()
    assert project.by_variant()["bad"]["e2e_speedup"] == ""

    mine = project.write("reports/sweep/speedup-mine.gp", "plot x")
    project.configure(variants=[good])
    project.call("report")
    assert not (project.reports / "failures").exists()
    assert mine.exists()


def test_charts_that_no_longer_apply_are_removed(project):
    configure_wide(project)
    project.call("run")
    assert "time-block_size" in stems(project.reports, "gp")
    outside = project.write("reports/outside.txt", "keep")
    with open(project.reports / ".files", "a") as listing:
        listing.write("../outside.txt\n")
    project.call("report", "--set", "block_sizes=128")
    assert not list(project.reports.glob("time-block_size*"))
    assert outside.exists()


def test_samples_that_cannot_be_written_are_a_notice(project):
    project.configure(variants=[constant("only", 1e-5)])
    project.call("run")
    (project.results / "samples.csv").unlink()
    (project.results / "samples.csv").mkdir()  # stops root too, as permissions would not
    shutil.rmtree(project.reports)
    assert "samples.csv" in project.call("report").stderr
    assert project.summary()[0]["status"] == "ok"


def test_a_report_that_cannot_be_written_is_an_error(project):
    project.configure(variants=[constant("only", 1e-5)])
    project.call("run")
    shutil.rmtree(project.reports)
    project.write("reports/sweep", "in the way")
    assert "reports/sweep" in project.call("report", status=3).stderr


def test_sizes_that_all_but_coincide_get_a_place_each(project):
    project.configure(sizes=[1023, 1024, 1025], variants=[constant("only", 1e-5, "{size}")])
    project.call("run")
    script = (project.reports / "time.gp").read_text()
    assert '("1023" 0, "1024" 1, "1025" 2)' in script


def test_no_column_is_lost_or_named_twice_whatever_the_users_names(project):
    axes = ["bytes", "axis_bytes", "limit_share", "less_precise", "rate_lo", "problems", "cpu_s"]
    variant = shell(
        "a",
        "echo rate 7.000 sweepbench: kernel_s=0.000010000",
        *(f"{{{axis}}}" for axis in ["bench", *axes]),
        metrics={"rate": {"regex": r"rate (\S+)", "unit": "MB/s", "better": "higher"}},
    )
    values = {axis: [11 + i] for i, axis in enumerate(axes)}
    project.configure(axes={"bench": ["x", "y"], **values}, suite="bench", variants=[variant])
    project.call("run")
    files = [project.results / "samples.csv", *project.reports.glob("*.csv")]
    assert len(files) == 3
    for path in files:
        header, row = list(csv.reader(path.open()))[:2]
        assert len(set(header)) == len(header) == len(row)
        assert {str(value) for (value,) in values.values()} <= set(row)
    row = project.summary()[0]
    assert (row["axis_limit_share"], row["less_precise"], row["rate_lo"]) == ("13", "14", "15")
    assert (row["standard_less_precise"], row["rate"]) == ("false", "7")
    assert "standard_rate_lo" in row and float(row["observed_cpu_s"]) < 1
