"""What `run`, `compare` and the report say of two revisions."""

import shutil

import pytest
from repositories import commit, git
from revision_helpers import MAKEFILE, configure, edit, solver, times
from support import REPO


def test_a_side_without_samples_is_called_not_measured(project):
    commit(project.folder, solver(100))
    configure(project, ["main", "."])
    project.call("run")
    commit(project.folder, solver(200))
    out = project.call("compare", "--revisions", "main~1,main").stdout
    assert "not measured" in out and "skipped" not in out


def test_another_answer_is_a_regression(project):
    commit(project.folder, solver(100))
    edit(project, 50, answer=43)
    configure(project, ["main", "."])
    said = project.call("run").stderr
    assert "solver began to give another answer" in said and "faster" not in said
    assert "1 different answer" in project.call("compare", status=1).stdout


@pytest.mark.parametrize("script", ["echo usage", "echo sweepbench: kernel_s=0.000001000000"])
def test_a_revision_that_stops_printing_its_answer_is_no_gain(project, script):
    commit(project.folder, solver(100))
    project.write("solver.sh", f"#!/bin/sh\n{script}\n")
    configure(project, ["main", "."])
    said = project.call("run").stderr
    assert "solver stopped printing its answer" in said and "faster" not in said
    done = project.call("compare", status=1)
    assert "1 different answer" in done.stdout and "does not print the checksum" in done.stderr
    assert project.call("bisect", status=1).stdout.startswith(". (the working tree)")
    timed = project.call("time", "--revisions=main,.", "--set=repeats=3", "sh solver.sh", status=1)
    assert "faster" not in timed.stdout


def test_compare_tells_of_an_answer_or_a_timer_that_one_side_lacks(project):
    commit(project.folder, {"solver.sh": "echo sweepbench: kernel_s=0.000100000\n"})
    project.write("solver.sh", "echo sweepbench: checksum=1\n")
    configure(project, ["main", "."], {"command": ["sh", "{source_dir}/solver.sh"]}, repeats=3)
    project.call("run")
    done = project.call("compare")
    assert "unchecked" in done.stdout and "does not print the measure" in done.stderr


def test_a_finding_on_weak_scaling_names_its_revision(project):
    commit(project.folder, solver(100))
    edit(project, 200)
    variant = {"command": ["sh", "{source_dir}/solver.sh", "{threads}"]}
    configure(project, ["main", "."], variant, threads=[1, 2], grow="none", repeats=2)
    project.call("run")
    assert "In weak scaling at working tree, solver" in (project.reports / "index.html").read_text()


def test_two_revisions_are_told_by_their_ratio_and_not_by_the_machines_shift(project):
    def script(factor):
        return f"echo sweepbench: kernel_s=$(({factor} * SLOW))000e-9\n"

    commit(project.folder, {"solver.sh": script(10)})
    configure(project, ["main", "."], {"command": ["sh", "{source_dir}/solver.sh"]}, repeats=10)
    for slowness, factor, told in [
        ("10", 20, "At working tree, solver takes 2.00"),
        ("15", "5 * 2", "No case changed by over 5%. The ratio allows for a shift"),
    ]:
        project.write("solver.sh", script(factor))
        project.env["SLOW"] = slowness
        assert told in project.call("run").stderr
        assert told in (project.reports / "index.html").read_text()


def test_the_example_gates_a_slower_wrong_or_broken_change(project):
    def gate(seconds, answer, run_status, status):
        lines = f"#!/bin/sh\necho solve time: {seconds} s\necho residual: {answer}.000000\n"
        project.write("solver.sh", lines)
        if not (project.folder / ".git").exists():
            commit(project.folder, {"Makefile": MAKEFILE, "solver.sh": lines})
            git(project.folder, "update-ref", "refs/remotes/origin/main", "HEAD")
        project.call("run", "--set", "n=1", status=run_status)
        return project.call("compare", "--strict", "--set", "n=1", status=status).stdout

    shutil.copy(REPO / "configs/examples/pull-request.json", project.folder / "sweep.json")
    assert "1 no change" in gate("0.000100000", 42, 0, 0)
    assert "1 within threshold" in gate("0.000101000", 42, 0, 0)
    assert "1 slower" in gate("0.000120000", 42, 0, 1)
    assert "1 different answer" in gate("0.000050000", 43, 0, 1)
    assert "1 broken" in gate("(", 42, 1, 1)


def test_an_expression_knows_a_revision_by_its_name(project):
    for tag in ("v1", "v2"):
        commit(project.folder, {"job.sh": f"echo sweepbench: kernel_s=$1 # {tag}\n"})
        git(project.folder, "tag", tag)
    variant = {"command": ["sh", "{source_dir}/job.sh", "{took}"]}
    derive = {"took": "revision == 'v1' and 0.0001 or 0.0002"}
    configure(project, ["v1", "v2", "."], variant, derive=derive, where="revision != '.'")
    project.call("run")
    assert list(times(project).values()) == [100, 200]
    assert "100.0 µs" not in project.call("table", "--where", "revision != 'v1'").stdout
    configure(project, ["v1", "v2"], variant, derive={"took": "revision < 'v2' and 1 or 2"})
    assert "revisions have no order" in project.call("plan", status=2).stderr
