"""make compiles afresh for each build, whatever it finds and however that was made."""

import os
import shutil
import subprocess

import pytest
from harness_helpers import flags
from input_helpers import COMPILE, PRINTS_T, cc, measured, stale
from slurm_stand_ins import dry_run, run_task, small_cluster  # noqa: F401

RULES = "T = 4\nCFLAGS = -DT=$(T)\nm: m.o other.o\n"
SOURCES = "{config_dir}/src"
COPY_TREE = "import shutil, sys; shutil.copytree(sys.argv[1], '.', dirs_exist_ok=True)"
SCRIPTS = {
    "copied out": 'make -C "$0" T={t} && cp "$0"/m .',
    "in place": 'make -C "$0" T={t} && ln -s "$0"/m .',
    "new dates": 'cp "$0"/Makefile "$0"/*.c . && cp "$0"/*.o "$0"/m . && make T={t}',
    "old dates": 'cp -a "$0"/. . && make -j2 T={t}',
    "unpacked": 'tar -cC "$0" . | tar -x && make T={t}',
    "by a script": f'python3 -c "{COPY_TREE}" "$0" && make T={{t}}',
}
WAYS = {way: {"build": ["sh", "-c", script, SOURCES]} for way, script in SCRIPTS.items()}


def shell(project, script):
    subprocess.run(script, shell=True, cwd=project.folder / "src", check=True)


def made_by_hand(project, rules=RULES):
    project.write("src/m.c", PRINTS_T)
    project.write("src/other.c", "int one;\n")
    project.write("src/Makefile", rules)
    shell(project, "make -s")


def building(project, script, **config):
    build = ["sh", "-c", f'echo >>"$0/../builds.log" && cd "$0" && {script} && cp m "$1"']
    project.configure(variants=[COMPILE | {"build": [*build, SOURCES, "{build_dir}"]}], **config)


def builds(project):
    return (project.folder / "builds.log").read_text().count("\n")


def is_sound(project):
    doubts = {"files-unknown", "same-program", "old-version"}
    return not any(doubts & flags(project, name) for name in project.by_variant())


@pytest.mark.parametrize("way", WAYS)
def test_each_build_gets_its_own_flags(project, way):
    made_by_hand(project)
    project.configure(tuning={"t": [1]}, variants=[COMPILE | WAYS[way]])
    project.call("try", "--set", "t=9")
    assert measured(project) == [1] and is_sound(project)
    project.configure(tuning={"t": [1, 2, 3]}, variants=[COMPILE | WAYS[way]])
    assert measured(project) == [1, 2, 3] and is_sound(project) and stale(project) == []
    assert all(round(float(s["kernel_s"]) * 1e6) == int(s["t"]) for s in project.samples())


# With each of these, only a file that is not ELF gets the flag.
OTHER_PRODUCTS = {
    "libtool": "m: m.lo\n\tcc m.o -o m\nm.lo: m.c\n\tcc -c -DT=$(T) m.c\n"
    "\techo '# m.lo - a libtool object file' >m.lo\n",
    "gfortran": "m: m.c t.o\n\tcc '-DT=({int t_(); t_();})' $^ -o m\n"
    "t.o: k.mod\n\techo 'integer function t(); use k; t = n; end' >t.f90; gfortran -c t.f90\n"
    "k.mod: m.c\n\techo 'module k; integer, parameter :: n = $(T); end' >k.f90\n"
    "\tgfortran -c k.f90\n",
    "clang": "m: m.c k.pch\n\tclang -include-pch k.pch m.c -o m\n"
    "k.pch: m.c\n\techo 'enum { T = $(T) };' >k.h; clang k.h -o k.pch\n",
    "javac": "m: m.c K.class\n\tcc -DT=$$(grep -ao 'is_[0-9]' K.class | cut -c4) m.c -o m\n"
    "K.class: m.c\n\techo 'class K { int is_$(T); }' >K.java; javac K.java\n",
    "nvcc": "m: m.c k.ptx\n\tcc -DT=$$(grep -o 'is_[0-9]' k.ptx | cut -c4) m.c -o m\n"
    "k.ptx: m.c\n\techo '__device__ int is_$(T);' >k.cu; nvcc -ptx k.cu\n",
}


@pytest.mark.parametrize("tool", OTHER_PRODUCTS)
def test_other_compiled_files_are_made_again_too(project, tool):
    if tool != "libtool" and not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    made_by_hand(project, "T = 4\n" + OTHER_PRODUCTS[tool])
    building(project, "make -s T={t}", tuning={"t": [1, 2]})
    assert measured(project) == [1, 2] and is_sound(project)


@pytest.mark.parametrize(
    "edit",
    [
        "sed -i s/4/1/ Makefile",
        "echo '#undef T\n#define T 1' >k.h",
        "sed 's/T);/1);/' m.c >new && touch -d 1994-01-01 new && mv new m.c",
    ],
)
def test_edits_that_make_would_overlook(project, edit):
    project.write("src/k.h", "")
    made_by_hand(project, RULES + "CPPFLAGS = -include k.h\n")
    building(project, "make -s")
    assert measured(project) == [4]
    shell(project, edit)
    assert measured(project) == [1] and is_sound(project)
    shell(project, "rm m *.o")
    assert stale(project) == []


def test_a_program_that_is_rebuilt_by_hand_between_runs_is_not_measured(project):
    made_by_hand(project)
    project.configure(tuning={"t": [1]}, variants=[COMPILE | WAYS["in place"]])
    assert measured(project) == [1]
    shell(project, "make -sB")
    project.call("run", "--set", "repeats=5")
    assert [row["kernel_s"] for row in project.samples()] == ["1e-06"] * 5
    shell(project, "rm m *.o")
    project.call("run", "--set", "repeats=6")
    assert [row["kernel_s"] for row in project.samples()] == ["1e-06"] * 6


def test_targets_that_share_an_object_each_compile_it_their_way(project):
    made_by_hand(project, "a: CFLAGS = -DT=8\nb: CFLAGS = -DT=2\na b: m.o\n\tcc m.o -o $@\n")
    build = ["sh", "-c", 'make -C "$0" $1 && ln -s "$0"/$1 m', SOURCES]
    project.configure(variants=[COMPILE | {"name": n, "build": [*build, n]} for n in "ab"])
    assert measured(project) == [8, 2] and is_sound(project)


@pytest.mark.parametrize("options", ["", "-g"])
def test_builds_that_give_one_program_do_not_take_turns_making_it(project, options):
    made_by_hand(project, f"m: m.c\n\techo >>../builds.log; cc {options} -DT=4 m.c -o m\n")
    shared = COMPILE | {"build": ["sh", "-c", 'make -C "$0" && ln -s "$0"/m .', SOURCES]}
    variants = [shared | {"name": name, "env": {"OMP_SCHEDULE": name}} for name in "ab"]
    for repeats in 3, 6:
        project.configure(repeats=repeats, variants=variants)
        assert measured(project) == [4, 4] and builds(project) == 3


def test_data_that_every_build_generates_alike_does_not_have_them_take_turns(project):
    made_by_hand(project, "all: m data\n" + RULES + "data: other.o\n\techo same >data\n")
    build = ["sh", "-c", 'echo >>"$0/../builds.log"; make -C "$0" T={t} && cp "$0"/m .', SOURCES]
    command = ["sh", "-c", 'cat "$0"/data && "$1"/m', SOURCES, "{build_dir}"]
    variant = COMPILE | {"build": build, "command": command}
    project.configure(tuning={"t": [1, 2]}, repeats=6, variants=[variant])
    assert measured(project) == [1, 2] and is_sound(project) and builds(project) == 2


@pytest.mark.parametrize("program", ["{build_dir}/m", SOURCES + "/m"])
def test_a_link_that_another_build_has_pointed_elsewhere_is_put_back(project, program):
    made_by_hand(project, "T = 4\nall: m$(T)\n\tln -sf $< m\nm%: m.c\n\tcc -DT=$* m.c -o $@\n")
    command = ["sh", "-c", '"$0"', program, "{build_dir}"]
    variant = COMPILE | WAYS["in place"] | {"command": command}
    for repeats in 2, 4:
        project.configure(tuning={"t": [1, 2]}, repeats=repeats, variants=[variant])
        assert measured(project) == [1, 2] and stale(project) == []
        assert "files-unknown" not in project.summary()[0]["flags"]
    assert all(round(float(s["kernel_s"]) * 1e6) == int(s["t"]) for s in project.samples())


def test_a_file_behind_a_link_that_the_build_made_still_counts(project):
    made_by_hand(project)
    project.write("src/small", "1")
    build = ["sh", "-c", 'cd "$0" && ln -sf small data && make -s && cp m "$1"']
    command = ["sh", "-c", 'cat "$0"/data && "$1"/m']
    places = [SOURCES, "{build_dir}"]
    project.configure(variants=[COMPILE | {"build": build + places, "command": command + places}])
    assert measured(project) == [4] and is_sound(project) and stale(project) == []
    project.write("src/small", "22")
    assert stale(project) != []


def test_only_what_is_compiled_is_made_again_and_no_date_changes(project):
    project.write("src/raw", "")
    project.write("src/vendor.c", "int two;\n")
    cc(project, "-c", "src/vendor.c", "-o", "src/vendored.o")
    made_by_hand(project, RULES + "m: vendored.o | data\ndata: raw\n\techo lost >data\n")
    project.write("src/data", "edited by hand")
    kept = [project.folder / "src" / name for name in ("vendored.o", "data", "other.o")]
    before = [os.stat(path).st_ctime_ns for path in kept]
    for value in 1, 2:
        building(project, f"make -s -o other.o T={value}")
        assert measured(project) == [value] and is_sound(project)
    assert [os.stat(path).st_ctime_ns for path in kept] == before and builds(project) == 2


@pytest.mark.parametrize("goals", ["", "m.o m"])
def test_a_make_that_fails_behind_a_pipe_leaves_no_old_program_to_be_timed(project, goals):
    made_by_hand(project)
    project.write("src/m.c", "a typo\n")
    building(project, f"make -s {goals} 2>&1 | tee build.log")
    project.call("run", status=1)
    assert "make failed, and left the products" in project.summary()[0]["reason"]


@pytest.mark.parametrize("first", ["make -s tidy || true", "make -q", "make -s CC=false"])
def test_a_make_that_fails_before_another_succeeds_is_no_fault(project, first):
    made_by_hand(project)
    building(project, f"{{{{ {first}; make -s T=1; }}}}")
    assert measured(project) == [1] and is_sound(project)


def test_a_make_that_fails_in_a_loop_over_folders_leaves_no_old_program_to_be_timed(project):
    made_by_hand(project)
    project.write("src/tools/Makefile", "tool: tool.o\n")
    project.write("src/tools/tool.c", "int main(void) {}\n")
    shell(project, "make -s -C tools")
    project.write("src/top.mk", "all:\n\tfor d in . tools; do $(MAKE) -C $$d; done\n")
    project.write("src/m.c", "a typo\n")
    building(project, "make -s -f top.mk")
    project.call("run", status=1)


@pytest.mark.parametrize("script", ["make -sk T=1 m extra", "make -s T=1 && make -s extra"])
def test_a_make_that_fails_but_leaves_nothing_old_is_no_fault(project, script):
    made_by_hand(project, RULES + "extra: m\n\tfalse\n")
    building(project, f"({script} || true)")
    assert measured(project) == [1] and is_sound(project)


def test_an_optional_part_that_fails_and_is_not_used_is_no_fault(project):
    made_by_hand(project)
    project.write("src/gpu.c", "int two;\n")
    shell(project, "make -s gpu.o")
    building(project, "(make -s CC=false gpu.o || true) && make -s T=1")
    assert measured(project) == [1] and is_sound(project)


def test_what_the_build_has_compiled_itself_is_kept(project):
    made_by_hand(project)
    building(project, "cc -DT=1 -c m.c && make -s && make -s T=2")
    assert measured(project) == [1] and builds(project) == 1


def test_a_tool_that_make_has_no_rule_for_keeps_its_date(project):
    def tool(value):
        project.write("t.c", f'#include <stdio.h>\nint main(void) {{ puts("#define T {value}"); }}')
        cc(project, "t.c", "-o", "src/tool")

    project.write("src/Makefile", "")
    tool(4)
    made_by_hand(project, "m: m.c k.h\n\tcc -include k.h m.c -o m\nk.h: tool\n\t./tool >k.h\n")
    building(project, "make -s")
    assert measured(project) == [4]
    tool(1)
    assert measured(project) == [1] and is_sound(project)


@pytest.mark.parametrize(
    ("kept", "rules"),
    [
        ("k.h", "m: m.c k.h\n\tcc -include k.h m.c -o m\nk.h:\n\techo '#define T $(T)' >k.h\n"),
        ("m.a", "m: other.o m.a\n\tcc $^ -o m\nm.a:\n\tcc -c -DT=$(T) m.c; ar rc m.a m.o\n"),
    ],
)
def test_a_product_that_make_keeps_all_the_same_is_flagged(project, kept, rules):
    made_by_hand(project, "T = 4\n" + rules)
    shell(project, f"rm {kept}")
    building(project, "make -s T=2")
    assert measured(project) == [2] and is_sound(project)
    building(project, "make -s T=1")
    assert f"and kept {kept}; clean it" in " ".join(project.call("run").stdout.split())
    shell(project, f"rm {kept}")
    assert measured(project) == [1] and is_sound(project)


@pytest.mark.parametrize(
    ("sizes", "slurm", "is_alone"),
    [([1], {}, True), ([1, 2], {"max_parallel": 1}, True), ([1, 2], {}, False)],
)
def test_a_slurm_task_compiles_afresh_only_if_no_other_can_be_building(
    project, sizes, slurm, is_alone
):
    made_by_hand(project)
    if not is_alone:
        shell(project, "rm m")
    building(project, "make -s T={n}", axes={"n": sizes}, slurm=slurm)
    (_, script), _ = dry_run(project)
    run_task(project, script, 0)
    project.call("report")
    (row,) = (row for row in project.summary() if row["kernel_s"])
    assert round(float(row["kernel_s"]) * 1e6) == (int(row["n"]) if is_alone else 4)
    assert ("files-unknown" in row["flags"]) != is_alone


# Each build leaves a script with its own time in one place, and a case is given it from there.
HANDOVERS = {
    "stdin": {"stdin": "src/out/job", "command": ["sh", "-s", "{build_dir}"]},
    "a copy": {"files": {"j": {"copy": "src/out/job"}}, "command": ["sh", "j", "{build_dir}"]},
    "a copied folder": {
        "files": {"d": {"copy": "src/out"}},
        "command": ["sh", "d/job", "{build_dir}"],
    },
}


@pytest.mark.parametrize("way", HANDOVERS)
def test_an_overwritten_file_that_sweepbench_hands_over_is_made_again(project, way):
    rules = "T = 4\nm: m.c\n\tcc -DT=$(T) m.c -o m\n\tmkdir -p out\n"
    made_by_hand(project, rules + '\techo "echo $$(./m)" >out/job\n')
    variant = COMPILE | WAYS["copied out"] | HANDOVERS[way]
    project.configure(tuning={"t": [1, 2, 3]}, repeats=4, variants=[variant])
    assert measured(project) == [1, 2, 3] and is_sound(project) and stale(project) == []
    assert all(round(float(s["kernel_s"]) * 1e6) == int(s["t"]) for s in project.samples())


@pytest.mark.parametrize(
    "script", ['"$0"/now/m', 'cd "$0"/now && ./m', 'cat "$0"/now/*.in && "$1"/m']
)
def test_a_link_to_a_folder_is_put_back(project, script):
    rules = "T = 4\nall: o$(T)/m\n\tln -sfn o$(T) now\n\tcat now/t\n"
    rules += "o%/m: m.c\n\tmkdir -p o$*\n\tcc -DT=$* m.c -o $@\n"
    for t in 1, 2, 4:
        project.write(f"src/o{t}/t", str(t))
        project.write(f"src/o{t}/{t}.in", "")
    made_by_hand(project, rules)
    build = ["sh", "-c", 'make -C "$0" T={t} && cp "$0"/now/m .', SOURCES]
    variant = COMPILE | {"build": build, "command": ["sh", "-c", script, SOURCES, "{build_dir}"]}
    for repeats in 2, 4:
        project.configure(tuning={"t": [1, 2]}, repeats=repeats, variants=[variant])
        assert measured(project) == [1, 2] and is_sound(project) and stale(project) == []
    assert all(round(float(s["kernel_s"]) * 1e6) == int(s["t"]) for s in project.samples())
    project.write("src/o1/t", "edited")
    assert len(stale(project)) == 1


@pytest.mark.skipif(not shutil.which("cmake"), reason="needs cmake")
def test_cmake_installs_over_a_file_of_the_same_second(project):
    project.write("src/m.c", PRINTS_T)
    project.write("src/put.cmake", "file(INSTALL m DESTINATION ${TO} USE_SOURCE_PERMISSIONS)\n")
    script = (
        'cc -DT={t} "$0"/m.c -o m && touch -d 2020-01-01 m && cmake -DTO="$0" -P "$0"/put.cmake'
    )
    command = ["sh", "-c", '"$0"/m', SOURCES, "{build_dir}"]
    variant = COMPILE | {"build": ["sh", "-c", script, SOURCES], "command": command}
    project.configure(tuning={"t": [1, 2]}, variants=[variant])
    assert measured(project) == [1, 2] and is_sound(project)
