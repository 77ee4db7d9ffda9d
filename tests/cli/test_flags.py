"""The flags on samples that were disturbed or are implausible."""

import subprocess

from harness_helpers import (
    flags,
    on_one_cpu,
    reporting,
)
from support import UNTRACED, shell


def test_what_a_program_reports_can_raise_flags(project):
    project.configure(
        threads=2,
        variants=[
            reporting("fine", "threads=2 kernel_s=0.0001", "{threads}"),
            reporting("small", "threads=1", "{threads}"),
            reporting("zero", "kernel_s=0"),
            reporting("unit", "kernel_s=5000"),
        ],
    )
    project.call("run")
    assert not flags(project, "fine") & {"small-team", "zero-time", "over-wall"}
    assert "small-team" in flags(project, "small") and "over-wall" in flags(project, "unit")
    assert "zero-time" in flags(project, "zero") and project.by_variant()["zero"]["kernel_s"] == ""


def test_other_load_is_flagged(project):
    project.configure(repeats=1, variants=[shell("a", "sleep 0.5")])
    hog = subprocess.Popen(["sh", "-c", "while :; do :; done"], preexec_fn=on_one_cpu)
    try:
        table = project.call("run", preexec_fn=on_one_cpu).stdout
        advice = project.call("doctor", preexec_fn=on_one_cpu).stdout
    finally:
        hog.kill()
        hog.wait()
    assert "other-load" in table and "Other work is keeping" in advice


def test_a_stopped_sample_is_discarded_and_taken_again(project):
    once = project.folder / "once"
    stop = "(sleep 0.1; while kill -CONT $$; do sleep 0.1; done) & kill -STOP $$"
    variants = [
        shell(
            "once",
            f'[ -e "{once}" ] || {{ touch "{once}"; {stop}; }}',
            leftovers="kill",
            **UNTRACED,
        ),
        shell("ever", stop, leftovers="kill"),
    ]
    project.configure(repeats=1, variants=variants)
    project.call("run")
    assert "remeasured" in flags(project, "once") and "stopped" not in flags(project, "once")
    assert "stopped" in flags(project, "ever")
    assert [row["samples"] for row in project.summary()] == ["1", "1"]
    assert sum("discarded" in row["flags"] for row in project.samples()) == 1 + 2
