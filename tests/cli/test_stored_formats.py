"""Records that earlier releases wrote stay readable, and their keys stay valid."""

import os
import shutil
from pathlib import Path

import pytest
from support import read_csv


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


def test_what_0_1_0_measured_is_stale_since_its_threads_may_have_been_elsewhere(stored):
    assert "0 stored, 0 new, 3 stale" in stored.call("plan").stdout


def test_it_stays_current_where_0_2_0_kept_its_keys(stored):
    header, *lines = (stored.results / "0001.jsonl").read_text().splitlines(keepends=True)
    later = header.replace('"0.1.0"', '"0.2.0"').replace('"id":"', '"later_s":9,"id":"0')
    cases = [line for line in lines if line.startswith('{"type":"case"')]
    (stored.results / "0002.jsonl").write_text(later + "".join(cases))
    assert "2 stored, 0 new, 0 stale, 1 failed" in stored.call("plan").stdout


@pytest.fixture
def released(project):
    """release-0.2.0/ has sweeps that use every part of a recipe, with what that release stored and
    reported for them. `sweep` was run three times, and the machine was slower in the later runs."""
    shutil.copytree(Path(__file__).with_name("release-0.2.0"), project.folder, dirs_exist_ok=True)
    # A checkout dates the programs after their samples, which would make those stale.
    for path in project.folder.rglob("*"):
        os.utime(path, (0, 0))
    project.env.update(HWLOC_SYNTHETIC="pack:2 core:2 pu:2", CUDA_VISIBLE_DEVICES="")
    return project


@pytest.mark.parametrize("name", ["sweep", "tuned", "piloted"])
def test_a_record_of_0_2_0_gives_the_figures_that_it_gave(released, name):
    released.call("report", f"results/{name}")
    then = read_csv(released.folder / "figures" / f"{name}.csv")
    now = read_csv(released.folder / "reports" / name / "summary.csv")
    assert len(now) == len(then)
    for old, new in zip(then, now, strict=True):
        assert list(new)[: len(old)] == list(old)
        for column in ("variant", "status", "verified", "samples"):
            assert new[column] == old[column]
        for column in ("kernel_s", "e2e_s", "e2e_s_lo", "e2e_s_hi", "kernel_speedup", "efficiency"):
            assert float(new[column] or 0) == pytest.approx(float(old[column] or 0)), (column, old)


@pytest.mark.parametrize(("name", "cases"), [("sweep", 34), ("tuned", 9), ("piloted", 2)])
def test_every_key_of_0_2_0_is_still_current(released, name, cases):
    plan = released.call("plan", f"{name}.json").stdout
    assert f"{cases} cases: " in plan
    assert " 0 stale" in plan
    assert name == "tuned" or f"{cases} stored" in plan


def test_a_search_of_0_2_0_keeps_its_winner(released):
    assert (
        released.call("export", "tuned.json", "--format", "header").stdout == "#define block 10\n"
    )
