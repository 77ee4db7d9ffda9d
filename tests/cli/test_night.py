"""Planning and watching a long run: the probe, budgets, status, skips, controls and retakes."""

import re
import subprocess

from harness_helpers import (
    logging,
    on_one_cpu,
    record_lines,
    reporting,
    set_load_flags,
    take_calls,
    wait_until,
)
from support import shell


def test_a_probe_estimates_from_small_cases_and_stores_nothing(project):
    work = "sleep $(($1 / 10000)).$(printf %04d $(($1 % 10000)))"
    variant = logging(project, "v", work, "{size}", timeout=1)
    project.configure(sizes=[800, 100_000_000], repeats=6, variants=[variant])
    assert "plan --probe" in project.call("plan").stdout
    plan = project.call("plan", "--probe").stdout
    assert re.search(r"Time left: about", plan)
    assert re.search(r"v size=100000000 \(likely to time out\)", plan)
    assert take_calls(project)[0] == "v 50"
    assert not project.results.exists()


def test_a_probe_names_a_failing_variant_and_one_that_cannot_run(project):
    unable = shell("gpu", "echo no card >&2; exit 77", "{n}", check=["false"])
    project.configure(axes={"n": [1, 2, 3]}, variants=[shell("bad", "exit 3", "{n}"), unable])
    plan = project.call("plan", "--probe").stdout
    assert "bad n=1 failed in the probe: exit status 3" in plan
    assert "skipped   gpu, 3 cases: no card" in plan


def test_plan_says_what_a_budget_would_not_reach(project):
    variants = [shell("v", "sleep 0.05; echo sweepbench: kernel_s=0.050000", "{size}")]
    project.configure(sizes=[1], repeats=6, timeout="1d", variants=variants)
    assert "cannot be judged" in project.call("plan", "--budget", "1h").stdout
    project.call("run")
    larger = ["plan", "--set", "sizes=1,100,1000000", "--budget"]
    short = project.call(*larger, "1h").stdout
    assert "1 case would get all samples\n  1 case would not be reached:\n" in short
    assert short.endswith("v size=1000000\n")
    assert "A budget of 5d is enough" in project.call(*larger, "5d").stdout


def test_a_variant_whose_check_fails_is_skipped_once(project):
    unable = logging(project, "gpu", "echo no card >&2; exit 77", "{k}", check=["false"])
    project.configure(tuning={"k": [1, 2, 3, 4]}, variants=[shell("base", "true"), unable])
    log = project.call("run").stderr
    assert len(take_calls(project)) == 1
    assert log.count("no card") == 1 and "gpu cannot run here (4 cases skipped)" in log
    assert [row["status"] for row in project.summary()] == ["ok"] + ["skipped"] * 4
    assert "0 to measure" in project.call("plan", "--set", "k=1,2,3,4,5").stdout


def test_a_variant_that_refuses_only_some_cases_runs_the_others(project):
    picky = shell("v", '[ "$1" = 3 ] || { echo not square >&2; exit 77; }', "{k}", check=["true"])
    project.configure(tuning={"k": [1, 2, 3, 4]}, variants=[shell("base", "true"), picky])
    assert project.call("run").stderr.count("not square") == 1
    assert [row["k"] for row in project.summary() if row["status"] == "ok"] == ["", "3"]


def test_status_shows_the_case_in_hand_the_deadline_and_the_runs_own_options(project):
    go = project.folder / "go"
    hang = f'[ "$1" != 7 ] || until [ -e "{go}" ]; do sleep 0.02; done'
    project.configure(axes={"n": [1]}, variants=[logging(project, "v", hang, "{n}")])
    process = project.start("run", "--budget", "2h", "--set", "n=1,7")
    try:
        calls = project.folder / "calls.log"
        wait_until(lambda: calls.exists() and "v 7" in calls.read_text(), "the second case")
        status = project.call("status").stdout
    finally:
        go.touch()
        process.communicate()
    assert "2 cases: 0 stored, 1 partial, 1 new" in status
    assert "Running now: measuring v n=7, for " in status
    assert re.search(r"Deadline: \w{3} \d\d:\d\d, in (1h 5\dm|2h 00m)", status)
    assert "Not running" in project.call("status").stdout


def test_status_counts_the_cases_that_the_report_has(project):
    peak = reporting("peak", "kernel_s=0.001000 flops=1000", limit="flops")
    variants = [shell("base", "true"), shell("unable", "exit 77", "{k}"), peak]
    project.configure(tuning={"k": [1, 2]}, variants=variants)
    project.call("run")
    assert [row["status"] for row in project.summary()] == ["ok", "skipped", "skipped"]
    counts = "3 cases: 1 stored, 0 new, 0 stale, 2 skipped; 1 more for the machine's limits"
    assert counts in project.call("status").stdout


def test_an_added_thread_count_is_corrected_by_control_samples(project):
    slowness = project.folder / "slowness"
    time = f'echo sweepbench: kernel_s=0.000$(($(cat "{slowness}") * 120 / $1))000'
    variants = [
        shell("team", f"sleep 0.01; {time}", "{threads}", placement="none", ignore="slowness")
    ]
    for threads, factor, controls in [([1], 4, True), ([1, 2], 6, True), ([1, 2, 3], 6, False)]:
        slowness.write_text(str(factor))
        project.configure(threads=threads, repeats=30, controls=controls, variants=variants)
        table = project.call("run").stdout
    assert [round(float(row["kernel_speedup"]), 6) for row in project.summary()] == [1, 2, 2]
    assert [row["samples"] for row in project.summary()] == ["30"] * 3
    notes = " ".join(table.split())
    assert re.search(
        r"control samples?, team takes 1\.50\d*× .*as long in run 2 as in run 1", notes
    )
    assert "Drift is in the speedup for 1 case" in notes


def test_retry_flagged_replaces_just_the_disturbed_samples(project):
    project.configure(repeats=5, variants=[logging(project, "a")])
    project.call("run")
    take_calls(project)
    set_load_flags(project, {1, 3})
    assert "Disturbed: 2 samples of 1 case" in project.call("status").stdout
    assert "2 to be taken again" in project.call("plan", "--retry-flagged").stdout
    project.call("run", "--retry-flagged")
    assert take_calls(project) == ["a"] * 2
    assert len(record_lines(project, "sample")) == 7
    set_load_flags(project, {1, 3})
    project.call("run", "--retry-flagged")
    assert take_calls(project) == []
    assert [(row["samples"], row["flags"]) for row in project.summary()] == [("5", "")]


def test_a_run_that_waits_for_quiet_says_so_and_can_be_stopped(project):
    project.configure(wait_for_quiet="10m", variants=[logging(project, "a")])
    load = subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=on_one_cpu)
    process = project.start("run", preexec_fn=on_one_cpu)
    try:
        waiting = "Running now: waiting for a quiet machine to measure a"
        wait_until(lambda: waiting in project.call("status").stdout, "the wait")
    finally:
        process.terminate()
        process.communicate()
        load.kill()
        load.wait()
    assert process.returncode == 128 + 15
    assert take_calls(project) == []
