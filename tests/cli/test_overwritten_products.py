"""Builds that leave a file outside their folders, which their programs then read."""

import pytest
from harness_helpers import flags
from input_helpers import COMPILE, PRINTS_T, cc, measured, stale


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


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("command", [["./m"], ["sh", "-c", "cd {config_dir} && ./m"]])
def test_a_program_that_another_variants_build_overwrites_is_flagged(project, command, seed):
    project.write("m.c", PRINTS_T)
    cc(project, "-DT=8", "m.c", "-o", "m")
    by_hand = {"name": "by-hand", "command": command}
    script = "cc -DT=4 {config_dir}/m.c -o {config_dir}/m && cp {config_dir}/m ."
    project.configure(seed=seed, variants=[by_hand, COMPILE | {"build": ["sh", "-c", script]}])
    for _ in range(2):
        assert "by-hand uses m, which the build of another case" in project.call("run").stdout
        assert "files-unknown" in flags(project, "by-hand") - flags(project, "a")

    cc(project, "-DT=8", "m.c", "-o", "m")
    project.write("m.c", "#define T 4\n" + PRINTS_T)
    project.configure(variants=[by_hand, COMPILE])
    assert measured(project) == [8, 4]

    project.write("copy.c", PRINTS_T)
    cc(project, "-DT=6", "copy.c", "-o", "copy")
    project.configure(variants=[by_hand | {"command": ["./copy"]}, COMPILE])
    assert measured(project) == [6, 4]
    assert "files-unknown" not in flags(project, "by-hand")


def test_builds_side_by_side_that_only_write_one_file_do_not_mix(project):
    script = "echo sweepbench: kernel_s={k}.0e-6 >{config_dir}/in.txt; ln -s {config_dir}/in.txt ."
    variant = {"name": "a", "build": ["sh", "-c", script], "command": ["cat", "{build_dir}/in.txt"]}
    project.configure(tuning={"k": [1, 2, 3, 4, 5, 6]}, variants=[variant])
    project.call("run", "--jobs", "4")
    taken = sorted(round(float(sample["kernel_s"]) * 1e6) for sample in project.samples())
    assert taken == sorted([1, 2, 3, 4, 5, 6] * 2)
    assert all(round(float(s["kernel_s"]) * 1e6) == int(s["k"]) for s in project.samples())


def test_a_file_that_only_the_first_build_has_to_make_costs_no_more_builds(project):
    project.write("Makefile", "in.txt:\n\techo sweepbench: kernel_s=4.0e-6 >in.txt\n")
    script = "echo >>{config_dir}/builds.log; make -C {config_dir}; echo {k} >k"
    command = ["cat", "{build_dir}/k", "{config_dir}/in.txt"]
    variant = {"name": "a", "build": ["sh", "-c", script], "command": command}
    project.configure(tuning={"k": [1, 2, 3]}, variants=[variant])
    assert measured(project) == [4, 4, 4]
    assert (project.folder / "builds.log").read_text() == "\n" * 3


def naming_its_output(project, name, script):
    build = ["sh", "-c", script, "{config_dir}/in.txt"]
    variant = {"name": name, "build": build, "command": ["cat", "{build_dir}/in.txt"]}
    project.configure(variants=[variant])


def test_a_renamed_variant_whose_build_names_its_output_keeps_its_samples(project):
    script = 'echo sweepbench: kernel_s=4.0e-6 >"$0"; cp "$0" .'
    naming_its_output(project, "a", script)
    assert measured(project) == [4]
    naming_its_output(project, "b", script)
    assert "1 stored, 0 new" in project.call("plan").stdout
    assert len(project.samples()) == 2


def test_what_a_dropped_variant_wrote_is_an_input_of_the_one_in_its_place(project):
    naming_its_output(project, "a", 'echo sweepbench: kernel_s=4.0e-6 >"$0"; cp "$0" .')
    assert measured(project) == [4]
    naming_its_output(project, "b", 'cp "$0" .')
    assert measured(project) == [4]
    project.write("in.txt", "sweepbench: kernel_s=1.0e-6\n")
    assert measured(project) == [1]


def test_a_new_case_does_not_fail_on_what_another_build_has_overwritten(project):
    def configure(status, sizes):
        script = f"echo exit {status} >{{config_dir}}/job; ln -s {{config_dir}}/job ."
        command = ["sh", "{build_dir}/job", "{n}"]
        variant = {"name": "a", "build": ["sh", "-c", script], "command": command}
        project.configure(axes={"n": sizes}, variants=[variant])

    project.write("job", "")
    configure(0, [1])
    project.call("run")
    configure(2, [1])
    project.call("run", status=1)
    configure(0, [2])
    project.call("run")
