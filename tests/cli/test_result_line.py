"""The line that a program prints for sweepbench."""

import pytest
from harness_helpers import (
    reporting,
)
from support import shell


def test_kernel_time_is_reported_and_end_to_end_time_is_measured(project):
    project.configure(variants=[shell("nap", "sleep 0.2; echo sweepbench: kernel_s=0.05")])
    project.call("run")
    for row in project.samples():
        assert float(row["kernel_s"]) == 0.05
        assert float(row["e2e_s"]) == float(row["wall_s"]) >= 0.2
        assert float(row["user_s"]) >= 0 and int(row["max_rss_kib"]) > 0


def test_excluded_time_leaves_end_to_end_time_and_phases_are_kept(project):
    line = "excluded_s=0.04 setup_s=0.001 h2d_s=0.002 d2h_s=0.003 write_s=4e-3 own_key=x"
    project.configure(variants=[shell("a", f"sleep 0.05; echo sweepbench: {line}")])
    project.call("run")
    row = project.samples()[0]
    assert float(row["e2e_s"]) == pytest.approx(float(row["wall_s"]) - 0.04, abs=1e-8)
    phases = [float(row[name]) for name in ("setup_s", "h2d_s", "d2h_s", "write_s")]
    assert phases == [0.001, 0.002, 0.003, 0.004]
    assert row["kernel_s"] == ""


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("kernel_s=1,5", "kernel_s=1,5 is not a finite number"),
        ("kernel_s=nan", "kernel_s=nan is not a finite number"),
        ("kernel_s=1e999", "not a finite number"),
        ("kernel_s=0x10", "not a finite number"),
        ("kernel_s=", "not a finite number"),
        ("kernel_s=-0.5", "kernel_s=-0.5 is negative"),
        ("kernel_s=1 500", 'expected KEY=VALUE, found "500"'),
        ("excluded_s=1000", "excluded_s=1000, but the process ran for only"),
    ],
)
def test_a_bad_number_fails_the_sample(project, line, reason):
    project.configure(variants=[reporting("a", line)])
    assert reason in project.call("run", status=1).stdout
    assert project.summary()[0]["kernel_s"] == ""


def test_a_result_line_after_other_text_is_read_unless_there_is_a_whole_one(project):
    project.configure(
        variants=[
            shell("plain", "echo 'sweepbench: checksum=a'; echo 'ran: sweepbench: checksum=$x'"),
            shell("dots", "printf ...; echo 'sweepbench: checksum=b'"),
        ]
    )
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "wrong"]


@pytest.mark.parametrize("key", ["checksum", "value"])
def test_two_different_answers_fail_the_sample(project, key):
    def twice(name, first):
        return shell(name, f"echo 'sweepbench: {key}={first}'; echo 'sweepbench: {key}=1'")

    project.configure(variants=[twice("same", 1), twice("differing", 2)])
    project.call("run", status=1)
    rows = project.by_variant()
    assert rows["same"]["status"] == "ok"
    assert f"{key}=1 follows {key}=2" in rows["differing"]["reason"]
