"""What the tests of the commands share."""

import json
import os
import time
from pathlib import Path

from support import UNTRACED, shell


def reporting(name, line, *arguments, **settings):
    """A variant that only prints a result line."""
    return shell(name, f'echo "sweepbench: {line}"', *arguments, **settings)


def logging(project, name, then="", *arguments, **settings):
    """A variant that notes its name and arguments in calls.log each time that it starts."""
    script = f'echo {name} "$@" >>"{project.folder}/calls.log"; {then}'
    return shell(name, script, *arguments, **UNTRACED | settings)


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


def set_load_flags(project, disturbed):
    """Rewrites the stored samples as if load had disturbed those in the given positions alone."""
    position = 0
    for path in sorted(project.results.glob("*.jsonl")):
        lines = [json.loads(line) for line in path.read_text().splitlines()]
        for line in lines:
            if line["type"] == "sample":
                line["flags"] = ["other-load"] if position in disturbed else []
                position += 1
        path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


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


def kernel_times(project):
    return [float(row["kernel_s"]) for row in project.summary()]


def start_and_wait_for_a_hang(project, **popen):
    """A sweep whose third process hangs, with a daemon beside it, until `go` exists."""
    calls, go = project.folder / "calls.log", project.folder / "go"
    hang = f'[ $(wc -l <"{calls}") -lt 3 ] || until [ -e "{go}" ]; do sleep 0.02; done'
    project.configure(
        repeats=4, variants=[logging(project, "a", f"setsid sleep 600 & {hang}", leftovers="kill")]
    )
    process = project.start("run", **popen)
    wait_until(lambda: calls.exists() and len(calls.read_text().split()) == 3, "the third sample")
    return process


def on_one_cpu():
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def flags(project, variant):
    return set(project.by_variant()[variant]["flags"].split())


def kernel_times_by(project, *columns):
    return {
        tuple(row[column] for column in columns): float(row["kernel_s"])
        for row in project.samples()
    }
