"""The job scripts, as --dry-run prints them. tests/slurm has the tests with a real Slurm."""

import re

from harness_helpers import logging, take_calls
from slurm_stand_ins import dry_run, run_task, small_cluster  # noqa: F401
from support import shell


def test_tasks_ask_for_what_they_need_within_the_array_limit(project):
    project.configure(
        axes={"n": [1, 2, 3, 4]},
        threads=[1, 6],
        variants=[shell("cpu", "true", "{n}", "{threads}"), shell("gpu", ":", "{n}", device="gpu")],
        exceptions={"n": 4, "threads": 6, "repeats": 0},
        slurm={"array_limit": 2, "max_parallel": 5, "gpu_type": "h100", "time": "2:00:00"},
    )
    *arrays, (report, _) = dry_run(project)
    shapes = [
        {word for word in options if re.match("--(array|cpus|dep)", word)} for options, _ in arrays
    ]
    assert shapes == [
        {"--array=0-0%5", "--cpus-per-task=1"},
        {"--array=0-1%5", "--cpus-per-task=6", "--dependency=afterany:JOB1"},
        {"--array=0-0%5", "--cpus-per-task=6", "--dependency=afterany:JOB1:JOB2"},
    ]
    assert all({"--gres=gpu:h100:1", "--time=2:00:00"} <= set(options) for options, _ in arrays)
    assert "--dependency=afterany:JOB1:JOB2:JOB3" in report and "gres" not in str(report)
    assert not project.results.exists()


def test_max_threads_ask_for_a_whole_node(project):
    project.configure(threads=[1, "max"], variants=[shell("a", "true", "{threads}")])
    options = dry_run(project)[0][0]
    assert "--exclusive" in options and "--cpus-per-task" not in str(options)


def test_a_task_measures_one_problem_and_is_not_sent_again(project):
    variants = [logging(project, name, "", "{n}") for name in ("base", "other")]
    project.configure(axes={"n": [1, 2]}, repeats=1, variants=variants)
    run_task(project, dry_run(project)[0][1], 0)
    first = sorted(take_calls(project))
    assert first in (["base 1", "other 1"], ["base 2", "other 2"])
    (options, script), _ = dry_run(project)
    assert "--array=0-0" in options
    run_task(project, script, 0)
    assert len(set(first + take_calls(project))) == 4 and dry_run(project) == []


def test_only_the_setup_lines_are_shell(project):
    attack = "x'\"; touch owned; $(touch owned) `touch owned`"
    project.configure(
        name=attack,
        axes={"n": 1},
        repeats=1,
        variants=[logging(project, "a", "", "{n}")],
        slurm={"partition": attack + "\ntouch owned", "account": attack, "setup": "touch set-up"},
    )
    (options, script), _ = dry_run(project, "--set", f"n={attack}")
    run_task(project, script, 0)
    assert f"--account={attack}" in options and take_calls(project) == [f"a {attack}"]
    assert (project.folder / "set-up").exists() and not list(project.folder.rglob("owned"))


def test_without_slurm_submit_says_so(project):
    project.configure(variants=[{"name": "a", "command": ["/bin/true"]}])
    project.env["PATH"] = str(project.folder)
    assert "sbatch is not on the PATH" in project.call("submit", status=3).stderr


def test_submit_warns_if_tasks_may_read_each_others_files(project):
    metrics = {"kernel": {"regex": "(.+)", "from": "time.txt"}}
    for cwd, most, warns in [(".", 2, True), (".", 1, False), ("{n}", 2, False), (None, 2, False)]:
        variant = shell("a", "true", "{n}", cwd=cwd, metrics=metrics)
        project.configure(axes={"n": [1, 2]}, variants=[variant], slurm={"max_parallel": most})
        assert ("another's time.txt" in project.call("submit", "--dry-run").stderr) == warns
