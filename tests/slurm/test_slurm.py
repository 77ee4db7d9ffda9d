"""`submit` against a real Slurm. `make test-slurm` runs these."""

import re
from pathlib import Path

from support import SWEEPBENCH, UNTRACED, shell
from two_nodes import PORTS, runs_of


def cases(project):
    keys = ("variant", "n", "threads", "status", "samples", "kernel_s", "kernel_speedup")
    return [[row[key] for key in keys] for row in project.summary()]


def test_the_daemons_listen_on_loopback_only(cluster):
    tables = Path("/proc/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    listening = [row[1].split(":") for row in rows if row[3] == "0A"]
    ours = sorted(address for address, port in listening if int(port, 16) in PORTS)
    assert ours == ["0100007F"] * 3


def test_arrays_a_cancelled_task_and_a_resubmission_give_the_cases_of_a_local_run(cluster, project):
    seen, hung, go = (project.folder / name for name in ("seen", "hung", "go"))
    # On problem 3 the baseline hangs in its second sample, until it is told to go.
    hang = (
        f'if [ $1 = 3 ] && [ ! -e "{go}" ] && ! mkdir "{seen}"; then '
        f'echo ${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID >"{hung}"; sleep 600; fi; '
    )
    variants = [
        shell("base", hang + "echo sweepbench: kernel_s=0.00$1", "{n}", **UNTRACED),
        shell("team", "echo sweepbench: kernel_s=0.000$2", "{n}", "{threads}"),
    ]
    project.configure(axes={"n": [1, 2, 3, 4, 5]}, threads=1, variants=variants)
    assert re.findall(r": (.*)", project.call("submit").stdout) == [
        "3 tasks",
        "2 tasks",
        "the report",
    ]
    again = project.call("submit")
    assert again.stdout == "" and "still in the queue" in again.stderr

    cluster.wait_until(lambda: hung.exists() and hung.read_text(), "the hanging task")
    cluster.wait_until(
        lambda: "1 tasks running, 0 waiting" in project.call("status").stdout, "the rest"
    )
    cluster.ask("scancel", hung.read_text().strip())
    cluster.drain()
    counts = {(row["variant"], row["n"]): row["samples"] for row in project.summary()}
    assert counts.pop(("base", "3")) == "1" and counts.pop(("team", "3")) in ("1", "2")
    assert set(counts.values()) == {"2"} and {row["status"] for row in project.samples()} == {"ok"}

    go.touch()
    assert re.findall(r": (.*)", project.call("submit").stdout) == ["1 task", "the report"]
    cluster.drain()
    assert "nothing to submit" in project.call("submit").stderr
    assert len(project.samples()) == 20 and len(list(project.results.glob("*.jsonl"))) == 6
    assert len(list(project.results.glob("slurm/*_*.log"))) == 6

    from_slurm = cases(project)
    project.call("run", "--fresh")
    assert cases(project) == from_slurm


def test_max_is_resolved_on_the_node(cluster, project):
    # The size of a node is given wrongly, so that only the node can know it.
    variants = [shell("a", "true", "{threads}")]
    project.configure(threads="max", variants=variants, slurm={"node_cores": 3})
    project.call("submit")
    cluster.drain()
    assert [row["threads"] for row in project.summary()] == ["8"]


def test_a_printed_script_can_be_submitted_by_hand(cluster, project):
    project.configure(variants=[shell("a", "true")])
    tasks = project.call("submit", "--dry-run").stdout.split("\n\n")[0]
    (project.results / "slurm").mkdir(parents=True)
    cluster.ask("sbatch", project.write("job.sh", tasks + "\n"))
    cluster.drain()
    project.call("report")
    assert len(project.samples()) == 2 and len(list(project.results.glob("slurm/*_0.log"))) == 1


def test_a_refusal_is_passed_on(cluster, project):
    project.configure(variants=[shell("a", "true")], slurm={"partition": "absent"})
    assert "invalid partition specified: absent" in project.call("submit", status=3).stderr
    assert cluster.ask("squeue", "--noheader") == ""


def test_threads_get_a_core_each_on_a_node_with_smt(cluster, project):
    variant = shell("a", '"$1" doctor --cpus', str(SWEEPBENCH), "{threads}")
    project.configure(threads=4, repeats=1, variants=[variant])
    project.call("submit")
    cluster.drain()
    ((run, (sample,)),) = runs_of(project)
    host, cores = re.match(r"(\w+): .* cores ([\d,-]+)", sample["stdout"]).groups()
    assert cores == "0-3" and run["machine"]["facts"]["host"] == host


def test_an_exclusive_task_has_all_the_memory_and_the_report_job_little(cluster, project):
    slurm = {"exclusive": True, "options": ["--hold", "--nodes=2"]}
    project.configure(variants=[shell("a", "true")], slurm=slurm)
    project.call("submit")
    jobs = cluster.ask("squeue", "--noheader", "--sort=i", "--format=%D %m").splitlines()
    assert jobs == ["2 0", "1 10M"]


def test_queued_tasks_are_seen_whatever_the_options_and_the_environment_say(cluster, project):
    options = ["--hold", "--job-name=mine", "--partition=other"]
    project.configure(
        axes={"n": [1, 2]}, variants=[shell("a", ":", "{n}")], slurm={"options": options}
    )
    project.env.update(SQUEUE_PARTITION="main", SQUEUE_STATES="RUNNING", SQUEUE_NAMES="theirs")
    project.env.update(SQUEUE_USERS="nobody", SQUEUE_FORMAT2="name", SBATCH_ARRAY_INX="0-1")
    project.call("submit")
    assert "2 tasks are still in the queue" in project.call("submit").stderr
    assert "0 tasks running, 2 waiting" in project.call("status").stdout
    assert len(cluster.ask("squeue", "--noheader", "--array").splitlines()) == 3


def test_a_job_that_slurm_has_forgotten_is_not_in_the_queue(cluster, project):
    project.configure(variants=[shell("a", "true")], slurm={"options": "--hold"})
    project.write("results/sweep/slurm/999999.tasks", "0123456789abcdef\n")
    assert "1 task" in project.call("submit").stdout
