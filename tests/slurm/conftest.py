"""One cluster serves all the tests here, and is emptied after each."""

import os

import pytest
from support import Project
from two_nodes import running_cluster


@pytest.fixture(scope="session")
def cluster():
    if os.environ.get("SWEEPBENCH_TEST_SLURM") != "1":
        pytest.skip("`make test-slurm` runs this, as root")
    with running_cluster() as running:
        yield running


@pytest.fixture
def project(cluster, tmp_path):
    project = Project(tmp_path / "100% a folder")
    project.env.update(cluster.env)
    yield project
    cluster.ask("scancel", "--user=root")
    cluster.drain()
    for log in project.results.glob("slurm/*.log"):
        print(log.name, log.read_text())
