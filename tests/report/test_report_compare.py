"""`compare`, between sweeps and between variants."""

import csv
import io
import random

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
    changed = [constant("slow", 1.1), constant("fast", 0.5), constant("near", 1.02)]
    new = measure(project, "new", [same, *changed, shell("dies", "exit 1"), constant("born", 1)], 1)
    done = project.call("compare", old, new, "--format", "csv", status=1)
    assert verdicts(done) == {
        "same": "no change",
        "slow": "slower",
        "fast": "faster",
        "near": "within threshold",
        "dies": "broken",
        "born": "only in new",
        "gone": "only in old",
    }
    assert "drift" in done.stderr and "--variants" in done.stderr
    text = project.call("compare", old, new, status=1).stdout
    assert "1.10 [1.10, 1.10]" in text and "2 regressions in 7 cases" in text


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
    assert "too few samples" in done.stdout
    assert "fewer than 4 samples" in done.stderr


@pytest.mark.parametrize(
    "counts, method", [((7, 12), "exact"), ((40, 40), "exact"), ((45, 41), "asymptotic")]
)
def test_p_values_agree_with_scipy(project, counts, method):
    stats = pytest.importorskip("scipy.stats")
    draw = random.Random(2)
    a = [round(draw.gauss(1, 0.05), 8) for _ in range(counts[0])]
    b = [round(draw.gauss(1.01, 0.05), 8) for _ in range(counts[1])]
    project.configure(variants=[listed(project, "a", a), listed(project, "b", b)])
    project.call("run")
    done = project.call("compare", "--variants", "a,b", "--format", "csv", "--threshold", "50%")
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    expected = stats.mannwhitneyu(a, b, method=method).pvalue
    assert float(row["p_holm"]) == pytest.approx(expected, rel=1e-6)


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
