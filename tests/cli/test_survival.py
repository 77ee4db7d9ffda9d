"""Signals, kills, full disks and unruly children lose nothing and leave nothing behind."""

import os
import random
import resource
import signal
import subprocess
import time
from collections import Counter

import pytest
from harness_helpers import logging, mark_processes, record_lines, take_calls, wait_until
from support import SWEEPBENCH, shell


def start_and_wait_for_a_hang(project, **popen):
    """A sweep whose third process hangs, with a daemon beside it, until `go` exists."""
    calls, go = project.folder / "calls.log", project.folder / "go"
    hang = f'[ $(wc -l <"{calls}") -lt 3 ] || until [ -e "{go}" ]; do sleep 0.02; done'
    project.configure(repeats=4, variants=[logging(project, "a", f"setsid sleep 600 & {hang}")])
    process = project.start("run", **popen)
    wait_until(lambda: calls.exists() and len(calls.read_text().split()) == 3, "the third sample")
    return process


def test_fifty_kills_lose_and_double_nothing(project):
    alive = mark_processes(project)
    project.env["TMPDIR"] = str(project.write("tmp/keep", "").parent)
    script = 'setsid sleep 600 & sleep 0.004; echo "token $$ $(date +%N)"'
    project.configure(tuning={"k": [1, 2, 3, 4]}, repeats=150, variants=[shell("v", script, "{k}")])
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
    assert Counter((row["k"], row["round"]) for row in rows) == {
        (str(k), str(number)): 1 for k in range(1, 5) for number in range(1, 151)
    }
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
    assert [row["round"] for row in project.samples()] == ["1", "2", "3", "4"]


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


def test_a_second_run_is_refused_while_report_and_status_work(project):
    process = start_and_wait_for_a_hang(project)
    assert "already running" in project.call("run", status=3).stderr
    status = project.call("status").stdout
    assert "Running now" in status and "2 stored, 2 to measure" in status
    assert "Time left: about" in status
    project.call("report")
    assert len(project.samples()) == 2
    (project.folder / "go").touch()
    process.communicate()
    assert process.returncode == 0 and "Not running" in project.call("status").stdout


@pytest.mark.parametrize("blocked", ["results", "reports"])
def test_an_unwritable_folder_is_found_before_the_first_process(project, blocked):
    project.configure(variants=[logging(project, "a")])
    project.write(blocked, "a file where the folder should be")
    assert blocked in project.call("run", status=3).stderr
    assert take_calls(project) == []


def test_a_torn_last_line_costs_only_that_sample(project):
    project.configure(repeats=3, variants=[logging(project, "a")])
    project.call("run")
    take_calls(project)
    (path,) = project.results.glob("*.jsonl")
    path.write_bytes(path.read_bytes()[:-20])
    assert "last line is incomplete" in project.call("run").stderr
    assert take_calls(project) == ["a"] and len(project.samples()) == 3


def test_a_record_cut_or_damaged_anywhere_still_resumes(project):
    project.configure(variants=[shell("a", "true"), shell("b", ":")])
    project.call("run")
    (path,) = project.results.glob("*.jsonl")
    whole = path.read_bytes()
    chance = random.Random(7)
    for at in [0, *chance.sample(range(len(whole)), 12)]:
        for stale in project.results.glob("*.jsonl"):
            stale.unlink()
        path.write_bytes(whole[:at] + chance.choice([b"", b"\0" * 9 + whole[at + 9 :]]))
        project.call("run")
        assert [row["samples"] for row in project.summary()] == ["2", "2"], at


def test_a_full_quota_stops_the_run_and_it_resumes(project):
    project.configure(repeats=60, variants=[shell("a", "true")])

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    assert "cannot write" in project.call("run", status=3, preexec_fn=limit).stderr
    kept = record_lines(project, "sample")
    assert 0 < len(kept) < 60
    project.call("run")
    assert len(project.samples()) == 60 and record_lines(project, "sample")[: len(kept)] == kept


def test_a_full_disk_stops_the_run_and_it_resumes(project):
    private = ["unshare", "--map-root-user", "--mount"]
    mount = "mkdir -p results && mount -t tmpfs -o size=16k none results"
    if subprocess.run([*private, "sh", "-c", mount], cwd=project.folder).returncode:
        pytest.skip("mounting a small file system is not allowed here")
    project.configure(repeats=200, variants=[shell("a", "true")])
    script = f"""{mount}; "$0" run --quiet; echo "first $?" >&2
        mount -o remount,size=4m results && "$0" run --quiet && cp results/sweep/samples.csv ."""
    done = subprocess.run(
        [*private, "sh", "-c", script, SWEEPBENCH],
        cwd=project.folder, env=project.env, capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert "No space left on device" in done.stderr and "first 3" in done.stderr
    assert len((project.folder / "samples.csv").read_text().splitlines()) == 1 + 200


@pytest.mark.parametrize(
    ("script", "status", "exit_code"),
    [
        ("sleep 600", "timeout", ""),
        ("trap '' TERM; while :; do sleep 1; done", "timeout", ""),
        ("yes", "timeout", ""),
        ("(setsid sh -c 'sleep 600 & sleep 600' &); sleep 0.05", "ok", "0"),
        ("cat", "ok", "0"),
        ("kill -SEGV $$", "failed", "139"),
        ("kill -TERM 0", "failed", "143"),
        ("mkdir -p a/b; touch a/b/c; rm -rf ../work", "ok", "0"),
    ],
)
def test_an_unruly_child(project, script, status, exit_code):
    alive = mark_processes(project)
    timeout = 0.3 if status == "timeout" else 60
    project.configure(repeats=1, variants=[shell("a", script, timeout=timeout), shell("b", "true")])
    unread, never_closed = os.pipe()
    project.call("run", status=int(status != "ok"), stdin=unread)
    os.close(unread)
    os.close(never_closed)
    outcomes = {row["variant"]: (row["status"], row["exit_code"]) for row in project.samples()}
    assert outcomes == {"a": (status, exit_code), "b": ("ok", "0")}
    assert not alive()


def test_each_process_finds_an_empty_folder_and_links_out_of_it_are_not_followed(project):
    precious = project.write("outside/precious", "kept")
    mess = f'mkdir -p a/b; touch a/b/c .hidden; ln -s "{precious.parent}" a/link; chmod 0 a/b a .'
    project.configure(repeats=3, variants=[shell("a", f'[ -z "$(ls -A)" ] || exit 9; {mess}')])
    project.call("run")
    assert len(project.samples()) == 3 and precious.read_text() == "kept"


def test_a_flood_is_capped_and_its_result_line_is_still_read(project):
    script = "yes noise | head -c 30000000; echo; echo sweepbench: kernel_s=0.001"
    project.configure(repeats=1, variants=[shell("a", script)])
    project.call("run")
    (row,) = project.samples()
    assert float(row["kernel_s"]) == 0.001 and "output-cut" in row["flags"]
    assert next(project.results.glob("*.jsonl")).stat().st_size < 100_000


def test_any_bytes_in_the_output_leave_the_record_readable(project):
    project.configure(variants=[shell("a", r"printf '\377\0\033\"\\\n'; echo sweepbench: value=3")])
    project.call("run")
    assert [line["value"] for line in record_lines(project, "sample")] == [3, 3]


def test_children_start_with_no_signal_ignored_and_no_stray_descriptor(project):
    variants = [
        {"name": "signals", "command": ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]},
        {"name": "files", "command": ["ls", "/proc/self/fd"]},
    ]
    project.configure(repeats=1, variants=variants)
    project.call("run", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    files, signals = sorted(line["stdout"].split() for line in record_lines(project, "sample"))
    assert files == ["0", "1", "2", "3"]
    ordinary = (1 << 31) - 1
    assert int(signals[1], 16) & ordinary == int(signals[3], 16) & ordinary == 0
