"""`export`, read back by the tools whose formats it writes."""

import importlib.util
import json
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import pytest
from support import SWEEPBENCH, Project, shell
from sweeps import computed, constant

COMPARE_PY = Path("/usr/share/benchmark/compare.py")


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("export"))
    variants = [
        computed("square", "a * a * 0.5", "{n}"),
        computed("linear", "a * 0.25", "{n}", "{mode}", repeats=1),
        shell("bad", "exit 1", "{n}"),
    ]
    project.configure(axes={"n": [2, 4, 8, 16, 32]}, tuning={"mode": ["x", "y"]}, variants=variants)
    project.call("run", status=1)
    return project


def export(project, form, *source):
    return project.call("export", *source, "--format", form).stdout


@pytest.mark.parametrize("form", ["hyperfine", "gbench", "github", "extrap"])
def test_an_export_with_no_current_case_fails(project, form):
    project.configure(axes={"n": [1, 2]}, repeats=1, variants=[shell("a", "true", "{n}")])
    project.call("run")
    project.configure(axes={"n": [1, 2]}, repeats=1, variants=[shell("a", ":", "{n}")])
    assert "nothing to export" in project.call("export", "--format", form, status=1).stderr


def test_hyperfine(measured):
    done = measured.call("export", "--format", "hyperfine")
    assert "left out 5 of 20 cases" in done.stderr
    square, linear = json.loads(done.stdout)["results"][:2]
    rows = [row for row in measured.samples() if (row["variant"], row["n"]) == ("square", "2")]
    times = [float(row["e2e_s"]) for row in rows]
    assert (square["command"], square["exit_codes"]) == ("square/n:2", [0, 0])
    assert square["times"] == pytest.approx(times)
    for key, figure in [("mean", statistics.mean), ("stddev", statistics.stdev), ("min", min)]:
        assert square[key] == pytest.approx(figure(times))
    assert (linear["stddev"], linear["parameters"]) == (None, {"n": "2", "mode": "x"})


def test_github(measured):
    rows = json.loads(export(measured, "github"))
    assert len({row["name"] for row in rows}) == 15
    assert set(rows[0]) == {"name", "unit", "value", "range", "extra"}
    assert (rows[0]["value"], rows[0]["unit"]) == (2, "s")


@pytest.mark.skipif(not COMPARE_PY.exists(), reason="libbenchmark-tools is not installed")
def test_google_benchmarks_compare_reads_it(project):
    pytest.importorskip("scipy")
    for name, seconds in [("old", 2), ("new", 3)]:
        project.configure(name=name, variants=[constant("work", seconds)], repeats=9)
        project.call("run")
        project.write(f"{name}.json", export(project, "gbench", f"results/{name}"))
    command = [sys.executable, COMPARE_PY, "--no-color", "benchmarks", "old.json", "new.json"]
    done = subprocess.run(command, cwd=project.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(re.findall(r"^work +\+0\.5000", done.stdout, re.M)) == 9
    assert "U Test, Repetitions: 9 vs 9" in done.stdout


def extrap_command():
    if shutil.which("extrap"):
        return ["extrap"]
    if importlib.util.find_spec("extrap"):
        return [sys.executable, "-c", "from extrap.extrap.extrapcmd import main; main()"]
    return pytest.skip("Extra-P is not installed")


def test_extrap_lines(measured):
    lines = [json.loads(line) for line in export(measured, "extrap").splitlines()]
    assert lines[0] == {"params": {"n": 2}, "callpath": "square", "metric": "kernel_s", "value": 2}
    assert {line["callpath"] for line in lines} == {"square", "linear (mode=x)", "linear (mode=y)"}


def test_extrap_finds_the_law(measured):
    path = measured.write("times.jsonl", export(measured, "extrap"))
    done = subprocess.run([*extrap_command(), "--json", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert re.search(r"Model: .*0\.(5|4999)\d* \* n\^\(2\)", done.stdout), done.stdout


@pytest.mark.parametrize("scaling", ["strong", "weak"])
def test_extrap_reads_a_sweep_with_holes(project, scaling):
    command = extrap_command()
    variants = [
        computed("serial", "a * 1e-3", "{size}"),
        computed("omp", "a * 1e-3 / b", "{size}", "{threads}"),
        shell("holed", 'test "$2" != 3', "{size}", "{threads}"),
    ]
    threads = [1, 2, 3, 4, 5]
    project.configure(sizes=[1, 2], threads=threads, scaling=scaling, variants=variants, repeats=1)
    project.call("run", status=1)
    done = project.call("export", "--format", "extrap")
    assert "Extra-P needs the same points" in done.stderr
    path = project.write("times.jsonl", done.stdout)
    done = subprocess.run([*command, "--json", path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Callpath: serial" in done.stdout and "Callpath: omp" in done.stdout


def extrap_times(project):
    lines = [json.loads(line) for line in export(project, "extrap").splitlines()]
    kernel = [line for line in lines if line["metric"] == "kernel_s"]
    return {(line["callpath"], line["params"]["threads"]): line["value"] for line in kernel}


@pytest.mark.parametrize("threads", [[1, 2, 4], [2, 4, 8]])
@pytest.mark.parametrize("baseline", ["serial", "omp"])
def test_extrap_has_the_size_per_worker_for_every_variant(project, baseline, threads):
    variants = [computed("serial", "a", "{n}"), computed("omp", "a / b", "{n}", "{threads}")]
    keys = {"threads": threads, "baseline": baseline, "variants": variants}
    project.configure(axes={"n": [3, 6]}, scaling="weak", repeats=1, **keys)
    project.call("run")
    times = extrap_times(project)
    for n in (3, 6):
        for p in threads:
            assert times.pop((f"omp (n={n})", p)) == n
            assert times.pop((f"serial (n={n})", p)) == n * p
    assert not times


def test_extrap_leaves_out_a_variant_that_does_not_grow_with_the_others(project):
    variants = [computed("serial", "a", "{n}"), computed("omp", "a + b", "{n}", "{threads}")]
    project.configure(axes={"n": 3}, threads=[1, 2], grow="none", repeats=1, variants=variants)
    project.call("run")
    assert extrap_times(project) == {("omp", 1): 4, ("omp", 2): 5}


@pytest.mark.parametrize("arguments", [[], ["--format", "yaml"]])
def test_the_format_must_be_a_known_one(measured, arguments):
    done = measured.call("export", *arguments, status=2)
    assert "hyperfine, gbench, github, extrap, best, header or config" in done.stderr


def test_an_export_of_many_writes_is_whole_and_a_failed_write_is_told_once(project):
    project.configure(axes={"n": ["x" * 20_000]}, variants=[constant("work", 2, "{n}")], repeats=6)
    project.call("run")
    rows = json.loads(export(project, "gbench"))["benchmarks"]
    assert [row["repetition_index"] for row in rows] == list(range(6))
    with open("/dev/full", "w") as full:
        command = [SWEEPBENCH, "export", "--format", "gbench"]
        done = subprocess.run(command, cwd=project.folder, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode and done.stderr.count(b"cannot write") == 1


def test_problems_whose_names_give_one_identifier_get_defines_of_their_own(project):
    names = ["a-b", "a_b_3", "a.b"]
    variant = constant("work", 2, "{n}", "{T}")
    project.configure(axes={"n": names}, tuning={"T": [1]}, variants=[variant], repeats=1)
    project.call("run")
    assert len(set(export(project, "header").splitlines())) == 3


def test_hyperfines_parameters_are_the_axes_that_vary(project):
    variant = {"name": "v", "command": ["true", "{n}", "{m}"]}
    project.configure(axes={"n": [1, 2], "m": 7}, variants=[variant])
    project.call("run")
    results = json.loads(export(project, "hyperfine"))["results"]
    assert [result["parameters"] for result in results] == [{"n": "1"}, {"n": "2"}]
