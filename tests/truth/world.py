"""A random sweep of stand-ins whose true times are known, and the things that users do to it."""

import math
import random
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

THREADS = (1, 2, 3, 4, 6)
TILES = (1, 2, 4, 8, 16)
BENCHMARKS = ("cg", "ep", "ft")
AXES = ("n", "bench", "threads", "tile")
DRIFT = 0.08  # the standard deviation of the logarithm of the machine's slowness in a run
GREAT_DRIFT = 0.5
MOST_REPEATS = 16


def build_stand_in(folder):
    program = folder / "stand_in"
    source = Path(__file__).with_name("stand_in.c")
    subprocess.run(["cc", "-O1", "-D_GNU_SOURCE", source, "-o", program, "-lm"], check=True)
    return program


@dataclass
class Program:
    """One edition of a variant. Its true time is a product of factors, one for each axis."""

    name: str
    axes: tuple
    edition: int
    factors: dict

    def seconds(self, row):
        words = ["seconds", *(f"{axis}={row[axis]}" for axis in self.axes)]
        return math.prod(self.factors[word] for word in words)


class World:
    def __init__(self, project, stand_in, seed):
        self.project, self.stand_in = project, stand_in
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
        self.lists_sources = seed % 5 == 0
        self.slowness_in_runs = []
        self.editions = 0
        self.overrides = []  # the --set options of the last call that measured
        self.problem_axes = ("n", "bench") if self.study == "suite" else ("n",)
        self.programs = {}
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

    def first_config(self):
        speedup = f"{self.measure}_speedup"
        config = {
            "axes": {"n": self.chance.choice([[1], [1, 2]])},
            "threads": [1, self.chance.choice([2, 4])],
            "tuning": {"tile": list(TILES[: self.chance.choice([3, 5])])},
            "repeats": self.chance.choice([6, 8, 10]),
            "measure": self.measure,
            "shared": {
                "metrics": {
                    "edition": {"regex": r"edition (\S+)"},
                    "rate": {"regex": r"rate (\S+)", "unit": "MB/s", "better": "higher"},
                }
            },
            "variants": [],
            "figures": [
                {"name": "speedups", "x": "threads", "y": speedup, "series": "variant"},
                {"name": "efficiencies", "x": "threads", "y": "efficiency", "series": "variant"},
                {"name": "rates", "x": "threads", "y": "rate", "y_label": "Rate (GB/s)"},
            ],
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
        arguments = [f"{axis}={{{axis}}}" for axis in axes]
        command = [str(self.stand_in), name, f"{{config_dir}}/{name}.law", *arguments]
        variant = {"name": name, "command": command}
        if self.lists_sources:
            variant["sources"] = [f"{name}.law"]
        if self.chance.random() < 0.15:
            variant["repeats"] = 20
        self.config["variants"].append(variant)
        self.write_program(name, axes)
        self.project.configure(**self.config)

    def write_program(self, name, axes):
        chance = self.chance
        serial = chance.uniform(0, 0.3)
        # The times are tiny, since one that is longer than its process is flagged.
        factors = {"seconds": chance.uniform(1e-6, 4e-6)}
        factors |= {f"n={n}": n for n in range(1, 19)}
        factors |= {f"threads={p}": serial + (1 - serial) / p for p in THREADS}
        factors |= {f"tile={tile}": chance.choice([1, 1.02, 1.3, 2, 3]) for tile in TILES}
        factors |= {f"bench={bench}": chance.uniform(1, 3) for bench in BENCHMARKS}
        if name != "base" and chance.random() < 0.25:
            factors[chance.choice(["bench=ep", "tile=2"])] = chance.choice([0, -1])
        self.editions += 1
        self.programs[name] = Program(name, axes, self.editions, factors)
        law = {"edition": self.editions, **factors}
        self.project.write(f"{name}.law", "".join(f"{k} {v!r}\n" for k, v in law.items()))

    def true_ratios(self, slower, faster):
        """How many times as long the first case takes as the second, in each run so far."""
        a, b = slower["variant"], faster["variant"]
        ratio = self.programs[a].seconds(slower) / self.programs[b].seconds(faster)
        return [ratio * slowness[a] / slowness[b] for slowness in self.slowness_in_runs]

    def measure_with(self, command, *options, may_kill=True):
        """Calls a command that measures, on a machine whose speed has changed since the last."""
        chance, project = self.chance, self.project
        common = chance.gauss(0, self.drift)
        names = ("base", "team", "tiled", "late")
        slowness = {name: math.exp(common + chance.gauss(0, self.own_drift)) for name in names}
        self.slowness_in_runs.append(slowness)
        project.env.update({f"SLOWNESS_{name}": repr(value) for name, value in slowness.items()})
        counter = project.folder / "counter"
        count = counter.stat().st_size if counter.exists() else 0
        kill = may_kill and chance.random() < 0.2
        project.env["KILL_AT"] = str(count + chance.randrange(1, 60) if kill else 0)
        print(command, *options, "(may be killed)" * kill)
        process = project.start(command, "--quiet", *options)
        stdout, stderr = process.communicate()
        assert process.returncode in ((0, 1, -9) if kill else (0, 1)), stderr
        chosen = [options[-1]] if "--only" in options else names
        self.finished = chosen if process.returncode >= 0 else []
        return stdout if process.returncode >= 0 else None

    def some_options(self):
        chance = self.chance
        choices = [f"threads=1,{chance.choice(THREADS[1:])}", "threads=3", "n=1", "repeats=12"]
        if "tiled" in self.programs:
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

    def edit_a_program(self):
        name = self.chance.choice(list(self.programs))
        print("edit", name)
        self.write_program(name, self.programs[name].axes)

    def edit_the_config(self):
        config, edit = self.config, self.chance.choice(["threads", "tile", "repeats", "variant"])
        print("add", edit)
        if edit == "threads":
            config["threads"] = sorted({*config["threads"], self.chance.choice(THREADS)})
        elif edit == "tile":
            config["tuning"]["tile"] = list(TILES)
        elif edit == "repeats":
            config["repeats"] = config.get("repeats", 4) + self.chance.choice([2, 10])
        elif "late" not in self.programs:
            self.add_variant("late", self.chance.choice([(), ("threads",)]))
        self.project.configure(**config)

    def history(self):
        measuring = [self.run] * 3 + [self.tune] * 2 + [self.run_fresh]
        yield self.chance.choice([self.run, self.run, self.tune])
        for _ in range(4):
            yield self.chance.choice([self.edit_a_program, self.edit_the_config])
            yield self.chance.choice(measuring)
        yield self.finish

    def finish(self):
        self.overrides = []
        self.measure_with("run", may_kill=False)

    def has_samples(self):
        files = self.project.results.glob("*.jsonl")
        return any(b'{"type":"sample"' in file.read_bytes() for file in files)

    def copy_results(self, name):
        shutil.copytree(self.project.results, self.project.folder / name, dirs_exist_ok=True)
