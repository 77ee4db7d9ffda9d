"""Which cases a config gives, and how often each is measured."""

from harness_helpers import (
    logging,
    take_calls,
)
from support import shell


def test_a_variant_expands_only_over_the_axes_it_mentions(project):
    variants = [
        logging(project, "serial", "", "{n}"),
        logging(project, "team", "", "{n}", "{threads}", "{chunk}"),
    ]
    project.configure(
        axes={"n": [1, 2]},
        threads=[1, "1", 2],
        tuning={"chunk": "a b"},
        repeats=1,
        variants=variants,
    )
    project.call("run")
    assert sorted(take_calls(project)) == [
        "serial 1", "serial 2", "team 1 1 a b", "team 1 2 a b", "team 2 1 a b", "team 2 2 a b",
    ]  # fmt: skip


def test_exceptions_change_the_repeats_of_some_cases(project):
    project.configure(
        axes={"n": [1, 2, 3]},
        variants=[logging(project, "a", "", "{n}"), logging(project, "b", "", "{n}", repeats=3)],
        exceptions=[{"n": [2, 3], "repeats": 1}, {"variants": "b", "n": 3, "repeats": 0}],
    )
    project.call("run")
    assert sorted(take_calls(project)) == ["a 1", "a 1", "a 2", "a 3", "b 1", "b 1", "b 1", "b 2"]


def test_weak_scaling_grows_the_problem_and_the_baseline_follows(project):
    variants = [logging(project, "one", "", "{n}"), logging(project, "many", "", "{n}", "{ranks}")]
    project.configure(
        axes={"n": 10}, tuning={"ranks": [1, 8]}, scaling="weak", scaling_axis="ranks",
        grow={"power": 3}, repeats=1, variants=variants,
    )  # fmt: skip
    project.call("run")
    assert sorted(take_calls(project)) == ["many 10 1", "many 20 8", "one 10", "one 20"]


def test_a_number_that_would_lose_digits_must_be_quoted(project):
    variants = [logging(project, "a", "", "{id}")]
    project.configure(axes={"id": 2**53 + 1}, variants=variants)
    assert "put it in quotes" in project.call("run", status=2).stderr
    project.configure(axes={"id": str(2**53 + 1)}, variants=variants, repeats=1)
    project.call("run")
    assert take_calls(project) == ["a 9007199254740993"]


def test_an_exception_for_a_value_that_is_not_there_gets_a_warning(project):
    project.configure(
        axes={"n": [10, 12000]},
        variants=[shell("a", "true", "{n}")],
        exceptions=[{"n": [10, 7], "repeats": 1}, {"n": 1200, "repeats": 0}],
    )
    warnings = project.call("plan").stderr
    assert "exception 2 matches no case: 1200" in warnings
    assert "exception 1" not in warnings
    assert project.call("plan", "--set", "repeats=3").stderr == warnings
    assert "exception" not in project.call("plan", "--set", "n=12000").stderr
