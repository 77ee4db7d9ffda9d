"""Values read by patterns from a program's output and files."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from harness_helpers import (
    kernel_times,
    logging,
    take_calls,
)
from support import read_csv, shell


def printing(text, **settings):
    return {"name": "a", "command": ["printf", "%s", text], **settings}


@pytest.mark.parametrize(
    ("text", "metric", "seconds"),
    [
        ("Execution time : 1.25 seconds\n", {"regex": "time : ([^ ]+)"}, 1.25),
        ("0.031250", {"regex": "^([0-9.]+)$"}, 0.03125),
        ("Avg time (s)   0.125000E-02\n", {"regex": r"\(s\) +([^ ]+)"}, 0.00125),
        ("t= 0.125000D+01\r\n", {"regex": "t=(.*)$"}, 1.25),
        ("t=250\n", {"regex": "t=(.*)", "unit": "us"}, 0.00025),
        ("t=1\nt=2\nt=4\n", {"regex": "t=(.*)"}, 4),
        ("t=1\nt=2\nt=4\n", {"regex": "t=(.*)", "match": "first"}, 1),
        ("t=1\nt=2\nt=4\n", {"regex": "t=(.*)", "match": "sum", "unit": "ms"}, 0.007),
        ("each 2 ms\n", {"regex": "each (.*) ms", "unit": "ms", "scale": "{iterations}"}, 0.1),
    ],
)
def test_times_as_programs_print_them(project, text, metric, seconds):
    project.configure(iterations=50, variants=[printing(text, metrics={"kernel": metric})])
    project.call("run")
    assert kernel_times(project) == [pytest.approx(seconds)]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"metrics": {"kernel": {"regex": "absent (.*)"}}}, "kernel: no line of stdout matches"),
        ({"metrics": {"kernel": {"regex": "time (.*)"}}}, "kernel=1,5 is not a finite number"),
        ({"metrics": {"kernel": {"regex": "(.*)", "from": "*.log"}}}, "left no file *.log"),
        ({"expect": ["Validates"]}, "lacks the expected Validates"),
        ({"reject": ["^Fail"]}, "rejected line: Failed check"),
    ],
)
def test_a_program_that_exits_0_can_still_fail(project, settings, reason):
    project.configure(variants=[printing("time 1,5\nFailed check\n", **settings)])
    assert reason in project.call("run", status=1).stdout


def test_metrics_from_stderr_and_stamped_files_and_named_columns(project):
    script = (
        '[ -z "$(ls)" ] && echo rate=7.5 >&2; printf "Total=0.5\\nVALID" >"out-$(date +%N).txt"'
    )
    metrics = {
        "kernel": {"regex": "Total=(.*)", "from": "out-*.txt"},
        "gflops": {"regex": "rate=(.*)", "from": "stderr"},
    }
    project.configure(variants=[shell("a", script, metrics=metrics, expect="^VALID$")])
    project.call("run")
    assert [(row["kernel_s"], row["gflops"]) for row in project.samples()] == [("0.5", "7.5")] * 2


def test_mending_a_regex_reads_the_stored_output_again(project):
    def configure(regex, **settings):
        metrics = {"kernel": {"regex": regex, "from": "log"}}
        variant = logging(project, "a", "echo took 3 of 4 >log", metrics=metrics, **settings)
        project.configure(repeats=3, variants=[variant])

    configure("tok ([0-9])")
    project.call("run", status=1)
    assert len(take_calls(project)) == 3
    configure("took ([0-9])")
    project.call("report")
    assert kernel_times(project) == [3]
    configure("of ([0-9])")
    project.call("run")
    assert kernel_times(project) == [4] and project.summary()[0]["samples"] == "3"
    configure("of ([0-9])", reject="took")
    project.call("run", status=1)
    assert take_calls(project) == []


def test_output_that_was_cut_is_measured_again_rather_than_misread(project):
    def configure(rule):
        metrics = {"kernel": {"regex": "^([0-9]+)$", "match": rule}}
        project.configure(keep_output="1K", variants=[shell("a", "seq 1000", metrics=metrics)])

    configure("last")
    project.call("run")
    configure("sum")
    assert "too little of its output was kept" in project.call("plan").stdout
    project.call("run")
    assert kernel_times(project) == [500500]


def test_a_metric_is_not_read_from_an_input_that_the_program_left_alone(project):
    settings = {
        "files": {"old.log": "took 0.001\n"},
        "metrics": {"kernel": {"regex": "took (.*)", "from": "*.log"}},
    }
    scripts = {
        "beside": "echo took 0.004 >new.log",
        "over": "echo took 0.002 >old.log",
        "same": "echo took 0.001 >old.log",
        "undated": "cp -p old.log date; echo took 0.003 >old.log; touch -r date old.log",
        "idle": "true",
    }
    project.configure(variants=[{**shell(*pair), **settings} for pair in scripts.items()])
    project.call("run", status=1)
    rows = project.by_variant()
    assert [row["kernel_s"] for row in rows.values()] == ["0.004", "0.002", "0.001", "0.003", ""]
    assert "the program left no file *.log" in rows["idle"]["reason"]


def test_an_edit_to_a_value_that_only_a_scale_uses_reads_the_output_again(project):
    metrics = {"rate": {"regex": "steps/s (.*)", "scale": "{atoms}"}}
    for atoms, repeats, rate in [("n^2", 2, 10000), ("4*n^3", 2, 400000), ("4*n^3", 4, 400000)]:
        variants = [printing("steps/s 100.000", metrics=metrics)]
        project.configure(
            axes={"n": 10}, derive={"atoms": atoms}, repeats=repeats, variants=variants
        )
        project.call("run")
        assert [float(row["rate"]) for row in project.samples()] == [rate] * repeats


TIMERS = "total 0.200000\nhalo 0.050000\n"
TIMER_RULES = {"kernel": {"regex": "total (.*)"}, "halo": {"regex": "halo (.*)", "unit": "s"}}


def test_formulas_use_metrics_axes_and_each_other_and_need_no_output(project):
    def configure(**formulas):
        variant = logging(
            project, "a", f"seq 900; printf '{TIMERS}'", "{n}", metrics={**formulas, **TIMER_RULES}
        )
        project.configure(axes={"n": [10, 20]}, keep_output="1K", repeats=2, variants=[variant])

    configure()
    project.call("run")
    take_calls(project)
    configure(
        percent={"formula": "100 * share", "unit": "%"},
        share={"formula": "halo / kernel_s"},
        rate={"formula": "n^2 / kernel", "unit": "cells/s"},
        each={"formula": "1000 * kernel_s / n", "unit": "ms"},
        none={"formula": "kernel_s / setup_s"},
    )
    project.call("run")
    assert take_calls(project) == []
    columns = ("percent", "share", "rate", "each", "none")
    assert [[row[name] for name in columns] for row in project.summary()] == [
        ["25", "0.25", "500", "0.02", ""],
        ["25", "0.25", "2000", "0.01", ""],
    ]


@pytest.mark.parametrize("size", ["cells", "job.cells"])
@pytest.mark.parametrize("by_scale", [False, True])
def test_an_old_time_is_never_combined_with_a_new_size(project, size, by_scale):
    def configure(cells, comment=""):
        rule = (
            {"regex": "total (.*)", "scale": "{" + size + "}"}
            if by_scale
            else {"formula": f"{size} * kernel_s"}
        )
        metrics = {"kernel": {"regex": "total (.*)"}, "work": rule}
        (project.folder / "job.sh").write_text(f"echo total 0.002 # {comment}")
        command = ["sh", "{config_dir}/job.sh", "{" + size + "}"]
        project.configure(
            axes={"job": [{"name": "a", "cells": cells}]},
            derive={"cells": "job.cells"},
            repeats=1,
            variants=[{"name": "a", "command": command, "metrics": metrics}],
        )

    def work(command):
        project.call(command)
        return project.summary()[0]["work"]

    configure(1000)
    assert work("run") == "2"
    configure(1000, "edited")
    assert work("report") == "2"
    configure(4000)
    assert work("report") == ""
    assert "stale" in project.call("compare", project.results, "sweep.json", status=1).stdout
    assert work("run") == "8"


def test_a_formula_can_give_the_kernel_time_and_passes_on_coarse_digits(project):
    metrics = {
        "kernel": {"formula": "(total - halo) * steps"},
        "total": {"regex": "total (.*)", "unit": "s"},
        "halo": TIMER_RULES["halo"],
    }
    project.configure(
        axes={"steps": [2, -1]}, variants=[printing("total 0.03\nhalo 0.01", metrics=metrics)]
    )
    project.call("run", status=1)
    rows = {row["steps"]: row for row in project.summary()}
    assert rows["2"]["kernel_s"] == "0.04" and "coarse-timer" in rows["2"]["flags"]
    assert "is negative" in rows["-1"]["reason"]


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        ({"x": {"formula": "kernl_s * 2"}}, 'unknown name "kernl_s"; did you mean "kernel_s"'),
        ({"x": {"formula": "y"}, "y": {"formula": "x"}}, "go round in a circle"),
        ({"x": {"formula": "1", "regex": "(.*)"}}, "does not take this"),
        ({"x": {"formula": "threads"}}, "{threads} has no values"),
        ({"x": {"formula": "(e2e_s - kernel_s) / 2", "unit": "ms"}}, "times in seconds"),
        ({"checksum": {"formula": "1"}}, "has no formula"),
        ({"x": {"regex": "(.*)", "order": "any"}}, "only for the checksum"),
        ({"x": {"regex": "(.*)", "unit": "s", "within": "x"}}, "expected a phase"),
        ({"x": {"regex": "(.*)", "within": "kernel"}}, "a phase is a time"),
    ],
)
def test_a_metric_that_cannot_be_meant_is_refused(project, metrics, message):
    project.configure(variants=[printing("", metrics=metrics)])
    assert message in project.call("plan", status=2).stderr


@pytest.mark.parametrize(
    ("spmv", "keys", "inside"),
    [
        (0.02, {"within": "kernel"}, True),
        (0.03, {"phase": True}, True),
        (0.02, {"phase": True}, False),
    ],
)
def test_timers_within_the_kernel_are_counted_once(project, spmv, keys, inside):
    metrics = {name: {"regex": f"{name} (.*)", "unit": "s", **keys} for name in ("spmv", "ddot")}
    script = f"sleep 0.1; echo sweepbench: kernel_s=0.04; echo spmv {spmv}; echo ddot 0.01"
    project.configure(repeats=1, variants=[shell("a", script, metrics=metrics)])
    project.call("run")
    page = (project.reports / "index.html").read_text()
    table = page[page.index("Phases of the median sample") :].split("</table>")[0]
    start_up, kernel, *_, whole = map(float, re.findall(r"data-v=([0-9.e-]+)", table))
    assert kernel == 0.04
    assert start_up == pytest.approx(whole - (0.04 if inside else 0.07), abs=1e-3)
    assert ("is counted once" in page) == inside


@pytest.fixture
def read_by_0_2_0(project):
    """`stream` and `lines` printed too much to keep, and `posix` has POSIX's own patterns."""
    source = Path(__file__).with_name("release-0.2.0-reading")
    shutil.copytree(source, project.folder, dirs_exist_ok=True)
    for path in project.folder.rglob("*"):
        os.utime(path, (0, 0))
    project.env.update(HWLOC_SYNTHETIC="pack:1 core:4 pu:1", CUDA_VISIBLE_DEVICES="")
    return project


@pytest.mark.parametrize("name", ["stream", "lines"])
def test_checksums_of_0_2_0_verify_against_new_ones(read_by_0_2_0, name):
    project = read_by_0_2_0
    assert "1 stored, 0 new, 0 stale" in project.call("plan", f"{name}.json").stdout
    project.call("run", f"{name}.json", "--set", "repeats=3")
    config = json.loads((project.folder / f"{name}.json").read_text())
    config["variants"] += [
        {"name": "same", "command": ["./program.sh", "{answer}", "again"]},
        {"name": "other", "command": ["./program.sh", "x{answer}"]},
    ]
    (project.folder / f"{name}.json").write_text(json.dumps(config))
    project.call("run", f"{name}.json", status=1)
    rows = read_csv(project.folder / "reports" / name / "summary.csv")
    assert [row["verified"] for row in rows] == ["checksum", "checksum", "wrong"]


def test_a_record_with_posix_patterns_keeps_its_figures(read_by_0_2_0):
    read_by_0_2_0.call("report", "results/posix")
    rows = read_csv(read_by_0_2_0.folder / "reports/posix/summary.csv")
    assert [(row["status"], row["kernel_s"]) for row in rows] == [("ok", "0.25"), ("ok", "3.5e-06")]
    assert (
        "not a usable regular expression"
        in read_by_0_2_0.call("plan", "posix.json", status=2).stderr
    )


@pytest.mark.parametrize(
    ("regex", "is_refused"),
    [
        (r"x=(\S+) y=(\S+)", True),
        (r"x=(\S+) (y)=(\d)", True),
        (r"x=(\S+) .* z=(\S+)", True),
        (r"x=(\S+) .* w=(\S+)", True),
        (r"x=(\S+) .* (info)", False),
        (r"x=(\S+) y=(?:\S+)", False),
        (r"x=(\S+)|y=(\S+)", False),
        (r"x=(\S+) (y|z)", False),
        (r"x=(\d+(\.\d+)?)", False),
        (r"x=(\d+)\.(\d+)e(\S+)", False),
    ],
)
def test_a_value_is_one_number(project, regex, is_refused):
    output = "x=1.5e3 y=2 z=2.5, w=nan info\n"
    project.configure(variants=[printing(output, metrics={"value": {"regex": regex}})])
    shown = project.call("try", status=int(is_refused)).stdout
    assert ("catch two numbers" if is_refused else "value=1500") in shown


def test_a_value_whose_first_group_is_a_word_is_told_so(project):
    rule = {"regex": r"(ans|sum): (\S+),"}
    project.configure(variants=[printing("sum: 12, done\n", metrics={"value": rule})])
    assert "write that group as (?:...)" in project.call("try", status=1).stdout


@pytest.mark.parametrize("name", ["kernel", "total"])
def test_a_time_is_called_unranked_only_without_a_kernel_time(project, name):
    metrics = {"lap": {"regex": r"lap (\S+)", "unit": "us"}, name: {"formula": "2 * lap"}}
    project.configure(variants=[printing("lap 1.500\n", metrics=metrics)])
    assert ("ranked by end-to-end time" in project.call("plan").stderr) == (name != "kernel")
