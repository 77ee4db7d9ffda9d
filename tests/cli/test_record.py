"""The record when it is locked, damaged, copied, removed or out of room."""

import json
import random
import resource
import shutil
import subprocess

import pytest
from harness_helpers import (
    logging,
    record_lines,
    start_and_wait_for_a_hang,
    take_calls,
)
from support import SWEEPBENCH, shell


@pytest.fixture
def stored(project):
    """A project with six samples in its record."""
    project.configure(repeats=3, variants=[logging(project, "a"), logging(project, "b")])
    project.call("run")
    take_calls(project)


def test_a_copied_record_file_is_not_counted_twice(project, stored):
    (path,) = project.results.glob("*.jsonl")
    shutil.copy(path, path.with_name("copy.jsonl"))
    assert "copy of another run" in project.call("report").stderr
    assert len(project.samples()) == 6


def test_a_newer_format_is_refused_and_left_alone(project, stored):
    header = {**record_lines(project, "run")[0], "format": 99}
    (project.results / "0002-future.jsonl").write_text(json.dumps(header) + "\n")
    assert "format 99" in project.call("run", status=2).stderr
    assert take_calls(project) == []


def test_a_second_run_is_refused_while_report_and_status_work(project):
    process = start_and_wait_for_a_hang(project)
    assert "already running" in project.call("run", status=3).stderr
    status = project.call("status").stdout
    assert "Running now" in status and "2 stored, 2 to measure" in status
    assert "Time left: about" in status
    project.call("report")
    assert len(project.samples()) == 2
    (project.folder / "go").touch()
    process.communicate()
    assert process.returncode == 0 and "Not running" in project.call("status").stdout


@pytest.mark.parametrize("blocked", ["results", "reports"])
def test_an_unwritable_folder_is_found_before_the_first_process(project, blocked):
    project.configure(variants=[logging(project, "a")])
    project.write(blocked, "a file where the folder should be")
    assert blocked in project.call("run", status=3).stderr
    assert take_calls(project) == []


def test_a_torn_last_line_costs_only_that_sample(project):
    project.configure(repeats=3, variants=[logging(project, "a")])
    project.call("run")
    take_calls(project)
    (path,) = project.results.glob("*.jsonl")
    path.write_bytes(path.read_bytes()[:-20])
    assert "last line is incomplete" in project.call("run").stderr
    assert take_calls(project) == ["a"] and len(project.samples()) == 3


def test_a_sample_with_an_unknown_role_is_measured_again(project):
    project.configure(repeats=3, variants=[logging(project, "a")])
    project.call("run")
    take_calls(project)
    (path,) = project.results.glob("*.jsonl")
    path.write_text(path.read_text().replace('"status"', '"role":"later","status"', 1))
    project.call("run")
    assert take_calls(project) == ["a"] and len(project.samples()) == 3


def test_a_record_cut_or_damaged_anywhere_still_resumes(project):
    project.configure(variants=[shell("a", "true"), shell("b", ":")])
    project.call("run")
    (path,) = project.results.glob("*.jsonl")
    whole = path.read_bytes()
    chance = random.Random(7)
    for at in [0, *chance.sample(range(len(whole)), 12)]:
        for stale in project.results.glob("*.jsonl"):
            stale.unlink()
        path.write_bytes(whole[:at] + chance.choice([b"", b"\0" * 9 + whole[at + 9 :]]))
        project.call("run")
        assert [row["samples"] for row in project.summary()] == ["2", "2"], at


def test_a_full_quota_stops_the_run_and_it_resumes(project):
    project.configure(repeats=60, variants=[shell("a", "true")])

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    assert "cannot write" in project.call("run", status=3, preexec_fn=limit).stderr
    kept = record_lines(project, "sample")
    assert 0 < len(kept) < 60
    project.call("run")
    assert len(project.samples()) == 60 and record_lines(project, "sample")[: len(kept)] == kept


def test_a_full_disk_stops_the_run_and_it_resumes(project):
    private = ["unshare", "--map-root-user", "--mount"]
    mount = "mkdir -p results && mount -t tmpfs -o size=4m none results"
    if subprocess.run([*private, "sh", "-c", mount], cwd=project.folder).returncode:
        pytest.skip("mounting a small file system is not allowed here")
    project.configure(repeats=200, variants=[shell("a", "true")])
    script = f"""{mount}; head -c 4080k /dev/zero >results/ballast
        "$0" run --quiet; echo "first $?" >&2
        rm results/ballast && "$0" run --quiet && cp results/sweep/samples.csv ."""
    done = subprocess.run(
        [*private, "sh", "-c", script, SWEEPBENCH],
        cwd=project.folder, env=project.env, capture_output=True, text=True, check=True,
    )  # fmt: skip
    assert "No space left on device" in done.stderr and "first 3" in done.stderr
    assert len((project.folder / "samples.csv").read_text().splitlines()) == 1 + 200


def test_a_run_stops_when_its_results_are_removed(project):
    remove = f"rm -rf '{project.folder}/results'; sleep 0.1"
    project.configure(variants=[logging(project, "a", remove)], repeats=50)
    messages = project.call("run", status=3).stderr
    assert "was removed or moved during the run" in messages
    assert "is stored" not in messages
    assert take_calls(project) == ["a"]
