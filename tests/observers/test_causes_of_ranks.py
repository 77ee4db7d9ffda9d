"""How the page splits the loss of ranks by threads. The figures are written into the record."""

import pytest
from observing import findings, named_rows, rewrite_samples
from support import shell


def shares_by_case(project):
    return {
        (int(row["ranks"]), int(row["threads"])): {
            name: int(cell[:-1]) for name, cell in row.items() if cell[-1:] == "%" and cell != "0%"
        }
        for row in named_rows(project, "Lost efficiency by cause")
    }


def hybrid_losses(project, figures, observe=("mpi", "openmp"), **settings):
    """figures(ranks, threads) gives a sample's kernel time, its ranks' mean and greatest useful
    time, their span, and its thread-seconds in teams and busy."""
    project.configure(
        variants=[shell("v", ":", "{threads}", "{ranks}", ranks="{ranks}")],
        tuning={"ranks": [1, 2]},
        threads=[1, 2],
        derive={"cpus": "ranks * threads"},
        scaling_axis="cpus",
        repeats=1,
        observe=list(observe),
        **settings,
    )
    project.call("run")

    def change(ranks, threads, sample):
        kernel, mean, most, span, teams, busy = figures(int(ranks), threads)
        sample |= {"kernel_s": kernel, "e2e_s": span + 1, "wall_s": span + 1}
        seen = {
            "mpi": {
                "rank_balance": mean / most,
                "comm_efficiency": most / span,
                "mpi_span_s": span,
            },
            "openmp": {"omp_teams_s": teams, "omp_busy_s": busy, "omp_imbalance_s": teams - busy}
            | {"parallel_s": teams / threads / int(ranks), "load_balance": busy / teams},
        }
        if "observed" in sample:
            sample["observed"] = {name: seen[name] for name in observe}

    rewrite_samples(project, change, named_by="ranks")
    losses = shares_by_case(project)
    for row in project.summary():
        shares = losses[int(row["ranks"]), int(row["threads"])]
        assert shares["efficiency"] == round(100 * float(row["efficiency"]))
        assert sum(shares.values()) == pytest.approx(100, abs=1)
    return losses


def idle_threads_and_uneven_ranks(ranks, threads):
    """One thread of each team works. Of two ranks one has 75% of the work, and both then talk."""
    span = 1 if ranks == 1 else 1.25
    return span, 1 / ranks, 1 if ranks == 1 else 0.75, span, threads, 1


def test_ranks_and_threads_are_held_against_one_reference(project):
    assert hybrid_losses(project, idle_threads_and_uneven_ranks) == {
        (1, 1): {"efficiency": 100},
        (1, 2): {"efficiency": 50, "imbalance": 50},
        (2, 1): {"efficiency": 40, "rank imbalance": 20, "communication": 40},
        (2, 2): {"efficiency": 20, "imbalance": 20, "rank imbalance": 20, "communication": 40},
    }
    said = " ".join(findings(project))
    assert "spend in MPI (40%). Even its busiest" in said and "imbalance that moves" in said


@pytest.mark.parametrize(
    ("observer", "expected"),
    [
        ("openmp", {"efficiency": 20, "imbalance": 20, "not seen": 60}),
        ("mpi", {"efficiency": 20, "rank imbalance": 20, "communication": 40, "not seen": 20}),
    ],
)
def test_what_only_the_other_observer_could_see_is_not_named(project, observer, expected):
    assert hybrid_losses(project, idle_threads_and_uneven_ranks, [observer])[2, 2] == expected
    said = " ".join(findings(project))
    assert "serial" not in said and ("takes the mpi observer" in said) == (observer == "openmp")


def test_starting_mpi_is_a_cause_if_its_time_is_ranked(project):
    losses = hybrid_losses(project, idle_threads_and_uneven_ranks, measure="e2e")
    expected = {"efficiency": 44, "rank imbalance": 11, "communication": 22, "start-up": 22}
    assert losses[2, 1] == expected


def test_time_outside_mpi_is_not_all_put_down_to_mpi(project):
    def short_and_even(ranks, threads):
        span = 0.1 / ranks / threads
        return span, span, span, span, 0.1, 0.1

    hybrid_losses(project, short_and_even, measure="e2e")
    assert "whatever the program or a script does" in " ".join(findings(project))


def test_ranks_that_wait_only_in_finalize_have_no_costliest_call(project):
    def change(ranks, threads, sample):
        sample |= {"e2e_s": 1, "wall_s": 1}
        seen = {"mpi_s": 1e-6, "rank_balance": 1 / int(ranks), "comm_efficiency": 1}
        calls = [{"name": "MPI_Comm_rank", "calls": 2, "s": 2e-6}]
        if "observed" in sample:
            sample["observed"] = {"mpi": seen | {"mpi_span_s": 1, "calls": calls}}

    variants = [shell("v", ":", "{ranks}", ranks="{ranks}")]
    project.configure(
        variants=variants, tuning={"ranks": [1, 2]}, scaling_axis="ranks", repeats=1, observe="mpi"
    )
    project.call("run")
    rewrite_samples(project, change, named_by="ranks")
    (finding,) = [text for text in findings(project) if "largest cause" in text]
    assert "imbalance between its ranks" in finding and "costliest" not in finding


def test_waiting_that_may_be_in_an_untimed_set_up_is_not_blamed(project):
    def rank_0_reads_first(ranks, threads):
        return 1, 1 + 3 / ranks, 4, 4, ranks * threads, ranks * threads

    losses = hybrid_losses(project, rank_0_reads_first, ["mpi"])
    assert losses[2, 1] == {"efficiency": 50, "not seen": 50}
    assert any("untimed part" in text for text in findings(project))


def test_a_call_inside_a_region_is_counted_once(project):
    def talks_in_its_region(ranks, threads):
        useful = 1 / ranks / threads
        span = useful + 0.25 * (ranks > 1)
        return span, useful, useful, span, span * ranks * threads, 1 + (span - useful) * ranks

    losses = hybrid_losses(project, talks_in_its_region)
    assert losses[2, 2] == {"efficiency": 50, "communication": 50}


def test_work_that_each_rank_repeats_outside_its_regions_idles_only_its_other_threads(project):
    def repeats_most(ranks, threads):
        span = 0.8 + 0.2 / ranks / threads
        return span, span, span, span, 0.2, 0.2

    losses = hybrid_losses(project, repeats_most)
    assert losses[1, 2] == {"efficiency": 56, "serial part": 44}
    assert losses[2, 1] == {"efficiency": 56, "slower work": 44}
    assert losses[2, 2] == {"efficiency": 29, "serial part": 47, "slower work": 24}


def test_ranks_of_one_thread_have_no_serial_part(project):
    def change(ranks, threads, sample):
        sample |= {"e2e_s": 1, "wall_s": 1}
        if "observed" in sample:
            sample["observed"] = {
                "mpi": {"rank_balance": 1, "comm_efficiency": 1, "mpi_span_s": 1},
                "openmp": {"omp_teams_s": 0.2, "omp_busy_s": 0.2, "omp_imbalance_s": 0}
                | {"parallel_s": 0.2 / int(ranks), "load_balance": 1},
            }

    project.configure(
        variants=[shell("v", ":", "{ranks}", ranks="{ranks}")],
        tuning={"ranks": [1, 2]},
        scaling_axis="ranks",
        repeats=1,
        observe=["mpi", "openmp"],
    )
    project.call("run")
    rewrite_samples(project, change, named_by="ranks")
    (finding,) = [text for text in findings(project) if "largest cause" in text]
    assert "getting slower (50%)" in finding and "they repeat work" in finding
