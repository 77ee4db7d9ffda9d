"""A random sweep of stand-ins whose true times are known, and the things that users do to it."""

import math
import random
import shutil

from programs import BENCHMARKS, BUILT_HOMES, HOMES, THREADS, TILES, Program

AXES = ("n", "bench", "threads", "tile")
DRIFT = 0.08  # the standard deviation of the logarithm of the machine's slowness in a run
GREAT_DRIFT = 0.5
MOST_REPEATS = 16
# The units that a figure's label may name, and how many of the metric's own unit each is.
LABELS = {
    "rate": {"GB/s": 1e3, "MiB/s": 1.048576, "Gbit/s": 125, "10^9 B/s": 1e3},
    "memory": {"MB": 1e6 / 1024, "GiB": 2**20},
    "kernel_s": {"ms": 1e-3, "µs": 1e-6},
}


class World:
    def __init__(self, project, stand_in, seed):
        self.project = project
        shutil.copy(stand_in, project.folder)
        self.chance = chance = random.Random(seed)
        self.study = chance.choice(["plain", "plain", "suite", "weak"])
        self.measure = chance.choice(["kernel", "kernel", "rate"])
        # A size per thread makes each count a problem of its own, with its own baseline.
        self.per_worker = seed % 6 == 3
        if self.per_worker:
            self.study = "weak"
        self.matched = self.per_worker or (self.study != "weak" and chance.random() < 0.25)
        # On some machines the load of the day slows one program more than another.
        self.own_drift = chance.choice([0, 0, DRIFT])
        self.noise = chance.choice([0.005, 0.02, 0.04])
        self.drift = GREAT_DRIFT if seed % 3 == 2 else DRIFT
        self.precision = 0.04 if seed % 2 else None
        self.paired = seed % 5 in (3, 4)
        self.finished = []  # the variants that the last call has measured to the end
        self.has_result_line = seed % 4 == 3
        # The team is edited in every history, so the seeds take turns with its home.
        homes = HOMES[2:] if seed % 2 else BUILT_HOMES
        self.team_home, self.has_build = homes[seed // 2 % len(homes)], homes is BUILT_HOMES
        self.units = {metric: chance.choice(list(units)) for metric, units in LABELS.items()}
        self.slowness_in_runs = []
        self.editions = 0
        self.overrides = []  # the --set options of the last call that measured
        self.problem_axes = ("n", "bench") if self.study == "suite" else ("n",)
        self.programs, self.homes = {}, {}  # by the variant's name
        self.undone_by = {}  # for each home, the program before its last edit
        self.config = self.first_config()
        self.add_variant("base", ("threads",) if self.matched or chance.random() < 0.2 else ())
        self.add_variant("team", ("threads",))
        if self.study != "weak" and chance.random() < 0.7:
            self.add_variant("tiled", chance.choice([("tile",), ("threads", "tile")]))
        project.env.update(
            HWLOC_SYNTHETIC="pack:1 core:8 pu:1",
            COUNTER=str(project.folder / "counter"),
            NOISE=str(self.noise),
            NOISE_SEED=str(seed),
        )
        if self.has_result_line:
            project.env["RESULT_LINE"] = "1"

    def first_config(self):
        speedup = f"{self.measure}_speedup"
        config = {
            "axes": {"n": self.chance.choice([[1], [1, 2]])},
            "threads": [1, self.chance.choice([2, 4])],
            "tuning": {"tile": list(TILES[: self.chance.choice([3, 5])])},
            "repeats": self.chance.choice([6, 8, 10]),
            "measure": self.measure,
            "derive": {"laps": "2"},
            "shared": {
                "env": {"LAPS": "{laps}"},
                "metrics": {
                    "edition": {"regex": r"edition (\S+)"},
                    "rate": {"regex": r"rate (\S+)", "unit": "MB/s", "better": "higher"},
                    "exactly": {"regex": r"exactly (\S+)"},
                    "memory": {"regex": r"peak\D*([0-9.]+)", "unit": "KiB"},
                    "lap": {"regex": r"lap (\S+)"},
                    "all_laps": {"formula": "laps * lap"},
                },
            },
            "variants": [],
            "figures": [
                {"name": "speedups", "x": "threads", "y": speedup, "series": "variant"},
                {"name": "efficiencies", "x": "threads", "y": "efficiency", "series": "variant"},
            ],
        }
        for metric, unit in self.units.items():
            figure = {"name": metric, "x": "threads", "y": metric, "y_label": f"Value ({unit})"}
            config["figures"].append(figure)
        if not self.has_result_line:
            # Both patterns catch only the digits before the point.
            config["shared"]["metrics"] |= {
                "kernel": {"regex": r"took\D*(\d+)"},
                "checksum": {"regex": r"sum (\d+)"},
            }
        if self.study == "suite":
            config["axes"] = {"n": [1], "bench": list(BENCHMARKS)}
            config["suite"] = "bench"
            config["figures"].append(
                {"name": "means", "kind": "bars", "x": "bench", "y": speedup, "series": "variant"}
            )
        if self.study == "weak":
            config |= {"scaling": "weak", "grow": {"axis": "n"}}
        if self.precision:
            del config["repeats"]
            config |= {"precision": self.precision, "max_repeats": MOST_REPEATS}
        if self.paired:
            config["paired"] = True
        if self.per_worker:
            config["grow"] = {"per": "threads"}
        elif self.matched:
            config["baseline_match"] = "threads"
        return config

    def add_variant(self, name, tuning_axes):
        axes = (*self.problem_axes, *tuning_axes)
        kind, way = self.team_home if name == "team" else self.chance.choice(HOMES)
        print(name, "is kept in a", kind.__name__, way)
        self.homes[name] = kind(self.project, name, way)
        variant = {"name": name} | ({"repeats": 20} if self.chance.random() < 0.15 else {})
        self.config["variants"].append(variant)
        self.install(name, self.new_edition(name, axes))

    def new_edition(self, name, axes):
        self.editions += 1
        return Program.at_random(self.chance, name, axes, self.editions)

    def team(self):
        """Its name, which may have been changed."""
        return list(self.programs)[1]

    def variant(self, name):
        return next(variant for variant in self.config["variants"] if variant["name"] == name)

    def install(self, name, program):
        home = self.homes[name]
        self.programs[name] = program
        arguments = [f"{axis}={{{axis}}}" for axis in program.axes]
        command = ["./stand_in", program.name, home.install(program), *arguments]
        self.variant(name).update(command=command, **home.keys)
        self.project.configure(**self.config)

    def is_overlooked(self, name):
        return self.homes[name].left_over() not in (None, self.programs[name].edition)

    def true_status(self, row):
        program = self.programs[row["variant"]]
        is_unreadable = set("@*") & set(program.dialects["time"][1]) and not self.has_result_line
        if program.seconds(row) < 0 or is_unreadable:
            return "failed"
        return "wrong" if program.wrong_at in program.arguments(row) else "ok"

    def true_ratios(self, slower, faster):
        """How many times as long the first case takes as the second, in each run so far."""
        a, b = self.programs[slower["variant"]], self.programs[faster["variant"]]
        ratio = a.seconds(slower) / b.seconds(faster)
        return [ratio * slowness[a.name] / slowness[b.name] for slowness in self.slowness_in_runs]

    def processes(self):
        counter = self.project.folder / "counter"
        return counter.stat().st_size if counter.exists() else 0

    def measure_with(self, command, *options, may_kill=True):
        """Calls a command that measures, on a machine whose speed has changed since the last."""
        chance, project = self.chance, self.project
        common = chance.gauss(0, self.drift)
        names = ("base", "team", "tiled", "late")
        slowness = {name: math.exp(common + chance.gauss(0, self.own_drift)) for name in names}
        self.slowness_in_runs.append(slowness)
        project.env.update({f"SLOWNESS_{name}": repr(value) for name, value in slowness.items()})
        kill = may_kill and chance.random() < 0.2
        project.env["KILL_AT"] = str(self.processes() + chance.randrange(1, 60) if kill else 0)
        print(command, *options, "(may be killed)" * kill)
        process = project.start(command, "--quiet", *options)
        stdout, stderr = process.communicate()
        assert process.returncode in ((0, 1, -9) if kill else (0, 1)), stderr
        chosen = [options[-1]] if "--only" in options else list(self.programs)
        self.finished = chosen if process.returncode >= 0 else []
        return stdout if process.returncode >= 0 else None

    def some_options(self):
        chance = self.chance
        choices = [f"threads=1,{chance.choice(THREADS[1:])}", "threads=3", "n=1", "repeats=12"]
        if any("tile" in program.axes for program in self.programs.values()):
            choices.append("tile=" + ",".join(map(str, sorted(chance.sample(TILES, 2)))))
        self.overrides = ["--set", chance.choice(choices)] if chance.random() < 0.35 else []
        only = ["--only", chance.choice(list(self.programs))] if chance.random() < 0.25 else []
        return [*self.overrides, *only]

    # The steps of a history. One that gives text gives the summary of a `tune`.

    def run(self):
        self.measure_with("run", *self.some_options())

    def run_fresh(self):
        self.measure_with("run", "--fresh", *self.some_options())

    def tune(self):
        if self.study == "weak":
            return self.run()
        return self.measure_with(
            "tune", f"--cases={self.chance.choice([3, 20])}", *self.some_options()
        )

    def edit_a_program(self, name=None):
        name = name or self.chance.choice(list(self.programs))
        print("edit", name)
        old = self.undone_by[self.homes[name]] = self.programs[name]
        self.install(name, self.new_edition(old.name, old.axes))

    def edit_the_team(self):
        self.edit_a_program(self.team())

    def undo_an_edit(self, name=None):
        edited = [name for name, home in self.homes.items() if home in self.undone_by]
        if not edited:
            return self.edit_a_program()
        name = name or self.chance.choice(edited)
        print("undo the edit of", name)
        self.install(name, self.undone_by.pop(self.homes[name]))

    def break_run_and_undo(self):
        name = self.team()
        vital, away = self.homes[name].vital, self.project.folder / ".away"
        print("break", vital.name)
        vital.rename(away)
        # Deleting a cached file is no change, so that one is spoilt too.
        if self.has_build or self.homes[name].way == "cache":
            vital.write_text("a typo\n")
        self.measure_with("run", "--only", name, may_kill=False)
        away.rename(vital)

    def run_as_in_the_shell(self):
        """The user names the law as a shell in the project would find it. Without it, the program
        does nothing and exits with 0."""
        name = self.team()
        variant = self.variant(name)
        if variant.get("ignore") == "**":
            return
        law = self.project.write("typed/the.law", self.programs[name].law())
        command = variant["command"]
        for script in (f"cat typed/{law.name} | wc -l", "[ ! -d typed ] || cat typed/*"):
            variant["command"] = ["sh", "-c", script, *command]
            self.project.configure(**self.config)
            tried = self.project.call("try", "--only", name, status=1)
            done = self.project.call("run", "--quiet", "--only", name, status=1)
            assert all("went on without typed" in said for said in (tried.stdout, done.stderr))
        variant["command"] = command
        law.unlink()
        law.parent.rmdir()
        self.project.configure(**self.config)

    def undo_and_run_without_cleaning(self):
        self.undo_an_edit(self.team())
        self.overrides = ["--set", "repeats=24"]
        self.measure_with("run", *self.overrides, may_kill=False)

    def clean_and_run(self):
        self.clean()
        self.measure_with("run", *self.overrides, may_kill=False)

    def clean(self):
        print("make clean")
        for home in self.homes.values():
            home.clean()

    def change_a_derived_value(self):
        print("add a lap")
        self.config["derive"]["laps"] += " + 1"
        self.project.configure(**self.config)

    def rename_a_variant(self):
        old = list(self.programs)[-1]
        new = old + "2"
        if self.is_overlooked(old):
            return  # to a new variant, the old program would look as if it were made by hand
        print("rename", old)
        self.variant(old)["name"] = new
        self.programs[new], self.homes[new] = self.programs.pop(old), self.homes.pop(old)
        self.project.configure(**self.config)

    def edit_the_config(self):
        config, edit = self.config, self.chance.choice(["threads", "tile", "repeats", "variant"])
        print("add", edit)
        if edit == "threads":
            config["threads"] = sorted({*config["threads"], self.chance.choice(THREADS)})
        elif edit == "tile":
            config["tuning"]["tile"] = list(TILES)
        elif edit == "repeats":
            config["repeats"] = config.get("repeats", 4) + self.chance.choice([2, 10])
        elif all(program.name != "late" for program in self.programs.values()):
            self.add_variant("late", self.chance.choice([(), ("threads",)]))
        self.project.configure(**config)

    def mishaps(self):
        if self.has_build:
            yield self.clean
        yield from (self.finish, self.run_as_in_the_shell, self.break_run_and_undo)
        if self.has_build:
            yield from (self.undo_and_run_without_cleaning, self.clean_and_run)

    def history(self):
        measuring = [self.run] * 3 + [self.tune] * 2 + [self.run_fresh]
        yield self.chance.choice([self.run, self.run, self.tune])
        changes = [self.edit_a_program, self.edit_the_config] * 2
        changes += [self.undo_an_edit, self.change_a_derived_value, self.rename_a_variant]
        changes = self.chance.sample(changes, 4)
        changes.insert(self.chance.randrange(4), self.edit_the_team)
        for change in changes:
            if change == self.rename_a_variant:
                yield self.tune  # a search is stored by the variant's name
            yield change
            if self.has_build and self.chance.random() < 0.2:
                yield self.clean
            yield self.chance.choice(measuring)
            if change == self.edit_the_team:
                yield from self.mishaps()
        if self.has_build:
            yield self.clean
        yield self.finish

    def finish(self):
        self.overrides = []
        self.measure_with("run", may_kill=False)

    def run_while_the_machine_slows(self):
        """A noisy program is sampled long after its steady baseline has enough. That can reorder
        the times of any two cases, so afterwards only the speedups are sure to be true."""
        names = list(self.programs)[:2]
        for name, noise in zip(names, (0.005, 0.06), strict=True):
            program = self.new_edition(self.programs[name].name, self.programs[name].axes)
            program.factors["noise"] = noise
            program.dialects, program.wrong_at = self.programs["base"].dialects, None
            self.install(name, program)
            self.variant(name).pop("repeats", None)
        self.clean()
        self.config |= {"threads": [1, 2], "max_repeats": 100, "repeats": 2}
        self.config["variants"] = [self.variant(name) for name in names]
        self.project.configure(**self.config)
        cases = int(self.project.call("plan").stdout.split()[1])
        self.project.env["SLOWS_AT"] = str(self.processes() + self.chance.randrange(9, 12) * cases)
        self.finish()

    def has_samples(self):
        files = self.project.results.glob("*.jsonl")
        return any(b'{"type":"sample"' in file.read_bytes() for file in files)

    def copy_results(self, name):
        shutil.copytree(self.project.results, self.project.folder / name, dirs_exist_ok=True)
