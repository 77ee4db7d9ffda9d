"""Builds that keep an old product after a change, where they cannot be led to make it afresh."""

import os
import shutil
import subprocess

import pytest
from harness_helpers import flags, kernel_times
from input_helpers import (
    COMPILE,
    MAKE,
    PRINTS_T,
    measured,
    stale,
    with_header,
)


@pytest.fixture(autouse=True)
def make_by_another_name(project):
    """It stands for any tool that goes by dates, and for make in a Slurm task."""
    project.write("bin/make", f'#!/bin/bash\nexec -a other {shutil.which("make")} "$@"\n', True)
    project.env["PATH"] = f"{project.folder}/bin:{project.env['PATH']}"


def test_a_header_that_the_makefile_does_not_know_of(project):
    with_header(project, COMPILE | {"build": ["sh", "-c", MAKE, "{config_dir}"]})
    project.write("Makefile", "m: m.o other.o\n\tcc m.o other.o -o m\n")
    project.write("other.c", "int one;\n")
    assert measured(project) == [4]
    project.write("other.c", "int two;\n")
    assert measured(project) == [4] and "files-unknown" not in flags(project, "a")
    project.write("k.h", "#define T 1\n")
    assert stale(project) == ["a: k.h has changed"]
    assert "no notice of the change to k.h" in " ".join(project.call("run").stdout.split())
    assert "files-unknown" in flags(project, "a")
    (project.folder / "m.o").unlink()
    project.call("run", "--fresh")
    assert kernel_times(project) == [1e-6] and "files-unknown" not in flags(project, "a")


def with_makefile(project, value):
    project.write("Makefile", f"CFLAGS = -DT={value}\nm: m.o other.o\n\tcc m.o other.o -o m\n")


def made_in_place(project):
    project.write("m.c", PRINTS_T)
    project.write("other.c", "int one;\n")
    with_makefile(project, 4)
    project.configure(variants=[COMPILE | {"build": ["sh", "-c", MAKE, "{config_dir}"]}])
    assert measured(project) == [4]


@pytest.mark.parametrize("by_hand", ["make -sB", "rm m *.o"])
@pytest.mark.parametrize("other_edit", ["never", "at once", "later"])
def test_new_flags_that_count_only_after_a_rebuild_by_hand(project, by_hand, other_edit):
    made_in_place(project)
    with_makefile(project, 1)
    if other_edit == "later":
        assert measured(project) == [4]
    if other_edit != "never":
        project.write("other.c", "int two;\n")
    assert measured(project) == [4] and stale(project) == []
    assert ("files-unknown" in flags(project, "a")) == (other_edit == "never")
    subprocess.run(by_hand, shell=True, cwd=project.folder, check=True)
    assert len(stale(project)) == 1
    assert measured(project) == [1] and "files-unknown" not in flags(project, "a")
    subprocess.run(by_hand, shell=True, cwd=project.folder, check=True)
    assert stale(project) == []


def clean(project):
    subprocess.run("rm m *.o", shell=True, cwd=project.folder, check=True)


@pytest.mark.parametrize("keeps_builds", [True, False])
@pytest.mark.parametrize("edited", ["Makefile", "m.c"])
def test_an_undo_that_make_overlooks_adds_nothing_to_the_old_samples(project, edited, keeps_builds):
    made_in_place(project)
    path = project.folder / edited
    backup = path.rename(project.folder / "backup")
    path.write_text(backup.read_text().replace("T=4", "T=1").replace("T);", "1);"))
    clean(project)
    assert measured(project) == [1]
    backup.rename(path)
    if not keeps_builds:
        shutil.rmtree(project.results / ".builds")
    told = project.call("run", "--set", "repeats=5", status=1)
    assert "clean it, and run again" in " ".join((told.stdout + told.stderr).split())
    clean(project)
    assert stale(project) == []
    project.call("run", "--set", "repeats=5")
    assert [row["kernel_s"] for row in project.samples()] == ["4e-06"] * 5


def test_flags_in_the_command_that_are_undone_before_fresh(project):
    def build_with(value):
        script = MAKE.replace("make -s", f"make -s CFLAGS=-DT={value}")
        project.configure(variants=[COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]}])

    made_in_place(project)
    for value in (2, 3):
        build_with(value)
        clean(project)
        assert measured(project) == [value]
    build_with(2)
    assert measured(project) == [2]
    project.call("run", "--fresh")
    assert "files-unknown" in flags(project, "a")
    clean(project)
    assert measured(project) == [2] and "files-unknown" not in flags(project, "a")


def test_undoing_an_edit_that_make_overlooked_needs_no_cleaning(project):
    made_in_place(project)
    with_makefile(project, 1)
    assert measured(project) == [4]
    with_makefile(project, 4)
    project.call("run", "--set", "repeats=5")
    assert kernel_times(project) == [4e-6] and "files-unknown" not in flags(project, "a")


def test_a_source_that_comes_with_an_old_date(project):
    other = project.write("other-version", PRINTS_T.replace("T);", "1);"))
    made_in_place(project)
    other.rename(project.folder / "m.c")
    assert measured(project) == [4] and "files-unknown" in flags(project, "a")
    clean(project)
    assert measured(project) == [1] and "files-unknown" not in flags(project, "a")


def test_cleaning_after_an_edit_that_make_knew_of_is_no_change(project):
    made_in_place(project)
    project.write("other.c", "int two;\n")
    assert measured(project) == [4]
    clean(project)
    assert stale(project) == []


@pytest.mark.parametrize("by_hand", ["make -sB CFLAGS=-DT=1", "rm m m.o"])
@pytest.mark.parametrize("flags_in", ["shell", "command", "env", "makefile, with --fresh"])
@pytest.mark.parametrize("first", ["true", "make -s CFLAGS=-DT=4"])
def test_new_flags_that_make_overlooks_wherever_they_are(project, flags_in, by_hand, first):
    def use(value):
        setting = f"CFLAGS=-DT={value}"
        project.write("Makefile", "m: m.o\n" + (setting if "makefile" in flags_in else ""))
        script = MAKE.replace("-s", f"-s {setting}") if flags_in == "command" else MAKE
        env = {"env": {"CFLAGS": f"-DT={value}"}} if flags_in == "env" else {}
        project.env.update({"CFLAGS": f"-DT={value}"} if flags_in == "shell" else {})
        project.configure(
            variants=[COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]} | env]
        )

    project.write("m.c", PRINTS_T)
    use(4)
    subprocess.run(first, shell=True, cwd=project.folder, check=True)
    assert measured(project) == [4] and "files-unknown" not in flags(project, "a")
    use(1)
    project.call("run", *["--fresh"] * ("--fresh" in flags_in))
    assert "files-unknown" in flags(project, "a")
    subprocess.run(by_hand, shell=True, cwd=project.folder, check=True)
    assert measured(project) == [1] and "files-unknown" not in flags(project, "a")


def test_builds_that_share_a_make_are_not_blamed_for_finding_it_done(project):
    def use(value):
        script = MAKE.replace("-s", f"-s CFLAGS=-DT={value}")
        builds = {name: ["sh", "-c", script, "{config_dir}", name] for name in "ab"}
        project.configure(variants=[COMPILE | {"name": n, "build": b} for n, b in builds.items()])

    def clean():
        subprocess.run(["rm", "m", "m.o"], cwd=project.folder, check=True)

    project.write("m.c", PRINTS_T)
    project.write("Makefile", "m: m.o\n")
    use(4)
    assert measured(project) == [4, 4]
    project.call("run", "--fresh")
    assert not any("files-unknown" in flags(project, name) for name in "ab")
    clean()
    use(1)
    assert measured(project) == [1, 1]
    assert not any("files-unknown" in flags(project, name) for name in "ab")
    clean()
    assert stale(project) == []


def with_flags_in_env(project, value, threads=1):
    variant = COMPILE | {"build": ["sh", "-c", MAKE, "{config_dir}"]}
    variant |= {"command": ["{build_dir}/m", "{threads}"], "env": {"CFLAGS": f"-DT={value}"}}
    project.configure(threads=[threads], variants=[variant])


def first_made_with_flags_in_env(project):
    project.write("m.c", PRINTS_T)
    project.write("Makefile", "m: m.o\n")
    with_flags_in_env(project, 4)
    assert measured(project) == [4]


def test_overlooked_flags_stay_flagged_after_fresh(project):
    first_made_with_flags_in_env(project)
    with_flags_in_env(project, 1)
    for options in ([], ["--fresh"]):
        project.call("run", *options)
        assert "files-unknown" in flags(project, "a")


@pytest.mark.parametrize("remade_with", [4, 1])
def test_new_flags_after_a_rebuild_that_no_run_has_seen(project, remade_with):
    first_made_with_flags_in_env(project)
    with_flags_in_env(project, 1)
    subprocess.run(["make", "-sB", f"CFLAGS=-DT={remade_with}"], cwd=project.folder, check=True)
    assert measured(project) == [remade_with]
    assert ("files-unknown" in flags(project, "a")) == (remade_with == 4)


def run_in_place(project, name, value, target="m"):
    build = ["make", "-sC", "{config_dir}", f"CFLAGS=-DT={value}", target]
    command = ["sh", "-c", f'cd "$0" && ./{target}', "{config_dir}", "{build_dir}"]
    project.configure(variants=[{"name": name, "build": build, "command": command}])


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("a", "make -sB CFLAGS=-DT=4", "true"),
        ("a", "true", "make -sB CFLAGS=-DT=4"),
        ("a", "echo 'int one;' >>m.c && make -s CFLAGS=-DT=4", "true"),
        ("renamed", "true", "true"),
        ("renamed", "echo 'int one;' >>m.c && make -s CFLAGS=-DT=4", "true"),
    ],
)
def test_new_flags_for_a_program_that_runs_where_it_was_made(project, name, before, after):
    project.write("m.c", PRINTS_T)
    project.write("Makefile", "m: m.o\n")
    run_in_place(project, "a", 4)
    assert measured(project) == [4]
    subprocess.run(before, shell=True, cwd=project.folder, check=True)
    run_in_place(project, name, 1)
    subprocess.run(after, shell=True, cwd=project.folder, check=True)
    assert measured(project) == [4] and "files-unknown" in flags(project, name)
    clean(project)
    assert measured(project) == [1] and "files-unknown" not in flags(project, name)


def test_a_new_variant_is_not_blamed_for_the_flags_of_one_that_made_other_files(project):
    project.write("m.c", PRINTS_T)
    project.write("n.c", PRINTS_T)
    project.write("Makefile", "m: m.o\nn: n.o\n")
    subprocess.run(["make", "-s", "CFLAGS=-DT=1", "n"], cwd=project.folder, check=True)
    run_in_place(project, "a", 4)
    assert measured(project) == [4]
    run_in_place(project, "b", 1, "n")
    assert measured(project) == [1] and "files-unknown" not in flags(project, "b")


def test_flags_that_are_overlooked_when_only_a_new_case_is_run(project):
    first_made_with_flags_in_env(project)
    with_flags_in_env(project, 4, threads=2)
    assert measured(project) == [4] and "files-unknown" not in flags(project, "a")
    with_flags_in_env(project, 1, threads=3)
    assert measured(project) == [4] and "files-unknown" in flags(project, "a")
    subprocess.run(["rm", "m", "m.o"], cwd=project.folder, check=True)
    assert measured(project) == [1] and "files-unknown" not in flags(project, "a")


def giving_make(project, words, env):
    project.write("m.c", PRINTS_T)
    project.write("Makefile", "T = 4\nCFLAGS ?= -DT=$(T)\nm: m.c\n\tcc $(CFLAGS) $(OPT) m.c -o m\n")
    script = MAKE.replace("make -s", f"make -s {words}")
    variant = COMPILE | {"build": ["sh", "-c", script, "{config_dir}"], "env": env}
    project.configure(variants=[variant])


@pytest.mark.parametrize("first", ["by hand", "try"])
@pytest.mark.parametrize(
    ("words", "env"),
    [("CFLAGS=-DT=1", {}), ("OPT='-UT -DT=1'", {}), ("", {"CFLAGS": "-DT=1"}), ("T=1", {})],
)
def test_a_first_build_that_takes_no_notice_of_its_flags(project, first, words, env):
    giving_make(project, "", {})
    if first == "try":
        project.call("try")
    else:
        subprocess.run(["make", "-s"], cwd=project.folder, check=True)
    giving_make(project, words, env)
    os.utime(project.folder / "m.c", (0, 0))
    os.utime(project.folder / "Makefile", (0, 0))
    assert measured(project) == [4] and "files-unknown" in flags(project, "a")
    (project.folder / "m").unlink()
    assert measured(project) == [1] and "files-unknown" not in flags(project, "a")


@pytest.mark.parametrize(("words", "is_edited"), [("CFLAGS=-DT=4", False), ("V=1 -j2", True)])
def test_products_of_try_serve_a_first_build_whose_flags_are_not_new(project, words, is_edited):
    giving_make(project, words, {})
    project.call("try")
    if is_edited:
        (project.folder / "sweep.json").touch()
    assert measured(project) == [4] and "files-unknown" not in flags(project, "a")
