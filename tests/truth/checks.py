"""What must hold of every output, whatever has been done to the sweep.

summary.csv is held against the truth, and every other output against summary.csv.
"""

import json
import math
import re
import shutil
import statistics
from collections import Counter, defaultdict

from outputs import Figure, case_of, figure_of, findings_of, printed_in, rows_of, series_of
from support import Project, read_csv
from world import AXES, LABELS


class Coverage:
    """Counts the intervals that hold the truth, by the kind of figure."""

    def __init__(self):
        self.intervals, self.held = Counter(), Counter()
        self.seen = set()

    def count(self, kind, figure, truths):
        """Where the drift differs between programs, the ratio in any of the runs is a true one."""
        if figure.lo is None or figure.lo == figure.hi or (kind, figure) in self.seen:
            return
        self.seen.add((kind, figure))
        self.intervals[kind] += 1
        self.held[kind] += any(figure.lo <= truth <= figure.hi for truth in truths)
        # However unlucky the noise, no interval misses by four times its own width.
        miss = min(max(math.log(figure.lo / t), math.log(t / figure.hi)) for t in truths)
        assert miss < 0.05 + 4 * math.log(figure.hi / figure.lo), (kind, figure, truths)


def is_trusted(row):
    return "old-version" not in row["flags"] and "files-unknown" not in row["flags"]


class Report:
    def __init__(self, world, coverage):
        self.world, self.project, self.coverage = world, world.project, coverage
        self.speedup = f"{world.measure}_speedup"
        self.measure = "kernel_s" if world.measure == "kernel" else world.measure
        self.means = []  # those of suite.csv, once it has been checked
        self.ask("report", "--quiet")
        self.rows = self.project.summary()
        self.by_case = {case_of(row): row for row in self.rows}
        self.ok = [row for row in self.rows if row["status"] == "ok"]
        self.current = [row for row in self.ok if is_trusted(row)]

    def ask(self, command, *options, sources=("sweep.json",)):
        process = self.project.start(command, *sources, *self.world.overrides, *options)
        stdout, stderr = process.communicate()
        assert process.returncode in (0, 1), stderr
        return stdout

    def exported(self, kind):
        return json.loads(self.ask("export", "--format", kind) or "[]")

    def problem_of(self, row):
        return tuple(str(row[axis]) for axis in self.world.problem_axes)

    def baseline_of(self, row):
        bases = [
            base
            for base in self.rows
            if base["variant"] == "base" and self.problem_of(base) == self.problem_of(row)
        ]
        matched = [base for base in bases if base["threads"] == row["threads"]]
        return (matched if self.world.matched and row["threads"] else bases)[0]

    def true_speedups(self, row):
        return self.world.true_ratios(self.baseline_of(row), row)

    def figures(self, *columns):
        return [figure for row in self.rows for c in columns if (figure := figure_of(row, c))]

    def check_samples(self):
        """A current case has only samples of today's program, and its time is their median."""
        samples = defaultdict(list)
        for sample in self.project.samples():
            samples[case_of(sample)].append(sample)
        for row in self.current:
            own = [sample for sample in samples[case_of(row)] if sample["status"] == "ok"]
            edition = self.world.programs[row["variant"]].edition
            assert {int(sample["edition"]) for sample in own} == {edition}, row
            times = [float(sample["kernel_s"]) for sample in own if sample["kernel_s"]]
            if len(times) == int(row["samples"]):
                assert math.isclose(statistics.median(times), float(row["kernel_s"])), row

    def check_statuses(self):
        """No case that fails or is wrong has a speedup, and no other is said to fail."""
        for row in filter(is_trusted, self.rows):
            truth = self.world.true_status(row)
            if truth == "failed":
                assert row["status"] != "ok", row
            else:
                assert row["status"] != "failed" or self.world.is_overlooked(row["variant"]), row
            assert truth == "ok" or not row[self.speedup], row

    def check_doubted_builds(self):
        """A case that make kept from an edit is stale once the user has cleaned."""
        for row in self.ok:
            if row not in self.current and "old-version" not in row["flags"]:
                assert self.world.homes[row["variant"]].left_over() == int(row["edition"]), row

    def check_readings(self):
        """Whatever the dialect, and however old the case, what is read is what was meant."""
        for row in self.ok:
            for column in ("kernel_s", "all_laps"):
                if row[column] and row["exactly"]:
                    assert math.isclose(float(row[column]), float(row["exactly"])), (column, row)
        for row in self.current:
            true_bytes = self.world.programs[row["variant"]].factors["bytes"]
            assert math.isclose(1024 * float(row["memory"]), true_bytes), row
            assert row["all_laps"], row

    def check_speedups(self):
        for row in self.current:
            if figure := figure_of(row, self.speedup):
                kind = "paired speedup" if self.world.paired else "speedup"
                kind += " to a precision" if self.world.precision else ""
                kind += " across runs" if "other-run" in row["flags"] else ""
                self.coverage.count(kind, figure, self.true_speedups(row))

    def check_promise(self):
        """A speedup is as precise as was asked, or else it is flagged."""
        for row in self.current:
            figure = figure_of(row, self.speedup)
            if figure and self.baseline_of(row) is not row and "search-only" not in row["flags"]:
                kept = (
                    figure.lo and figure.hi - figure.lo <= 2 * self.world.precision * figure.value
                )
                assert bool(kept) != ("imprecise" in row["flags"]), row

    def true_efficiencies(self, row):
        def size_for_one(case):
            is_grown = self.world.study == "weak" and not self.world.per_worker
            return int(case["n"]) / (int(case["threads"]) if is_grown else 1)

        def curve(case):
            return case["variant"], case.get("bench"), case.get("tile"), size_for_one(case)

        on_curve = [case for case in self.ok if case["threads"] and curve(case) == curve(row)]
        first = min(on_curve, key=lambda case: int(case["threads"]))
        gain = int(row["n"]) / int(first["n"]) * int(first["threads"]) / int(row["threads"])
        if self.world.per_worker:
            gain = 1
        is_current = first in self.current
        return [gain * ratio for ratio in self.world.true_ratios(first, row) if is_current]

    def check_figures(self):
        folder, speedups = self.project.reports, self.figures(self.speedup)
        speedups += [Figure(figure.value) for figure in speedups if figure.lo == figure.hi]
        for point in sum(series_of(folder / "speedups.dat"), []):
            assert any(point.equals(figure, 1e-5) for figure in speedups), point
        for metric, unit in self.world.units.items():
            values = [float(row[metric]) / LABELS[metric][unit] for row in self.ok if row[metric]]
            for point in sum(series_of(folder / f"{metric}.dat"), []):
                assert any(math.isclose(point.value, v, rel_tol=1e-5) for v in values), (
                    point,
                    unit,
                )
        for percent in sum(series_of(folder / "efficiencies.dat"), []):
            point = Figure(*(part and part / 100 for part in percent))
            rows = [row for row in self.ok if row["efficiency"]]
            rows = [r for r in rows if math.isclose(float(r["efficiency"]), point[0], rel_tol=1e-5)]
            assert rows, point
            is_known = len(rows) == 1 and rows[0]["efficiency_of"] == self.measure
            if is_known and rows[0] in self.current and (truths := self.true_efficiencies(rows[0])):
                self.coverage.count("efficiency", point, truths)
        for bars in series_of(folder / "means.dat"):
            means = [bar for bar in bars if not any(bar.equals(s, 1e-5) for s in speedups)]
            if means:
                assert means == bars[3:], "a mean that lacks a benchmark"
                mean = statistics.geometric_mean(bar.value for bar in bars[:3])
                assert math.isclose(means[0].value, mean, rel_tol=1e-4)

    def check_suite(self):
        for mean in read_csv(self.project.reports / "suite.csv"):
            self.means += filter(None, (figure_of(mean, c) for c in mean if c.endswith("speedup")))
            cases = [row for row in self.rows if case_of(row | {"bench": ""}) == case_of(mean)]
            covered = [row for row in cases if row[self.speedup]]
            assert int(mean["problems"]) == len(covered), mean
            assert all(row["bench"] in mean["left_out"] for row in cases if row not in covered)
            if figure := figure_of(mean, self.speedup):
                values = [float(row[self.speedup]) for row in covered]
                assert math.isclose(figure.value, statistics.geometric_mean(values)), mean
                if all(row in self.current for row in covered):
                    by_run = zip(*map(self.true_speedups, covered), strict=True)
                    self.coverage.count("mean", figure, [*map(statistics.geometric_mean, by_run)])

    def check_tables(self):
        assert rows_of(self.ask("table", "--format", "csv")) == self.rows
        columns = ",".join(self.speedup + end for end in ("", "_lo", "_hi"))
        axes = ",".join(axis for axis in AXES if axis in self.rows[0])
        pivot = self.ask("table", "--rows", f"variant,{axes}", "--show", columns, "--format", "csv")
        for row in rows_of(pivot):
            assert figure_of(row, self.speedup) == figure_of(
                self.by_case[case_of(row)], self.speedup
            )
        known = self.figures("kernel_speedup", "e2e_speedup", "rate_speedup") + self.means
        table = (self.project.reports / "speedup.md").read_text().partition("of every case")[2]
        if self.world.study != "weak":
            for printed in printed_in(table):
                assert any(printed.shows(figure) for figure in known), printed
        for finding in findings_of(self.project.reports / "index.html"):
            # This one is about the variant's best tuning, which need not be the baseline.
            if (
                finding.startswith("Start to exit")
                and "threads" in self.world.programs["base"].axes
            ):
                continue
            for printed in printed_in(finding, after=r" (?:faster than|over) base\b"):
                assert any(printed.shows(figure) for figure in known), finding
            for printed in printed_in(finding, after=r" (?:as long as|worse than) base\b"):
                assert any(printed.shows(figure.inverse()) for figure in known), finding

    def winners(self):
        best = self.exported("best")
        rows = [{"variant": item["variant"], **item["problem"], **item["tuning"]} for item in best]
        return [self.by_case[case_of(row)] for row in rows]

    def check_winners(self):
        winners = self.winners()
        in_table = [*map(case_of, rows_of(self.ask("table", "--best", "--format", "csv")))]
        for winner in winners:
            if "files-unknown" in winner["flags"]:
                continue
            assert winner["edition"] == str(self.world.programs[winner["variant"]].edition), winner
            assert case_of(winner) in in_table, winner
            rivals = [
                row
                for row in self.current
                if (row["variant"], self.problem_of(row))
                == (winner["variant"], self.problem_of(winner))
                and row["kernel_s"]
                # With a size per worker, more workers solve another problem.
                and (not self.world.per_worker or row["threads"] == winner["threads"])
            ]
            if not winner["kernel_s"]:
                assert not rivals, winner
                continue
            for rival in rivals:
                truth = self.world.true_ratios(winner, rival)[0]
                shown = float(winner["kernel_s"]) / float(rival["kernel_s"])
                if winner["variant"] in self.world.finished:
                    assert math.log(truth) < 0.01 + 4 * self.world.noise, (winner, rival)
                # A kill can leave two runs that nothing links.
                assert min(truth, shown) < 1.9, (winner, rival)
                ours, theirs = figure_of(winner, self.speedup), figure_of(rival, self.speedup)
                # Where programs drift apart, a speedup is that of one run and not of another.
                # Pairs are always of one run, so they have no flag that says which.
                is_across_runs = "other-run" in winner["flags"] + rival["flags"]
                if self.world.own_drift and (is_across_runs or self.world.paired):
                    continue
                if self.baseline_of(winner) is self.baseline_of(rival) and ours and theirs:
                    assert not (ours.lo and theirs.lo and ours.hi * 1.001 < theirs.lo), rival

    def check_exports(self):
        def named(name):
            variant, *values = name.split("/")
            given = {"variant": variant} | dict(value.split(":") for value in values)
            (row,) = (row for row in self.rows if given.items() <= row.items())
            return row

        for item in self.exported("github"):
            row = named(item["name"])
            assert math.isclose(item["value"], float(row[self.measure])), item
        results = dict(self.exported("hyperfine")).get("results", [])
        for item in results:
            assert math.isclose(item["median"], float(named(item["command"])["e2e_s"])), item
        assert {case_of(row) for row in self.current} <= {
            case_of(named(item["command"])) for item in results
        }

    def check_extrap(self):
        """A point has the times of the case that solves its problem, whose size is per worker."""
        times = defaultdict(list)
        for line in map(json.loads, self.ask("export", "--format", "extrap").splitlines()):
            if line["metric"] == "e2e_s":
                times[line["callpath"], *line["params"].items()].append(line["value"])
        for (path, *parameters), values in times.items():
            given = dict(re.findall(r"(\w+)=(\w+)", path)) | {k: str(v) for k, v in parameters}
            if self.world.study == "weak" and not self.world.per_worker and "n" in given:
                given["n"] = str(int(given["n"]) * int(given.get("threads", 1)))
            assert any(
                math.isclose(statistics.median(values), float(row["e2e_s"]))
                for row in self.ok
                if row["variant"] == path.split()[0]
                and all(row.get(axis, "") in (value, "") for axis, value in given.items())
            ), (path, parameters)

    def changes(self, *options, **sources):
        """The pairs that `compare` gives a ratio, as how many times better the new side is."""
        for change in rows_of(self.ask("compare", *options, "--format", "csv", **sources)):
            if not change["ratio"] or change["time"] != self.world.measure:
                continue
            variant = change["case"].split()[0]
            given = {"variant": variant} | dict(re.findall(r"(\w+)=(\w+)", change["case"]))
            rows = [row for row in self.current if given.items() <= row.items()]
            ratio = figure_of(change, "ratio")
            gain = ratio.inverse() if self.world.measure == "kernel" else ratio
            check_verdict(change["verdict"], gain)
            if len(rows) == 1:
                yield rows[0], gain

    def check_comparison_of_variants(self):
        variants = {row["variant"] for row in self.rows}
        for variant in sorted(variants - {"base"} if "base" in variants else ()):
            programs = self.world.programs
            is_by_baseline = "threads" not in programs["base"].axes or (
                self.world.matched and "threads" in programs[variant].axes
            )
            for row, gain in self.changes("--variants", f"base,{variant}"):
                if is_by_baseline:
                    assert gain.equals(figure_of(row, self.speedup)), row

    def check_comparison_with(self, folder, programs_then):
        """The copy is of the same sweep at an earlier time. Its drift since is no change."""
        then = rows_of(self.project.start("table", folder, "--format", "csv").communicate()[0])
        then = {case_of(row): row for row in then}
        for row, gain in self.changes(sources=(folder, "sweep.json")):
            old, new = programs_then.get(row["variant"]), self.world.programs[row["variant"]]
            if old and then.get(case_of(row), {}).get("edition") == str(old.edition):
                self.coverage.count("change", gain, [old.seconds(row) / new.seconds(row)])

    def check_side_by_side(self, folder):
        """Beside another machine, each machine has the figures that it has alone."""
        both = self.ask("table", "--format", "csv", sources=("here=sweep.json", f"there={folder}"))
        for row in rows_of(both):
            if row["machine"] == "here" and row["status"] == "ok":
                alone = self.by_case[case_of(row)]
                assert figure_of(row, self.speedup) == figure_of(alone, self.speedup), row

    def check_record_alone(self):
        """Without the programs too, the cases that pass for current are all of one edition, and
        none is read with a derived value that it did not run with."""
        process = self.project.start("table", self.project.results, "--stored", "--format", "csv")
        editions = defaultdict(set)
        for row in rows_of(process.communicate()[0]):
            if row["status"] == "ok" and is_trusted(row):
                editions[row["variant"]].add(row["edition"])
            if row["status"] == "ok" and row["all_laps"] and row["exactly"]:
                assert math.isclose(float(row["all_laps"]), float(row["exactly"])), row
        assert all(len(found) == 1 for found in editions.values()), editions

    def check_on_a_laptop(self):
        """The config and the results give the same table without the programs."""
        laptop = Project(self.project.folder / "laptop")
        shutil.copytree(self.project.results, laptop.results)
        laptop.configure(**self.world.config)
        table = laptop.start("table", "--format", "csv").communicate()[0]
        assert rows_of(table) == self.rows

    def check_same_figures_as(self, earlier, variant=None):
        def unnamed(rows):
            rows = [row for row in rows if variant in (None, row["variant"])]
            return [(case_of(r)[1:], r[self.measure], bool(r[self.speedup])) for r in rows]

        now, then = unnamed(self.current), unnamed(earlier.current)
        assert now == then, set(now) ^ set(then)

    def check_summary_of_tune(self, summary):
        winners = self.winners()
        for block in re.split(r"\n(?=\S)", summary):
            variant = re.match(r"\w*", block)[0]
            own = [row for row in winners if row["variant"] == variant]
            if best := re.search(r"^  best +(.*)", block, re.MULTILINE):
                tuning = dict(re.findall(r"(\w+)=(\w+)", best[1]))
                own = [row for row in own if tuning.items() <= row.items()]
                assert own or "old-version" in block, block
            speedups = [figure for row in own if (figure := figure_of(row, self.speedup))]
            for printed in printed_in(block, before="speedup +"):
                assert not speedups or any(map(printed.shows, speedups)), block

    def check_all(self):
        self.check_samples()
        self.check_statuses()
        self.check_doubted_builds()
        self.check_readings()
        self.check_speedups()
        if self.world.precision:
            self.check_promise()
        self.check_figures()
        if self.world.study == "suite" and (self.project.reports / "suite.csv").exists():
            self.check_suite()
        self.check_tables()
        self.check_winners()
        self.check_exports()
        self.check_extrap()
        self.check_record_alone()
        self.check_comparison_of_variants()


def check_verdict(verdict, gain):
    """A verdict agrees with the interval beside it, at the default threshold of 5%."""
    lo, hi = gain.lo or gain.value, gain.hi or gain.value
    agrees = {"faster": lo > 1, "slower": hi < 1, "no change": lo >= 1 / 1.0501 and hi <= 1.0501}
    assert agrees.get(verdict, True), (verdict, gain)
