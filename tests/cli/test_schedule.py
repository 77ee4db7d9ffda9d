"""The order and number of samples: rounds, warm-ups, budgets and precision."""

from harness_helpers import (
    logging,
    record_lines,
    reporting,
    take_calls,
)
from support import shell


def test_rounds_are_seeded_shuffles_of_all_cases(project):
    def order(seed):
        variants = [logging(project, "v", "", "{k}")]
        project.configure(tuning={"k": list(range(8))}, repeats=3, seed=seed, variants=variants)
        project.call("run", "--fresh")
        calls = take_calls(project)
        return [calls[start : start + 8] for start in (0, 8, 16)]

    first = order(1)
    assert all(len(set(one_round)) == 8 for one_round in first)
    assert first[0] != first[1] != first[2]
    assert order(1) == first != order(2)


def test_warmups_run_the_smallest_case_unrecorded_and_only_with_work(project):
    project.configure(
        axes={"n": [9, 3]}, warmups=2, repeats=1, variants=[logging(project, "v", "", "{n}")]
    )
    project.call("run")
    assert take_calls(project) == ["v 3", "v 3", "v 3", "v 9"]
    assert len(project.samples()) == 2
    project.call("run")
    assert take_calls(project) == []


def test_a_budget_spreads_samples_over_all_cases(project):
    variants = [shell("v", "sleep 0.02", "{k}")]
    project.configure(tuning={"k": [1, 2, 3]}, repeats=100000, variants=variants)
    assert "the budget is spent" in project.call("run", "--budget", "2s").stderr
    counts = [int(row["samples"]) for row in project.summary()]
    assert min(counts) >= 1 and max(counts) - min(counts) <= 2


def test_a_budget_starts_no_sample_that_cannot_fit(project):
    work = "sleep 0.05; echo sweepbench: kernel_s=0.05"
    project.configure(sizes=[1, 1000000], variants=[logging(project, "v", work, "{size}")])
    project.call("run", "--budget", "1h")
    assert take_calls(project) == ["v 1"] * 2
    assert "Time left: about 27h" in project.call("plan", "--set", "timeout=1d").stdout


def test_a_sample_cut_off_by_the_budget_is_not_a_timeout(project):
    project.configure(variants=[logging(project, "a", "sleep 600")])
    assert "the budget is spent" in project.call("run", "--budget", "2s").stderr
    assert take_calls(project) == ["a"]
    assert record_lines(project, "sample") == []


def test_a_case_that_uses_up_the_budget_without_ending_is_named(project):
    variants = [shell("v", "sleep $1", "{k}")]
    project.configure(tuning={"k": [0, 600]}, repeats=1, variants=variants)
    assert "v k=600 had not ended after" in project.call("run", "--budget", "2s").stderr


def test_a_baseline_that_took_one_budget_without_ending_comes_last_in_the_next(project):
    project.configure(variants=[logging(project, "a", "sleep 600"), logging(project, "b")])
    project.call("run", "--budget", "2s")
    assert take_calls(project) == ["a"]
    assert "a had not ended after" in project.call("run", "--budget", "2s").stderr
    assert take_calls(project) == ["b", "b", "a"]


def test_a_case_that_is_put_off_and_then_ends_is_not_warned_of(project):
    stalls_once = f'[ $1 = 1 ] && mkdir "{project.folder}/stalled" && sleep 600; true'
    variants = [shell("v", stalls_once, "{k}") | {"warmups": 0, "ignore": "**"}]
    project.configure(tuning={"k": [0, 1, 2]}, repeats=2, variants=variants)
    assert "had not ended" not in project.call("run", "--budget", "6s").stderr
    assert (project.folder / "stalled").exists()
    assert len(record_lines(project, "sample")) == 6


def test_precision_goes_on_past_a_steady_start_and_flags_what_it_misses(project):
    count = f'$(grep -c noisy "{project.folder}/calls.log")'
    digit = f"$(({count} < 6 ? 1 : 1 + {count} % 3))"
    variants = [
        logging(project, "steady", "echo sweepbench: kernel_s=0.000100000"),
        logging(project, "noisy", f"echo sweepbench: kernel_s=0.000{digit}00000"),
    ]
    project.configure(precision="1%", max_repeats=20, variants=variants)
    project.call("run", "--set", "repeats=3")
    rows = project.summary()
    assert int(rows[0]["samples"]) >= 8 and rows[1]["samples"] == "20"
    assert ["imprecise" in row["flags"] for row in rows] == [False, True]
    take_calls(project)
    project.call("run", "--set", "repeats=3")
    assert take_calls(project) == []
    assert "1 partial" in project.call("plan", "--set", "max_repeats=30").stdout


def test_paired_samples_are_neighbours_and_give_the_median_of_their_ratios(project):
    # Each pair meets a slower machine than the one before.
    load = f'$((($(wc -l <"{project.folder}/calls.log") + 1) / 2))'
    variants = [
        logging(project, name, f"echo sweepbench: kernel_s=$(({load} * {work})).0000e-6")
        for name, work in (("old", 3), ("new", 2))
    ]
    project.configure(paired=True, repeats=8, variants=variants)
    project.call("run")
    calls = take_calls(project)
    assert {tuple(calls[i : i + 2]) for i in range(0, 16, 2)} == {("old", "new"), ("new", "old")}
    row = project.by_variant()["new"]
    assert 1.499 < float(row["kernel_speedup_lo"]) <= float(row["kernel_speedup_hi"]) < 1.501
    project.call("run")
    assert take_calls(project) == []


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
    assert [row["samples"] for row in project.summary()] == ["9", "1"]
