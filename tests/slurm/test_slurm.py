"""`submit` against a real Slurm. `make test-slurm` runs these."""

import os
import re
from pathlib import Path

import pytest
from one_node import running_cluster
from support import Project, shell

pytestmark = pytest.mark.skipif(
    os.environ.get("SWEEPBENCH_TEST_SLURM") != "1", reason="`make test-slurm` runs this, as root"
)


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as running:
        yield running


@pytest.fixture
def project(cluster, tmp_path):
    project = Project(tmp_path / "100% a folder")
    project.env.update(cluster.env)
    return project


def cases(project):
    keys = ("variant", "n", "threads", "status", "samples", "kernel_s", "kernel_speedup")
    return [[row[key] for key in keys] for row in project.summary()]


def test_the_daemons_listen_on_loopback_only(cluster):
    tables = Path("/proc/net").glob("tcp*")
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    listening = [row[1].split(":") for row in rows if row[3] == "0A"]
    ours = [address for address, port in listening if int(port, 16) in cluster.ports]
    assert ours == ["0100007F"] * 2


def test_arrays_a_cancelled_task_and_a_resubmission_give_the_cases_of_a_local_run(cluster, project):
    seen, hung, go = (project.folder / name for name in ("seen", "hung", "go"))
    # On problem 3 the baseline hangs in its second sample, until it is told to go.
    hang = (
        f'if [ $1 = 3 ] && [ ! -e "{go}" ] && ! mkdir "{seen}"; then '
        f'echo ${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID >"{hung}"; sleep 600; fi; '
    )
    variants = [
        shell("base", hang + "echo sweepbench: kernel_s=0.00$1", "{n}"),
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
    project.configure(threads="max", variants=[shell("a", "true", "{threads}")])
    here = re.search(r'"max" is (\d+)', project.call("doctor").stdout).group(1)
    one_cpu = {min(os.sched_getaffinity(0))}
    project.call("submit", preexec_fn=lambda: os.sched_setaffinity(0, one_cpu))
    cluster.drain()
    assert [row["threads"] for row in project.summary()] == [here]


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
