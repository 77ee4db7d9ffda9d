"""Builds, plans, tables, comparisons and exports agree on what is current."""

import csv
import json
import os
import shutil

import pytest
from harness_helpers import flags, kernel_times_by, logging, reporting, take_calls


def script(project, name, seconds):
    text = f"#!/bin/sh\necho sweepbench: kernel_s={seconds:.9f}\n"
    project.write(name, text, executable=True)


@pytest.fixture
def built(project):
    """Variants whose builds copy in a time from a file that is not watched."""
    build = ["sh", "-c", f"cp '{project.folder}/library' line"]
    version = ["cat", "{config_dir}/VERSION"]
    command = ["cat", "{build_dir}/line"]
    project.configure(
        shared={"ignore": "library"},
        axes={"n": [1, 2]},
        variants=[
            {"name": name, "build": [*build, name + "{n}"], "command": command, "version": version}
            for name in "ab"
        ],
    )
    project.write("VERSION", "1")
    project.write("library", "sweepbench: kernel_s=0.000400000\n")
    project.call("run")
    project.write("library", "sweepbench: kernel_s=0.000100000\n")


def test_a_new_version_is_built_again(project, built):
    project.write("VERSION", "2")
    project.call("run")
    assert set(kernel_times_by(project, "variant", "n").values()) == {0.0001}


def test_fresh_builds_again_even_when_a_later_run_finishes_it(project, built):
    project.call("run", "--fresh", "--only", "b", "--set", "n=1")
    newest = max(project.results.glob("*.jsonl"))
    newest.write_text(newest.read_text().splitlines(keepends=True)[0])
    project.call("run")
    times = kernel_times_by(project, "variant", "n")
    assert times == {("a", "1"): 4e-4, ("a", "2"): 4e-4, ("b", "1"): 1e-4, ("b", "2"): 4e-4}


@pytest.mark.parametrize("change", ["program on the PATH", "version", "program"])
def test_every_command_sees_the_same_change(project, change):
    project.env["PATH"] = f"{project.folder}/bin{os.pathsep}{project.env['PATH']}"
    script(project, "bin/solver", 0.0002)
    script(project, "own", 0.0002)
    project.write("VERSION", "1")
    command = ["./own"] if change == "program" else ["solver"]
    subject = {"name": "b", "command": command, "version": ["cat", "{config_dir}/VERSION"]}
    project.configure(variants=[reporting("a", "kernel_s=0.000400000"), subject])
    project.call("run")
    shutil.copytree(project.results, project.folder / "old")
    assert "old-version" not in project.call("table").stdout
    if change == "version":
        project.write("VERSION", "2")
    else:
        script(project, "own" if change == "program" else "bin/solver", 0.0004)

    assert "1 stored, 0 new, 1 stale" in project.call("plan").stdout
    assert "old-version" in project.call("table").stdout
    assert "1 stale" in project.call("compare", "old", "sweep.json", status=1).stdout
    assert "1 stale" in project.call("compare", "--variants", "b,a", status=1).stdout
    exported = project.call("export", "--format", "hyperfine")
    assert [result["command"] for result in json.loads(exported.stdout)["results"]] == ["a"]
    assert "left out 1 of 2 cases that are flagged old-version" in exported.stderr


def test_a_ratio_to_a_stale_baseline_is_flagged(project):
    script(project, "base", 0.0008)
    base = {"name": "base", "command": ["./base"]}
    project.configure(variants=[base, reporting("fast", "kernel_s=0.000100000")])
    project.call("run")
    script(project, "base", 0.0001)
    assert "1 of 2 cases show the last version" in project.call("report").stdout
    assert "old-version" in flags(project, "fast")


def test_no_export_passes_a_case_that_is_wrong_by_a_stale_baseline(project):
    def write_solver(value):
        line = f"#!/bin/sh\necho sweepbench: kernel_s=0.000100000 value={value}\n"
        project.write("solver", line, executable=True)

    variants = [{"name": name, "command": ["./solver", name]} for name in "ab"]
    project.configure(variants=variants)
    write_solver(1)
    project.call("run")
    write_solver(2)
    project.call("run", "--only", "b", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "wrong"]
    assert json.loads(project.call("export", "--format", "best", status=1).stdout) == []
    exported = project.call("export", "--format", "hyperfine", status=1)
    assert json.loads(exported.stdout)["results"] == []


@pytest.mark.parametrize("source", ["results folder", "config without its programs"])
@pytest.mark.parametrize("edited", ["solver", "times", "notes.log"])
def test_an_edit_that_a_run_of_other_cases_saw_is_known_from_the_record(project, source, edited):
    folder = project.folder
    solver = f'#!/bin/sh\ncat "{folder}/notes.log" "{folder}/times" # $1\n'
    project.write("solver", solver, executable=True)
    project.write("times", "sweepbench: kernel_s=0.000100000\n")
    project.write("notes.log", "")
    variant = {"name": "s", "command": ["./solver", "{tile}"], "ignore": "*.log"}
    project.configure(tuning={"tile": [1, 2]}, variants=[variant], repeats=2)
    project.call("run")
    before = (folder / edited).read_text()

    def old_versions_after(text):
        (folder / edited).write_text(text)
        project.call("run", "--set", "tile=1")
        (folder / "solver").rename(folder / "away")
        where = [project.results, "--stored"] if source == "results folder" else []
        rows = project.call("table", *map(str, where), "--format", "csv").stdout.splitlines()[1:]
        (folder / "away").rename(folder / "solver")
        return ["old-version" in row for row in rows]

    assert old_versions_after(before + "\n") == [False, edited != "notes.log"]
    assert old_versions_after(before) == [False, False]


def test_no_scaling_figure_joins_two_versions(project):
    script(project, "solver", 0.0008)
    solver = {"name": "solver", "command": ["./solver", "{threads}"]}
    project.configure(threads=[1, 2], variants=[reporting("base", "kernel_s=0.000800000"), solver])
    project.call("run")
    script(project, "solver", 0.0004)
    project.call("run", "--set", "threads=2")
    project.call("report")
    _, one, two = project.summary()
    assert "old-version" in one["flags"] and "old-version" not in two["flags"]
    assert two["efficiency"] == ""


def test_fresh_with_set_leaves_the_other_cases_current(project):
    variants = [logging(project, name, "", "{n}") for name in "ab"]
    project.configure(axes={"n": [1, 2]}, variants=variants, repeats=1)
    project.call("run")
    take_calls(project)
    project.call("run", "--fresh", "--set", "n=1")
    project.call("run")
    assert sorted(take_calls(project)) == ["a 1", "b 1"]
    assert [row["run"] for row in project.samples()] == ["1", "1", "2", "2"]
    assert not any("old-version" in row["flags"] for row in project.summary())


def test_fresh_makes_stale_what_the_config_has_dropped(project):
    variants = [logging(project, name, "", "{n}") for name in "ab"]
    for sizes, options in [([1, 2], []), ([1], ["--fresh"])]:
        project.configure(axes={"n": sizes}, variants=variants, repeats=1)
        project.call("run", *options)
    project.configure(axes={"n": [1, 2]}, variants=variants, repeats=1)
    project.call("report")
    assert ["old-version" in row["flags"] for row in project.summary()] == [0, 0, 1, 1]
    plan = project.call("plan").stdout
    assert "2 stored, 0 new, 2 stale" in plan and "before a run with --fresh" in plan
    take_calls(project)
    project.call("run")
    assert sorted(take_calls(project)) == ["a 2", "b 2"]
    assert {row["run"] for row in project.samples()} == {"2", "3"}


@pytest.mark.parametrize("kept_lines", [1, 2, 4])
def test_a_fresh_run_that_is_cut_short_mixes_nothing(project, kept_lines):
    """A kill or a full disk leaves its header, some of its `case` lines, or a sample too."""
    project.configure(variants=[reporting(name, "kernel_s=0.000100000") for name in "ab"])
    project.call("run")
    project.call("run", "--fresh")
    newest = max(project.results.glob("*.jsonl"))
    newest.write_text("".join(newest.read_text().splitlines(keepends=True)[:kept_lines]))
    project.call("report")
    assert "old-version" in flags(project, "b")
    project.call("run")
    assert len(project.samples()) == 4 and "1" not in {row["run"] for row in project.samples()}


@pytest.mark.parametrize("edit", ["nothing", "command", "env", "exported flags", "folder"])
def test_the_record_alone_knows_of_an_edit_that_only_another_case_has_seen(project, edit):
    def run(n, edited):
        command = [
            "sh",
            "-c",
            "cat {config_dir}/in/* {build_dir}/m",
            "{n}",
            str(edited == "command"),
        ]
        variant = {"name": "a", "build": ["sh", "-c", ": >m"], "command": command}
        project.write(f"in/{edited == 'folder'}.txt", "")
        project.env["CFLAGS"] = str(edited == "exported flags")
        project.configure(axes={"n": n}, variants=[variant | {"env": {"E": str(edited == "env")}}])
        project.call("run")

    run(1, "nothing")
    run(2, edit)
    table = project.call("table", project.results, "--stored", "--format=csv").stdout
    old = {row["n"] for row in csv.DictReader(table.splitlines()) if "old-version" in row["flags"]}
    assert old == (set() if edit == "nothing" else {"1"})


def test_a_variant_that_is_renamed_after_an_undone_edit_keeps_its_samples(project):
    def configure(name):
        project.configure(variants=[{"name": name, "command": ["sh", "job.sh", "{config_dir}"]}])

    project.write("job.sh", 'cat "$1/line"\n')
    configure("before")
    for microseconds in (1, 2):
        project.write("line", f"sweepbench: kernel_s={microseconds}.000e-6\n")
        project.call("run")
    project.write("line", "sweepbench: kernel_s=1.000e-6\n")
    configure("after")
    project.call("report")
    (row,) = project.summary()
    assert row["status"] == "ok" and float(row["kernel_s"]) == 1e-6


def echoing(project, seconds="{steps}", **config):
    """A program whose time in microseconds is the value that it is given."""
    variant = {
        "name": "a",
        "command": ["echo", f"sweepbench: kernel_s={seconds}.000e-6"],
        "env": {"T": "{t}"},
    }
    project.configure(variants=[variant | config.pop("variant", {})], **config)


def stored_rows(project, *options):
    table = project.call("table", project.results, "--stored", "--format=csv", *options).stdout
    return list(csv.DictReader(table.splitlines()))


@pytest.mark.parametrize("has_rate", [False, True])
@pytest.mark.parametrize("value", ["steps", "job.steps"])
def test_the_record_alone_knows_of_a_new_derived_or_linked_value(project, value, has_rate):
    def run(steps, t):
        rate = {"metrics": {"rate": {"formula": f"{value} / kernel_s"}}}
        echoing(
            project,
            f"{{{value}}}",
            axes={"job": [{"name": "cg", "steps": steps}]},
            tuning={"t": t},
            derive={"steps": "job.steps"},
            variant=rate if has_rate else {},
        )
        project.call("run")

    run(10, [1, 2])
    run(40, [1])
    new, old = stored_rows(project)
    assert float(new["kernel_s"]) == 40e-6 and "old-version" not in new["flags"]
    assert not old["kernel_s"] if has_rate else "old-version" in old["flags"]


def test_the_record_alone_minds_only_the_values_that_a_program_was_given(project):
    def run(jobs, t):
        echoing(project, "{job.steps}", axes={"job": jobs}, tuning={"t": t})
        project.call("run")

    run([{"name": "cg", "steps": 10, "work": 1}, {"name": "ft", "steps": 20, "work": 1}], [1, 2])
    run([{"name": "cg", "steps": 10, "work": 2}], [1])
    rows = stored_rows(project)
    assert len(rows) == 4 and not any("old-version" in row["flags"] for row in rows)


def test_a_derived_value_that_is_set_for_a_table_is_not_the_one_that_was_run(project):
    echoing(project, axes={"n": 10}, tuning={"t": 1}, derive={"steps": "n"})
    project.call("run")
    (row,) = stored_rows(project, "--set", 'derive={"steps": "2 * n"}')
    assert "old-version" in row["flags"]


def test_samples_stay_with_the_case_that_has_come_to_run_their_command(project):
    echoing(project, axes={"n": [10, 20]}, tuning={"t": 1}, derive={"steps": "2 * n"})
    project.call("run")
    echoing(project, axes={"n": [10, 20]}, tuning={"t": 1}, derive={"steps": "n"}, where="n > 10")
    project.call("run")
    assert {row["n"]: row["kernel_s"] for row in stored_rows(project)} == {"10": "", "20": "2e-05"}


@pytest.mark.parametrize(
    "edit",
    [
        {"prepare": ["true"]},
        {"cleanup": ["true"]},
        {"files": {"deck": "2"}},
        {"stdin": "deck"},
        {"stack": "4M"},
        {"placement": "close"},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_the_record_alone_knows_of_any_edit_to_how_a_variant_is_started(project, edit):
    for t, keys in (([1, 2], {}), ([1], edit)):
        variant = {"files": {"deck": "1"}} | keys
        echoing(project, "{threads}", threads=1, tuning={"t": t}, variant=variant)
        project.call("run")
    assert ["old-version" in row["flags"] for row in stored_rows(project)] == [False, True]


def test_names_that_are_swapped_back_have_their_samples_again(project):
    def configure(first, second):
        project.configure(
            variants=[reporting(first, "kernel_s=2.000e-6"), reporting(second, "kernel_s=1.000e-6")]
        )

    for names in ("ab", "ba"):
        configure(*names)
        project.call("run")
    configure(*"ab")
    project.call("report")
    assert [float(row["kernel_s"]) for row in project.summary()] == [2e-6, 1e-6]
    assert not any("old-version" in row["flags"] for row in project.summary())


@pytest.mark.parametrize("later", [[1], [3]], ids=["stored", "added"])
@pytest.mark.parametrize("edited", ["version", "untraced"])
def test_the_record_alone_knows_of_an_edit_that_only_the_key_shows(project, edited, later):
    keys = {"version": ["cat", "{config_dir}/version"]}
    if edited == "untraced":
        keys = {"sources": ["untraced"], "ignore": "**"}

    def run(edition, t):
        (project.folder / edited).write_text(edition)
        echoing(project, "{t}", tuning={"t": t}, variant=keys)
        project.call("run")
        return {int(row["t"]) for row in stored_rows(project) if "old-version" in row["flags"]}

    assert not run("first", [1, 2])
    assert run("second", later) == {1, 2} - set(later)
    assert run("first", [1]) == {3} & set(later)


def test_the_record_alone_takes_a_file_for_each_value_for_no_edit(project):
    for t in (1, 2):
        (project.folder / f"{t}.txt").write_text(f"{t}")
        echoing(project, "{t}", tuning={"t": t}, variant={"sources": ["{t}.txt"]})
        project.call("run")
    assert ["old-version" in row["flags"] for row in stored_rows(project)] == [False, False]


def test_the_record_alone_remembers_an_edit_to_a_linked_value_that_was_then_left_out(project):
    ft = {"name": "ft", "steps": 20}
    for jobs, t in (
        ([{"name": "cg", "steps": 10}, ft], [1, 2]),
        ([{"name": "cg", "steps": 40}], [1]),
        ([ft], [1, 2]),
    ):
        echoing(project, "{job.steps}", axes={"job": jobs}, tuning={"t": t})
        project.call("run")
    old = [(row["job"], row["t"]) for row in stored_rows(project) if "old-version" in row["flags"]]
    assert old == [("cg", "2")]


def test_the_record_alone_remembers_an_edit_to_a_variant_that_was_then_left_out(project):
    for t, stack in (([1, 2], "2M"), ([1], "4M")):
        echoing(project, "{t}", tuning={"t": t}, variant={"stack": stack})
        project.call("run")
    project.configure(variants=[reporting("b", "kernel_s=1.000e-6")])
    project.call("run")
    echoing(project, "{t}", tuning={"t": [1, 2]}, variant={"command": ["./absent", "{t}"]})
    project.call("report")
    assert ["old-version" in row["flags"] for row in project.summary()] == [False, True]


@pytest.mark.parametrize("options", [[], ["--fresh"]], ids=["plain", "fresh"])
@pytest.mark.parametrize("command", [["./job.sh"], ["sh", "job.sh"]], ids=["program", "script"])
def test_failures_that_hide_stored_figures_say_how_to_see_them(project, command, options):
    script(project, "job.sh", 2e-6)
    project.configure(variants=[{"name": "a", "command": command}])
    project.call("run")
    assert "earlier figures" not in project.call("table").stdout
    (night,) = project.folder.glob("results/*/*.jsonl")

    (project.folder / "job.sh").unlink()
    for _ in range(2):
        project.call("run", *options, status=1)
    for source in ([], [night.parent]):
        said = " ".join(project.call("table", *source).stdout.split())
        assert "1 case that failed or was skipped has earlier figures" in said
        assert f"without the files after {night.name}" in said

    copy = project.folder / "copy"
    copy.mkdir()
    shutil.copy(night, copy)
    (row,) = csv.DictReader(project.call("table", copy, "--format", "csv").stdout.splitlines())
    assert float(row["kernel_s"]) == 2e-6
