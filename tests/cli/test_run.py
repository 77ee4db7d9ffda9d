"""A sweep from config to table."""

import os
import pty
import re

import pytest
from harness_helpers import logging, record_lines, reporting, take_calls
from support import shell

COMMANDS = [
    "run",
    "plan",
    "try",
    "status",
    "report",
    "table",
    "compare",
    "export",
    "submit",
    "init",
    "list",
    "doctor",
]


def test_kernel_time_is_reported_and_end_to_end_time_is_measured(project):
    project.configure(variants=[shell("nap", "sleep 0.2; echo sweepbench: kernel_s=0.05")])
    project.call("run")
    for row in project.samples():
        assert float(row["kernel_s"]) == 0.05
        assert float(row["e2e_s"]) == float(row["wall_s"]) >= 0.2
        assert float(row["user_s"]) >= 0 and int(row["max_rss_kib"]) > 0


def test_excluded_time_leaves_end_to_end_time_and_phases_are_kept(project):
    line = "excluded_s=0.04 setup_s=0.001 h2d_s=0.002 d2h_s=0.003 write_s=4e-3 own_key=x"
    project.configure(variants=[shell("a", f"sleep 0.05; echo sweepbench: {line}")])
    project.call("run")
    row = project.samples()[0]
    assert float(row["e2e_s"]) == pytest.approx(float(row["wall_s"]) - 0.04, abs=1e-8)
    phases = [float(row[name]) for name in ("setup_s", "h2d_s", "d2h_s", "write_s")]
    assert phases == [0.001, 0.002, 0.003, 0.004]
    assert row["kernel_s"] == ""


def test_a_variant_expands_only_over_the_axes_it_mentions(project):
    variants = [
        logging(project, "serial", "", "{n}"),
        logging(project, "team", "", "{n}", "{threads}", "{chunk}"),
    ]
    project.configure(
        axes={"n": [1, 2]},
        threads=[1, "1", 2],
        tuning={"chunk": "a b"},
        repeats=1,
        variants=variants,
    )
    project.call("run")
    assert sorted(take_calls(project)) == [
        "serial 1", "serial 2", "team 1 1 a b", "team 1 2 a b", "team 2 1 a b", "team 2 2 a b",
    ]  # fmt: skip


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


def test_bad_cases_get_no_speedup_and_stop_nothing(project):
    project.configure(
        variants=[
            reporting("base", "kernel_s=0.004 checksum=aa"),
            reporting("wrong", "kernel_s=0.001 checksum=bb"),
            shell("crash", "echo sweepbench: kernel_s=0.001; echo the cause >&2; exit 3"),
            shell("slow", "sleep 60", timeout=0.1),
            shell("absent", "echo first >&2; echo no card here >&2; exit 77"),
            {"name": "missing", "command": ["./nowhere"]},
            reporting("good", "kernel_s=0.002 checksum=aa"),
        ]
    )
    table = project.call("run", status=1).stdout
    rows = project.by_variant()
    assert {name: row["status"] for name, row in rows.items()} == {
        "base": "ok", "wrong": "wrong", "crash": "failed", "slow": "timeout",
        "absent": "skipped", "missing": "failed", "good": "ok",
    }  # fmt: skip
    assert {name for name, row in rows.items() if row["e2e_speedup"]} == {"base", "good"}
    assert float(rows["good"]["kernel_speedup"]) == 2
    assert "no card here" in table and "exit status 3: the cause" in table
    kept = re.search(r"\S*failures/crash\S*\.txt", table).group()
    assert "the cause" in (project.folder / kept).read_text()
    assert {r["status"] for r in project.samples() if r["variant"] == "wrong"} == {"wrong"}
    project.call("run", status=1)


def test_a_skipped_case_is_no_failure_and_is_tried_again(project):
    gate = project.folder / "ready"
    project.configure(variants=[shell("a", "true"), shell("b", f'test -e "{gate}" || exit 77')])
    project.call("run")
    project.call("run")
    assert len(list(project.results.glob("*.jsonl"))) == 1
    gate.touch()
    project.call("run")
    assert [row["status"] for row in project.samples()] == ["ok"] * 4


def test_an_answer_that_changes_between_samples_is_wrong(project):
    project.configure(variants=[reporting("racy", "checksum=$$")])
    project.call("run", status=1)
    assert project.summary()[0]["status"] == "wrong"


@pytest.mark.parametrize(
    ("line", "settings", "status"),
    [
        ("value=100.5 checksum=other", {"verify": "value", "tolerance": "1%"}, "ok"),
        ("value=101.5 checksum=aa", {"verify": "value", "tolerance": "1%"}, "wrong"),
        ("value=100.5", {}, "wrong"),
        ("value=100 checksum=other", {}, "wrong"),
        ("checksum=aa", {"verify": "value"}, "failed"),
    ],
)
def test_verification_by_value(project, line, settings, status):
    project.configure(
        variants=[reporting("base", "value=100 checksum=aa"), reporting("b", line, **settings)]
    )
    project.call("run", status=int(status != "ok"))
    assert project.by_variant()["b"]["status"] == status


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("kernel_s=1,5", "kernel_s=1,5 is not a finite number"),
        ("kernel_s=nan", "kernel_s=nan is not a finite number"),
        ("kernel_s=1e999", "not a finite number"),
        ("kernel_s=0x10", "not a finite number"),
        ("kernel_s=", "not a finite number"),
        ("kernel_s=-0.5", "kernel_s=-0.5 is negative"),
        ("kernel_s=1 500", 'expected KEY=VALUE, found "500"'),
        ("excluded_s=1000", "excluded_s=1000, but the process ran for only"),
    ],
)
def test_a_bad_number_fails_the_sample(project, line, reason):
    project.configure(variants=[reporting("a", line)])
    assert reason in project.call("run", status=1).stdout
    assert project.summary()[0]["kernel_s"] == ""


def test_rounds_are_seeded_shuffles_of_all_cases(project):
    def order(seed):
        variants = [logging(project, "v", "", "{k}")]
        project.configure(tuning={"k": list(range(8))}, repeats=3, seed=seed, variants=variants)
        project.call("run", "--fresh")
        calls = take_calls(project)
        return [calls[start : start + 8] for start in (0, 8, 16)]

    first = order(1)
    assert all(len(set(one_round)) == 8 for one_round in first)
    assert first[0] != first[1] != first[2]
    assert order(1) == first != order(2)


def test_warmups_run_the_smallest_case_unrecorded_and_only_with_work(project):
    project.configure(
        axes={"n": [9, 3]}, warmups=2, repeats=1, variants=[logging(project, "v", "", "{n}")]
    )
    project.call("run")
    assert take_calls(project) == ["v 3", "v 3", "v 3", "v 9"]
    assert len(project.samples()) == 2
    project.call("run")
    assert take_calls(project) == []


def test_exceptions_change_the_repeats_of_some_cases(project):
    project.configure(
        axes={"n": [1, 2, 3]},
        variants=[logging(project, "a", "", "{n}"), logging(project, "b", "", "{n}", repeats=3)],
        exceptions=[{"n": [2, 3], "repeats": 1}, {"variants": "b", "n": 3, "repeats": 0}],
    )
    project.call("run")
    assert sorted(take_calls(project)) == ["a 1", "a 1", "a 2", "a 3", "b 1", "b 1", "b 1", "b 2"]


def test_weak_scaling_grows_the_problem_and_the_baseline_follows(project):
    variants = [logging(project, "one", "", "{n}"), logging(project, "many", "", "{n}", "{ranks}")]
    project.configure(
        axes={"n": 10}, tuning={"ranks": [1, 8]}, scaling="weak", scaling_axis="ranks",
        grow={"power": 3}, repeats=1, variants=variants,
    )  # fmt: skip
    project.call("run")
    assert sorted(take_calls(project)) == ["many 10 1", "many 20 8", "one 10", "one 20"]


def test_the_regenerated_table_is_the_live_one(project):
    project.configure(repeats=6, variants=[shell("a", "true"), shell("b", ":")])
    live = project.call("run").stdout
    assert live == project.call("table").stdout == project.call("report", "results/sweep").stdout


def test_built_in_kernels_are_verified_against_serial(project):
    project.configure(
        resolutions="37x21", iterations=50, threads=[1, 2], write_output=True, repeats=1,
        variants=["serial", {"name": "openmp", "repeats": 2}, {"name": "wide", "use": "simd"}],
    )  # fmt: skip
    project.call("run")
    rows = project.samples()
    assert [row["variant"] for row in rows].count("openmp") == 4
    assert len({row["checksum"] for row in rows}) == 1 and len(rows) == 7
    assert all(float(row["write_s"]) > 0 for row in rows)
    assert sum("preview_png" in line for line in record_lines(project, "sample")) == 1


def test_an_image_too_large_for_memory_fails_that_case_alone(project):
    project.configure(resolutions=[8, 2000000000], iterations=1, variants=["serial"])
    assert "memory" in project.call("run", status=1).stdout
    assert [row["status"] for row in project.summary()] == ["ok", "failed"]


def test_a_terminal_gets_a_bar_and_a_log_gets_lines(project):
    project.configure(variants=[shell("napper", "sleep 0.25")])
    project.env["TERM"] = "xterm"
    ours, theirs = pty.openpty()
    project.call("run", stderr=theirs)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert re.search(r"\r\[#+\.+\] 1/2 left: about \d+ s  napper", shown)
    log = project.call("run", "--fresh").stderr
    assert "\r" not in log and "\033" not in log and "[2/2] napper: " in log
    assert "[" not in project.call("run", "--fresh", "--quiet").stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(project, command):
    assert project.call(command, "--help").stdout.startswith(f"Usage: sweepbench {command}")
    assert f"\n  {command} " in project.call("--help").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rnu"], 'did you mean "run"'),
        (["run", "--fersh"], 'did you mean "--fresh"'),
        (["run", "--budget"], "--budget needs a value"),
        (["run", "--budget", "soon"], "expected a time"),
        (["run", "--only", "aa"], 'no variant "aa"; did you mean "a"'),
        (["run", "--set", "threads"], "expected KEY=VALUE"),
        (["run", "--set", "threads=0"], "--set threads=0: threads: expected a whole number"),
        (["run", "--set", "repeets=1"], 'did you mean "repeats"'),
        (["run", "sweep.json", "more.json"], 'unexpected "more.json"'),
        (["run", "absent.json"], "cannot read absent.json"),
        (["table"], "holds no results"),
    ],
)
def test_bad_usage_runs_nothing(project, arguments, message):
    project.configure(variants=[logging(project, "a")])
    assert message in project.call(*arguments, status=2).stderr
    assert take_calls(project) == []


def test_version_and_list(project):
    assert re.fullmatch(r"sweepbench \d+\.\d+\.\d+ .*\n", project.call("--version").stdout)
    project.env["CUDA_VISIBLE_DEVICES"] = ""
    listing = project.call("list").stdout
    assert re.search(r"^  openmp +yes .*\n +axes: .*threads, schedules", listing, re.M)
    assert re.search(r"^  cuda +no .*\n.*\n +cannot run: ", listing, re.M)
