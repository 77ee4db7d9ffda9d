"""What the tests of the commands share."""

import json
import os
import time
from pathlib import Path

from support import shell


def reporting(name, line, *arguments, **settings):
    """A variant that only prints a result line."""
    return shell(name, f'echo "sweepbench: {line}"', *arguments, **settings)


def logging(project, name, then="", *arguments, **settings):
    """A variant that notes its name and arguments in calls.log each time that it starts."""
    script = f'echo {name} "$@" >>"{project.folder}/calls.log"; {then}'
    return shell(name, script, *arguments, **settings)


def take_calls(project):
    """The lines of calls.log since this was last asked."""
    log = project.folder / "calls.log"
    lines = log.read_text().splitlines() if log.exists() else []
    log.unlink(missing_ok=True)
    return lines


def record_lines(project, kind):
    """The whole lines of one type in the record, oldest first."""
    lines = []
    for path in sorted(project.results.glob("*.jsonl")):
        lines += [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]
    return [line for line in lines if line["type"] == kind]


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)


def mark_processes(project):
    """Returns a function that lists the live processes descended from this project's commands."""
    project.env["TEST_MARK"] = str(project.folder)
    mark = os.fsencode(f"TEST_MARK={project.folder}")

    def alive():
        found = []
        for environ in Path("/proc").glob("[0-9]*/environ"):
            try:
                if mark in environ.read_bytes().split(b"\0"):
                    found.append(int(environ.parent.name))
            except OSError:
                continue
        return found

    return alive
