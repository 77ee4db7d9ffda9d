"""Builds that write among the user's files."""

import signal
import subprocess

import pytest
from harness_helpers import flags, kernel_times, mark_processes, wait_until
from input_helpers import COMPILE, MAKE, PRINTS_T, measured, stale, with_header


@pytest.mark.parametrize("script", [MAKE, "make -sC {config_dir} && cp {config_dir}/m ."])
def test_products_that_were_made_by_hand_can_be_cleaned_away(project, script):
    with_header(project, COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]})
    project.write("Makefile", "m: m.o\nm.o: m.c k.h\n")
    subprocess.run(["make", "-s"], cwd=project.folder, check=True)
    assert measured(project) == [4]
    for name in ("m", "m.o"):
        (project.folder / name).unlink()
    assert stale(project) == []
    subprocess.run(["make", "-s"], cwd=project.folder, check=True)
    project.write("k.h", "#define T 1\n")
    assert "during the run" not in project.call("run").stderr
    assert kernel_times(project) == [1e-6]


@pytest.mark.parametrize("first", ["true", "make -s", "touch m.c k.h"])
def test_sources_under_a_make_that_may_find_them_up_to_date(project, first):
    touch = 'touch "$0"/m.c; ' if "touch" in first else ""
    with_header(project, COMPILE | {"build": ["sh", "-c", touch + MAKE, "{config_dir}"]})
    project.write("Makefile", "m: m.c k.h\n\tcc m.c -o m\n")
    subprocess.run(first, shell=True, cwd=project.folder, check=True)
    assert measured(project) == [4]
    for name, text, now in (("k.h", "#define T 1\n", 1), ("m.c", "#define T 2\n" + PRINTS_T, 2)):
        assert stale(project) == []
        project.write(name, text)
        assert stale(project) == [f"a: {name} has changed"]
        assert measured(project) == [now]
    assert stale(project) == []


@pytest.mark.parametrize("sources", ["src/m.c", "src"])
def test_what_a_build_writes_is_no_input(project, sources):
    project.write("src/m.c", PRINTS_T)
    project.write("src/Makefile", "m: m.c\n\tcc -DT=$(T) m.c -o m\n")
    script = "make -sB -C {config_dir}/src T={tile} && cp {config_dir}/src/m ."
    variant = COMPILE | {"build": ["sh", "-c", script], "sources": [sources]}
    project.configure(tuning={"tile": [1, 2]}, variants=[variant])
    assert measured(project) == [1, 2]
    assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout
    project.write("src/m.c", PRINTS_T.replace("T)", "3 * T)"))
    assert measured(project) == [3, 6]
    assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout


def test_a_build_that_edits_its_source_in_place(project):
    script = 'sed -i "s/T .*/T {tile}/" "$0/k.h" && cc "$0/m.c" -o m'
    with_header(project)
    variant = COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]}
    project.configure(tuning={"tile": [1, 2]}, variants=[variant])
    assert measured(project) == [1, 2]
    assert stale(project) == [] and "files-unknown" in flags(project, "a")


def test_builds_that_each_overwrite_another_of_the_sources(project):
    for tile in range(1, 6):
        project.write(f"src/{tile}.out", "old")
    script = 'echo new >"$0/src/{tile}.out"'
    variant = {"name": "a", "build": ["sh", "-c", script, "{config_dir}"], "sources": "src"}
    variant["command"] = ["ls", "{build_dir}"]
    project.configure(tuning={"tile": [1, 2, 3, 4, 5]}, variants=[variant])
    project.call("run", "--quiet")
    project.call("run", "--quiet")
    assert "5 stored" in project.call("plan").stdout


def test_a_library_that_was_made_by_hand_is_not_blamed_for_new_flags(project):
    project.write("m.c", PRINTS_T)
    project.write("other.c", "int one;\n")
    project.write("Makefile", "m: $(S)/m.c $(S)/other.o\n\tcc $(CFLAGS) $^ -o m\n")
    subprocess.run(["cc", "-c", "other.c"], cwd=project.folder, check=True)
    for value in 4, 1:
        build = ["make", "-f", "{config_dir}/Makefile", "S={config_dir}", f"CFLAGS=-DT={value}"]
        project.configure(variants=[COMPILE | {"build": build}])
        assert measured(project) == [value] and "files-unknown" not in flags(project, "a")
    assert "made by hand" not in (project.reports / "index.html").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_make_under_a_shell_removes_what_it_half_made(project, number):
    project.write("Makefile", "m:\n\tsh generate >m\n")
    project.write(
        "generate",
        "echo sweepbench: kernel_s=1.0e-6\n"
        "mkdir begun && sleep 600\n"
        "echo sweepbench: kernel_s=4.0e-6\n",
    )
    build = {"build": ["sh", "-c", MAKE, "{config_dir}"], "command": ["cat", "{build_dir}/m"]}
    project.configure(variants=[COMPILE | build])
    alive = mark_processes(project)
    run = project.start("run")
    wait_until((project.folder / "begun").exists, "the build")
    run.send_signal(number)
    run.communicate()
    wait_until(lambda: not alive(), "the end of the build")
    assert measured(project) == [4]
