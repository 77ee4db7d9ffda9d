"""Help, usage errors and progress."""

import os
import pty
import re

import pytest
from harness_helpers import (
    logging,
    take_calls,
)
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
    described = project.call(command, "--help").stdout
    assert described.startswith(f"Usage: sweepbench {command}")
    assert max(map(len, described.splitlines())) <= 80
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
    assert re.fullmatch(r"sweepbench \d+\.\d+\.\d+(~dev)? .*\n", project.call("--version").stdout)
    project.env["CUDA_VISIBLE_DEVICES"] = ""
    listing = project.call("list").stdout
    assert re.search(r"^  openmp +yes .*\n +axes: .*threads, schedules", listing, re.M)
    assert re.search(r"^  cuda +no .*\n.*\n +cannot run: ", listing, re.M)
