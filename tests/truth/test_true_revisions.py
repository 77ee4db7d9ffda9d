"""Random commits of a program with known times are added night by night, on a drifting machine.

changes.csv, `bisect` and `compare` must name the true steps, and their intervals hold the truth.
"""

import math
import os
import random

from checks import Coverage, check_verdict
from outputs import figure_of, printed_in, rows_of
from repositories import commit
from support import Project, read_csv
from world import GREAT_DRIFT, build_stand_in

SEEDS = int(os.environ.get("SWEEPBENCH_SEEDS", 6)) // 3
THREADS = (1, 2)


class History:
    def __init__(self, project, stand_in, seed):
        self.project, self.chance = project, random.Random(seed)
        self.measure = ("kernel", "rate")[seed % 2]
        self.commits, self.seconds = [], []  # the second has the true times, by thread count
        self.add_commit()
        command = [str(stand_in), "team", "{source_dir}/law", "threads={threads}"]
        rate = {"regex": r"rate (\S+)", "unit": "MB/s", "better": "higher"}
        project.configure(
            revisions=f"{self.commits[0]}..main",
            threads=THREADS,
            repeats=8,
            paired=seed % 4 == 3,
            measure=self.measure,
            variants=[{"name": "team", "command": command, "metrics": {"rate": rate}}],
        )
        counter = str(project.folder / "counter")
        project.env.update(COUNTER=counter, NOISE="0.02", NOISE_SEED=str(seed), KILL_AT="0")

    def add_commit(self, factor=1):
        seconds = dict(self.seconds[-1] if self.seconds else {1: 4e-6, 2: 2e-6})
        seconds[self.chance.choice(THREADS)] *= factor
        law = "seconds 1\nedition 1\n" + "".join(f"threads={p} {s}\n" for p, s in seconds.items())
        self.seconds.append(seconds)
        self.commits.append(commit(self.project.folder, {"law": law}))

    def call_on_another_night(self, *arguments, status=0):
        self.project.env["SLOWNESS_team"] = str(math.exp(self.chance.gauss(0, GREAT_DRIFT)))
        return self.project.call(*arguments, "--quiet", status=status).stdout

    def true_ratio(self, old, new, threads):
        ratio = self.seconds[new][threads] / self.seconds[old][threads]
        return ratio if self.measure == "kernel" else 1 / ratio

    def true_steps(self):
        places = ((at, threads) for at in range(1, len(self.commits)) for threads in THREADS)
        ratios = {(self.commits[at], p): self.true_ratio(at - 1, at, p) for at, p in places}
        return {place: ratio for place, ratio in ratios.items() if ratio != 1}


def check_history(history, coverage):
    project, truths = history.project, history.true_steps()
    rows = read_csv(project.reports / "changes.csv")
    steps = {(row["revision"], int(row["threads"])): figure_of(row, "ratio") for row in rows}
    assert steps.keys() == truths.keys()
    for place, figure in steps.items():
        coverage.count("step", figure, [truths[place]])
    changes = rows_of(project.start("compare", "--format", "csv").communicate()[0])
    for threads, change in zip(THREADS, changes, strict=True):
        ratio = figure_of(change, "ratio")
        check_verdict(change["verdict"], ratio.inverse() if history.measure == "kernel" else ratio)
        coverage.count("change", ratio, [history.true_ratio(0, -1, threads)])


def test_the_true_steps_are_named(tmp_path_factory):
    stand_in, coverage = build_stand_in(tmp_path_factory.mktemp("stand-in")), Coverage()
    for seed in range(SEEDS):
        history = History(Project(tmp_path_factory.mktemp("history")), stand_in, seed)
        for factor in history.chance.sample([1.15, 1, 1, 1, 1], 5):
            history.add_commit(factor)
        (((culprit, _), truth),) = history.true_steps().items()
        said = history.call_on_another_night("bisect", status=1)
        (printed,) = printed_in(said)
        assert said.startswith(culprit)
        # The sentence gives a loss as a factor above 1, for a rate as for a time.
        loss = truth if history.measure == "kernel" else 1 / truth
        coverage.count("bisection", printed.figure, [loss])
        for _ in range(2):
            for factor in history.chance.sample([0.8, 1.2, 1, 1], 2):
                history.add_commit(factor)
            history.call_on_another_night("run")
            check_history(history, coverage)
    held, intervals = coverage.held.total(), coverage.intervals.total()
    print(f"{held} of {intervals} intervals hold the truth")
    assert held / intervals >= 0.95 - 3 * math.sqrt(0.05 * 0.95 / intervals)
