"""What a measured process starts with, and what happens when it is unruly."""

import os
import signal

import pytest
from harness_helpers import (
    mark_processes,
    record_lines,
)
from support import shell


@pytest.mark.parametrize(
    ("script", "status", "exit_code"),
    [
        ("sleep 600", "timeout", ""),
        ("trap '' TERM; while :; do sleep 1; done", "timeout", ""),
        ("yes", "timeout", ""),
        ("(setsid sh -c 'sleep 600 & sleep 600' &); sleep 0.05", "failed", ""),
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
