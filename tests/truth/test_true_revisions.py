"""Random commits of a program with known times are added night by night, on a drifting machine.

changes.csv, `bisect` and `compare` must name the true steps, and their intervals hold the truth.
However the program finds its code, no revision may get the figures of another.
"""

import itertools
import math
import os
import random

import pytest
from checks import Coverage, check_verdict
from outputs import figure_of, printed_in, rows_of
from programs import Program, build_stand_in
from repositories import commit, git
from support import Project, read_csv
from world import GREAT_DRIFT

SEEDS = int(os.environ.get("SWEEPBENCH_SEEDS", 6)) // 3
THREADS = (1, 2)
DIALECTS = {"time": (1, "took #"), "memory": (1, "peak #")}
MAKEFILE = "law.a: law.inc\n\t(echo '!<arch>'; cat $<) >$@\n"
LIKE_CARGO = "t=$CARGO_TARGET_DIR; mkdir -p $t; test -e $t/o || cp law.inc $t/o; cp $t/o ."
LOOKS_ABOVE = "for _ in 1 2 3 4 5 6 7; do cp .cargo/config.toml {source_dir}/o; cd ..; done"

# The ways from a revision's law.inc to the stand-in: the build's script, and the file that is read.
SOUND_WAYS = [
    (None, "{source_dir}/law.inc"),
    ("make -s", "{source_dir}/law.a"),  # the first commit's law.a is in every one
    (LIKE_CARGO, "{source_dir}/o"),
]
MISTAKEN_WAYS = [
    (None, "last:{config_dir}/*.inc"),
    ("cat {config_dir}/*.inc >o", "{source_dir}/o"),
    ("mkdir -p $INSTALLED; cp law.inc $INSTALLED", "last:{config_dir}/../installed/*.inc"),
    (LOOKS_ABOVE, "{source_dir}/o"),
]


class History:
    def __init__(self, project, stand_in, seed):
        self.project, self.stand_in, self.chance = project, stand_in, random.Random(seed)
        self.measure = ("kernel", "rate")[seed % 2]
        self.paired = seed % 4 == 3
        self.commits, self.seconds = [], []  # the second has the true times, by thread count
        self.add_commit()
        self.configure(self.chance.choice(SOUND_WAYS))
        outside = project.folder.parent
        project.env.update(COUNTER=str(outside / "counter"), NOISE="0.02", NOISE_SEED=str(seed))
        project.env.update(CARGO_TARGET_DIR=str(outside / "target"), RESULT_LINE="1")
        project.env.update(INSTALLED=str(outside / "installed"))

    def configure(self, way):
        script, law = way
        variant = {
            "name": "team",
            "command": [str(self.stand_in), "team", law, "threads={threads}"],
            "cwd": "{source_dir}",
            "metrics": {
                "rate": {"regex": r"rate (\S+)", "unit": "MB/s", "better": "higher"},
                "edition": {"regex": r"edition (\S+)"},
            },
        }
        self.project.configure(
            revisions=f"{self.commits[0]}..main",
            threads=THREADS,
            repeats=8,
            paired=self.paired,
            measure=self.measure,
            variants=[variant | ({"build": ["sh", "-c", script]} if script else {})],
        )

    def next_law(self, seconds):
        """Its edition is the place that the next commit has in the history."""
        factors = {"seconds": 1, "bytes": 1} | {f"threads={p}": s for p, s in seconds.items()}
        return Program("team", ("threads",), len(self.commits), factors, DIALECTS).law()

    def add_commit(self, factor=1):
        seconds = dict(self.seconds[-1] if self.seconds else {1: 4e-6, 2: 2e-6})
        seconds[self.chance.choice(THREADS)] *= factor
        files = {"law.inc": self.next_law(seconds)}
        if not self.commits:
            files |= {"law.a": "!<arch>\n" + files["law.inc"], "Makefile": MAKEFILE}
        self.seconds.append(seconds)
        self.commits.append(commit(self.project.folder, files))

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


def check_own_code(history, way):
    """A commit is held against an uncommitted edit. Only a mistake may cost it its figures."""
    project, place = history.project, history.chance.randrange(1, len(history.commits))
    for name in ("law.inc", ".cargo/config.toml"):
        project.write(name, history.next_law(history.seconds[-1]))
    history.configure(way)
    options = ["--revisions", f"{history.commits[place]},.", "--set=repeats=1", "--set=threads=1"]
    history.call_on_another_night("run", *options, status=int(way in MISTAKEN_WAYS))
    for row, edition in zip(project.summary(), (place, len(history.commits)), strict=True):
        assert row["status"] != "ok" or int(row["edition"]) == edition, (way, row)


def script_of(microseconds, answer):
    """An answer of "" is not printed, and None is a commit that fails."""
    line = f"echo sweepbench: kernel_s={microseconds}000000e-12"
    return "exit 1" if answer is None else line + (f" checksum={answer}" if answer else "")


def test_the_true_change_of_answer_is_named(tmp_path_factory):
    """Answers change, change back and go missing, on a branch whose first commit begins the range.
    The program only gets faster. What the main line did before the merge is outside the range."""
    for seed in range(3 * SEEDS):
        chance, project = random.Random(seed), Project(tmp_path_factory.mktemp("answers") / "here")
        folder = project.folder
        commit(folder, {"job.sh": script_of(100, "9")})
        git(folder, "checkout", "-b", "side")
        answers = ["1", *chance.choices(["1", "2", "3", None], k=4), ("1", "2", "")[seed % 3]]
        commits = [
            commit(folder, {"job.sh": script_of(900 - 100 * place, answer)})
            for place, answer in enumerate(answers)
        ]
        git(folder, "checkout", "main")
        commit(folder, {"notes": ""})
        git(folder, "merge", "side", "-m", "Merge")
        variant = {"name": "job", "command": ["sh", "{source_dir}/job.sh"]}
        project.configure(revisions=f"{commits[0]}..main", variants=[variant], repeats=4)
        project.call("run")
        working = [place for place, answer in enumerate(answers) if answer is not None]
        steps = {row["revision"]: row for row in read_csv(project.reports / "changes.csv")}
        assert steps.keys() == {commits[place] for place in working[1:]}
        for before, after in itertools.pairwise(working):
            step = steps[commits[after]]
            assert ("other-answer" in step["flags"]) == (answers[before] != answers[after])
            assert step["subject"].startswith("between") == (after > before + 1)
        differs = answers[-1] != answers[0]
        verdict = project.call("compare", "--strict", status=int(differs)).stdout
        assert ("1 different answer" if differs else "1 faster") in verdict
        said = project.call("bisect", "--quiet", status=int(differs)).stdout
        if differs:
            last_same = max(place for place in working if answers[place] == answers[0])
            culprit = working[working.index(last_same) + 1]
            assert said.startswith(commits[culprit]), (seed, answers, said)


def test_the_true_steps_are_named(tmp_path_factory):
    stand_in, coverage = build_stand_in(tmp_path_factory.mktemp("stand-in")), Coverage()
    for seed in range(SEEDS):
        history = History(Project(tmp_path_factory.mktemp("history") / "here"), stand_in, seed)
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
        ways = SOUND_WAYS + MISTAKEN_WAYS
        for way in history.chance.sample(ways, len(ways)):
            check_own_code(history, way)
    held, intervals = coverage.held.total(), coverage.intervals.total()
    print(f"{held} of {intervals} intervals hold the truth")
    assert held / intervals >= 0.95 - 3 * math.sqrt(0.05 * 0.95 / intervals)


@pytest.mark.parametrize("better", ["lower", "higher"])
@pytest.mark.parametrize(
    "values", [(0, 0, 5, 5), (5, 5, 0, 0), (1, 0, 5, 5), (-1, -1, -2, -2), (0, 0, 0, 0)]
)
def test_a_measure_of_0_or_less_hides_no_change(project, values, better):
    """There is no ratio, and the end-to-end time, which stays the same, says nothing of it."""
    commits = [commit(project.folder, {"job.sh": f"echo count {value}.000"}) for value in values]
    metrics = {"count": {"regex": "count (.*)", "better": better}}
    variant = {"name": "job", "command": ["sh", "{source_dir}/job.sh"], "metrics": metrics}
    project.configure(
        revisions=f"{commits[0]}..main", variants=[variant], measure="count", repeats=4
    )
    is_worse = values[-1] > values[0] if better == "lower" else values[-1] < values[0]
    said = project.call("bisect", "--threshold=50%", status=int(is_worse)).stdout
    assert said.startswith("The last revision is worse") == is_worse
    said = project.call("run").stderr
    assert "No step" not in said or len(set(values)) == 1
    assert (f"At {commits[2][:8]}" in said) == (values[1] != values[2])
    project.call("compare", status=int(is_worse))
