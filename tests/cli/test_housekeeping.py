"""What kills leave behind."""

import os
import signal
import socket
import subprocess
from pathlib import Path

from harness_helpers import mark_processes, start_and_wait_for_a_hang
from support import SWEEPBENCH, shell


def test_a_killed_launcher_leaves_no_process_behind(project):
    alive = mark_processes(project)
    harness = start_and_wait_for_a_hang(project)
    (launcher,) = filter(is_launcher, alive())
    os.kill(launcher, signal.SIGKILL)
    assert "launcher process was killed" in harness.communicate()[1]
    assert harness.returncode == 3 and alive() == []


def is_launcher(pid):
    try:
        return Path(f"/proc/{pid}/comm").read_text() == "sweep-launcher\n"
    except OSError:
        return False


def test_a_child_that_the_shell_hands_on_is_left_alone(project):
    project.configure(variants=[shell("a", "true")])
    script = 'sleep 60 >/dev/null 2>&1 & echo $! >pid; exec "$0" run'
    subprocess.run(
        ["sh", "-c", script, SWEEPBENCH], cwd=project.folder, env=project.env, check=True
    )
    sleeper = int((project.folder / "pid").read_text())
    assert "State:\tS" in Path(f"/proc/{sleeper}/status").read_text()
    os.kill(sleeper, signal.SIGKILL)


def test_half_written_files_go_once_their_writer_has(project):
    project.configure(variants=[shell("a", "true")])
    project.call("run")
    ended = subprocess.Popen(["true"])
    ended.wait()
    host = socket.gethostname()
    gone = {f".writing-{host}-{ended.pid}", ".writing-elsewhere-1"}
    kept = {f".writing-{host}-{os.getpid()}", ".writing-elsewhere-2"}
    for folder in project.results, project.reports:
        for name in gone | kept:
            (folder / name).touch()
        os.utime(folder / ".writing-elsewhere-1", (0, 0))
    project.call("run")
    for folder in project.results, project.reports:
        assert {path.name for path in folder.glob(".writing-*")} == kept
