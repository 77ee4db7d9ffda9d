"""What `submit` asks Slurm for, and how it finds its jobs again."""

import re

import pytest
from harness_helpers import logging, reporting, take_calls
from slurm_stand_ins import calls_to, dry_run, run_task, small_cluster, stand_in  # noqa: F401
from support import shell

MPIRUN = ["mpirun", "-n", "{ranks}"]


def shapes(project):
    """The options of each array that say how large it is."""
    sizes = "--(nodes|ntasks|cpus-per|threads-per|exclusive|mem)"
    return [
        " ".join(word[2:] for word in options if re.match(sizes, word))
        for options, _ in dry_run(project)[:-1]
    ]


def configure_mpi(project, ranks, threads, launcher=MPIRUN, **config):
    variant = shell("a", "true", "{threads}", launcher=launcher)
    project.configure(tuning={"ranks": ranks}, threads=threads, variants=[variant], **config)


@pytest.mark.parametrize(
    "launcher",
    [
        MPIRUN,
        ["mpirun", "--mca", "btl", "self,vader", "-np", "{ranks}"],
        ["srun", "--ntasks={ranks}"],
        ["env", "A=1", "srun", "-n{ranks}"],
    ],
)
def test_ranks_are_tasks_on_as_many_nodes_as_they_need(project, launcher):
    configure_mpi(project, [1, 4, 256], 4, launcher)
    assert shapes(project) == [
        "nodes=1 ntasks=4 ntasks-per-node=4 cpus-per-task=4 threads-per-core=1",
        "nodes=43 ntasks=258 ntasks-per-node=6 cpus-per-task=4 threads-per-core=1",
    ]


@pytest.mark.parametrize(
    "variant",
    [
        {"command": ["mpirun", "-n", "6", "/bin/echo", "-n", "99"]},
        {"command": ["true"], "ranks": 6},
        {"command": ["true"], "ranks": "{np}", "launcher": ["srun", "--ntasks-per-node=3"]},
    ],
)
def test_ranks_come_from_the_command_or_the_variants_key(project, variant):
    variant = {"name": "a", "env": {"OMP_NUM_THREADS": "2"}, **variant}
    project.configure(tuning={"np": [6]}, variants=[variant])
    assert shapes(project) == [
        "nodes=1 ntasks=6 ntasks-per-node=6 cpus-per-task=2 threads-per-core=1"
    ]


def test_one_allocation_serves_many_ranks_and_many_threads_without_their_product(project):
    left_out = {"ranks": 8, "threads": 12, "repeats": 0}
    configure_mpi(project, [1, 8], [1, 12], exceptions=left_out)
    assert shapes(project) == [
        "nodes=1 ntasks=12 ntasks-per-node=12 cpus-per-task=1 threads-per-core=1"
    ]


def test_each_case_is_in_one_allocation_and_ratios_across_them_are_marked(project):
    variant = reporting("a", "kernel_s=0.000123", launcher=MPIRUN)
    project.configure(tuning={"ranks": [1, 2, 48]}, variants=[variant], slurm={"node_cores": 8})
    (_, small), (options, large), _ = dry_run(project)
    assert "--nodes=6" in options and "WORK_DIR" in large and "WORK_DIR" not in small
    (project.results / "slurm").mkdir(parents=True)
    for script in small, large:
        run_task(project, script, 0)
    project.call("report")
    rows = [(row["samples"], "other-run" in row["flags"]) for row in project.summary()]
    assert rows == [("2", False), ("2", False), ("2", True)] and dry_run(project) == []


def test_the_users_own_nodes_stand_and_do_not_reach_the_report_job(project):
    options = ["--nodes=8", "--mem=200G", "--exclusive", "--gres=gpu:4", "--qos=long"]
    configure_mpi(project, [1, 64], 2, slurm={"options": options, "time": "8:00:00"})
    (array, _), (report, _) = dry_run(project)
    assert {"--ntasks=64", "--cpus-per-task=2", *options} <= set(array) and "--nodes=1" not in array
    assert report[3:] == ["--nodes=1", "--time=10", "--qos=long", "--dependency=afterany:JOB1"]


@pytest.mark.parametrize(
    ("threads", "slurm", "shape"),
    [
        (16, {}, "nodes=1 cpus-per-task=16 threads-per-core=1"),
        (32, {}, "nodes=1 exclusive mem=0"),
        (16, {"cpus": 20}, "nodes=1 cpus-per-task=20"),
        (16, {"options": "--hint=multithread"}, "nodes=1 cpus-per-task=16"),
        (2, {"exclusive": True}, "nodes=1 cpus-per-task=2 threads-per-core=1 exclusive mem=0"),
        ("max", {"options": "--mem-per-cpu=1G"}, "nodes=1 exclusive mem-per-cpu=1G"),
    ],
)
def test_threads_are_cores_and_a_whole_node_has_all_its_memory(project, threads, slurm, shape):
    project.configure(threads=threads, variants=[shell("a", "true", "{threads}")], slurm=slurm)
    assert shapes(project) == [shape]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("--cpus-per-gpu=4", "--cpus-per-task"),
        ("--gpus-per-node=2", "--gres"),
        ("--ntasks-per-gpu=2", "--ntasks-per-node"),
        ("--oversubscribe", "--exclusive"),
    ],
)
def test_an_option_that_sbatch_refuses_beside_the_users_is_left_out(project, theirs, ours):
    for options in [], [theirs]:
        configure_mpi(project, [2], 2, slurm={"gpus": 1, "exclusive": True, "options": options})
        names = {option.split("=")[0] for option in dry_run(project)[0][0]}
        assert (ours in names) == (not options)


def test_a_guess_at_the_size_of_a_node_is_announced(project):
    stand_in(project, "sinfo", "exit 1")
    configure_mpi(project, [64], 1)
    done = project.call("submit", "--dry-run")
    assert "32 cores are assumed" in done.stderr and "--nodes=2" in done.stdout


def test_with_no_gpus_a_task_skips_gpu_variants(project):
    variants = [logging(project, "cpu"), logging(project, "gpu", device="gpu")]
    project.configure(repeats=1, variants=variants, slurm={"gpus": 0})
    (options, script), _ = dry_run(project)
    run_task(project, script, 0)
    project.call("report")
    assert take_calls(project) == ["cpu"] and "gres" not in str(options)
    assert project.by_variant()["gpu"]["status"] == "skipped" and dry_run(project) == []


def test_jobs_on_another_cluster_are_looked_for_there(project):
    stand_in(project, "sbatch", f'echo "$(wc -l <"{project.folder}/sbatch.log");far"')
    stand_in(
        project, "squeue", 'case "$*" in *=far) printf "CLUSTER: far\\n1 0 PENDING x\\n"; esac'
    )
    project.configure(variants=[shell("a", "true")], slurm={"options": "--clusters=near,far"})
    project.call("submit")
    assert "still in the queue" in project.call("submit").stderr
    _, report = calls_to(project, "sbatch")
    assert report.endswith("--clusters=far")


def test_a_refused_report_job_is_sent_by_the_next_submit(project):
    project.configure(variants=[shell("a", "true")])
    stand_in(project, "sbatch", 'case "$*" in *--array*) echo 5;; *) echo limit >&2; exit 1; esac')
    stand_in(project, "squeue", "echo 5 0 RUNNING None")
    assert "submit again" in project.call("submit", status=3).stderr
    stand_in(project, "sbatch", "echo 6")
    assert project.call("submit").stdout == "job 6: the report\n"
    assert "--dependency=afterany:5" in calls_to(project, "sbatch")[-1]
    assert "nothing to submit" in project.call("submit").stderr


def test_a_partition_that_refuses_a_small_report_job_gets_the_users_options(project):
    stand_in(project, "sbatch", 'case "$*" in *--gres*) echo $$;; *) exit 1; esac')
    project.configure(variants=[shell("a", "true")], slurm={"options": "--gres=gpu:1"})
    assert "the report" in project.call("submit").stdout


@pytest.mark.parametrize("option", ["--array=0-9", "--quiet", "--wait", "--test-only"])
def test_an_option_that_would_hide_a_job_is_refused(project, option):
    project.configure(variants=[shell("a", "true")], slurm={"options": option})
    assert f"remove {option}" in project.call("submit", status=2).stderr
    assert not (project.folder / "sbatch.log").exists()
