"""Configs and outputs that could pass off one program's time, or a wrong answer, as a speedup."""

import shutil

import pytest
from harness_helpers import logging, reporting, take_calls
from support import shell


def kernel_times(project, *columns):
    return {
        tuple(row[column] for column in columns): float(row["kernel_s"])
        for row in project.samples()
    }


def test_equal_scripts_in_two_folders_keep_their_own_samples(project):
    variants = []
    for name, seconds in ("old", 0.004), ("new", 0.002):
        project.write(f"{name}/run.sh", '#!/bin/sh\ncat "${0%/*}/line"\n', executable=True)
        project.write(f"{name}/line", f"sweepbench: kernel_s={seconds}\n")
        variants.append({"name": name, "command": [f"{name}/run.sh"]})
    for order in variants, variants[::-1]:
        project.configure(variants=order)
        project.call("run")
        assert kernel_times(project, "variant") == {("old",): 0.004, ("new",): 0.002}


def test_a_build_that_the_command_does_not_use_is_refused(project):
    variant = {"name": "a", "build": ["make", "-C", "{config_dir}", "N={n}"], "command": ["./a"]}
    project.configure(axes={"n": [1, 2]}, variants=[variant])
    assert "build: the command does not use what" in project.call("run", status=2).stderr


def test_compiler_flags_in_env_give_each_value_its_own_build(project):
    variant = {
        "name": "a",
        "env": {"CFLAGS": "{level}"},
        "build": ["sh", "-c", 'echo "sweepbench: kernel_s=0.00$CFLAGS" >line'],
        "command": ["cat", "{build_dir}/line"],
    }
    project.configure(tuning={"level": [1, 2]}, variants=[variant])
    project.call("run")
    assert kernel_times(project, "level") == {("1",): 0.001, ("2",): 0.002}


@pytest.mark.parametrize(
    "settings",
    [
        {"sources": "src"},
        {"sources": "."},
        {"sources": "src/**"},
        {"sources": "**/*.sh"},
        {"sources": "s*/**/er/*.sh"},
        {"command": ["sh", "-c", "true; sh '{config_dir}/src/deep/er/part.sh' >/dev/null"]},
    ],
)
def test_a_change_deep_in_the_sources_makes_a_case_stale(project, settings):
    project.write("src/deep/er/part.sh", "true\n")
    (project.folder / "src/loop").symlink_to(project.folder)
    project.configure(variants=[{"name": "a", "command": ["true"], **settings}])
    project.call("run")
    assert "stored, 0 to measure" in project.call("plan").stdout
    project.write("src/deep/er/part.sh", "true; true\n")
    assert "one of its sources or inputs has changed" in project.call("plan").stdout


@pytest.mark.parametrize("answer", ["", "value=3"])
def test_a_case_without_the_baselines_kind_of_answer_is_flagged(project, answer):
    project.configure(
        variants=[
            reporting("plain", "kernel_s=0.004 checksum=a"),
            reporting("silent", f"kernel_s=0.001 {answer}"),
        ]
    )
    project.call("run")
    rows = project.by_variant()
    assert "unchecked" in rows["silent"]["flags"]
    assert "unchecked" not in rows["plain"]["flags"]
    assert "its answer could not be checked" in (project.reports / "index.html").read_text()


def test_a_result_line_after_other_text_is_read_unless_there_is_a_whole_one(project):
    project.configure(
        variants=[
            shell("plain", "echo 'sweepbench: checksum=a'; echo 'ran: sweepbench: checksum=$x'"),
            shell("dots", "printf ...; echo 'sweepbench: checksum=b'"),
        ]
    )
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "wrong"]


@pytest.mark.parametrize("key", ["checksum", "value"])
def test_two_different_answers_fail_the_sample(project, key):
    def twice(name, first):
        return shell(name, f"echo 'sweepbench: {key}={first}'; echo 'sweepbench: {key}=1'")

    project.configure(variants=[twice("same", 1), twice("differing", 2)])
    project.call("run", status=1)
    rows = project.by_variant()
    assert rows["same"]["status"] == "ok"
    assert f"{key}=1 follows {key}=2" in rows["differing"]["reason"]


def test_a_metric_is_not_read_from_an_input_that_the_program_left_alone(project):
    settings = {
        "files": {"old.log": "took 0.001\n"},
        "metrics": {"kernel": {"regex": "took (.*)", "from": "*.log"}},
    }
    scripts = {
        "beside": "echo took 0.004 >new.log",
        "over": "echo took 0.002 >old.log",
        "same": "echo took 0.001 >old.log",
        "undated": "cp -p old.log date; echo took 0.003 >old.log; touch -r date old.log",
        "idle": "true",
    }
    project.configure(variants=[{**shell(*pair), **settings} for pair in scripts.items()])
    project.call("run", status=1)
    rows = project.by_variant()
    assert [row["kernel_s"] for row in rows.values()] == ["0.004", "0.002", "0.001", "0.003", ""]
    assert "the program left no file *.log" in rows["idle"]["reason"]


def test_a_hash_held_against_a_printed_checksum_says_so(project):
    hashed = {**shell("hashed", "echo a >out"), "metrics": {"checksum": {"from": "out"}}}
    printed = [reporting("plain", "checksum=a"), reporting("other", "checksum=b")]
    project.configure(variants=[*printed, hashed])
    project.call("run", status=1)
    rows = project.by_variant()
    assert "take both the same way" in rows["hashed"]["reason"]
    assert "take both the same way" not in rows["other"]["reason"]


def test_a_kernel_time_that_only_some_samples_have_gives_no_speedup(project):
    mark = project.folder / "mark"
    fickle = f"[ -e '{mark}' ] || echo 'sweepbench: kernel_s=0.001'; touch '{mark}'"
    project.configure(variants=[reporting("plain", "kernel_s=0.004"), shell("fickle", fickle)])
    project.call("run")
    row = project.by_variant()["fickle"]
    assert row["kernel_speedup"] == ""
    assert float(row["e2e_speedup"]) > 0


def test_an_exception_does_not_move_the_baseline_to_another_tuning(project):
    project.configure(
        axes={"n": [1, 2]},
        tuning={"t": [1, 4]},
        variants=[reporting("a", "kernel_s=0.00$2", "{n}", "{t}")],
        exceptions=[{"n": 2, "t": 1, "repeats": 0}],
    )
    project.call("run")
    speedups = {(row["n"], row["t"]): row["kernel_speedup"] for row in project.summary()}
    assert speedups == {("1", "1"): "1", ("1", "4"): "0.25", ("2", "4"): ""}


def test_a_number_that_would_lose_digits_must_be_quoted(project):
    variants = [logging(project, "a", "", "{id}")]
    project.configure(axes={"id": 2**53 + 1}, variants=variants)
    assert "put it in quotes" in project.call("run", status=2).stderr
    project.configure(axes={"id": str(2**53 + 1)}, variants=variants, repeats=1)
    project.call("run")
    assert take_calls(project) == ["a 9007199254740993"]


def test_compare_gives_no_ratio_for_another_answer(project):
    project.configure(variants=[reporting("a", "kernel_s=0.004 checksum=right")], repeats=6)
    project.call("run")
    shutil.copytree(project.results, project.folder / "before")
    project.configure(variants=[reporting("a", "kernel_s=0.001 checksum=other")], repeats=6)
    assert "1 stale" in project.call("compare", "before", "sweep.json", status=1).stdout
    project.call("run")
    table = project.call("compare", "before", "sweep.json", status=1).stdout
    assert "1 different answer" in table
    assert "0.25" not in table


def test_compare_holds_two_variants_answers_against_each_other(project):
    lines = {"plain": "", "a": "value=1", "b": "value=1.5", "c": "value=1"}
    project.configure(variants=[reporting(name, line) for name, line in lines.items()])
    project.call("run")
    assert "1 different answer" in project.call("compare", "--variants", "a,b", status=1).stdout
    project.call("compare", "--variants", "a,c")
