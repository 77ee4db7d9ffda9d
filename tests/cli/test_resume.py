"""Edits to the config and the programs measure only what is new."""

import json
import shutil

import pytest
from harness_helpers import logging, record_lines, reporting, take_calls
from support import Project, shell


@pytest.fixture
def sweep(project):
    """Configures two variants, with `changes` on top."""

    def configure(**changes):
        variants = [logging(project, "base"), logging(project, "team", "", "{threads}")]
        project.configure(**{"threads": [1, 2], "variants": variants, **changes})

    configure()
    project.call("run")
    assert len(take_calls(project)) == 6
    return configure


def write_program(project, name, seconds):
    log = f'echo {name} >>"{project.folder}/calls.log"'
    project.write(name, f"#!/bin/sh\n{log}\necho sweepbench: kernel_s={seconds}\n", executable=True)
    return {"name": name, "command": [f"./{name}"]}


def test_a_second_run_measures_and_writes_nothing(project, sweep):
    project.call("run")
    assert take_calls(project) == []
    assert len(list(project.results.glob("*.jsonl"))) == 1


def test_a_new_thread_count_is_measured_alone_and_marked(project, sweep):
    sweep(threads=[3, 1, 2])
    assert "3 stored, 1 new, 0 stale" in project.call("plan").stdout
    assert take_calls(project) == []
    project.call("run")
    assert take_calls(project) == ["team 3"] * 2
    assert [row["threads"] for row in project.summary() if "other-run" in row["flags"]] == ["3"]


def test_raising_repeats_adds_only_the_difference_and_marks_nothing(project, sweep):
    sweep(repeats=3)
    project.call("run")
    assert sorted(take_calls(project)) == ["base", "team 1", "team 2"]
    assert not any("other-run" in row["flags"] for row in project.summary())


def test_removing_a_value_hides_it_and_deletes_nothing(project, sweep):
    project.call("run", "--set", "threads=1")
    assert [row["threads"] for row in project.summary()] == ["", "1"]
    project.call("run")
    assert [row["threads"] for row in project.summary()] == ["", "1", "2"]
    assert take_calls(project) == []


def test_fresh_measures_again_and_keeps_the_old_file(project, sweep):
    (old,) = project.results.glob("*.jsonl")
    before = old.read_bytes()
    project.call("run", "--fresh", "--only", "base")
    assert take_calls(project) == ["base"] * 2 and old.read_bytes() == before
    runs = {(row["variant"], row["run"]) for row in project.samples()}
    assert runs == {("base", "2"), ("team", "1")}


def test_a_renamed_variant_keeps_its_samples(project, sweep):
    project.configure(variants=[{**logging(project, "base"), "name": "renamed"}])
    project.call("run")
    assert take_calls(project) == []
    assert project.by_variant()["renamed"]["samples"] == "2"


def test_the_table_follows_a_rename_without_a_run(project):
    def kernel_times(**seconds):
        variants = [reporting(name, f"kernel_s={time}") for name, time in seconds.items()]
        project.configure(variants=variants)
        project.call("report")
        return {row["variant"]: (row["kernel_s"], row["flags"]) for row in project.summary()}

    project.configure(variants=[reporting("a", "kernel_s=0.004"), reporting("b", "kernel_s=0.002")])
    project.call("run")
    slow, fast = kernel_times(a=0.004, b=0.002).values()
    assert kernel_times(plain=0.004, tuned=0.002) == {"plain": slow, "tuned": fast}
    assert kernel_times(b=0.004, a=0.002) == {"b": slow, "a": fast}
    assert kernel_times(twin=0.004, a=0.004) == {"twin": ("", ""), "a": slow}
    assert kernel_times(a=0.004, changed=0.003) == {"a": slow, "changed": ("", "")}


def test_identical_variants_are_measured_apart(project):
    same = logging(project, "x")
    project.configure(variants=[{**same, "name": "a"}, {**same, "name": "b"}])
    project.call("run")
    assert len(take_calls(project)) == len(project.samples()) == 4


def test_a_rebuild_makes_only_that_variant_stale(project):
    project.configure(variants=[write_program(project, name, 0.004) for name in ("a", "b")])
    project.call("run")
    take_calls(project)
    write_program(project, "a", 0.004)
    write_program(project, "b", 0.002)
    plan = project.call("plan").stdout
    assert "1 stored, 0 new, 1 stale" in plan and "b: the program or one of its sources" in plan

    assert "last version that was measured" in project.call("report").stdout
    row = project.by_variant()["b"]
    assert float(row["kernel_s"]) == 0.004 and "old-version" in row["flags"]

    project.call("run")
    row = project.by_variant()["b"]
    assert take_calls(project) == ["b"] * 2
    assert float(row["kernel_s"]) == 0.002 and "old-version" not in row["flags"]

    write_program(project, "b", 0.004)
    project.call("run")
    assert take_calls(project) == [] and float(project.by_variant()["b"]["kernel_s"]) == 0.004


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"env": {"MODE": "2"}}, "its environment or placement has changed"),
        ({"stack": "16M"}, "its command or input has changed"),
        ({"files": {"in": "x"}}, "its command or input has changed"),
        ({"version": ["echo", "2.0"]}, "its interpreter, compiler or libraries have changed"),
    ],
)
def test_plan_says_why_a_case_is_stale(project, change, why):
    project.configure(variants=[shell("a", "true")])
    project.call("run")
    project.configure(variants=[shell("a", "true", **change)])
    assert why in project.call("plan").stdout


def test_a_script_given_to_an_interpreter_is_in_the_key(project):
    project.write("job.sh", "true\n")
    project.configure(variants=[{"name": "a", "command": ["sh", "job.sh"]}])
    project.call("run")
    project.write("job.sh", ":\n")
    assert "1 stale" in project.call("plan").stdout


def test_moving_the_whole_folder_keeps_every_case(project, tmp_path_factory):
    project.write("prog", "#!/bin/sh\n", executable=True)
    project.configure(variants=[{"name": "a", "command": ["{config_dir}/prog", "{config_dir}"]}])
    project.call("run")
    moved = Project(tmp_path_factory.mktemp("elsewhere") / "with space")
    shutil.copytree(project.folder, moved.folder)
    assert "1 stored, 0 new, 0 stale" in moved.call("plan").stdout


def test_a_program_replaced_during_a_run_is_never_mixed_with_the_old(project):
    subject = write_program(project, "subject", 0.004)
    write_program(project, "next", 0.002)
    move = f'cd "{project.folder}"; if grep -qs subject calls.log; then cp next subject; fi'
    project.configure(repeats=4, variants=[shell("mover", move), subject])
    assert "changed during the run" in project.call("run").stderr
    times = [row["kernel_s"] for row in project.samples() if row["variant"] == "subject"]
    assert [float(time) for time in times] == [0.002] * 4


def test_failures_stay_until_retried(project):
    gate = project.folder / "mended"
    answer = f'test -e "{gate}" && echo sweepbench: checksum=a || echo sweepbench: checksum=b'
    project.configure(
        variants=[
            reporting("base", "checksum=a"),
            logging(project, "crash", f'test -e "{gate}"'),
            logging(project, "wrong", answer),
        ]
    )
    project.call("run", status=1)
    assert sorted(take_calls(project)) == ["crash", "wrong", "wrong"]
    gate.touch()
    project.call("run", status=1)
    assert take_calls(project) == []
    assert "failed    crash: exit status 1" in project.call("status").stdout
    project.call("run", "--retry-failed")
    assert sorted(take_calls(project)) == ["crash", "crash", "wrong", "wrong"]
    assert [row["status"] for row in project.samples()] == ["ok"] * 6


def test_a_timeout_skips_larger_problems_at_the_same_tuning_until_it_is_raised(project):
    gate = project.folder / "quick"
    hang = f'[ $1 -lt 2 ] || [ $2 = fast ] || [ -e "{gate}" ] || sleep 60'
    config = {
        "axes": {"n": [3, 2, 1]},
        "tuning": {"mode": ["slow", "fast"]},
        "variants": [logging(project, "v", hang, "{n}", "{mode}")],
    }
    project.configure(timeout=1, **config)
    assert "a smaller problem timed out: v n=2 mode=slow" in project.call("run", status=1).stdout
    assert "v 3 slow" not in take_calls(project)
    assert [row["status"] for row in project.summary()] == ["skipped", "ok", "timeout"] + ["ok"] * 3
    project.call("run", status=1)
    assert take_calls(project) == []
    gate.touch()
    project.configure(timeout=50, **config)
    project.call("run")
    assert sorted(set(take_calls(project))) == ["v 2 slow", "v 3 slow"]


def test_a_budget_spreads_samples_over_all_cases(project):
    variants = [shell("v", "sleep 0.02", "{k}")]
    project.configure(tuning={"k": [1, 2, 3]}, repeats=100000, variants=variants)
    assert "the budget is spent" in project.call("run", "--budget", "2s").stderr
    counts = [int(row["samples"]) for row in project.summary()]
    assert min(counts) >= 1 and max(counts) - min(counts) <= 2


def test_a_budget_starts_no_sample_that_cannot_fit(project):
    work = "sleep 0.05; echo sweepbench: kernel_s=0.05"
    project.configure(sizes=[1, 1000000], variants=[logging(project, "v", work, "{size}")])
    project.call("run", "--budget", "1h")
    assert take_calls(project) == ["v 1"] * 2
    assert "Time left: about 27h" in project.call("plan", "--set", "timeout=1d").stdout


def test_a_sample_cut_off_by_the_budget_is_not_a_timeout(project):
    project.configure(variants=[shell("a", "sleep 600")])
    project.call("run", "--budget", "0.5")
    assert record_lines(project, "sample") == []


def test_precision_sets_each_count_from_a_discarded_pilot(project):
    count = f'$(grep -c noisy "{project.folder}/calls.log")'
    variants = [
        logging(project, "steady", "echo sweepbench: kernel_s=0.001"),
        logging(project, "noisy", f"echo sweepbench: kernel_s=0.00$((1 + {count} % 2))"),
    ]
    project.configure(precision="1%", max_repeats=20, variants=variants)
    project.call("run")
    calls = take_calls(project)
    assert (calls.count("steady"), calls.count("noisy")) == (5 + 6, 5 + 20)
    assert [row["samples"] for row in project.summary()] == ["6", "20"]
    project.call("run")
    assert take_calls(project) == []


def test_a_copied_record_file_is_not_counted_twice(project, sweep):
    (path,) = project.results.glob("*.jsonl")
    shutil.copy(path, path.with_name("copy.jsonl"))
    assert "copy of another run" in project.call("report").stderr
    assert len(project.samples()) == 6


def test_a_newer_format_is_refused_and_left_alone(project, sweep):
    header = {**record_lines(project, "run")[0], "format": 99}
    (project.results / "0002-future.jsonl").write_text(json.dumps(header) + "\n")
    assert "format 99" in project.call("run", status=2).stderr
    assert take_calls(project) == []
