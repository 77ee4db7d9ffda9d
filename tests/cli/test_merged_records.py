"""Records as people handle them: merged, half copied, copied twice, or with a file missing."""

import json
import shutil

import pytest
from harness_helpers import flags, record_lines, reporting
from support import UNTRACED


def configure(project, fast_s, **settings):
    lines = {"base": "kernel_s=0.000800000", "fast": f"kernel_s={fast_s:.9f}"}
    project.configure(variants=[reporting(*pair, **UNTRACED) for pair in lines.items()], **settings)


def files(project):
    return sorted(project.results.glob("*.jsonl"))


def report(project):
    """The messages, and the row of `fast`, from the results folder alone."""
    messages = project.call("report", "results/sweep").stderr
    return messages, project.by_variant()["fast"]


def edit_header(path, change):
    header, rest = path.read_text().split("\n", 1)
    line = json.loads(header)
    change(line)
    path.write_text(json.dumps(line, separators=(",", ":")) + "\n" + rest)


def test_each_file_can_be_read_without_the_others(project):
    for fast_s, repeats in (0.0001, 2), (0.0008, 2), (0.0008, 5):
        configure(project, fast_s, repeats=repeats)
        project.call("run")
    files(project)[1].unlink()
    _, fast = report(project)
    assert (float(fast["kernel_s"]), fast["samples"]) == (0.0008, "3")


def test_samples_whose_case_no_line_names_are_counted_in_a_notice(project):
    configure(project, 0.0001)
    project.call("run")
    (path,) = files(project)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if '"variant":"fast"' not in line))
    messages, _ = report(project)
    assert "2 of this run's samples are left out" in messages


@pytest.mark.parametrize("count", [1500, 6000])
def test_a_long_run_is_read_whole_and_in_order(project, count):
    """Both take many batches, and the longer one is parsed by a second thread."""
    project.configure(variants=[reporting("a", "kernel_s=0.000100000")], repeats=1)
    project.call("run")
    (path,) = files(project)
    *head, sample = path.read_text().splitlines()
    rounds = range(1, count + 1)
    lines = head + [sample.replace('"round":1,', f'"round":{number},') for number in rounds]
    lines[1200:1200] = [sample[:60], lines[5]]
    path.write_text("\n".join(lines) + "\n")
    messages = project.call("report", "results/sweep").stderr
    assert f"{path.name}:1201: a damaged line" in messages
    assert "1 of this run's samples are repeated" in messages
    assert [int(row["round"]) for row in project.samples()] == list(rounds)


def test_time_decides_between_the_runs_of_two_hosts(project):
    configure(project, 0.0001)
    project.call("run")
    project.call("run", "--fresh")
    configure(project, 0.0008)
    project.call("run", "--dir", "other")
    shutil.copytree(project.folder / "other/results/sweep", project.results, dirs_exist_ok=True)
    _, fast = report(project)
    assert float(fast["kernel_s"]) == 0.0008 and "old-version" not in fast["flags"]
    assert project.by_variant()["base"]["samples"] == "4"


def test_a_run_comes_after_those_it_has_read_even_if_their_clock_was_ahead(project):
    configure(project, 0.0001)
    project.call("run")
    edit_header(files(project)[0], lambda line: line.update(started="2199-01-01T00:00:00Z"))
    configure(project, 0.0008)
    project.call("run")
    assert float(report(project)[1]["kernel_s"]) == 0.0008


@pytest.mark.parametrize(
    ("handle", "notice"),
    [
        (lambda whole, lines: {"0 (1).jsonl": b"".join(lines[:4])}, "copy of another run"),
        (lambda whole, lines: {"0.jsonl": whole + b"".join(lines[3:])}, "4 of this run's samples"),
        (lambda whole, lines: {"0.jsonl": whole + whole}, "copy of another run"),
        (
            lambda whole, lines: {"0.jsonl": whole + b"=======\n" + b"".join(lines[1:])},
            "a damaged line",
        ),
        (
            lambda whole, lines: {
                "0.jsonl": b"".join(lines[:5]),
                "1.jsonl": b"".join(lines[:3] + lines[5:]),
            },
            "copy of another run",
        ),
    ],
    ids=["short copy", "repeated lines", "appended twice", "merge conflict", "two halves"],
)
def test_each_sample_counts_once(project, handle, notice):
    configure(project, 0.0001)
    project.call("run")
    taken = project.samples()
    (path,) = files(project)
    whole = path.read_bytes()
    path.rename(project.results / "0.jsonl")
    for name, content in handle(whole, whole.splitlines(keepends=True)).items():
        (project.results / name).write_bytes(content)
    assert notice in report(project)[0]
    assert project.samples() == taken


def test_runs_joined_into_one_file_stay_apart(project):
    configure(project, 0.0001)
    project.call("run")
    configure(project, 0.0008)
    project.call("run")
    paths = files(project)
    (project.results / "all.jsonl").write_bytes(b"".join(p.read_bytes() for p in paths[::-1]))
    for path in paths:
        path.unlink()
    assert float(report(project)[1]["kernel_s"]) == 0.0008
    assert "other-run" in flags(project, "fast")


def test_fresh_holds_when_the_file_of_that_run_is_lost(project):
    configure(project, 0.0001)
    project.call("run")
    project.call("run", "--fresh")
    project.call("run", "--set", "repeats=3")
    assert len({json.dumps(line["fresh"]) for line in record_lines(project, "run")[1:]}) == 1
    files(project)[1].unlink()
    assert report(project)[1]["samples"] == "1"
