"""What the report and `compare` make of profiles. As in test_causes.py, the figures are written
into the record."""

import pytest
from observing import add_threads_on_another_day, findings, rewrite_samples
from support import read_csv, shell


def line(function, number, **seconds):
    spent = {"serial_s": 0, "imbalance_s": 0, "waiting_s": 0, "work_s": 0} | seconds
    return {"function": function, "file": "/src/a.c", "line": str(number), **spent}


ALONE = (1.0, [line("read", 5, work_s=0.2), line("solve", 20, work_s=0.8)])
# With 4 threads: the time, and the rows.
PROGRAMS = {
    "scales": (0.26, [line("read", 5, work_s=0.2, serial_s=0.04), line("solve", 20, work_s=0.8)]),
    "mixed": (
        0.625,
        [
            line("read", 5, work_s=0.2, serial_s=0.6),
            line("solve", 20, work_s=1.05, imbalance_s=0.15),
            line("=cmd", 31, waiting_s=0.5),
        ],
    ),
    "moved": (
        0.4,
        [line("read", 5, work_s=0.2, serial_s=0.6), line("solve", 21, work_s=0.4)]
        + [line("inlined", 9, work_s=0.4)],
    ),
    "blocked": (0.5, ALONE[1]),
}


def set_figures(variant, threads, sample):
    seconds, rows = PROGRAMS[variant] if threads == 4 else ALONE
    sample |= {"wall_s": seconds, "e2e_s": seconds}
    if "observed" in sample:
        sample["observed"] = {"profile": {"sampled_cpu_s": 1, "lines": rows}}


def sweep(project, change, script=":", **config):
    """Only a case whose first observed sample saw something gets more, so each has one."""
    variants = [shell(name, script, name, "{threads}") for name in PROGRAMS]
    config = {"repeats": 1} | config
    project.configure(variants=variants, threads=[1, 4], observe="profile", **config)
    project.call("run")
    rewrite_samples(project, change)


def causes(project, variant):
    rows = [row for row in read_csv(project.reports / "causes.csv") if row["variant"] == variant]
    return [(row["cause"], row["function"], row["line"], float(row["share"])) for row in rows]


def finding(project, variant):
    return " ".join(text for text in findings(project) if f" {variant} loses" in text)


def test_the_loss_is_put_on_lines_and_adds_up(project):
    sweep(project.with_charts(), set_figures)
    assert causes(project, "mixed") == [
        ("serial", "read", "5", pytest.approx(0.24)),
        ("waiting", "'=cmd", "31", pytest.approx(0.2)),
        ("more-work", "solve", "20", pytest.approx(0.1)),
        ("imbalance", "solve", "20", pytest.approx(0.06)),
    ]
    assert finding(project, "mixed").startswith(
        "With 4 threads, mixed loses 60% of its end-to-end efficiency: 24% to serial code in read "
        "(a.c:5), 20% to waiting in =cmd (a.c:31) and 10% to slower work in solve (a.c:20)."
    )
    assert causes(project, "moved") == [("serial", "read", "5", pytest.approx(0.375))]
    assert not causes(project, "scales") and not finding(project, "scales")
    assert not causes(project, "blocked")
    assert "Where it loses 50% could not be seen" in finding(project, "blocked")
    shares = [float(row["share"]) for row in read_csv(project.reports / "causes.csv")]
    assert shares == sorted(shares, reverse=True)
    assert "read:5" in (project.reports / "causes.svg").read_text()


@pytest.mark.parametrize("slowness", [0.75, 1.3])
def test_a_thread_count_that_is_added_later_has_the_same_lines(project, slowness):
    variants = [shell("moved", ":", "{threads}")]
    project.configure(variants=variants, threads=[1, 4], repeats=6, observe="profile")
    add_threads_on_another_day(project, set_figures, slowness)
    assert causes(project, "moved") == [("serial", "read", "5", pytest.approx(0.375))]


def test_idle_time_that_only_changes_its_name_is_no_loss(project):
    """A very uneven line is serial on 2 threads. Its idle time grows by 0.3 s of 2.4, not 0.9."""
    on_two = 0.7, [line("solve", 20, work_s=0.8, serial_s=0.6)]
    on_four = 0.6, [line("solve", 20, work_s=0.8, imbalance_s=0.9), line("add", 9, waiting_s=0.7)]

    def change(variant, threads, sample):
        seconds, rows = on_four if threads == 4 else on_two
        sample |= {"wall_s": seconds, "e2e_s": seconds}
        if "observed" in sample:
            sample["observed"] = {"profile": {"sampled_cpu_s": 1, "lines": rows}}

    variants = [shell("v", ":", "{threads}")]
    project.configure(variants=variants, threads=[2, 4], repeats=1, observe="profile")
    project.call("run")
    rewrite_samples(project, change)
    assert causes(project, "v") == [
        ("waiting", "add", "9", pytest.approx(0.7 / 2.4)),
        ("imbalance", "solve", "20", pytest.approx(0.3 / 2.4)),
    ]


def test_the_shares_never_exceed_the_loss_of_the_timed_samples(project):
    def faster_when_timed(variant, threads, sample):
        set_figures(variant, threads, sample)
        if threads == 4 and "observed" not in sample:
            sample |= {"wall_s": 0.4, "e2e_s": 0.4}

    sweep(project, faster_when_timed)
    assert sum(share for *_, share in causes(project, "mixed")) == pytest.approx(0.375)


def test_what_only_the_observed_samples_lose_does_not_thin_out_a_line(project):
    def slow_to_start_when_observed(variant, threads, sample):
        set_figures(variant, threads, sample)
        if threads == 4 and "observed" in sample:
            seconds = sample["wall_s"] + 0.1
            sample |= {"wall_s": seconds, "e2e_s": seconds, "flags": ["other-load"]}

    sweep(project, slow_to_start_when_observed)
    assert causes(project, "moved") == [("serial", "read", "5", pytest.approx(0.375))]
    assert "Other work on the machine" in finding(project, "moved")
    assert {row["flags"] for row in read_csv(project.reports / "causes.csv")} == {"other-load"}


@pytest.mark.parametrize("disturbed", [1, 4])
def test_load_on_either_profile_flags_the_causes(project, disturbed):
    def with_load(variant, threads, sample):
        set_figures(variant, threads, sample)
        sample["flags"] = ["other-load"] * (threads == disturbed and "observed" in sample)

    sweep(project, with_load)
    assert "Other work on the machine" in finding(project, "moved")
    assert {row["flags"] for row in read_csv(project.reports / "causes.csv")} == {"other-load"}


def test_the_lines_of_a_stale_case_are_flagged(project):
    sweep(project, set_figures)
    variants = [shell(name, ": edited", name, "{threads}") for name in PROGRAMS]
    project.configure(variants=variants, threads=[1, 4], observe="profile", repeats=1)
    project.call("report")
    flags = [row["flags"] for row in read_csv(project.reports / "causes.csv")]
    assert flags and all("old-version" in each for each in flags)


def test_what_only_the_timed_samples_lose_is_put_on_no_line(project):
    def slower_when_timed(variant, threads, sample):
        set_figures(variant, threads, sample)
        if threads == 4 and "observed" not in sample:
            sample |= {"wall_s": 1, "e2e_s": 1}

    sweep(project, slower_when_timed)
    assert causes(project, "moved") == [("serial", "read", "5", pytest.approx(0.15))]
    assert "Another 60% was not seen" in finding(project, "moved")


def test_poor_scaling_that_has_no_profile_says_why(project):
    def out_of_reach(variant, threads, sample):
        set_figures(variant, threads, sample)
        if "observed" in sample:
            sample["observed"] = {"profile": {"gap": "it is linked statically"}}

    sweep(project, out_of_reach)
    assert "could not be seen: it is linked statically" in finding(project, "mixed")
    assert not finding(project, "scales")


def test_only_the_ranked_part_counts(project):
    def with_long_set_up(variant, threads, sample):
        set_figures(variant, threads, sample)
        sample |= {"kernel_s": sample["wall_s"], "wall_s": sample["wall_s"] + 5}
        sample["e2e_s"] = sample["wall_s"]
        if "observed" in sample and variant != "moved":
            profile = sample["observed"]["profile"]
            timed = [
                row | {f"timed_{key}": row[key] for key in row if key.endswith("_s")}
                for row in profile["lines"]
            ]
            set_up = line("set_up", 2, work_s=5, serial_s=5 * (threads - 1))
            profile |= {"timed_part_s": sample["kernel_s"], "lines": [set_up, *timed]}

    sweep(project, with_long_set_up, "echo sweepbench: kernel_s=0.000001000000")
    assert [function for _, function, *_ in causes(project, "mixed")][:2] == ["read", "'=cmd"]
    assert not causes(project, "moved")
    assert "could not be seen: that time is only a part of the run" in finding(project, "moved")
    project.call("report", "--set", "measure=e2e")
    assert causes(project, "mixed")[0][:2] == ("serial", "set_up")


def test_a_slower_machine_under_one_profile_blames_no_function(project):
    def on_a_slow_day(variant, threads, sample):
        seconds = {"read": 0.3 if variant == "moved" else 0.1, "solve": 0.9}
        slowness = 1.5 if variant == "moved" and "observed" in sample else 1
        sample |= dict.fromkeys(("wall_s", "e2e_s"), slowness * sum(seconds.values()))
        if "observed" in sample:
            rows = [line(name, 5, work_s=slowness * spent) for name, spent in seconds.items()]
            sample["observed"] = {"profile": {"sampled_cpu_s": 1, "lines": rows}}

    sweep(project, on_a_slow_day, repeats=6)
    out = project.call("compare", "--variants", "scales,moved", status=1).stdout
    assert "more in read" in out and "solve" not in out


def test_compare_says_which_lines_took_the_extra_time(project):
    sweep(project, set_figures, repeats=6)
    out = project.call("compare", "--variants", "moved,blocked", status=1).stdout
    assert "By the profiles" not in out
    out = project.call("compare", "--variants", "scales,moved", status=1).stdout
    assert "takes 140 ms more in read (a.c:5)" in " ".join(out.split())
    out = project.call("compare", "--variants", "scales,moved", "--format=md", status=1).stdout
    assert "Worse. 1 regression in 2 cases" in out.splitlines()[0] and "140 ms more" in out


def test_compare_says_why_a_profile_is_of_no_use(project):
    def short_or_unseen(variant, threads, sample):
        set_figures(variant, threads, sample)
        if variant == "scales":
            sample |= {"wall_s": 0.01, "e2e_s": 0.01}
        if variant == "mixed" and "observed" in sample:
            sample["observed"] = {"profile": {"gap": "it is linked statically"}}

    def said(variants):
        return " ".join(project.call("compare", "--variants", variants, status=1).stdout.split())

    sweep(project, short_or_unseen, repeats=6)
    assert "could not be seen. On the old side, it is too short to be sampled" in said(
        "scales,moved"
    )
    assert "On the new side, it is linked statically" in said("moved,mixed")
