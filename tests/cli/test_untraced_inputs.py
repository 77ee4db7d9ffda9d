"""What is known of a case's files where a trace is unfit, refused, or missing from the record."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from harness_helpers import flags, record_lines
from input_helpers import (
    CAT,
    COMPILE,
    cc,
    library,
    line,
    measured,
    program_with_library,
    stale,
    with_header,
)
from support import SWEEPBENCH, shell


def test_a_traced_process_is_no_sample_if_tracing_could_bend_it(project):
    traced = "grep -q 'TracerPid:.0' /proc/$$/status && t=1 || t=9"
    variant = shell("a", f'{traced}; echo $t >>"$1/calls"; echo "{line("${t}")}"', "{config_dir}")
    project.configure(repeats=3, variants=[variant])
    assert measured(project) == [1]
    project.call("run", "--quiet", "--set", "repeats=4")
    assert (project.folder / "calls").read_text().split() == ["9", "1", "1", "1", "1"]


def test_a_program_that_fails_only_when_traced(project):
    project.write("m.c", "#include <sys/ptrace.h>\nint main() { return ptrace(PTRACE_TRACEME); }\n")
    cc(project, "m.c", "-o", "m")
    built = {"name": "b", "build": ["./m"], "command": ["ls", "{build_dir}"]}
    project.configure(variants=[{"name": "a", "command": ["./m"]}, built])
    project.call("run", "--quiet")
    assert "files-unknown" in flags(project, "a") & flags(project, "b")


def test_without_ptrace_the_arguments_and_the_loader_still_tell(project):
    program_with_library(project, "-Wl,-rpath,$ORIGIN/lib")
    project.write("in.txt", line(4))
    project.write("out.txt", "")
    copy = shell("c", 'date +%N >"$1"', "{config_dir}/out.txt")
    project.configure(variants=[{"name": "b", "command": ["./m"]}, CAT, copy])
    cc(project, Path(__file__).with_name("refuse_ptrace.c"), "-o", "refuse")
    command = ["./refuse", SWEEPBENCH, "run", "--quiet"]
    # A sanitized harness looks for leaks with ptrace.
    project.env["LSAN_OPTIONS"] = "detect_leaks=0"
    done = subprocess.run(command, cwd=project.folder, env=project.env, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"tracing is refused" in done.stdout
    assert all("files-unknown" in flags(project, name) for name in "abc")
    assert stale(project) == []
    library(project, "lib/libk.so", 1)
    project.write("in.txt", line(1))
    assert stale(project) == ["b: lib/libk.so has changed", "a: in.txt has changed"]


def forget_the_files(project):
    """Leaves the record and the builds as a release that kept no lists would have."""
    for path in project.results.glob("*.jsonl"):
        lines = [json.loads(text) for text in path.read_text().splitlines()]
        kept = [json.dumps(each, separators=(",", ":")) for each in lines if "inputs" not in each]
        date = path.stat().st_mtime_ns
        path.write_text("\n".join(kept) + "\n")
        os.utime(path, ns=(date, date))
    for mark in project.results.glob(".builds/*/.built"):
        mark.write_text("")


@pytest.mark.parametrize("edited", [None, "k.h", "in.txt"])
def test_samples_without_a_list_are_stale_only_if_a_file_is_newer(project, edited):
    with_header(project, COMPILE | {"command": ["{build_dir}/m", "{tile}"]}, CAT | {"name": "b"})
    config = json.loads((project.folder / "sweep.json").read_text())
    project.configure(**config, tuning={"tile": [1, 2]}, controls=False)
    project.write("in.txt", line(4))
    project.call("run", "--quiet")
    forget_the_files(project)
    if edited:
        path = project.write(edited, {"k.h": "#define T 1\n", "in.txt": line(1)}[edited])
        os.utime(path, (time.time() + 100,) * 2)
    assert stale(project) == ["b: in.txt is newer than its samples"] * (edited == "in.txt")
    expected = {None: [4, 4, 4], "k.h": [1, 1, 4], "in.txt": [4, 4, 1]}[edited]
    assert measured(project) == expected
    assert len(record_lines(project, "sample")) == 6 + 2 * expected.count(1)
    assert stale(project) == []
    project.write("k.h", "#define T 2\n")
    assert len(stale(project)) == 2


def test_samples_without_a_list_in_a_copy_that_has_lost_its_dates(project):
    project.write("in.txt", line(4))
    project.configure(variants=[shell("a", 'cat "$1/in.txt"', "{config_dir}")])
    project.call("run", "--quiet")
    forget_the_files(project)
    assert "are not known yet" in project.call("table").stdout
    for path in (project.folder / "in.txt", *project.results.glob("*.jsonl")):
        os.utime(path, (time.time() + 100,) * 2)
    assert "a copy has lost the dates" in " ".join(project.call("run").stdout.split())
    assert "files-unknown" in flags(project, "a")
    assert len(record_lines(project, "sample")) == 2
