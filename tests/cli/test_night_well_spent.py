"""Settings and accidents that could spend a run's time on the wrong thing, or on nothing."""

from collections import Counter

from harness_helpers import logging, record_lines, reporting, take_calls
from support import shell


def test_a_warm_up_leaves_most_of_the_budget_to_samples(project):
    mark = project.folder / "mark"
    slow_at_first = f"[ -e '{mark}' ] || {{ touch '{mark}'; sleep 100; }}"
    project.configure(variants=[shell("a", slow_at_first)], warmups=1)
    project.call("run", "--budget", "8s")
    assert [row["status"] for row in project.samples()] == ["ok", "ok"]


def test_precision_leaves_exceptions_and_larger_repeats_alone(project):
    project.configure(
        variants=[reporting(name, "kernel_s=0.001", name) for name in ("a", "slow")],
        precision="1%",
        repeats=9,
        max_repeats=7,
        exceptions=[{"variants": "slow", "repeats": 1}],
    )
    project.call("run")
    pilots = Counter(line.get("pilot", False) for line in record_lines(project, "sample"))
    assert pilots == {True: 5, False: 9 + 1}


def test_an_exception_for_a_value_that_is_not_there_gets_a_warning(project):
    project.configure(
        axes={"n": [10, 12000]},
        variants=[shell("a", "true", "{n}")],
        exceptions=[{"n": [10, 7], "repeats": 1}, {"n": 1200, "repeats": 0}],
    )
    warnings = project.call("plan").stderr
    assert "exception 2 matches no case: 1200" in warnings
    assert "exception 1" not in warnings


def test_a_timeout_at_a_small_fraction_skips_no_larger_one(project):
    variant = shell("a", '[ "$1" != 0.001 ] || sleep 100', "{step}")
    project.configure(axes={"step": [0.001, 0.1]}, variants=[variant], timeout=1)
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["timeout", "ok"]


def test_retry_failed_tries_what_a_timeout_had_skipped(project):
    variant = shell("a", '[ "$1" != 1 ] || sleep 100', "{id}")
    project.configure(axes={"id": [1, 2]}, variants=[variant], timeout=1)
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["timeout", "skipped"]
    project.call("run", "--retry-failed", status=1)
    assert [row["status"] for row in project.summary()] == ["timeout", "ok"]


def test_a_run_stops_when_its_results_are_removed(project):
    remove = f"rm -rf '{project.folder}/results'; sleep 0.1"
    project.configure(variants=[logging(project, "a", remove)], repeats=50)
    messages = project.call("run", status=3).stderr
    assert "was removed or moved during the run" in messages
    assert "is stored" not in messages
    assert take_calls(project) == ["a"]


def test_quiet_tells_of_each_wrong_case_once(project):
    variants = [reporting("a", "checksum=a", "{n}"), reporting("b", "checksum=$1", "{n}")]
    project.configure(axes={"n": [1, 2]}, variants=variants, repeats=8)
    messages = project.call("run", "--quiet", status=1).stderr
    assert 0 < messages.count("checksum 1 differs") + messages.count("checksum 2 differs") <= 2
