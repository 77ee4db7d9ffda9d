"""`compare`, between sweeps and between variants."""

import csv
import io
import json

import pytest
from support import shell
from sweeps import computed, constant, listed


def verdicts(done):
    return {row["case"]: row["verdict"] for row in csv.DictReader(io.StringIO(done.stdout))}


def measure(project, name, variants, status=0):
    project.configure(name=name, variants=variants, repeats=6)
    project.call("run", status=status)
    return f"results/{name}"


def test_two_sweeps(project):
    same = constant("same", 1)
    old = measure(
        project,
        "old",
        [same, *(constant(name, 1) for name in ("slow", "fast", "near", "dies", "gone"))],
    )
    changed = [constant("slow", 1.5), constant("fast", 0.5), constant("near", 1.02)]
    new = measure(project, "new", [same, *changed, shell("dies", "exit 1"), constant("born", 1)], 1)
    done = project.call("compare", old, new, "--format", "csv", status=1)
    assert verdicts(done) == {
        "same": "inconclusive",
        "slow": "slower",
        "fast": "faster",
        "near": "inconclusive",
        "dies": "broken",
        "born": "only in new",
        "gone": "only in old",
    }
    assert "drift" in done.stderr and "--variants" in done.stderr
    text = project.call("compare", old, new, status=1).stdout
    assert "1.5 [1.1, 2.0]" in text and "2 regressions in 7 cases" in text
    assert "inconclusive (separate runs)" in text
    lenient = project.call("compare", old, new, "--format=csv", "--threshold=35%", status=1)
    assert verdicts(lenient)["same"] == verdicts(lenient)["near"] == "no change"


def test_two_variants_and_the_threshold(project):
    variants = [computed("a,1", "a", "{n}"), computed("b", "a * 1.1 + b * 0", "{n}", "{p}")]
    project.configure(axes={"n": [1, 2]}, tuning={"p": [1, 2]}, variants=variants, repeats=6)
    project.call("run")
    done = project.call("compare", "--variants", "a,1,b", "--format", "csv", status=1)
    assert list(verdicts(done).values()) == ["slower"] * 4
    assert "drift" not in done.stderr
    assert "4 faster" in project.call("compare", "--variants", "b,a,1").stdout
    lenient = project.call("compare", "--variants", "a,1,b", "--threshold", "15%")
    assert "4 within threshold" in lenient.stdout


def test_a_comparison_without_power_says_so(project):
    project.configure(variants=[constant("a", 1), constant("b", 9)], repeats=3)
    project.call("run")
    done = project.call("compare", "--variants", "a,b")
    assert "inconclusive (too few samples)" in done.stdout
    project.call("compare", "--variants", "a,b", "--strict", status=1)
    assert "fewer than 4 samples" in done.stderr


def only_row(project, *arguments, status):
    done = project.call("compare", *arguments, "--format", "csv", status=status)
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    return row


def test_a_regression_that_noise_leaves_open_fails_a_strict_gate(project):
    old = [1.0, 1.1, 2.3, 0.9, 2.1, 1.6, 2.4, 1.2]
    project.configure(
        variants=[listed(project, "a", old), listed(project, "b", [1.3 * t for t in old])]
    )
    project.call("run")
    row = only_row(project, "--variants", "a,b", status=0)
    assert row["verdict"] == "inconclusive"
    assert float(row["ratio_lo"]) < 1 < 1.3 < float(row["ratio_hi"])
    project.call("compare", "--variants", "a,b", "--strict", status=1)


def test_a_regression_measured_on_a_faster_day_is_slower(project):
    speed = project.folder / "speed"
    variants = [
        shell(
            name, f"echo sweepbench: kernel_s=$(({work} * $(cat {speed}))).0000e-9", ignore="speed"
        )
        for name, work in (("a", 100), ("b", 125))
    ]
    for count, percent in (1, 100), (2, 80):
        speed.write_text(str(percent))
        project.configure(variants=variants[:count], repeats=20)
        project.call("run")
    row = only_row(project, "--variants", "a,b", status=1)
    assert (float(row["ratio"]), row["verdict"]) == (pytest.approx(1.25), "slower")
    assert "other-run" in row["flags"]


def test_an_efficiency_is_flagged_by_the_runs_of_its_own_two_cases(project):
    variants = [constant("base", 8), computed("team", "8 / a", "{threads}")]
    project.configure(variants=variants, threads=[1], repeats=6, controls=False)
    project.call("run")
    variants[0] = constant("base", 9)
    project.configure(variants=variants, threads=[1, 2], repeats=6, controls=False)
    project.call("run")
    flags = {row["threads"]: row["flags"] for row in project.summary()}
    assert "other-run" in flags["1"] and "other-run" in flags["2"]
    for threads in (1, 2):
        table = project.call("table", "--where", f"threads == {threads}", "--show", "efficiency")
        assert ("other-run" in table.stdout) == (threads == 2)


def rated(name, rate, unit="MB/s"):
    metric = {"regex": "rate (.*)", "unit": unit, "better": "higher"}
    return shell(name, f"echo rate {rate:.4f}", metrics={"rate": metric})


def test_a_rate_that_falls_to_zero_is_a_regression(project):
    project.configure(measure="rate", variants=[rated("a", 100), rated("b", 0)], repeats=6)
    project.call("run")
    assert only_row(project, "--variants", "a,b", status=1)["verdict"] == "slower"
    assert only_row(project, "--variants", "b,a", status=0)["verdict"] == "faster"


def test_another_unit_is_converted_or_not_judged(project):
    for name, rate, unit in ("mega", 8000, "MB/s"), ("giga", 4, "GB/s"), ("laps", 4, "laps/s"):
        project.configure(name=name, measure="rate", variants=[rated("a", rate, unit)], repeats=6)
        project.call("run")
    row = only_row(project, "results/mega", "results/giga", status=1)
    assert [row[key] for key in ("time", "old_s", "ratio", "verdict")] == [
        "rate",
        "8",
        "0.5",
        "slower",
    ]
    row = only_row(project, "results/mega", "results/laps", "--strict", status=1)
    assert (row["ratio"], row["verdict"]) == ("", "not compared")


def test_equal_output_is_one_answer_whatever_else_the_sweep_hashes(project):
    stream = shell("stream", "echo 42", metrics={"checksum": {"from": "stdout"}})
    file = shell("file", "echo 42 >answer", metrics={"checksum": {"from": "answer"}})
    sides = measure(project, "old", [stream]), measure(project, "new", [stream, file])
    done = project.call("compare", *sides, "--format", "csv", "--threshold", "100000%")
    assert verdicts(done)["stream"] != "different answer"


def test_a_time_of_zero_costs_only_its_own_figure(project):
    project.configure(
        tuning={"p": [2, 1, 0]},
        variants=[computed("a", "a", "{p}"), constant("b", 4), constant("idle", 0)],
        repeats=6,
    )
    project.call("run")
    best = json.loads(project.call("export", "--format", "best").stdout)
    assert (best[0]["tuning"], best[0]["value"]) == ({"p": 1}, 1)
    table = project.call("table").stdout
    assert "No kernel time" not in table and "zero-time" in table
    row = only_row(project, "--variants", "b,idle", "--strict", status=1)
    assert (row["new_s"], row["ratio"], row["verdict"]) == ("", "", "not compared")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["sweep.json"], "needs OLD and NEW"),
        (["--variants", "alpha"], "two names"),
        (["--variants", "alpha,alpha"], "named twice"),
        (["--variants", "alpha,betta"], 'did you mean "beta"'),
        (["sweep.json", "sweep.json", "--variants", "alpha,beta"], "one SOURCE"),
        (["--variants", "alpha,beta", "--threshold", "5"], "--threshold"),
        (["sweep.json", "missing"], "missing"),
    ],
)
def test_bad_usage(project, arguments, message):
    project.configure(variants=[constant("alpha", 1), constant("beta", 1)], repeats=1)
    project.call("run")
    assert message in project.call("compare", *arguments, status=2).stderr


def test_results_are_not_held_against_themselves(project):
    old = measure(project, "sweep", [constant("same", 1), constant("a", 1)])
    project.write("old.json", (project.folder / "sweep.json").read_text())
    measure(project, "sweep", [constant("same", 1), constant("a", 4)])
    for sides in (old, "sweep.json"), (old, f"./{old}"):
        assert "the same samples" in project.call("compare", *sides, status=2).stderr
    done = project.call("compare", "old.json", "sweep.json", "--format=csv", status=1)
    assert verdicts(done)["a"] == "slower"
