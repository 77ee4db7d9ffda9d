"""Every sample's answer is checked, even where the baseline has none to hold it against."""

import pytest
from harness_helpers import logging, reporting, take_calls
from support import shell

NO_BASELINE = {
    "skipped": {"name": "base", "command": ["./absent"], "if_missing": "not installed"},
    "timed out": shell("base", "sleep 60", timeout=0.05),
    "silent": shell("base", "true"),
}


def statuses(project):
    return [row["status"] for row in project.summary()[1:]]


def test_one_wrong_sample_makes_the_case_wrong(project):
    calls = project.folder / "calls.log"
    answer = f'[ $(wc -l <"{calls}") = 2 ] && c=racy || c=right; echo sweepbench: checksum=$c'
    variants = [reporting("base", "checksum=right"), logging(project, "b", answer)]
    project.configure(precision="50%", max_repeats=6, variants=variants)
    project.call("run", status=1)
    row = project.by_variant()["b"]
    assert (row["status"], row["e2e_speedup"]) == ("wrong", "")
    (output,) = (project.reports / "failures").iterdir()
    assert "checksum=racy" in output.read_text()


@pytest.mark.parametrize("baseline", NO_BASELINE.values(), ids=NO_BASELINE)
def test_cases_that_disagree_without_a_baseline_are_both_in_dispute(project, baseline):
    omp = reporting("omp", "kernel_s=0.000100000 checksum=on$1", "{threads}")
    project.configure(threads=[1, 2], variants=[baseline, omp])
    table = project.call("run", status=1).stdout
    assert "checksum on1 differs from that of omp threads=2, on2" in table
    assert statuses(project) == ["wrong", "wrong"] and "best" not in table
    assert not any(row["efficiency"] or row["e2e_speedup"] for row in project.summary()[1:])


def test_a_case_that_disagrees_with_itself_disputes_no_other(project):
    variants = [reporting(name, "checksum=right") for name in "ab"]
    racy = reporting("racy", "checksum=$$")
    project.configure(variants=[NO_BASELINE["skipped"], racy, *variants])
    assert "differs from its own" in project.call("run", status=1).stdout
    assert statuses(project) == ["wrong", "ok", "ok"]
    assert project.by_variant()["a"]["verified"] == "checksum"


def test_values_are_in_dispute_only_beyond_both_tolerances(project):
    values = {"a": (100, "1%"), "b": (103, "1%"), "rough": (110, "20%")}
    variants = [
        reporting(name, f"value={value}", verify="value", tolerance=tolerance)
        for name, (value, tolerance) in values.items()
    ]
    project.configure(variants=[NO_BASELINE["skipped"], *variants])
    project.call("run", status=1)
    assert statuses(project) == ["wrong", "wrong", "ok"]


def test_answers_to_different_problems_are_not_held_against_each_other(project):
    project.configure(
        axes={"n": [1, 2]}, variants=[NO_BASELINE["skipped"], reporting("a", "checksum=$1", "{n}")]
    )
    project.call("run")
    assert [row["status"] for row in project.summary() if row["variant"] == "a"] == ["ok", "ok"]


def test_with_a_size_per_worker_each_count_has_its_own_answer(project):
    project.configure(
        tuning={"ranks": [1, 2]},
        scaling_axis="ranks",
        grow="none",
        variants=[reporting(name, "checksum=on$1", "{ranks}") for name in "ab"],
    )
    project.call("run")
    assert {row["verified"] for row in project.summary()} == {"checksum"}


def test_the_baseline_settles_a_dispute_once_it_has_run(project):
    variants = [logging(project, name, f"echo sweepbench: checksum={name}") for name in "ab"]
    project.configure(variants=[reporting("base", "checksum=a"), *variants], controls=False)
    project.call("run", "--only", "a", "--only", "b", status=1)
    assert "no answer to settle it" in project.call("plan").stdout
    take_calls(project)
    project.call("run", status=1)
    assert statuses(project) == ["ok", "wrong"] and take_calls(project) == []


@pytest.mark.parametrize("chatter", [":", "seq 2000"], ids=["whole output", "cut output"])
def test_stored_samples_get_the_verdict_of_todays_verify(project, chatter):
    def configure(**settings):
        subject = shell("b", f"{chatter}; echo sweepbench: checksum=1", **settings)
        project.configure(variants=[reporting("base", "value=1"), subject], keep_output="1K")

    configure()
    project.call("run")
    configure(verify="value")
    project.call("report")
    stored = project.by_variant()["b"]
    project.call("run", "--fresh", status=1)
    live = project.by_variant()["b"]
    assert (stored["status"], stored["reason"]) == (live["status"], live["reason"])
    assert live["status"] == "failed"


def test_a_stored_failure_is_lifted_with_the_verify_that_caused_it(project):
    project.configure(variants=[reporting("a", "checksum=1", verify="value")])
    project.call("run", status=1)
    project.configure(variants=[reporting("a", "checksum=1")])
    project.call("report")
    assert project.summary()[0]["status"] == "ok"


def test_a_programs_own_validation_counts_as_a_check(project):
    project.configure(variants=[shell(name, "echo Validates", expect="Validates") for name in "ab"])
    assert "not checked" not in project.call("run").stdout
    assert project.by_variant()["b"]["verified"] == "expect"
    assert "own check" in (project.reports / "index.html").read_text()
