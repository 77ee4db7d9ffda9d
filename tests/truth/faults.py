"""A random sweep of a real program with a planted fault, which keeps its own account of its time,
and the things that users do to it."""

import json
import random
import re
import time
from pathlib import Path

from launchers import AS_ROOT, QUICK_START, Mpi, own_account
from observers.observing import HERE, compile_to

SOURCE = Path(__file__).with_name("faulty.c")
# The script tells in the program's own words which edition it is, and whether it is observed.
SCRIPT = """#!/bin/sh
echo "edition={edition} slowness=$SLOWNESS observed=$((${{#SWEEPBENCH_TRACER_FOLDER}} > 0))"
exec "${{0%/*}}/{command}
"""


class Account:
    """What the program said of itself in one stored sample."""

    def __init__(self, sample, workers, run):
        self.sample, self.workers, self.run, self.printed = sample, workers, run, sample["stdout"]
        self.said = {key: float(it) for key, it in re.findall(r"(\w+)=(\S+)", self.printed)}
        self.edition, self.is_observed = int(self.said["edition"]), self.said["observed"]
        self.is_timed = not self.is_observed and sample.get("role") != "control"


class History:
    def __init__(self, project, seed, observers, faults):
        self.project, self.observers, self.faults = project, observers, list(faults)
        self.chance = random.Random(seed)
        self.edition, self.fault_of = 0, {}
        self.counts = self.chance.sample([1, 2, 3], 3)
        self.config = self.first_config() | {"observe": list(observers)}
        self.set_counts(self.counts[:2])
        self.edit()
        project.env.update(HWLOC_SYNTHETIC="pack:1 core:8 pu:1", SLOWNESS="1")

    def install(self, command):
        script = SCRIPT.format(edition=self.edition, command=command)
        self.project.write("solver", script, executable=True)

    def stored(self):
        return sum(path.read_text().count('{"type":"sample"') for path in self.record_files())

    def accounts(self):
        files = {
            path: map(json.loads, path.read_text().splitlines()) for path in self.record_files()
        }
        lines = [(path, line) for path, own in files.items() for line in own]
        cases = {line["key"]: line["values"] for _, line in lines if line["type"] == "case"}
        return [
            Account(line, int(cases[line["key"]][self.axis]), run=path)
            for path, line in lines
            if line["type"] == "sample" and line["status"] == "ok"
        ]

    def record_files(self):
        return self.project.results.glob("*.jsonl")

    # The steps of a history.

    def edit(self):
        self.edition += 1
        self.fault_of[self.edition] = fault = self.faults.pop(0)
        print("plant", fault)
        self.plant(fault)

    def add_a_count(self):
        print("add", self.counts[2], "to", self.counts[:2])
        self.set_counts(self.counts)
        if self.has_controls:
            self.project.env["SLOWNESS"] = str(self.chance.choice([0.8, 1.25]))

    def run(self):
        self.project.call("run", "--quiet")

    def interrupt(self):
        wanted = self.stored() + self.chance.randint(1, 2 * self.config["repeats"])
        print("interrupt at sample", wanted)
        process = self.project.start("run", "--quiet")
        while process.poll() is None and self.stored() < wanted:
            time.sleep(0.02)
        process.terminate()
        process.communicate()

    def steps(self):
        yield self.run
        changes = self.chance.sample([self.edit, self.add_a_count], 2)
        interrupted = self.chance.choice(changes)
        for change in changes:
            yield change
            if change == interrupted:
                yield self.interrupt
            yield self.run


class Threads(History):
    axis = "threads"

    def __init__(self, project, seed, observers, faults, kernel_from=None):
        self.kernel_from, self.lines_of = kernel_from, {}
        self.has_controls = "openmp" in observers and not kernel_from
        super().__init__(project, seed, observers, faults)

    def first_config(self):
        variant = {"name": "solver", "command": ["./solver", "{threads}"]}
        variant["env"] = {"OMP_WAIT_POLICY": "passive", "OMP_PROC_BIND": "false"}
        if self.kernel_from:
            variant["kernel_from"] = self.kernel_from
            variant["metrics"] = {"ms": {"formula": "kernel_s * 1e3"}}
        else:
            variant["metrics"] = {"kernel": {"regex": r"took_s=(\S+)"}}
        return {"variants": [variant], "repeats": 4 if self.has_controls else 3}

    def set_counts(self, counts):
        self.project.configure(**self.config, threads=sorted(counts))

    def plant(self, fault):
        # A profile needs 0.15 s in the three samples of a case.
        whole_s = 0.05 if "profile" not in self.observers else 0.12
        share = self.chance.uniform(0.6, 0.8) * bool(fault)
        times = {"SERIAL_S": "serial", "UNEVEN_S": "imbalance", "LOCKED_S": "waiting"}
        values = {name: whole_s * share * (fault == it) for name, it in times.items()}
        values |= {"EVEN_S": whole_s * (1 - share), "SKEW": self.chance.uniform(3, 4.5)}
        head = "".join(f"#define {name} {value:f}\n" for name, value in values.items())
        # No two editions have a line in common.
        text = head + "\n" * 1000 * self.edition + SOURCE.read_text()
        marks = (re.search(r"/\* (\S+) \*/$", line) for line in text.splitlines())
        self.lines_of[self.edition] = {m[1]: str(n) for n, m in enumerate(marks, 1) if m}
        source = self.project.write(SOURCE.name, text)
        flags = ("-g", "-D_GNU_SOURCE", "-fopenmp", "-lm")
        compile_to(self.project.folder / "faulty", "gcc", source, *flags)
        self.install('faulty" "$@"')

    def seconds(self, account):
        """The time by which the case is ranked, by the program's own clock."""
        return account.said["around_s" if self.kernel_from else "took_s"]

    def doubt_of_split(self, *accounts):
        """If the observer's regions are shorter than the program's, the rest is serial."""
        return sum(1 - it.said["inside_s"] / it.said["around_s"] for it in accounts)

    def bounds(self, account):
        """The least and the most that each of the observer's figures can be."""
        said = account.said
        balance = said["busy_s"] / account.workers / said["most_busy_s"]
        regions = 1 + (self.fault_of[account.edition] in ("imbalance", "waiting"))
        return {
            "parallel_s": (said["inside_s"] - 1e-5, said["around_s"] + 1e-5),
            "load_balance": (balance - 0.02, balance + 0.02),
            "omp_regions": (regions, regions),
        }

    def thread_seconds(self, account):
        said, threads = account.said, account.workers
        return {
            "serial part": threads * (self.seconds(account) - said["around_s"]),
            "imbalance": said["imbalance_s"],
            "waiting": threads * said["around_s"] - said["busy_s"] - said["imbalance_s"],
            "slower work": said["busy_s"],
        }


class Ranks(History):
    axis, kernel_from, has_controls = "ranks", None, False

    def __init__(self, project, seed, observers, faults):
        self.mpi = Mpi("openmpi4")
        self.mpi.compile(HERE / "ranks.c", project.folder / "ranks")
        project.env.update(AS_ROOT, **QUICK_START, OMPI_MCA_rmaps_base_oversubscribe="1")
        super().__init__(project, seed, observers, faults)

    def first_config(self):
        launcher = [self.mpi.mpirun, "-n", "{ranks}"]
        variant = {"name": "solver", "launcher": launcher, "command": ["./solver"]}
        return {"variants": [variant], "scaling_axis": "ranks", "repeats": 1}

    def set_counts(self, counts):
        self.project.configure(**self.config, tuning={"ranks": sorted(counts)})

    def plant(self, fault):
        uniform = self.chance.uniform
        skew = uniform(4, 8) if fault == "rank imbalance" else uniform(1, 1.2)
        communication_ms = uniform(25, 40) if fault == "communication" else uniform(0, 8)
        self.install(f'ranks" {uniform(80, 120):f} {skew:f} {communication_ms:f}')

    def seconds(self, account):
        return account.said["kernel_s"]

    def span_s(self, account):
        return max(map(float, re.findall(r"account \S+ (\S+)", account.printed)))

    def doubt_of_split(self, *accounts):
        """Rank 0 has the timer, and under load another rank can take longer."""
        return sum(self.span_s(it) / self.seconds(it) - 1 for it in accounts)

    def bounds(self, account):
        own = own_account(account.printed)
        slack = {"mpi_s": 0.02 * self.span_s(account)}
        return {it: (own[it] - slack.get(it, 0.02), own[it] + slack.get(it, 0.02)) for it in own}

    def thread_seconds(self, account):
        own, all_s = own_account(account.printed), account.workers * self.span_s(account)
        busiest_s = all_s * own["comm_efficiency"]
        return {
            "rank imbalance": busiest_s * (1 - own["rank_balance"]),
            "communication": all_s - busiest_s,
            "slower work": busiest_s * own["rank_balance"],
        }
