"""One sweep on several machines: side by side, merged into one folder, and compared."""

import csv
import json
import re
import shutil
import subprocess

import pytest
from support import REPO, SWEEPBENCH, read_csv
from sweeps import chart_data, constant, needs, svg_texts

# Its time is `serial` over a speedup that is `efficiency` of the threads beyond the first.
SOLVER = """#!/bin/sh
read serial efficiency <'{folder}/machine'
exec awk -v s=$serial -v e=$efficiency -v t=${{2:-1}} \\
  'BEGIN {{ printf "solve time: %.9f s\\n", s / (1 + e * (t - 1)) }}'
"""
LAPTOP, SERVER = "Core i7-1165G7", "EPYC 7763"


def as_other_machine(folder, cpu, cores):
    """Rewrites a record as if a machine of another class had made it."""
    mask = sum(cpu.encode())

    def other(digest):
        return f"{int(digest, 16) ^ mask:016x}"

    for path in folder.glob("*.jsonl"):
        lines = [json.loads(line) for line in path.read_text().splitlines()]
        for line in lines:
            line.update({name: other(line[name]) for name in ("key", "class") if name in line})
            line.pop("flags", None)
        machine = lines[0]["machine"]
        machine.update(
            {"class": other(machine["class"]), "cpu": cpu, "cores": cores, "cpus": cores}
        )
        machine.pop("gpu", None)
        path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def measure(project, name, cpu, threads, behaviour):
    project.write("machine", behaviour + "\n")
    project.call("run", "--dir", "work", "--set", f"threads={threads}", "--set", "repeats=2")
    (project.folder / "work/results/sweep").rename(project.folder / name)
    as_other_machine(project.folder / name, cpu, int(threads.split(",")[-1]))


@pytest.fixture
def study(project):
    """The example's sweep, in the results folders of two machines."""
    shutil.copy(REPO / "configs/examples/two-machines.json", project.folder / "sweep.json")
    project.write("solver", SOLVER.format(folder=project.folder), executable=True)
    measure(project, "laptop", "Intel(R) Core(TM) i7-1165G7 CPU @ 2.80GHz", "1,2", "0.0004 0.5")
    measure(project, "server", "AMD EPYC 7763 64-Core Processor", "1,2,4", "0.0008 1")


def speedups(rows):
    return {
        (row["machine"], row["threads"]): round(float(row["kernel_speedup"]), 3)
        for row in rows
        if row["variant"] == "openmp"
    }


def expected(laptop, server):
    return {(laptop, "1"): 1, (laptop, "2"): 1.5} | {(server, str(n)): n for n in (1, 2, 4)}


def test_each_speedup_is_over_its_own_machines_baseline(project, study):
    table = project.call("report", "laptop", "server").stdout
    assert speedups(project.summary()) == expected(LAPTOP, SERVER)
    assert "machine" in table and LAPTOP in table and SERVER in table
    samples = read_csv(project.reports / "samples.csv")
    assert [row["machine"] for row in samples] == [LAPTOP] * 6 + [SERVER] * 8
    assert {(row["machine"], row["run"]) for row in samples} == {(LAPTOP, "1"), (SERVER, "2")}
    lines = chart_data(project.reports / "machines.dat")
    assert [place for place, _ in lines[SERVER]] == [1, 2, 4] and set(lines) == {LAPTOP, SERVER}

    side_by_side = list(project.summary()[0]), list(samples[0])
    project.call("report", "laptop")
    alone = project.summary()[0], read_csv(project.folder / "laptop/samples.csv")[0]
    assert [list(row) for row in alone] == list(side_by_side)
    assert [row["machine"] for row in alone] == [LAPTOP, LAPTOP]


@needs("gnuplot")
def test_the_example_gives_one_chart_and_one_table(project, study):
    shutil.copytree(project.folder / "laptop", project.results)
    project.with_charts().call("report", "laptop=sweep.json", "server=server")
    assert speedups(project.summary()) == expected("laptop", "server")
    assert {"laptop", "server", "Threads"} <= svg_texts(project.reports / "two-machines.svg")
    assert (project.reports / "two-machines.pdf").exists()


def test_a_merged_folder_tells_of_its_other_machine_and_can_show_both(project, study):
    for name in "laptop", "server":
        shutil.copytree(project.folder / name, project.results, dirs_exist_ok=True)
    table = project.call("report", "results/sweep").stdout
    assert "3 cases also have samples from another class of machine" in table
    assert {row["machine"] for row in project.summary()} == {SERVER}
    for source in [], ["results/sweep"]:
        assert "another class" not in project.call("report", "--machines=all", *source).stdout
        assert speedups(project.summary()) == expected(LAPTOP, SERVER)
        assert {row["machine"] for row in project.samples()} == {LAPTOP, SERVER}


def test_a_folder_is_not_read_again_for_each_of_its_machines(project):
    project.configure(variants=[constant("a", 1e-4)])
    project.call("run", "--dir", "work")
    project.results.mkdir(parents=True)

    def bytes_read(machines):
        for number in range(machines):
            copy = shutil.copytree(project.folder / "work/results/sweep", project.folder / "copy")
            as_other_machine(copy, "x" * (number + 1), 1)
            (record,) = copy.glob("*.jsonl")
            text = record.read_text().replace('"id":"', f'"id":"{number}-', 1)
            (project.results / f"{number}.jsonl").write_text(text)
            shutil.rmtree(copy)
        # A process's count includes the children that it has waited for.
        script = '"$0" table results/sweep --machines=all --format=csv; grep rchar /proc/$$/io'
        lines = subprocess.check_output(["sh", "-c", script, SWEEPBENCH], cwd=project.folder)
        assert len(lines.splitlines()) == machines + 2
        return int(lines.split()[-1])

    assert bytes_read(20) * 2.2 > bytes_read(40)


def test_a_report_says_when_it_replaces_anothers(project, study):
    for source, replaces in ("laptop", False), ("laptop", False), ("server", True):
        messages = project.call("report", source).stderr
        assert (f"was of other results (from {LAPTOP})" in messages) == replaces


def test_compare_gives_ratios_across_machines_and_no_verdict(project, study):
    assert "--across-machines" in project.call("compare", "laptop", "server").stderr
    done = project.call("compare", "laptop", "server", "--across-machines", "--format=csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [round(float(row["ratio"] or 0), 2) for row in rows] == [2, 2, 1.5, 0]
    assert [row["verdict"] for row in rows] == ["not judged"] * 3 + ["only in new"]


def test_two_folders_of_one_class_are_named_by_their_paths(project):
    for name, seconds in ("a", 0.0002), ("b", 0.0001):
        variants = [constant("base", "0.000400000"), constant("fast", f"{seconds:.9f}")]
        project.configure(variants=variants + [constant("more", "0.000300000")] * (name == "b"))
        project.call("run")
        project.results.rename(project.folder / name)
    assert 'the variant "more" of b is left out' in project.call("report", "a", "b").stderr
    fast = [row for row in project.summary() if row["variant"] == "fast"]
    assert [(row["machine"], row["kernel_speedup"]) for row in fast] == [("a", "2"), ("b", "4")]
    assert set(chart_data(project.reports / "machines.dat")) == {"a", "b"}
    assert "named twice" in project.call("table", "a", "a", status=2).stderr
    assert "named twice" in project.call("table", "x=a", "y=./a", status=2).stderr
    assert 'expected "all"' in project.call("table", "a", "--machines=b", status=2).stderr


def test_a_copied_projects_config_does_not_stand_for_the_results_here(project):
    project.configure(variants=[constant("base", "0.000400000")])
    project.write("server/sweep.json", (project.folder / "sweep.json").read_text())
    project.call("run", "server/sweep.json", "--dir", "server")
    assert "beside the config" not in project.call("run", project.folder / "sweep.json").stderr
    for command in "table", "compare":
        said = project.call(command, "sweep.json", "server/sweep.json", status=2).stderr
        assert "results/sweep or for server/results/sweep" in said
    assert "and not server/results/sweep" in project.call("table", "server/sweep.json").stderr
    assert "beside the config" not in project.call("table", "server/sweep.json", "--dir=.").stderr
    project.call("table", project.folder / "sweep.json", "server/results/sweep")


def test_an_axis_of_the_users_keeps_the_name_machine(project):
    project.configure(axes={"machine": ["turing"]}, variants=[constant("a", 0.0001, "{machine}")])
    project.call("run")
    for arguments in [], ["--machines=all"]:
        project.call("report", *arguments)
        for row in project.summary()[0], project.samples()[0]:
            assert row["machine"] == "turing" and row["measured_on"]


def test_plan_checks_a_figures_condition_that_names_the_machine(project):
    def plan(where, status):
        figure = {"name": "f", "kind": "bars", "x": "variant", "y": "kernel_s", "where": where}
        project.configure(variants=[constant("a", 1e-4)], figures=[figure])
        return project.call("plan", status=status).stderr

    assert plan("machine == 'laptop'", 0) == ""
    assert 'did you mean "machine"' in plan("machines == 'laptop'", 2)
    assert "not a valid expression" in plan("machine == ", 2)


@pytest.mark.parametrize(
    ("steps", "factor", "mesh", "notice", "kept"),
    [
        (400, 2, "a", "job.steps differs: it is 400 in", ["ft"]),
        (100, 3, "a", "total differs: it is 300 in", []),
        (100, 2, "b", "job.mesh differs: it is b in", ["cg", "ft"]),
    ],
)
def test_one_name_for_two_problems_is_not_one_problem(project, steps, factor, mesh, notice, kept):
    def run(folder, steps, factor, mesh):
        jobs = [{"name": "cg", "steps": steps}, {"name": "ft", "steps": 6}]
        project.configure(
            axes={"job": [job | {"mesh": mesh} for job in jobs]},
            derive={"total": f"job.steps * {factor}"},
            variants=[{"name": "v", "command": ["true", "{total}", "{job.mesh}"]}],
        )
        project.call("run", "--dir", folder)
        return f"{folder}={folder}/results/sweep"

    done = project.call("report", run("A", 100, 2, "a"), run("B", steps, factor, mesh))
    assert notice in done.stdout + done.stderr
    assert [row["job"] for row in project.summary() if row["machine"] == "B"] == kept


@pytest.mark.parametrize(
    ("changes", "data", "differs"),
    [
        ({}, "a", None),
        ({"command": ["sh", "job.sh", "2"]}, "a", "commands"),
        ({"env": {"STEPS": 2, "DATA": "{config_dir}/data.txt"}}, "a", "environments or placements"),
        ({}, "b", "versions of data.txt"),
    ],
)
def test_machines_that_ran_different_things_are_named(project, changes, data, differs):
    def run(folder, changes, data):
        project.write(f"{folder}/data.txt", data)
        project.write(f"{folder}/built.o", folder)
        project.write(f"{folder}/job.sh", 'cd "$(dirname "$0")"; cat data.txt built.o\n')
        env = {"STEPS": 1, "DATA": "{config_dir}/data.txt"}
        variant = {"name": "v", "command": ["sh", "job.sh", "1"], "env": env, **changes}
        project.write(f"{folder}/sweep.json", json.dumps({"repeats": 1, "variants": [variant]}))
        project.call("run", f"{folder}/sweep.json", "--dir", folder)
        as_other_machine(project.folder / folder / "results/sweep", folder, 2)
        return f"{folder}={folder}/results/sweep"

    table = project.call("report", run("A", {}, "a"), run("B", changes, data)).stdout
    for shown in (table, (project.reports / "index.html").read_text()):
        assert ("v was measured with different" in shown) == bool(differs)
        assert not differs or f"different {differs} on A and on B" in shown


def measure_bare_number(project, folder, number, metric, rule, **settings):
    rules = {metric: {"regex": r"got (\S+)", **rule}}
    variant = {"name": "v", "command": ["echo", "got", number], "metrics": rules}
    project.configure(variants=[variant], **settings)
    project.call("run", "--dir", folder)
    return f"{folder}/results/sweep"


@pytest.mark.parametrize(
    ("metric", "first", "second", "shown"),
    [
        ("rate", {"unit": "MB/s"}, {"unit": "GB/s"}, ["2", "3000"]),
        ("rate", {"unit": "MB/s"}, {"unit": "MB/s", "scale": 10}, ["2", "30"]),
        ("rate", {"unit": "MB/s"}, {"unit": "GFLOP/s"}, ["2", ""]),
        ("kernel_s", {"unit": "ms"}, {"unit": "us"}, ["0.002", "3e-06"]),
    ],
)
def test_each_source_keeps_its_own_unit(project, metric, first, second, shown):
    a = measure_bare_number(project, "A", "2", metric, first)
    b = measure_bare_number(project, "B", "3", metric, second)
    assert f"another unit or scale in {b}" in project.call("report", a, b).stderr
    assert [row[metric] for row in project.summary()] == shown


def test_compare_shows_both_sides_in_one_unit(project):
    a = measure_bare_number(project, "A", "2000", "rate", {"unit": "MB/s"}, measure="rate")
    b = measure_bare_number(project, "B", "3", "rate", {"unit": "GB/s"}, measure="rate")
    (row,) = csv.DictReader(project.call("compare", a, b, "--format=csv").stdout.splitlines())
    assert float(row["ratio"]) == 1.5


def test_a_unit_that_is_mended_in_the_first_config_holds_for_all(project):
    b = measure_bare_number(project, "B", "3", "kernel", {})
    measure_bare_number(project, ".", "2", "kernel", {})
    config = json.loads((project.folder / "sweep.json").read_text())
    config["variants"][0]["metrics"]["kernel"]["unit"] = "us"
    project.configure(**config)
    project.call("report", "sweep.json", b)
    assert [row["kernel_s"] for row in project.summary()] == ["2e-06", "3e-06"]


def test_a_number_of_0_2_0_that_cannot_be_read_again_gets_no_other_unit(project):
    for folder, unit in ("A", "MB/s"), ("B", "GB/s"):
        command = ["sh", "-c", "seq 900; echo got 3; seq 900"]
        metrics = {"rate": {"regex": "got (.*)", "unit": unit}}
        variant = {"name": "v", "command": command, "metrics": metrics}
        project.configure(variants=[variant], keep_output="1K")
        project.call("run", "--dir", folder)
    # This is the digest that 0.2.0 gave that rule, whatever its unit.
    for path in project.folder.glob("?/results/sweep/*.jsonl"):
        path.write_text(re.sub(r'"rules":"\w+"', '"rules":"9239fdb983673dfa"', path.read_text()))
    assert (
        "samples are left out"
        in project.call("report", "A/results/sweep", "B/results/sweep").stdout
    )
    assert [row["rate"] for row in project.summary()] == ["3", ""]
