"""The first config: `init`, the examples and the guide."""

import json
import os
import re
import shutil
import subprocess

import pytest
from harness_helpers import (
    kernel_times,
    record_lines,
)
from repositories import commit
from support import BUILD, REPO, Project


def test_init_writes_a_config_that_runs_and_never_overwrites(project):
    project.call("init")
    project.call("run", "--set", "resolutions=16", "--set", "repeats=1", "--only", "serial")
    assert project.by_variant()["serial"]["status"] == "ok"
    assert "exists already" in project.call("init", status=2).stderr


def test_init_around_a_command(project):
    project.write('my "prog"', '#!/bin/sh\ncat "$1"; echo "$2 $3 $OMP_NUM_THREADS"\n', True)
    project.write("input.txt", "read\n")
    project.call("init", "--", './my "prog"', "input.txt", "--n={n}", "{width}")
    project.call("run", "--set", "repeats=1")
    assert "read\n--n=200 500 2\n" in [line["stdout"] for line in record_lines(project, "sample")]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("--in=in_100.txt", "--in={config_dir}/in_100.txt"),
        ("in_{n}.txt", "{config_dir}/in_{n}.txt"),
        ("--in=in_{n}.txt", "--in={config_dir}/in_{n}.txt"),
        ("out_{n}.txt", "out_{n}.txt"),
        ("{a}.{b}", "{a}.{b}"),
        ("*.txt", "*.txt"),
        ("--in=", "--in="),
        ("{config_dir}/in.txt", "{config_dir}/in.txt"),
    ],
)
def test_init_finds_the_files_that_words_name(project, typed, written):
    project.write("in_100.txt", "read\n")
    project.write("data/in.txt", "")
    project.call("init", "--", "echo", typed)
    assert f'["echo", "{written}"]' in (project.folder / "sweep.json").read_text()


def test_each_sample_has_a_new_folder_until_cwd_is_uncommented(project):
    project.call("init", "--", "sh", "-c", "mkdir out")
    project.call("run", "--set=repeats=2", "--set=threads=1")
    assert not (project.folder / "out").exists()
    config = project.folder / "sweep.json"
    config.write_text(config.read_text().replace('// "cwd"', '"cwd"'))
    project.call("try", status=1)
    assert (project.folder / "out").exists()


@pytest.mark.parametrize("config", ["sweep.json", "configs/sweep.json", "../sweep.json"])
def test_variables_name_the_files_that_they_named_when_typed(project, config):
    project = Project(project.folder / "my {project}")
    project.write("configs/in.txt", "read\n")
    project.write("v100/outer", "#!/bin/sh\ninner\n", True)
    project.write("bin/inner", '#!/bin/sh\ncat "$IN" "${MYPATH#:none:}/configs/in.txt"\n', True)
    variables = ["PATH=v{n}:bin:/usr/bin:/bin", "IN=configs/in.txt", "MYPATH=:none:."]
    project.call("init", config, "--", *variables, "outer")
    assert project.call("try", config).stdout.count("| read\n") == 2


def test_init_makes_no_axis_of_a_built_in_folder(project):
    commit(project.folder, {"in.txt": "read\n"})
    project.call("init", "--", "cat", "{source_dir}/in.txt")
    assert '"axes"' not in (project.folder / "sweep.json").read_text()
    assert "| read\n" in project.call("try").stdout


def test_init_takes_leading_assignments_for_variables(project):
    command = ["sh", "-c", 'echo "$A $B $OMP_NUM_THREADS $0"', "C=3"]
    project.call("init", "--", "A=0", "A=x={n}", "B=", "OMP_NUM_THREADS=1{threads}", *command)
    shown = project.call("try").stdout
    assert shown.startswith("sh n=100") and "| x=100  11 C=3\n" in shown


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("{print $1}", "{print $1}"),
        ('{"a":{"b":{n}}}', '{"a":{"b":100}}'),
        ("${HOME} {} {", "${HOME} {} {"),
        ("{{n}} {n}", "{n} 100"),
    ],
)
def test_init_keeps_the_programs_own_braces(project, typed, printed):
    project.call("init", "--", "echo", typed)
    assert f"| {printed}\n" in project.call("try").stdout


def test_init_makes_a_launchers_ranks_the_workers(project):
    script = '#!/bin/sh\necho "sweepbench: kernel_s=$(($4 / $2))e-6"\n'
    project.write("mpirun", script, True)
    project.call("init", "--", "./mpirun", "-np", "{p}", "./solve", "{n}")
    project.call("run", "--set", "repeats=1")
    found = {
        (row["n"], row["p"], row["threads"]): row["kernel_speedup"] for row in project.summary()
    }
    assert found == {(n, p, "1"): p for n in ("100", "200") for p in "12"}


def test_a_budget_needs_a_unit(project):
    project.call("init", "--", "true")
    for command in ("run", "plan", "tune"):
        assert "as in 8h, 8m or 8s" in project.call(command, "--budget", "8", status=2).stderr
    assert not project.results.exists()


@pytest.mark.parametrize(
    ("example", "program", "output", "seconds"),
    [
        ("babelstream", "omp-stream", "Triad  9000.5  0.004  0.009  0.00625   \n", 0.00625),
        ("babelstream", "omp-stream", "Triad,20,64,8,9000.5,0.004,0.009,6.25e-05\n", 6.25e-5),
        (
            "lulesh",
            "lulesh2.0",
            "Num threads: 1\nRun completed:\n   Final Origin Energy =  2.5e+05\n"
            "Grind time (us/z/c)  =  1.5 (per dom)  (  0.8125 overall)\nFOM   =  12.5 (z/s)\n",
            0.8125,
        ),
        (
            "stream",
            "stream.c",
            "Number of Threads counted = 1\nTriad:   9000.5   0.0625   0.05   0.07\n"
            "Solution Validates\n",
            0.0625,
        ),
    ],
)
def test_the_example_configs_read_their_programs_layout(project, example, program, output, seconds):
    in_c = f"#include <stdio.h>\nint main(void) {{ puts({json.dumps(output)}); }}"
    project.write(program, in_c if program.endswith(".c") else f"#!/bin/sh\necho '{output}'", True)
    shutil.copy(REPO / "configs" / "examples" / f"{example}.json", project.folder / "sweep.json")
    project.call("run", "--set", "threads=1", "--set", "repeats=1")
    assert kernel_times(project) == [seconds] * 2
    rate = {"babelstream": "triad", "lulesh": "zones_per_s", "stream": "triad_best_mb_s"}[example]
    assert float(project.summary()[0][rate]) == (12500 if example == "lulesh" else 9000.5)


@pytest.mark.parametrize("line", ["Validation failed on a[]", "FAILED validation of a[3]"])
def test_the_babelstream_example_sees_a_failed_validation(project, line):
    project.write("omp-stream", f"#!/bin/sh\necho Triad 9.5 0.1 0.1 0.1; echo '{line}' >&2", True)
    shutil.copy(REPO / "configs/examples/babelstream.json", project.folder / "sweep.json")
    assert line in project.call("try", status=1).stdout


def test_the_guides_commands_lead_to_a_scaling_chart(project):
    guide = (REPO / "docs" / "first-sweep.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", guide, re.S))
    env = {**project.with_charts().env, "PATH": f"{BUILD}:{project.env['PATH']}"}
    subprocess.run(["sh", "-ec", commands], cwd=project.folder, env=env, check=True)
    for chart in re.findall(r"`(reports/\S+\.png)`", guide) or ["the guide names no chart"]:
        assert (project.folder / chart).read_bytes().startswith(b"\x89PNG")
    assert all(row["kernel_speedup"] and row["verified"] == "value" for row in project.summary())


def test_try_shows_little_of_binary_output_and_long_lines(project):
    script = "seq 100000 | gzip -1; echo; echo done; seq 20000 | tr -d '\\n'"
    project.call("init", "--", "sh", "-c", script)
    shown = project.call("try").stdout
    assert len(shown) < 5000 and "| done\n" in shown and "binary output left out" in shown


def test_status_takes_a_sweeps_name_as_table_does(project):
    variants = [{"name": "a", "command": ["test", "{n}", "!=", "2"]}]
    variants.append({"name": "b", "command": ["true", "{n}"]})
    config = {"repeats": 1, "axes": {"n": [1, 2]}, "variants": variants}
    project.write("configs/night.json", json.dumps(config))
    project.call("run", "configs/night.json", "--only", "a", status=1)
    by_config = project.call("status", "configs/night.json").stdout
    assert "2 new" in by_config and "1 failed" in by_config
    assert project.call("status", "night").stdout == by_config
    assert project.call("status", "results/night").stdout == by_config


def test_a_trial_says_that_its_output_will_spare_a_run_the_work(project):
    command = ["sh", "-c", "[ -e out ] || sleep 1.5; echo >out"]
    project.configure(variants=[{"name": "sh", "command": command, "cwd": "."}])
    assert "first-run-differs" in project.call("try").stdout
    assert "first-run-differs" not in project.call("try").stdout
    probed = project.call("plan", "--probe").stdout
    assert 'output of the probe stays in the "cwd" of sh' in probed


@pytest.mark.parametrize("path", ["sweep.json", "bench/sweep.json"])
def test_init_runs_the_program_that_a_shell_would_despite_a_namesake(project, path):
    for folder in (".", "bench"):
        project.write(f"{folder}/echo", "#!/bin/sh\necho sweepbench: kernel_s=1e-9\n", True)
    project.call("init", path, "--", "echo", "sweepbench: kernel_s=2e-7")
    assert "kernel_s=2e-07" in project.call("try", path).stdout


@pytest.mark.parametrize("path", ["sweep.json", "bench/sweep.json"])
@pytest.mark.parametrize("words", [["fast", "fast"], ["0.5", "--mode=0.5"], ["fast", "x", "MODE"]])
def test_a_word_that_may_be_no_path_stays_as_typed_and_still_finds_its_file(project, path, words):
    name, word, *variables = words
    project.write("bench/notes", "")
    project.write(name, "read\n")
    project.write("prog", f'#!/bin/sh\necho "<$1$MODE> $(cat {name})"\n', True)
    project.call("init", path, "--", *(f"{each}={name}" for each in variables), "./prog", word)
    assert f"| <{word}{name * len(variables)}> read\n" in project.call("try", path).stdout


def test_a_program_beside_the_command_is_found_from_a_config_elsewhere(project):
    project.write("bench/notes", "")
    project.write("prog", "#!/bin/sh\necho ran\n", True)
    project.call("init", "bench/sweep.json", "--", "prog")
    assert "| ran\n" in project.call("try", "bench/sweep.json").stdout


@pytest.mark.parametrize("name", ["in {n}", "../in"])
@pytest.mark.parametrize("path", ["sweep.json", "bench/sweep.json"])
def test_init_passes_on_a_redirected_file(project, name, path):
    project = Project(project.folder / "here")
    project.write("bench/notes", "")
    with open(project.write(name, "b\na\n")) as file:
        project.call("init", path, "--", "sort", stdin=file)
    assert "| a\n" in project.call("try", path).stdout


def test_time_passes_on_a_redirected_file(project):
    with open(project.write("in {n}", "b\na\n")) as file:
        done = project.call("time", "--set=repeats=2", "grep a", "grep b", stdin=file)
    assert "not passed on" not in done.stderr


@pytest.mark.parametrize("kind", ["pipe", "removed file", "idle pipe", "partly read file", "null"])
def test_input_that_has_no_path_is_not_dropped_in_silence(project, kind):
    path = project.write("in.txt", "b\na\n")
    reader, writer = os.pipe()
    with open(reader) as pipe, open(writer, "w") as feed, open(path, "rb", buffering=0) as file:
        if kind == "pipe":
            print("b", file=feed, flush=True)
        elif kind == "removed file":
            path.unlink()
        else:
            file.read(2)
        stdin = file if "file" in kind else pipe if "pipe" in kind else subprocess.DEVNULL
        is_lost = kind in ("pipe", "removed file")
        project.call("init", "--", "sort", stdin=stdin, status=2 * is_lost)
        said = project.call("time", "--set=repeats=2", "sort", stdin=stdin).stderr
    assert ("input is not passed on" in said) == is_lost
    config = project.folder / "sweep.json"
    assert not config.exists() if is_lost else '"stdin"' not in config.read_text()
