"""Ratios across runs, on a machine that slows each variant by a factor of its own."""

import json
import os
import re
import shutil

import pytest
from harness_helpers import flags, logging, on_one_cpu, record_lines, take_calls

# Its arguments are the variant's name, its work and its threads.
PROGRAM = """#!/bin/sh
read percent <"{folder}/$1.percent"
echo "sweepbench: kernel_s=$(($2 * percent / ${{3:-1}})).00000e-9"
"""


def variant(name, work, *threads):
    return {
        "name": name,
        "command": ["./program", name, str(work), *threads],
        "ignore": "*.percent",
    }


SERIAL, TEAM = variant("serial", 120), variant("team", 120, "{threads}")


def measure(project, *options, command="run", **percents):
    project.write("program", PROGRAM.format(folder=project.folder), executable=True)
    for name, percent in percents.items():
        project.write(f"{name}.percent", f"{percent}\n")
    return project.call(command, *options)


def rows(project, *options):
    """The last row of each variant and thread count."""
    project.call("report", *options)
    return {(row["variant"], row.get("threads", "")): row for row in project.summary()}


def assert_exactly(row, column, truth):
    for end in ("", "_lo", "_hi"):
        assert float(row[column + end]) == pytest.approx(truth), row


def controls(project):
    names = {line["key"]: line["variant"] for line in record_lines(project, "case")}
    samples = record_lines(project, "sample")
    return {names[line["key"]] for line in samples if line.get("role") == "control"}


def test_a_case_added_with_set_is_linked_by_the_hidden_cases_of_its_variant(project):
    project.configure(threads=[1, 2], repeats=6, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    measure(project, "--set", "threads=3", serial=160, team=120)
    assert controls(project) == {"team"}
    assert_exactly(rows(project, "--set", "threads=3")["team", "3"], "kernel_speedup", 3)
    whole = rows(project, "--set", "threads=1,2,3")["team", "3"]
    assert_exactly(whole, "kernel_speedup", 3)
    assert float(whole["efficiency"]) == pytest.approx(1)


def test_links_are_kept_with_machines_side_by_side(project):
    project.configure(threads=[1, 2], repeats=6, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    measure(project, "--set", "threads=3", serial=160, team=120)
    shown = rows(project, "--set", "threads=3", "--machines", "all")
    assert_exactly(shown["team", "3"], "kernel_speedup", 3)


def test_more_repeats_on_a_slower_day_are_no_regression_against_a_copy(project):
    project.configure(threads=[2], repeats=6, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    shutil.copytree(project.results, project.folder / "old")
    measure(project, "--set", "repeats=20", serial=200, team=200)
    assert "2 inconclusive" in project.call("compare", "old", "sweep.json").stdout


def test_a_hidden_case_of_an_old_program_is_no_control(project):
    project.configure(threads=[1, 2], repeats=6, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    project.configure(threads=[3], repeats=6, variants=[SERIAL, variant("team", 60, "{threads}")])
    measure(project, serial=150, team=150)
    assert controls(project) == {"serial"}
    assert_exactly(rows(project)["team", "3"], "kernel_speedup", 6)


@pytest.mark.parametrize("options", [[], ["--only", "serial"]])
def test_more_repeats_and_then_an_edit_of_the_baseline(project, options):
    for repeats, work, percent in [(7, 120, 100), (12, 120, 130), (12, 180, 150)]:
        project.configure(threads=[2], repeats=repeats, variants=[variant("serial", work), TEAM])
        measure(project, *options * (work == 180), serial=percent, team=percent)
    assert_exactly(rows(project)["team", "2"], "kernel_speedup", 3)


def test_a_link_outlasts_a_fresh_start_of_its_control(project):
    project.configure(threads=[1], repeats=6, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    measure(project, "--set", "threads=2", team=150)
    measure(project, "--fresh", "--only", "team", "--set", "threads=1", team=200)
    shown = rows(project, "--set", "threads=1,2")
    assert_exactly(shown["team", "1"], "kernel_speedup", 1)
    assert_exactly(shown["team", "2"], "kernel_speedup", 2)


def test_controls_too_scattered_to_use_are_not_said_to_be_allowed_for(project):
    project.write("count", "0\n")
    script = (
        'read n <"$0"; echo $((n + 1)) >"$0"; echo "sweepbench: kernel_s=1.00000e-$((6 + n % 3))"'
    )
    command = ["sh", "-c", script, "{config_dir}/count", "{threads}"]
    project.configure(threads=[1], repeats=6, variants=[{"name": "a", "command": command}])
    project.call("run", "--quiet")
    said = " ".join(project.call("run", "--set", "threads=1,2").stdout.split())
    assert "scatter too much to link run 2 to run 1" in said
    assert "Drift is in the speedup" in said and "allow for that" not in said


def test_without_a_link_the_table_says_so_and_the_interval_allows_for_drift(project):
    project.configure(threads=[1], repeats=6, variants=[SERIAL, TEAM], controls=False)
    measure(project, serial=100, team=100)
    said = measure(project, "--set", "threads=1,2", team=110).stdout
    assert "no control sample links" in said
    added = rows(project, "--set", "threads=1,2")["team", "2"]
    assert float(added["kernel_speedup"]) == pytest.approx(2 / 1.1)
    assert float(added["kernel_speedup_hi"]) > 2


def test_a_new_problem_and_a_resumed_run_need_no_controls(project):
    project.configure(
        axes={"work": [120]},
        threads=[2],
        repeats=6,
        variants=[variant("serial", "{work}"), variant("team", "{work}", "{threads}")],
    )
    measure(project, serial=100, team=100)
    measure(project, "--set", "work=120,240")
    measure(project, "--set", "work=120,240", "--set", "repeats=9")
    assert controls(project) == set()


@pytest.mark.parametrize("options", [[], ["--only", "later"]])
def test_a_variant_that_joins_a_tuned_sweep_moves_no_speedup(project, options):
    first, later = variant("first", "{work}"), variant("later", "{work}", "2")
    project.configure(tuning={"work": [80, 40]}, repeats=6, variants=[first])
    measure(project, command="tune", first=100)
    project.configure(tuning={"work": [80, 40]}, repeats=6, variants=[first, later])
    measure(project, *options, command="tune", first=150, later=150)
    project.call("report")
    winners = {row["variant"]: row for row in project.summary() if row["work"] == "40"}
    assert_exactly(winners["first"], "kernel_speedup", 2)
    assert_exactly(winners["later"], "kernel_speedup", 4)


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")
def test_an_oversubscribed_case_is_measured_again_once_it_has_more_cpus(project):
    project.configure(threads=[1, 2], repeats=2, variants=[logging(project, "a", "", "{threads}")])
    for _ in range(2):
        process = project.start("run", preexec_fn=on_one_cpu)
        process.communicate()
    assert "oversubscribed" in flags(project, "a")
    assert sorted(take_calls(project)) == ["a 1", "a 1", "a 2", "a 2"]
    assert "more CPUs are usable now" in project.call("plan").stdout
    project.call("run")
    assert take_calls(project) == ["a 2", "a 2"]
    assert "oversubscribed" not in flags(project, "a")


def test_more_repeats_on_a_slower_day_keep_the_speedup_sharp(project):
    project.configure(threads=2, repeats=6, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    measure(project, "--set", "repeats=12", serial=140, team=140)
    assert_exactly(rows(project)["team", "2"], "kernel_speedup", 2)


def test_a_variants_own_controls_do_not_explain_away_its_change_between_folders(project):
    project.configure(threads=[1, 2], repeats=6, variants=[TEAM])
    measure(project, team=100)
    shutil.copytree(project.results, project.folder / "old")
    measure(project, "--fresh", "--set", "threads=2", team=200)
    measure(project)
    assert "1 slower" in project.call("compare", "old", "results/sweep", status=1).stdout


def test_sizes_added_on_a_slower_day_do_not_bend_the_exponent(project):
    sized = {"name": "serial", "command": ["./program", "serial", "{n}"]}
    project.configure(axes={"n": [10, 20]}, repeats=6, variants=[sized])
    measure(project, serial=100)
    measure(project, "--set", "n=10,20,40,80", serial=160)
    table = (project.reports / "index.html").read_text().partition("Fitted exponents")[2]
    assert re.search(r">(\d\.\d+)<", table)[1] == "1.00"


def test_controls_of_superseded_runs_are_not_mentioned(project):
    project.configure(threads=[1], repeats=6, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    assert "control sample" in measure(project, "--set", "threads=1,2").stdout
    assert "control sample" not in measure(project, "--set", "threads=1,2", "--fresh").stdout


def test_controls_that_scatter_wildly_correct_nothing(project):
    project.configure(threads=[1], repeats=8, variants=[SERIAL, TEAM])
    measure(project, serial=100, team=100)
    measure(project, "--set", "threads=1,2")
    last = sorted(project.results.glob("*.jsonl"))[-1]
    lines = [json.loads(line) for line in last.read_text().splitlines()]
    controls = [line for line in lines if line.get("role") == "control"]
    for position, line in enumerate(controls):
        line["kernel_s"] *= 1 + position % 2 * 400
    last.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    assert len(controls) >= 2
    assert float(rows(project, "results/sweep")["team", "2"]["kernel_speedup"]) == pytest.approx(2)


@pytest.mark.parametrize("has_controls", [True, False])
def test_output_without_a_place_for_flags_tells_of_drift(project, has_controls):
    views = [
        ["table", "--rows", "threads", "--show", "kernel_s,kernel_speedup", "--bare"],
        ["table", "--rows", "threads", "--format", "csv"],
        ["export", "--format", "gbench"],
    ]
    keys = {"repeats": 6, "variants": [SERIAL, TEAM], "controls": has_controls}
    project.configure(threads=[1], **keys)
    measure(project, serial=100, team=100)
    assert not any("Drift" in project.call(*view).stderr for view in views)
    project.configure(threads=[1, 2], **keys)
    measure(project, serial=150, team=150)
    for view in views:
        said = project.call(*view).stderr
        assert "Drift is in the times for 1 case" in said
        assert ("Drift is in the speedup for 1 case" in said) != has_controls


def test_extrap_is_told_of_a_problem_from_another_run(project):
    """No speedup crosses the runs, so no case has a flag, but Extra-P's model does."""
    project.configure(axes={"work": [120, 240]}, repeats=6, variants=[variant("a", "{work}")])
    measure(project, a=100)
    assert project.call("export", "--format", "extrap").stderr == ""
    measure(project, "--set", "work=120,240,480", a=160)
    said = project.call("export", "--format", "extrap", "--set", "work=120,240,480").stderr
    assert "drift" in said


@pytest.mark.parametrize(
    ("has_controls", "rival", "is_in_doubt"),
    [(False, 110, True), (True, 110, False), (False, 400, False)],
)
def test_a_winner_that_drift_may_have_chosen_is_doubted(project, has_controls, rival, is_in_doubt):
    keys = {"repeats": 6, "variants": [variant("a", "{work}")], "controls": has_controls}
    project.configure(tuning={"work": [120]}, **keys)
    measure(project, a=100)
    project.configure(tuning={"work": [120, rival]}, **keys)
    measure(project, a=115)
    for view in ["table", "--best"], ["table", "--best", "--bare"], ["export", "--format=header"]:
        done = project.call(*view)
        assert ("Drift may have chosen" in done.stdout + done.stderr) == is_in_doubt


@pytest.mark.parametrize("percent", [100, 150])
def test_paired_times_from_a_slower_day_are_flagged(project, percent):
    """Pairs keep the speedups right, but by the times the faster rival would seem the slower."""
    variants = [SERIAL, variant("old", 60), variant("twin", 60), variant("new", 50)]
    project.configure(repeats=6, paired=True, variants=variants[:3])
    measure(project, serial=100, old=100, twin=100)
    project.configure(repeats=6, paired=True, variants=variants)
    measure(project, serial=percent, old=percent, twin=percent, new=percent)
    shown = rows(project)
    assert_exactly(shown["new", ""], "kernel_speedup", 2.4)
    flagged = [name for (name, _), row in shown.items() if "other-run" in row["flags"]]
    assert flagged == (["new"] if percent != 100 else [])
    said = project.call("export", "--format", "gbench").stderr
    assert ("Drift is in the times for 1 case" in said) == bool(flagged)


def test_threads_added_with_their_own_baseline_are_flagged(project):
    """No speedup crosses the runs, but a table or figure of time by threads does."""
    variants = [TEAM, variant("fast", 60, "{threads}")]
    keys = {"repeats": 6, "baseline_match": "threads", "variants": variants}
    project.configure(threads=[1], **keys)
    measure(project, team=100, fast=100)
    project.configure(threads=[1, 2], **keys)
    measure(project, team=150, fast=150)
    for (_, threads), row in rows(project).items():
        assert ("other-run" in row["flags"]) == (threads == "2"), row
    assert "other-run" in project.call("table", "--rows", "threads", "--show", "kernel_s").stdout
