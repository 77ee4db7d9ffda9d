"""Builds that leave a file outside their folders, which their programs then read."""

import pytest
from input_helpers import COMPILE, PRINTS_T, measured, stale


@pytest.mark.parametrize("command", ["run", "tune"])
@pytest.mark.parametrize("take", ["cp", "ln -s"])
def test_each_case_gets_its_own_build_of_a_file_that_all_builds_write(project, take, command):
    project.write("k.c", "int k(void) { return K; }\n")
    project.write("m.c", "int k(void);\n#define T k()\n" + PRINTS_T)
    project.write(
        "Makefile",
        "m:\n\tcc -shared -fPIC -DK=$(K) k.c -o libk.so\n"
        "\tcc m.c -L. -lk -Wl,-rpath,$(CURDIR) -o m\n",
    )
    script = f"make -sB -C {{config_dir}} K={{k}} && {take} {{config_dir}}/m ."
    variant = COMPILE | {"build": ["sh", "-c", script], "command": ["{build_dir}/m", "{n}"]}
    for sizes in ([1], [1, 2]):
        project.configure(axes={"n": sizes}, tuning={"k": [8, 4, 2]}, variants=[variant])
        assert measured(project, command) == [8, 4, 2] * len(sizes)
        assert all(round(float(s["kernel_s"]) * 1e6) == int(s["k"]) for s in project.samples())
        assert stale(project) == []


def test_a_build_that_alone_writes_what_its_case_reads_is_made_once(project):
    script = "echo >>{config_dir}/builds.log; echo sweepbench: kernel_s=4.0e-6 >{config_dir}/in.txt"
    variant = {"name": "a", "build": ["sh", "-c", script + "; ln -s {config_dir}/in.txt ."]}
    for repeats in (3, 6):
        command = {"command": ["cat", "{build_dir}/in.txt"]}
        project.configure(repeats=repeats, variants=[variant | command])
        assert measured(project) == [4]
    assert (project.folder / "builds.log").read_text() == "\n"
