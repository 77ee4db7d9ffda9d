"""Real programs with planted faults go through random histories under the observers.

What the observers say is held against what the program said of itself in the very same samples, so
load on the machine is part of the truth. SWEEPBENCH_SEEDS=N tries more seeds than CI does.
"""

import math
import os
import re
import shutil
import statistics
import time
from collections import Counter

import pytest
from faults import Ranks, Threads
from observers.observing import findings, named_rows
from outputs import rows_of
from support import read_csv

SEEDS = int(os.environ.get("SWEEPBENCH_SEEDS", 4))

# What docs/observers.md says of a poor efficiency, and of two kinds of sample that scale alike.
POOR, ALIKE = 0.85, 0.1
# The step of CLOCK_MONOTONIC_COARSE, which Python has no name for.
TICK_S = max(0.004, time.clock_getres(6))
# A share is printed in whole percent, and a profile of 0.1 s can miss a tick at each end of a line.
SHARE_SLACK, TICK_SLACK = 0.02, 2 * TICK_S / 0.1

IN_A_SENTENCE = {
    "serial part": "its serial part",
    "imbalance": "load imbalance",
    "waiting": "waiting",
    "slower work": "the same work getting slower",
    "rank imbalance": "imbalance between its ranks",
    "communication": "time that all its ranks spend in MPI",
}
HEADINGS = {
    "load_balance": "load balance",
    "rank_balance": "rank balance",
    "comm_efficiency": "communication efficiency",
}


def history_of(project, seed):
    """The first four seeds have every observer, and show `profile` every fault and none."""
    faults = ["serial", None, "waiting", "imbalance"]
    turn = seed // 4
    first, second, third, fourth = faults[turn % 4 :] + faults[: turn % 4]
    if seed % 4 == 0:
        faults = ["rank imbalance", "communication", None] * 2
        return Ranks(project, seed, ["mpi"], faults[turn % 3 :])
    if seed % 4 == 1:
        return Threads(project, seed, ["profile"], [third, second])
    if seed % 4 == 2:
        return Threads(project, seed, ["openmp", "profile"], [first, fourth])
    return Threads(project, seed, [], [fourth, third], kernel_from="openmp")


def percent(cell):
    return float(cell.rstrip("%")) / 100


def shares_by_the_manual(first, point, efficiency):
    """Both are thread-seconds by cause. Near the border of "alike", either reading will do."""
    loss, timed_s = max(0, 1 - efficiency), sum(first.values()) / efficiency
    apart = abs(loss - max(0, 1 - sum(first.values()) / sum(point.values())))
    for are_alike in {apart < ALIKE - SHARE_SLACK, apart < ALIKE + SHARE_SLACK}:
        excess_s = 0 if are_alike else max(0, sum(point.values()) - timed_s)
        grown = {cause: max(0, point[cause] - first[cause] - excess_s) for cause in point}
        all_s = sum(grown.values())
        explained = loss if are_alike else min(loss, all_s / timed_s)
        yield {cause: all_s and explained * seconds / all_s for cause, seconds in grown.items()}


class Case:
    """A row of summary.csv, and the accounts of the last edition that was measured for it."""

    def __init__(self, history, row, accounts):
        self.row, self.workers = row, int(row[history.axis])
        accounts = [account for account in accounts if account.workers == self.workers]
        self.edition = max(account.edition for account in accounts)
        self.fault, self.is_stale = history.fault_of[self.edition], self.edition < history.edition
        self.accounts = [account for account in accounts if account.edition == self.edition]
        self.timed = [account for account in self.accounts if account.is_timed]
        self.observed = [account for account in self.accounts if account.is_observed]
        self.efficiency = float(row["efficiency"] or "nan")
        self.runs = {account.run for account in self.accounts}

    def median_observed(self):
        ordered = sorted(self.observed, key=lambda account: account.sample["e2e_s"])
        return ordered[(len(ordered) - 1) // 2]

    def mean(self, name):
        return statistics.mean(account.said[name] for account in self.observed)

    def may_look_serial(self):
        """Load can keep the shorter parts of uneven work from every tick."""
        least_s = min(account.said["least_part_s"] for account in self.observed)
        return self.fault == "imbalance" and least_s < 3 * TICK_S

    def most_fault_s(self):
        as_serial_s = (self.workers - 1) * self.mean("most_busy_s")
        return max(self.mean("most_fault_s"), self.may_look_serial() * as_serial_s)


class Report:
    def __init__(self, history, tally):
        self.history, self.project, self.tally = history, history.project, tally
        self.project.start("report", "--quiet").communicate()
        rows, accounts = self.project.summary(), history.accounts()
        assert rows_of(self.project.start("table", "--format", "csv").communicate()[0]) == rows
        assert {row["status"] for row in rows} <= {"ok", "skipped"}
        cases = [Case(history, row, accounts) for row in rows if row["status"] == "ok"]
        self.cases = {case.workers: case for case in cases}
        self.first = self.cases[min(self.cases)]
        self.points = [case for case in cases if case.efficiency > 0 and case is not self.first]

    def table(self, title):
        rows = named_rows(self.project, title)
        return [(self.cases[int(row[self.history.axis])], row) for row in rows]

    def finding(self, pattern):
        """The case that the one such finding is about, and the rest of the pattern's groups."""
        for text in findings(self.project):
            if match := re.match(
                r"With (\d) \w+, solver loses (\S+) of its kernel " + pattern, text
            ):
                case = self.cases[int(match[1])]
                assert abs(percent(match[2]) - (1 - case.efficiency)) < 0.0051, text
                assert ("stale" in text) == case.is_stale, text
                return case, *match.groups()[2:]
        return None

    def drift(self, case):
        """The factor by which the efficiency takes the machine to have been slower for the case."""
        first_s, own_s = (it.workers * float(it.row["kernel_s"]) for it in (self.first, case))
        return case.efficiency * own_s / first_s

    def doubt_of_drift(self, case):
        """No shift between runs can be further from the true one than the samples are apart."""
        if len(self.first.runs | case.runs) == 1:
            return 0
        spreads = []
        for each in self.cases.values():
            times = [self.history.seconds(it) / it.said["slowness"] for it in each.accounts]
            spreads.append(math.log(max(times) / min(times)))
        return max(spreads)

    def check_timings(self):
        """Only an observer that gives the kernel time has its samples in any timing."""
        for case in self.cases.values():
            assert int(case.row["samples"]) == len(case.timed), case.row
            e2e_s = statistics.median(account.sample["e2e_s"] for account in case.timed)
            assert math.isclose(float(case.row["e2e_s"]), e2e_s), case.row
            if self.history.kernel_from:
                assert case.row["kernel_s"] == case.row["parallel_s"], case.row
                if case.row["kernel_s"]:
                    assert math.isclose(float(case.row["ms"]), 1e3 * float(case.row["kernel_s"]))
            else:
                kernel_s = statistics.median(map(self.history.seconds, case.timed))
                assert math.isclose(float(case.row["kernel_s"]), kernel_s), case.row

    def check_efficiencies(self):
        for case in self.points:
            assert case.edition == self.first.edition, case.row
            assert case.row["efficiency_of"] == "kernel_s", case.row
            if self.first.runs == case.runs and len(case.runs) == 1:
                assert math.isclose(self.drift(case), 1), case.row
        for case, row in self.table("Scaling, point by point"):
            if case in self.points:
                assert abs(percent(row["efficiency"]) - case.efficiency) < 0.0051, row
                assert ("old-version" in row.get("notes", "")) == case.is_stale, row

    def check_figures(self, title):
        """A figure is the median of the observed samples, in summary.csv and on the page."""
        on_page = dict(self.table(title))
        assert on_page.keys() == {case for case in self.cases.values() if case.observed}
        for case, row in on_page.items():
            assert ("old-version" in row.get("notes", "")) == case.is_stale, row
            bounds = [self.history.bounds(account) for account in case.observed]
            for column in bounds[0]:
                least, most = (
                    statistics.median(it[column][end] for it in bounds) for end in (0, 1)
                )
                assert least <= float(case.row[column]) <= most, (column, case.row)
                self.tally["figures"] += 1
            for column in bounds[0].keys() & HEADINGS.keys():
                assert abs(float(row[HEADINGS[column]]) - float(case.row[column])) < 0.00051, row

    def true_shares(self, case):
        """The least and the most that each cause can have of the case's lost efficiency."""
        pair = self.first.median_observed(), case.median_observed()
        first, point = map(self.history.thread_seconds, pair)
        readings = []
        for step in range(-4, 5):
            drift = self.drift(case) * math.exp(step / 4 * self.doubt_of_drift(case))
            then = {cause: drift * seconds for cause, seconds in first.items()}
            readings += shares_by_the_manual(then, point, case.efficiency)
        slack = SHARE_SLACK + self.history.doubt_of_split(*pair)
        by_cause = {cause: [shares[cause] for shares in readings] for cause in point}
        return {cause: (min(it) - slack, max(it) + slack) for cause, it in by_cause.items()}

    def check_split(self):
        table = {}
        for case, row in self.table("Lost efficiency by cause"):
            assert ("old-version" in row.get("notes", "")) == case.is_stale, row
            shares = {name: percent(cell) for name, cell in row.items() if cell.endswith("%")}
            if case is self.first:
                continue
            assert abs(shares.pop("efficiency") - case.efficiency) < 0.0051, row
            lost = max(0, 1 - case.efficiency)
            assert (
                abs(sum(shares.values()) - lost) < 0.005 * sum(map(bool, shares.values())) + 0.011
            )
            for cause, (least, most) in self.true_shares(case).items():
                assert least <= shares[cause] <= most, (cause, least, most, row)
                self.tally["shares"] += 1
                self.tally["shares known within 5 points"] += most - least <= 0.1
            table[case] = shares
        seen = {case for case in self.points if case.observed and self.first.observed}
        assert table.keys() == seen
        found = self.finding(r"efficiency, and the largest cause is (.*?) \((\S+)\)")
        if found:
            case, words, share = found
            (cause,) = (cause for cause, it in IN_A_SENTENCE.items() if it == words)
            assert case.efficiency < POOR and table[case][cause] == max(table[case].values())
            assert abs(percent(share) - table[case][cause]) < 0.0051
        elif seen:
            last = max(seen, key=lambda case: case.workers)
            named = [share for cause, share in table[last].items() if cause != "not seen"]
            assert last.efficiency >= POOR or max(named) <= max(0.1, table[last].get("not seen", 0))

    def true_share_of_fault(self, case):
        """What the fault's thread-seconds have grown by, as a share of those of the timed samples.
        If the observed samples lose more than those, all their lines share the timed loss."""
        first, doubt = self.first, self.doubt_of_drift(case)
        low, high = (self.drift(case) * math.exp(sign * doubt) for sign in (-1, 1))
        least_s = case.mean("least_fault_s") - high * first.most_fault_s()
        most_s = case.most_fault_s() - low * first.mean("least_fault_s")
        timed_s = first.workers * first.mean("took_s") / case.efficiency
        all_lost_s = case.mean("most_lost_s") - low * first.mean("least_fault_s")
        all_lost_s += max(0, case.mean("cpu_s") - low * first.mean("cpu_s"))
        least = least_s / max(high * timed_s, all_lost_s / (1 - case.efficiency))
        return least - TICK_SLACK, max(0, most_s) / (low * timed_s) + TICK_SLACK

    def check_lines_of(self, case, rows):
        lines = self.history.lines_of[case.edition]
        had_load = any(
            "other-load" in it.sample.get("flags", ()) for it in case.observed + self.first.observed
        )
        for row in rows:
            assert ("old-version" in row["flags"]) == case.is_stale, row
            assert "other-load" in row["flags"] or not had_load, row
            if row["file"].endswith("faulty.c"):
                assert int(row["line"] or lines["even"]) // 1000 == case.edition, row
                assert row["line"] != lines["set-up"] or float(row["share"]) < TICK_SLACK, row
        if case not in self.points or case.efficiency >= POOR:
            assert not rows
            self.tally["cases without a cause"] += case in self.points
            return
        assert sum(float(row["share"]) for row in rows) <= 1 - case.efficiency + 1e-9
        if not case.fault or min(len(case.observed), len(self.first.observed)) < 3:
            return
        least, most = self.true_share_of_fault(case)
        kinds = {case.fault, "serial"} if case.may_look_serial() else {case.fault}
        own = [row for row in rows if row["line"] == lines[case.fault] and row["cause"] in kinds]
        share = sum(float(row["share"]) for row in own)
        # Some ticks find the line while it reads the clock.
        in_clock = sum(float(row["share"]) for row in rows if row["function"] == "read_clock")
        assert least - in_clock <= share <= most, (least, most, rows)
        self.tally["lines"] += 1
        if least - in_clock > (1 - case.efficiency) / 2:
            assert rows[0] in own, rows
            self.tally["lines that must be first"] += 1

    def check_lines(self):
        rows = read_csv(self.project.reports / "causes.csv")
        of_case = {
            case: [row for row in rows if int(row["threads"]) == case.workers]
            for case in self.cases.values()
        }
        for case, own in of_case.items():
            self.check_lines_of(case, own)
        last = max(self.points, key=lambda case: case.workers, default=None)
        large = [row for row in of_case.get(last, []) if float(row["share"]) >= 0.005][:8]
        on_page = self.table("The lines that cost most efficiency")
        if self.cases[max(self.cases)] is not last:
            return
        for (case, shown), row in zip(on_page, large, strict=True):
            assert case is last and shown.get("notes", "") == row["flags"], shown
            assert row["function"] in shown["where"] and row["line"] in shown["where"], shown
            assert abs(percent(shown["share"]) - float(row["share"])) < 0.0051, shown
        if found := self.finding(r"efficiency: (\S+) to [a-z ]+ in (\S+)"):
            by_function = Counter()
            for row in of_case[last]:
                by_function[row["function"], row["cause"]] += float(row["share"])
            (((function, _), share),) = by_function.most_common(1)
            assert found[0] is last and found[2].rstrip(".,") == function
            assert abs(percent(found[1]) - share) < 0.0051
        assert found or not large or float(large[0]["share"]) < 0.02

    def check_all(self):
        observers = {*self.history.observers, self.history.kernel_from}
        self.check_timings()
        if "mpi" in observers:
            self.check_figures("MPI ranks")
        if "openmp" in observers:
            self.check_figures("OpenMP regions")
        # Until each case has a kernel time from its observer, the curve is of end-to-end times.
        if not all(case.row["kernel_s"] for case in self.cases.values()):
            return
        self.check_efficiencies()
        if observers & {"mpi", "openmp"}:
            self.check_split()
        if "profile" in observers:
            self.check_lines()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_observers_tell_what_the_program_does(project, seed):
    history, tally = history_of(project, seed), Counter()
    for step in history.steps():
        step()
        report = Report(history, tally)
        report.check_all()
    assert len(report.points) == 2
    assert all(case.observed and not case.is_stale for case in report.cases.values())
    print("checked:", dict(tally))


def test_another_clock_for_the_kernel_is_no_change_of_the_program(project):
    history = Threads(project, 0, [], ["serial"])
    history.run()
    shutil.copytree(project.results, project.folder / "old")
    history.config["variants"][0]["kernel_from"] = "openmp"
    history.set_counts(history.counts[:2])
    history.run()
    for sides in (("old", "sweep.json"), ("sweep.json", "old")):
        changes = rows_of(project.call("compare", *sides, "--format", "csv").stdout)
        assert {(row["time"], float(row["ratio"])) for row in changes} == {("end-to-end", 1)}
