"""Signals, kills and closed output lose nothing and leave nothing behind."""

import os
import random
import signal
import subprocess
import time
from collections import Counter

import pytest
from harness_helpers import (
    mark_processes,
    record_lines,
    start_and_wait_for_a_hang,
    wait_until,
)
from support import SWEEPBENCH, shell


def test_fifty_kills_lose_and_double_nothing(project):
    alive = mark_processes(project)
    project.env["TMPDIR"] = str(project.write("tmp/keep", "").parent)
    script = 'setsid sleep 600 & sleep 0.004; echo "token $$ $(date +%N)"'
    project.configure(
        tuning={"k": [1, 2, 3, 4]},
        repeats=150,
        variants=[shell("v", script, "{k}", leftovers="kill")],
    )
    chance = random.Random(50)
    stored = []
    for _ in range(50):
        process = project.start("run", stdout=subprocess.DEVNULL)
        # Half are timed from the first sample, so that a slow start cannot swallow them all.
        said = (
            process.stderr.readline() + process.stderr.readline() if chance.random() < 0.5 else ""
        )
        time.sleep(chance.uniform(0, 0.03))
        process.kill()
        said += process.communicate()[1]
        assert process.returncode == -signal.SIGKILL
        now = record_lines(project, "sample")
        assert now[: len(stored)] == stored
        assert len(now) - len(stored) >= said.count("] v k=")
        stored = now
        wait_until(lambda: not alive(), "the children to end")
    assert 0 < len(stored) < 600
    project.call("run")
    rows = project.samples()
    assert Counter(row["k"] for row in rows) == {str(k): 150 for k in range(1, 5)}
    assert len({(row["run"], row["round"], row["k"]) for row in rows}) == 600
    assert len({line["stdout"] for line in record_lines(project, "sample")}) == 600
    assert {row["status"] for row in rows} == {"ok"}
    assert not alive() and os.listdir(project.env["TMPDIR"]) == ["keep"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_writes_the_report_so_far_and_the_run_resumes(project, number):
    alive = mark_processes(project)
    process = start_and_wait_for_a_hang(
        project, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
    )
    process.send_signal(number)
    process.communicate()
    assert process.returncode == 128 + number
    assert not alive() and len(project.samples()) == 2
    (project.folder / "go").touch()
    project.call("run")
    assert [f"{row['run']}.{row['round']}" for row in project.samples()] == [
        "1.1",
        "1.2",
        "2.1",
        "2.2",
    ]


def test_a_child_killed_along_with_the_harness_is_no_failure(project):
    alive = mark_processes(project)
    process = start_and_wait_for_a_hang(project)
    for pid in sorted(alive(), reverse=True):
        subprocess.run(["kill", "-TERM", str(pid)], capture_output=True)
    process.communicate()
    assert [row["status"] for row in project.samples()] == ["ok", "ok"]


def test_nohup_keeps_a_sweep_going(project):
    process = start_and_wait_for_a_hang(
        project, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
    )
    process.send_signal(signal.SIGHUP)
    (project.folder / "go").touch()
    process.communicate()
    assert process.returncode == 0 and len(project.samples()) == 4


@pytest.mark.parametrize("redirection", [">&- 2>&- <&-", "2>&1 | true"])
def test_closed_output_does_not_end_a_sweep(project, redirection):
    project.configure(repeats=5, variants=[shell("a", "sleep 0.01")])
    command = ["bash", "-o", "pipefail", "-c", f'"$0" run {redirection}', SWEEPBENCH]
    subprocess.run(command, cwd=project.folder, env=project.env, check=True)
    assert len(project.samples()) == len(record_lines(project, "sample")) == 5
