"""The studies of configs/examples, each on stand-ins for its programs."""

import math

import pytest
import stand_ins
from support import read_csv
from sweeps import chart_data

ONCE = ("--set", "repeats=1", "--set", "warmups=0")


def values(series):
    return [value for _, value in series]


def test_two_compilers_give_bars_and_their_geometric_mean(project):
    stand_ins.set_up_npb(project)
    project.call("run", *ONCE)
    bars = chart_data(project.reports / "compilers.dat")
    means = [row for row in read_csv(project.reports / "suite.csv") if row["variant"] == "clang"]
    for threads, label, row in zip(
        (1, 4, 16), ("1 thread", "4 threads", "16 threads"), means, strict=True
    ):
        speedups = [speedup * 0.99 ** (threads - 1) for _, speedup in stand_ins.NPB.values()]
        mean = math.prod(speedups) ** (1 / 6)
        assert values(bars[label]) == pytest.approx([*speedups, mean], rel=1e-4)
        assert (row["threads"], row["problems"]) == (str(threads), "6")
        assert float(row["kernel_speedup"]) == pytest.approx(mean, rel=1e-4)


def test_lammps_gives_every_split_and_both_kinds_of_scaling(project):
    stand_ins.set_up_lammps(project)
    project.call("run", *ONCE)
    counts = [1 << i for i in range(7)]
    bars = (project.reports / "splits.dat").read_text().splitlines()[1:]
    steps = [1 + (threads - 1) / 100 + (64 / threads - 1) / 200 for threads in counts]
    assert [float(bar.split()[1]) for bar in bars] == pytest.approx(
        [204.8e6 / step for step in steps], rel=1e-4
    )
    lines = chart_data(project.reports / "strong-and-weak.dat")
    assert [ranks for ranks, _ in lines["strong"]] == counts
    strong = [100 / (1 + ranks * (ranks - 1) / 200 / 64) for ranks in counts]
    assert values(lines["strong"]) == pytest.approx(strong, rel=1e-4)
    weak = [100 / (1 + (ranks - 1) / 200) for ranks in counts]
    assert values(lines["weak"]) == pytest.approx(weak, rel=1e-4)
    assert "trong scaling" not in (project.reports / "efficiency.gp").read_text()


def test_lulesh_keeps_its_size_and_may_answer_otherwise_on_more_ranks(project):
    stand_ins.set_up_lulesh(project)
    table = project.call("run", *ONCE).stdout
    rows = project.summary()
    assert [(row["edge"], row["status"]) for row in rows] == [("30", "ok")] * 4
    wanted = [1 / (1 + (ranks - 1) / 252) for ranks in (1, 8, 27, 64)]
    assert [float(row["efficiency"]) for row in rows] == pytest.approx(wanted, rel=1e-4)
    assert float(rows[-1]["scaling_speedup"]) == pytest.approx(64 * 0.8)
    assert "at each case's own ranks" in table and "best" not in table


def test_stream_gives_four_rates_from_one_run_a_sample(project):
    stand_ins.set_up_stream(project)
    project.call("run", *ONCE, "--set", "threads=1,5,15")
    assert len(project.samples()) == 3
    lines = chart_data(project.reports / "bandwidth.dat")
    peaks = {"copy": 60e3, "scale": 66e3, "add": 72e3, "triad": 78e3}
    assert lines == {
        name: [(1, peak / 6), (5, peak / 2), (15, peak * 0.75)] for name, peak in peaks.items()
    }
