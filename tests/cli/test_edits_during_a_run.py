"""A file that is edited while its case is measured mixes no versions."""

import os
import select

import pytest
from harness_helpers import flags
from input_helpers import (
    line,
)
from support import shell


def edits_during_the_run(project, calls):
    """Runs a sweep while this process edits its input, each time that the program asks."""
    for name in ("ask", "done"):
        os.mkfifo(project.folder / name)
    project.write("in.txt", line(1))
    script = 'cat "$1/in.txt"; echo >"$1/ask"; read _ <"$1/done"'
    project.configure(repeats=3, variants=[shell("a", script, "{config_dir}")])
    ask, done = (os.open(project.folder / name, os.O_RDWR) for name in ("ask", "done"))
    process = project.start("run", "--quiet")
    ended = os.pidfd_open(process.pid)
    call = 0
    while ask in select.select([ask, ended], [], [])[0]:
        os.read(ask, 1)
        call += 1
        if call in calls:
            project.write("in.txt", line(call + 1))
        os.write(done, b"\n")
    for descriptor in (ask, done, ended):
        os.close(descriptor)
    assert process.wait() == 0, process.communicate()
    return {round(float(row["kernel_s"]) * 1e6) for row in project.samples()}


@pytest.mark.parametrize("call", [1, 3])
def test_an_edit_during_a_run_mixes_no_samples(project, call):
    assert edits_during_the_run(project, {call}) == {call + 1}
    assert "1 stored, 0 new, 0 stale" in project.call("plan").stdout


def test_a_file_that_keeps_changing_fails_nothing(project):
    assert edits_during_the_run(project, range(100))
    assert "files-unknown" in flags(project, "a")
    assert "in.txt keeps changing" in (project.reports / "index.html").read_text()
