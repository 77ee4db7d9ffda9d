"""Records that earlier releases wrote stay readable, and their keys stay valid."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture
def stored(project):
    """format-1/ has a config, its program and its record, on a made-up class of machine."""
    source = Path(__file__).with_name("format-1")
    shutil.copytree(source, project.folder, dirs_exist_ok=True)
    project.results.mkdir(parents=True)
    (project.folder / "record.jsonl").rename(project.results / "0001.jsonl")
    project.env.update(HWLOC_SYNTHETIC="pack:1 core:4 pu:1", CUDA_VISIBLE_DEVICES="")
    return project


def test_a_format_1_record_gives_its_figures(stored):
    stored.call("report", "results/sweep")
    columns = ("variant", "threads", "status", "samples", "kernel_s", "kernel_speedup", "verified")
    assert [[row[name] for name in columns] for row in stored.summary()][:2] == [
        ["team", "1", "ok", "2", "0.012", "1", "checksum"],
        ["team", "4", "ok", "2", "0.003", "4", "checksum"],
    ]
    assert stored.by_variant()["broken"]["reason"] == "exit status 3"


def test_a_format_1_record_is_resumed_rather_than_measured_again(stored):
    assert "2 stored, 0 new, 0 stale, 1 failed" in stored.call("plan").stdout
