"""Scripts that stand in for Slurm's commands, and the job scripts that --dry-run prints."""

import re
import shlex
import subprocess

import pytest


def stand_in(project, name, script):
    """Each call is noted in NAME.log."""
    log = f'echo "$*" >>"{project.folder}/{name}.log"'
    project.write(f"bin/{name}", f"#!/bin/sh\n{log}\n{script}\n", executable=True)


def calls_to(project, name):
    return (project.folder / f"{name}.log").read_text().splitlines()


@pytest.fixture(autouse=True)
def small_cluster(project):
    """The default partition has nodes of 2 sockets of 12 cores with SMT, and an empty queue."""
    project.env["PATH"] = f"{project.folder}/bin:{project.env['PATH']}"
    stand_in(project, "sinfo", "echo '1 4 4 debug'; echo '2 12 48 main*'")
    stand_in(project, "scontrol", "true")
    stand_in(project, "squeue", "true")
    stand_in(project, "sbatch", f'wc -l <"{project.folder}/sbatch.log"')
    for launcher in "mpirun", "srun":
        stand_in(project, launcher, 'shift 2; exec "$@"')


def dry_run(project, *arguments):
    """Each job's sbatch options and script."""
    scripts = re.split(
        r"(?m)^(?=#!/bin/bash)", project.call("submit", "--dry-run", *arguments).stdout
    )
    return [
        (shlex.split(" ".join(re.findall("(?m)^#SBATCH (.*)", text))), text) for text in scripts[1:]
    ]


def run_task(project, script, index):
    env = {**project.env, "SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": str(index)}
    subprocess.run(["bash", "-c", script], cwd=project.folder, env=env, check=True)
