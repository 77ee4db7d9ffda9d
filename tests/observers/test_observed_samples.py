"""Which samples observers take part in, and what is made of them."""

import json
import re
import shutil

import pytest
import support
from observing import GPU_COLUMNS, OPENMP_COLUMNS, compile_to, findings, gaps, roles, stored_samples
from repositories import commit
from support import BUILD, shell

THREADS = {"OMP_NUM_THREADS": "{threads}"}
IS_OBSERVED = '[ -n "$SWEEPBENCH_TRACER_FOLDER" ]'


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_to(tmp_path_factory.mktemp("causes") / "causes", "cc", "causes.c", "-fopenmp")


def parallel(program, before="", **settings):
    return shell("parallel", f"{before}\n$1 balanced 1", program, **settings)


def test_three_observed_samples_are_spread_among_the_timed_ones(project, program):
    project.configure(variants=[parallel(program)], repeats=6, observe=["openmp"])
    project.call("run")
    assert roles(project) == ["timed", "observed", "timed"] * 3
    assert project.summary()[0]["samples"] == "6"


def test_end_to_end_time_never_comes_from_observed_samples(project, program):
    variant = parallel(program, 'echo "sweepbench: kernel_s=0.01"', kernel_from="openmp")
    project.configure(variants=[variant], repeats=7)
    project.call("run")
    samples = stored_samples(project)
    timed, observed = samples[::2], samples[1::2]
    assert roles(project) == ["timed", "observed"] * 7
    assert not any("observed" in sample for sample in timed)
    row = project.summary()[0]
    assert float(row["e2e_s"]) == pytest.approx(sorted(each["e2e_s"] for each in timed)[3])
    seen = sorted(sample["observed"]["openmp"]["parallel_s"] for sample in observed)
    kernel = [float(row[column]) for column in ("kernel_s_lo", "kernel_s", "kernel_s_hi")]
    assert kernel == pytest.approx([seen[0], seen[3], seen[6]])
    assert "coarse-timer" not in row["flags"]
    exported = json.loads(project.call("export", "--format", "gbench").stdout)["benchmarks"]
    times = [each["real_time"] for each in exported if each["run_type"] == "iteration"]
    assert [time / min(times) for time in sorted(times)] == pytest.approx(
        [s / seen[0] for s in seen]
    )


def test_kernel_times_from_another_run_than_the_baselines_are_flagged(project, program):
    baseline = shell("baseline", 'echo "sweepbench: kernel_s=0.000100"')
    for settings, flagged in (({}, False), ({"kernel_from": "openmp"}, True)):
        project.configure(variants=[baseline, parallel(program, **settings)], repeats=1)
        project.call("run")
        assert ("other-run" in project.summary()[1]["flags"]) == flagged


def test_pairs_of_another_measure_do_not_keep_bisect_from_an_observers(project, program):
    hashes = [commit(project.folder, {"work": work}) for work in ("0", "20")]
    script = '$1 balanced "$(cat "$2")"'
    settings = {"kernel_from": "openmp", "env": {"OMP_NUM_THREADS": "1"}}
    variant = shell("v", script, program, "{source_dir}/work", **settings)
    project.configure(variants=[variant], revisions=hashes)
    assert "start to exit" in project.call("bisect", "--measure", "e2e", status=1).stdout
    assert "in the kernel" in project.call("bisect", status=1).stdout


def test_tune_ranks_by_an_observers_kernel_time(project, program):
    """The tuning with the shortest region prints the longest kernel time."""
    script = 'echo "sweepbench: kernel_s=0.00000$((9 - $2))"; $1 balanced $((($2 - 1) * 20))'
    variant = shell(
        "v", script, program, "{level}", kernel_from="openmp", env={"OMP_NUM_THREADS": "1"}
    )
    project.configure(variants=[variant], tuning={"level": [2, 1]})
    project.call("tune")
    (best,) = json.loads(project.call("export", "--format", "best").stdout)
    assert int(best["tuning"]["level"]) == 1
    assert best["value"] > 0
    fresh = [each for each in stored_samples(project) if each.get("role") in ("final", "baseline")]
    assert not any("observed" in sample for sample in fresh)
    assert roles(project).count("observed") == len(fresh) > 0


@pytest.mark.parametrize("earlier", ["tune", "run"])
def test_fresh_samples_bring_their_own_observed_ones(project, program, earlier):
    variant = shell("v", "$1 balanced $2", program, "{work}", kernel_from="openmp")
    project.configure(variants=[variant], tuning={"work": [1]}, repeats=3)
    project.call(earlier)
    before = len(stored_samples(project))
    project.call("tune", "--set", "work=1,2")
    latest = [each for each in stored_samples(project)[before:] if each.get("role") == "observed"]
    seen = {round(each["observed"]["openmp"]["parallel_s"] * 1e9) for each in latest}
    exported = json.loads(project.call("export", "--format", "gbench").stdout)["benchmarks"]
    times = [round(each["real_time"]) for each in exported if each["run_type"] == "iteration"]
    assert len(times) == 3
    assert set(times) <= seen


@pytest.mark.parametrize("printed", ['echo "sweepbench: kernel_s=0.00000$((9 - $2))"', ":"])
def test_a_formula_gets_the_observers_kernel_time(project, program, printed):
    script = f"{printed}; $1 balanced $((($2 - 1) * 20))"
    metrics = {
        "rate": {"formula": "1 / ms", "unit": "steps/s"},
        "ms": {"formula": "kernel_s * 1e3"},
    }
    settings = {"kernel_from": "openmp", "env": {"OMP_NUM_THREADS": "1"}, "metrics": metrics}
    variant = shell("v", script, program, "{level}", **settings)
    project.configure(variants=[variant], tuning={"level": [2, 1]}, measure="rate", repeats=3)
    told = project.call("tune").stdout
    assert re.search(r"best +level=1\n +rate .* 3 fresh samples", told)
    project.call("run")
    for row in project.summary():
        assert float(row["rate"]) == pytest.approx(1e-3 / float(row["kernel_s"]))


def test_try_shows_what_each_observer_sees(project, program):
    project.configure(variants=[parallel(program, kernel_from="openmp")], observe="gpu")
    shown = project.call("try").stdout
    assert re.search(r"openmp +parallel_s=\S+ load_balance=\S+ omp_regions=1\n  gpu +\w", shown)
    assert "no kernel time" not in shown


def test_a_stored_sweep_takes_only_what_an_observer_lacks(project, program):
    def run_with(observe, **settings):
        variants = [parallel(program, env=THREADS, **settings)]
        project.configure(variants=variants, threads=[1, 2], repeats=5, observe=observe)
        before = len(stored_samples(project))
        project.call("run")
        return roles(project)[before:]

    assert run_with([]) == ["timed"] * 10
    times = [row["e2e_s"] for row in project.summary()]
    assert run_with(["openmp"]) == ["observed"] * 6
    assert run_with(["openmp"]) == []
    assert [(row["e2e_s"], row["omp_regions"]) for row in project.summary()] == [
        (time, "1") for time in times
    ]
    assert run_with([], kernel_from="openmp") == ["observed"] * 4
    assert project.summary()[1]["kernel_speedup"]
    assert run_with([]) == []
    assert project.summary()[1]["parallel_s"] == project.summary()[1]["kernel_s"] == ""


def test_a_failure_under_an_observer_is_not_the_cases(project, program):
    broken = project.write("broken", "")
    variant = parallel(program, f"{IS_OBSERVED} && [ -e {broken} ] && exit 3", kernel_from="openmp")
    project.configure(variants=[variant], repeats=3)
    project.call("run")
    assert "exit status 3" in project.call("run").stdout
    assert roles(project) == ["timed", "observed", "timed", "timed"]
    assert (project.summary()[0]["status"], project.summary()[0]["kernel_s"]) == ("ok", "")
    assert "exit status 3" in gaps(project)["parallel"]
    assert any("openmp observer could not measure" in finding for finding in findings(project))

    broken.unlink()
    project.call("run", "--retry-failed")
    assert roles(project)[4:] == ["observed"] * 3
    assert project.summary()[0]["kernel_s"]
    assert not gaps(project)


def test_a_variants_own_list_wins_and_its_preload_is_kept(project, program):
    check = "case $LD_PRELOAD in libm.so.6*) ;; *) exit 1; esac"
    watched = parallel(program, check, env={"LD_PRELOAD": "libm.so.6"})
    project.configure(
        variants=[watched, {**watched, "name": "left", "observe": []}], observe="openmp"
    )
    project.call("run")
    assert [row["omp_regions"] for row in project.summary()] == ["1", ""]
    assert not gaps(project)


@pytest.mark.skipif(not shutil.which("mpirun"), reason="mpirun is not installed")
def test_mpi_ranks_are_all_observed(project, program):
    project.env |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    variant = parallel(program, launcher=["mpirun", "--oversubscribe", "-n", "2"])
    project.configure(variants=[variant], repeats=1, observe="openmp")
    project.call("run")
    assert project.summary()[0]["omp_regions"] == "2"


def test_a_copy_works_from_any_path_and_without_the_gpu_tracer(project, program, monkeypatch):
    home = project.folder / "my tools: new"
    (home / "tracers").mkdir(parents=True)
    for name in ("sweepbench", "sweep-launcher", "tracers/openmp.so"):
        shutil.copy(BUILD / name, home / name)
    for name in ("kernels", "deps"):
        (home / name).symlink_to(BUILD / name)
    monkeypatch.setattr(support, "SWEEPBENCH", home / "sweepbench")
    project.configure(variants=[parallel(program)], repeats=1, observe=["openmp", "gpu"])
    project.call("run")
    assert (project.summary()[0]["omp_regions"], project.summary()[0]["gpu_launches"]) == ("1", "")
    assert "built without CUPTI" in gaps(project)["parallel"]


def test_names_of_the_users_keep_their_columns(project, program):
    metrics = {name: {"regex": "own (.*)"} for name in ("load_balance", "cpu_s")}
    variant = parallel(program, "echo own 42", metrics=metrics)
    project.configure(variants=[variant], repeats=1, observe="openmp")
    project.call("run")
    row = project.summary()[0]
    assert (row["load_balance"], row["cpu_s"]) == ("42", "42")
    assert 0 < float(row["observed_load_balance"]) <= 1


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"observe": ["opemp"]}, "openmp"),
        ({"kernel_from": "energy"}, "gpu"),
        ({"observe": 1}, "gpu"),
    ],
)
def test_a_wrong_observer_is_refused(project, setting, message):
    project.configure(variants=[{"name": "v", "command": ["true"], **setting}])
    error = project.call("plan", status=2).stderr
    assert "sweep.json:" in error
    assert message in error


def test_a_measure_whose_observer_is_off_says_so(project):
    project.configure(variants=[{"name": "v", "command": ["true"]}], observe="gpu", measure="gpu_j")
    assert 'gpu_j needs "observe": ["energy"]' in project.call("plan", status=2).stderr


@pytest.fixture
def metered(project):
    compile_to(project.folder / "libnvidia-ml.so.1", "cc", "../fake_nvml.c", "-shared", "-fPIC")
    project.env["LD_LIBRARY_PATH"] = f"{project.folder}:{project.env.get('LD_LIBRARY_PATH', '')}"
    project.env["FAKE_GPU_METER"] = str(project.write("meter", "used before"))
    project.env.pop("CUDA_VISIBLE_DEVICES", None)
    return project


def burning(name, joules, seconds):
    return shell(name, f'head -c {joules} /dev/zero >>"$FAKE_GPU_METER"; sleep {seconds}')


def test_energy_is_read_in_timed_samples_and_can_be_the_measure(metered):
    variants = [burning("hungry", 300, 1), burning("frugal", 100, 1)]
    metered.configure(variants=variants, repeats=1, observe="energy", measure="gpu_j")
    metered.call("run")
    assert roles(metered) == ["timed", "timed"]
    assert [float(row["gpu_j"]) for row in metered.summary()] == [300, 100]
    assert float(metered.summary()[1]["gpu_j_speedup"]) == 3


def test_energy_is_that_of_every_card_that_is_listed_or_taken_up(metered):
    metered.env |= {"FAKE_GPU_COUNT": "4", "FAKE_GPU_USER": str(metered.folder / "user")}
    metered.write("user3", "another user's job")
    burn = 'for card in "" 1 2 3; do head -c 1${card:-0} /dev/zero >>"$FAKE_GPU_METER$card"; done'
    variants = [
        shell("listed", f"{burn}; sleep 1", env={"CUDA_VISIBLE_DEVICES": "0,2"}),
        shell("unlisted", f'{burn}; touch "$FAKE_GPU_USER"1; sleep 1.5; rm "$FAKE_GPU_USER"1'),
    ]
    metered.configure(variants=variants, repeats=1, observe="energy")
    metered.call("run")
    assert [float(row["gpu_j"]) for row in metered.summary()] == [10 + 12, 10 + 11]


def test_energy_for_a_stored_sweep_needs_long_enough_samples(metered):
    variants = [burning("long", 300, 1), burning("short", 100, 0)]
    metered.configure(variants=variants, repeats=1)
    metered.call("run")
    metered.configure(variants=variants, repeats=1, observe="energy")
    metered.call("run")
    assert roles(metered)[2:] == ["metered", "metered"]
    assert metered.by_variant()["long"]["gpu_j"] == "300"
    short = [each for each in stored_samples(metered)[2:] if each["wall_s"] < 1]
    if short:  # On a loaded machine even this one can take a second.
        assert metered.by_variant()["short"]["gpu_j"] == ""
        assert "too short" in gaps(metered)["short"]


def test_every_sweep_has_what_the_system_counts(project):
    fresh_pages = ["dd", "if=/dev/zero", "of=/dev/null", "bs=64M", "count=1"]
    naps = shell("naps", "for i in 1 2 3 4 5 6 7 8 9 10; do sleep 0.01; done")
    project.configure(variants=[{"name": "pages", "command": fresh_pages}, naps], repeats=1)
    project.call("run")
    pages, naps = project.summary()
    sample = next(row for row in project.samples() if row["variant"] == "pages")
    assert float(pages["cpu_s"]) == pytest.approx(float(sample["user_s"]) + float(sample["sys_s"]))
    assert int(pages["max_rss_kib"]) > 65536 > int(naps["max_rss_kib"])
    assert int(pages["page_faults"]) >= 32
    assert int(naps["context_switches"]) >= 10
    assert {pages[column] for column in [*OPENMP_COLUMNS, *GPU_COLUMNS, "gpu_j", "cpu_j"]} == {""}


@pytest.mark.parametrize("runs", [[True], [False, True]], ids=["at once", "later"])
def test_every_pair_has_both_its_observed_samples(project, program, runs):
    variants = [parallel(program, env=THREADS, kernel_from="openmp")]
    variants.append({"name": "twin", "use": "parallel"})
    for paired in runs:
        project.configure(variants=variants, threads=[1, 2], repeats=6, paired=paired)
        project.call("run")
    halves = [s for s in stored_samples(project) if s.get("paired") and s.get("role") == "observed"]
    assert len(halves) == 3 * 6 * 2
    assert all(row["kernel_speedup_lo"] for row in project.summary()[1:])
