"""Whatever is done to a sweep, no table shows an unmarked ratio of stale or mixed samples.

Each state of a variant (its program, its `version` and the data that only --fresh speaks for)
reports a kernel time of its own, so every sample tells which state it was taken in. Seeded random
steps edit, run, kill, merge, lose and repeat, and the reports are checked after each one.
SWEEPBENCH_SEEDS=N tries more seeds than the one that CI has time for.
"""

import os
import random
import shutil

import pytest

VARIANTS = ("base", "fast")
REPEATS = 2

# With a countdown, the program kills the harness, which is its launcher's parent.
PROGRAM = """#!/bin/sh
# edit {edit}
cd '{folder}'
if [ -e countdown ]; then
  read left <countdown; echo $((left - 1)) >countdown
  if [ "$left" = 0 ]; then read _ _ _ harness _ </proc/$PPID/stat; kill -9 $harness; fi
fi
read seconds <{name}.seconds
echo "sweepbench: kernel_s=$seconds"
"""


class World:
    def __init__(self, project, seed):
        self.project, self.chance = project, random.Random(seed)
        self.states = {name: {"edit": 0, "version": 0, "data": 0} for name in VARIANTS}
        self.seconds = {}
        self.truth_of_run = {}  # by the stem of its file, oldest first
        self.knows_last_fresh = set()
        self.elsewhere = []
        self.marked = self.unmarked = 0
        variants = [
            {
                "name": name,
                "command": [f"./{name}", "{n}"],
                "version": ["cat", f"{{config_dir}}/{name}.version"],
            }
            for name in VARIANTS
        ]
        project.configure(axes={"n": [1, 2]}, repeats=REPEATS, variants=variants)
        self.install()

    def truth(self):
        states = {name: (name, *state.values()) for name, state in self.states.items()}
        return {
            name: self.seconds.setdefault(state, (len(self.seconds) + 100) / 1e6)
            for name, state in states.items()
        }

    def install(self):
        for name, seconds in self.truth().items():
            state = self.states[name]
            program = PROGRAM.format(name=name, folder=self.project.folder, edit=state["edit"])
            self.project.write(name, program, executable=True)
            self.project.write(f"{name}.version", str(state["version"]))
            self.project.write(f"{name}.seconds", f"{seconds:.9f}\n")

    def files(self, folder=None):
        return sorted((folder or self.project.results).glob("*.jsonl"))

    def some_options(self):
        only = self.chance.choice([None, None, *VARIANTS])
        options = ["--only", only] if only else []
        return only, options + self.chance.choice([[], [], ["--set=n=1"], ["--set=repeats=3"]])

    def measure(self, options, folder=None, may_kill=True):
        """Returns the stem of the run's file, if it left one."""
        before = set(self.files(folder))
        countdown = self.project.folder / "countdown"
        if may_kill and self.chance.random() < 0.3:
            countdown.write_text(f"{self.chance.randrange(5)}\n")
        process = self.project.start("run", "--quiet", *options)
        process.communicate()
        assert process.returncode == 0 or (process.returncode == -9 and countdown.exists())
        countdown.unlink(missing_ok=True)
        made = {path.stem for path in set(self.files(folder)) - before}
        self.truth_of_run |= {stem: self.truth() for stem in made}
        if self.knows_last_fresh and not folder:
            self.knows_last_fresh |= made
        return made

    def edit(self):
        state = self.states[self.chance.choice(VARIANTS)]
        state[self.chance.choice(["edit", "version"])] = self.chance.randrange(3)
        self.install()

    def run(self):
        self.measure(self.some_options()[1])

    def fresh(self):
        """With only some cases set, it speaks for no change in the data."""
        only, options = self.some_options()
        if "--set=n=1" in options:
            self.measure(["--fresh", *options])
            return
        for name in [only] if only else VARIANTS:
            self.states[name]["data"] += 1
        self.install()
        self.knows_last_fresh = self.measure(["--fresh", *options])

    def run_elsewhere(self):
        place = self.project.folder / f"host-{len(self.truth_of_run)}"
        self.measure(["--dir", str(place), *self.some_options()[1]], place / "results/sweep")
        self.elsewhere += self.files(place / "results/sweep")

    def merge(self):
        while self.elsewhere:
            shutil.copy(self.elsewhere.pop(), self.project.results)

    def repeat(self):
        path = self.chance.choice(self.files())
        whole = path.read_bytes()
        if self.chance.random() < 0.5:
            path.write_bytes(whole + whole[whole.index(b"\n") + 1 :] * whole.endswith(b"\n"))
        else:
            copy = path.with_name(f"{path.stem.split()[0]} ({self.chance.random()}).jsonl")
            copy.write_bytes(whole[: self.chance.randrange(whole.find(b"\n"), len(whole)) + 1])

    def lose(self):
        """Nothing could tell of a --fresh once every run that knew of it is lost."""
        stems = sorted({path.stem.split()[0] for path in self.files()})
        stem = self.chance.choice(stems)
        if len(stems) > 1 and self.knows_last_fresh != {stem}:
            self.knows_last_fresh.discard(stem)
            for path in self.project.results.glob(f"{stem}*"):
                path.unlink()

    def check(self, source, truth):
        self.project.call("report", "--quiet", source)
        samples = self.project.samples()
        taken = [(row["run"], row["variant"], row["n"], row["round"]) for row in samples]
        assert len(taken) == len(set(taken))
        times = {}
        for row in samples:
            times.setdefault((row["variant"], row["n"]), set()).add(float(row["kernel_s"]))
        assert all(len(of_case) == 1 for of_case in times.values()), times
        for row in self.project.summary():
            if "old-version" in row["flags"]:
                self.marked += 1
            elif row["status"] == "ok":
                assert times[row["variant"], row["n"]] == {truth[row["variant"]]}, row
                if row["kernel_speedup"]:
                    assert times["base", row["n"]] == {truth["base"]}, row
                    self.unmarked += 1

    def check_both_sources(self):
        """A folder can know no more than its newest run did."""
        self.check("sweep.json", self.truth())
        present = {path.stem for path in self.files()}
        newest = [stem for stem in self.truth_of_run if stem in present][-1]
        self.check("results/sweep", self.truth_of_run[newest])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SWEEPBENCH_SEEDS", 1))))
def test_no_ratio_of_stale_or_mixed_samples_goes_unmarked(project, seed):
    world = World(project, seed)
    world.measure([], may_kill=False)
    steps = [world.edit] * 3 + [world.run] * 3 + [world.fresh, world.run_elsewhere] * 2
    steps += [world.merge, world.merge, world.repeat, world.lose]
    for _ in range(2):
        for step in world.chance.sample(steps, len(steps)):
            print(step.__name__)
            step()
            world.check_both_sources()
    assert world.marked and world.unmarked

    world.measure([], may_kill=False)
    world.check_both_sources()
    for row in project.summary():
        assert int(row["samples"]) >= REPEATS and "old-version" not in row["flags"]
