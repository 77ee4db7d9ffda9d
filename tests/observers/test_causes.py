"""What the page says of poor scaling. The samples' figures are written into the record, since a
loaded machine would blur real ones; tests/bench/observers.py has real programs."""

import pytest
from observing import add_threads_on_another_day, findings, rewrite_samples, table_rows
from support import shell

# With 4 threads, of a program that takes 1 s with one: its time, and the thread-seconds in teams,
# busy, idle from imbalance and locked out.
PROGRAMS = {
    "balanced": (0.255, 1.02, 1.0, 0.01, 0),
    "half-serial": (0.625, 0.5, 0.5, 0, 0),
    "lopsided": (0.5, 2.0, 1.0, 1.0, 0),
    "lock-bound": (1.0, 4.0, 1.0, 0, 2.9),
    "fine-grained": (0.5, 2.0, 1.0, 0, 0),
    "bandwidth-bound": (0.75, 3.0, 3.0, 0, 0),
}


def set_figures(variant, threads, sample):
    alone = 0.5 if variant == "half-serial" else 1.0
    seconds, *thread_seconds = PROGRAMS[variant] if threads == 4 else (1.0, alone, alone, 0, 0)
    sample |= {"wall_s": seconds, "e2e_s": seconds, "user_s": threads * seconds, "sys_s": 0}
    teams, busy, imbalance, _ = thread_seconds
    names = ["omp_teams_s", "omp_busy_s", "omp_imbalance_s", "omp_locks_s"]
    if "observed" in sample:
        sample["observed"]["openmp"] = dict(zip(names, thread_seconds, strict=True)) | {
            "parallel_s": teams / threads,
            "load_balance": busy / (busy + imbalance),
            "omp_regions": 5000,
        }


def sweep_of_all(project):
    variants = [shell(name, f": {name}", "{threads}") for name in PROGRAMS]
    project.configure(variants=variants, threads=[1, 4], repeats=1, observe="openmp")
    project.call("run")


def causes_named(project):
    named = [finding for finding in findings(project) if "largest cause" in finding]
    return {name: text for name in PROGRAMS for text in named if f" {name} loses" in text}


def test_each_program_gets_its_own_cause_and_a_balanced_one_none(project):
    sweep_of_all(project)
    rewrite_samples(project, set_figures)
    expected = {
        "half-serial": ("serial part (60%)", "outside its parallel regions"),
        "lopsided": ("load imbalance (50%)", "schedule(dynamic)", "single or master"),
        "lock-bound": ("waiting (75%)", "locks"),
        "fine-grained": ("waiting (50%)", "5000 regions"),
        "bandwidth-bound": ("getting slower (67%)", "memory bandwidth"),
    }
    named = causes_named(project)
    assert named.keys() == expected.keys()
    for name, phrases in expected.items():
        assert all(phrase in named[name] for phrase in phrases), named[name]
    for row in table_rows(project, "Lost efficiency by cause"):
        assert sum(float(cell.rstrip("%")) for cell in row[3:8]) == pytest.approx(100, abs=1)
    assert "imbalance" in (project.reports / "lost-efficiency.gp").read_text()


@pytest.mark.parametrize("slowness", [0.75, 1.3])
def test_a_thread_count_that_is_added_later_has_the_same_causes(project, slowness):
    variants = [shell("half-serial", ":", "{threads}")]
    project.configure(variants=variants, threads=[1, 4], repeats=6, observe="openmp")
    add_threads_on_another_day(project, set_figures, slowness)
    assert "serial part (60%)" in causes_named(project)["half-serial"]


@pytest.mark.parametrize("edited", ["balanced", "lopsided"])
def test_a_cause_is_stale_if_its_own_program_has_changed(project, edited):
    """The balanced program is the baseline, on which no other's cause rests."""

    def configure(edited=None):
        names = ("balanced", "lopsided")
        variants = [shell(it, f": {it} {it == edited}", "{threads}") for it in names]
        project.configure(variants=variants, threads=[1, 4], repeats=1, observe="openmp")

    configure()
    project.call("run")
    configure(edited)
    rewrite_samples(project, set_figures)
    assert ("stale" in causes_named(project)["lopsided"]) == (edited == "lopsided")
    for title in ("Lost efficiency by cause", "Scaling, point by point", "OpenMP regions"):
        stale = [row[0] for row in table_rows(project, title) if row[-1] == "old-version"]
        assert stale == [edited] * 2


def test_a_tuning_that_loses_for_another_cause_is_named_beside_the_fastest(project):
    variant = shell("v", ":", "{threads}", "{like}")
    like = ["balanced", "lopsided", "bandwidth-bound"]
    project.configure(
        variants=[variant], threads=[1, 4], tuning={"like": like}, repeats=1, observe="openmp"
    )
    project.call("run")
    rewrite_samples(project, set_figures)
    (named,) = [finding for finding in findings(project) if "largest cause" in finding]
    assert "bandwidth-bound" in named
    assert "getting slower (67%)" in named
    assert "bandwidth-bound" in (project.reports / "lost-efficiency-2.gp").read_text()


def cause_of(project, change, **settings):
    """The findings on why one program scales badly, with `change` applied to its samples."""
    variant = shell("v", "echo rate 1", "{threads}", **settings.pop("variant", {}))
    project.configure(variants=[variant], threads=[1, 4], repeats=1, observe="openmp", **settings)
    project.call("run")
    rewrite_samples(project, lambda _, threads, sample: change(threads, sample))
    return [text for text in findings(project) if "largest cause" in text or "be seen" in text]


@pytest.mark.parametrize(("regions", "busy_alone_s"), [(120, 1.0), (20000, 0.1)])
def test_regions_are_not_blamed_for_waits_that_starting_them_cannot_explain(
    project, regions, busy_alone_s
):
    """Each wait is either far too long, or there with one thread too."""

    def sleeping(threads, sample):
        set_figures("fine-grained", threads, sample)
        figures = sample.get("observed", {}).get("openmp", {})
        figures |= {"omp_regions": regions, "omp_busy_s": busy_alone_s}

    (finding,) = cause_of(project, sleeping)
    assert "waiting (50%)" in finding
    assert "Fewer" not in finding
    assert "cannot tell which" in finding


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "kernel efficiency, and the largest cause is load imbalance (50%)"),
        ({"variant": {"kernel_from": "openmp"}}, "largest cause is load imbalance (50%)"),
        ({"measure": "e2e"}, "end-to-end efficiency, and the largest cause is its serial part"),
    ],
)
def test_a_serial_verifier_is_a_cause_only_if_its_time_is_ranked(project, settings, expected):
    def verified(threads, sample):
        set_figures("lopsided", threads, sample)
        seconds = sample["e2e_s"]
        sample |= {"kernel_s": seconds, "e2e_s": seconds + 3, "wall_s": seconds + 3}

    (finding,) = cause_of(project, verified, **settings)
    assert expected in finding


def test_regions_outside_the_ranked_time_leave_the_cause_unknown(project):
    def verified_in_parallel(threads, sample):
        set_figures("half-serial", threads, sample)
        sample["kernel_s"] = 0.01

    (finding,) = cause_of(project, verified_in_parallel)
    assert "kernel efficiency could not be seen" in finding
    assert not table_rows(project, "Lost efficiency by cause")


@pytest.mark.parametrize(("gain", "expected"), [(2, "imbalance (50%)"), (1.2, "could not be seen")])
def test_a_rate_is_explained_only_by_a_time_that_scales_as_it_does(project, gain, expected):
    def rated(threads, sample):
        set_figures("lopsided", threads, sample)
        sample["metrics"] = {"rate": gain if threads == 4 else 1}

    metrics = {"rate": {"regex": "rate (.*)", "unit": "GB/s", "better": "higher"}}
    (finding,) = cause_of(project, rated, variant={"metrics": metrics}, measure="rate")
    assert expected in finding


def test_no_cause_is_named_unless_the_timed_samples_scale_badly_too(project):
    def slow_only_when_observed(variant, threads, sample):
        set_figures(variant if "observed" in sample else "balanced", threads, sample)

    sweep_of_all(project)
    rewrite_samples(project, slow_only_when_observed)
    assert not causes_named(project)


def test_waiting_that_only_the_observed_samples_have_is_not_named(project):
    def held_up_when_observed(threads, sample):
        set_figures("lopsided", threads, sample)
        if threads == 4 and "observed" in sample:
            sample |= {"wall_s": 1, "e2e_s": 1}
            sample["observed"]["openmp"] |= {"parallel_s": 1, "omp_teams_s": 4}

    (finding,) = cause_of(project, held_up_when_observed)
    assert "could not be seen: its observed samples scale worse" in finding


def test_load_on_the_observed_samples_alone_is_mentioned(project):
    def loaded_when_observed(threads, sample):
        set_figures("fine-grained", threads, sample)
        sample["flags"] = ["other-load"] * ("observed" in sample)

    (finding,) = cause_of(project, loaded_when_observed)
    assert "Other work on the machine" in finding
    assert table_rows(project, "Lost efficiency by cause")[-1][-1] == "other-load"


@pytest.mark.parametrize(
    ("user_s", "sys_s", "flags", "expected"),
    [
        (3.9, 0.1, [], []),
        (1.0, 3.0, [], ["System time is 75%"]),
        (1.0, 0.0, [], ["CPUs are idle for 75%"]),
        (1.0, 0.0, ["other-load"], []),
    ],
)
def test_system_time_and_idle_cpus_are_findings(project, user_s, sys_s, flags, expected):
    project.configure(variants=[shell("v", ":", "{threads}")], threads=[4], repeats=1)
    project.call("run")
    times = {"wall_s": 1, "e2e_s": 1, "user_s": user_s, "sys_s": sys_s, "flags": flags}
    rewrite_samples(project, lambda variant, threads, sample: sample.update(times))
    about_cpus = [text for text in findings(project) if "System time" in text or "idle" in text]
    assert [text[: text.index("%") + 1] for text in about_cpus] == expected


@pytest.mark.parametrize("flags", [[], ["other-load"]])
def test_an_efficiency_above_100_percent_says_if_its_samples_were_disturbed(project, flags):
    def slow_alone(variant, threads, sample):
        seconds = 1.3 if threads == 1 else 0.25
        sample.update(wall_s=seconds, e2e_s=seconds, flags=flags if threads == 1 else [])

    project.configure(variants=[shell("v", ":", "{threads}")], threads=[1, 4], repeats=6)
    project.call("run")
    rewrite_samples(project, slow_alone)
    (finding,) = [text for text in findings(project) if "130% efficiency" in text]
    assert ("were disturbed" in finding) == bool(flags)


def test_idling_beside_a_single_block_is_a_serial_part(project):
    def mostly_single(threads, sample):
        set_figures("lopsided", threads, sample)
        figures = sample.get("observed", {}).get("openmp", {})
        figures["omp_single_s"] = 0.8 * (threads > 1)

    (finding,) = cause_of(project, mostly_single)
    assert "serial part (40%)" in finding and "in a single or master block" in finding
    assert "schedule(dynamic)" not in finding
