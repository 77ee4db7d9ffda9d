"""Headers, sources, flags, compilers and libraries are inputs of the cases that use them."""

import shutil
from pathlib import Path

import pytest
from harness_helpers import flags, kernel_times, record_lines
from input_helpers import (
    COMPILE,
    PRINTS_T,
    library,
    measured,
    program_with_library,
    stale,
    with_header,
)
from support import Project, library_path


def test_an_edited_header_is_built_again_and_undoing_it_brings_the_samples_back(project):
    with_header(project, COMPILE)
    assert measured(project) == [4]
    assert stale(project) == []
    project.write("k.h", "#define T 1\n")
    assert stale(project) == ["a: k.h has changed"]
    project.call("report")
    assert "old-version" in flags(project, "a")
    assert measured(project) == [1]
    samples = len(record_lines(project, "sample"))
    project.write("k.h", "#define T 4\n")
    assert stale(project) == []
    project.call("report")
    assert kernel_times(project) == [4e-6] and "old-version" not in flags(project, "a")
    assert measured(project) == [4]
    assert len(record_lines(project, "sample")) == samples
    project.call("run", "--quiet", "--set", "repeats=3")
    assert {row["kernel_s"] for row in project.samples()} == {"4e-06"}


@pytest.mark.parametrize("broken", ["#error typo\n", None], ids=["typo", "removed"])
def test_undoing_an_edit_that_broke_the_build_brings_the_samples_back(project, broken):
    with_header(project, COMPILE)
    assert measured(project) == [4]
    if broken:
        project.write("k.h", broken)
    else:
        (project.folder / "k.h").unlink()
    project.call("run", status=1)
    project.call("report")
    assert [row["status"] for row in project.summary()] == ["failed"]
    samples = len(record_lines(project, "sample"))
    project.write("k.h", "#define T 4\n")
    project.call("report")
    assert kernel_times(project) == [4e-6] and "old-version" not in flags(project, "a")
    assert measured(project) == [4]
    assert len(record_lines(project, "sample")) == samples
    project.write("k.h", "#define T 1\n")
    assert measured(project) == [1]


def test_a_rebuilt_library(project):
    program_with_library(project, "-Wl,-rpath,$ORIGIN/lib")
    assert measured(project) == [4]
    library(project, "lib/libk.so", 1)
    assert stale(project) == ["a: lib/libk.so has changed"]
    assert measured(project) == [1]


def test_another_library_on_the_search_path(project):
    program_with_library(project)
    project.env["LD_LIBRARY_PATH"] = library_path(project.folder / "early", project.folder / "lib")
    assert measured(project) == [4]
    library(project, "early/libk.so", 1)
    assert stale(project) == ["a: early/libk.so is new"]
    assert measured(project) == [1]
    library(project, "other/libk.so", 2)
    project.env["LD_LIBRARY_PATH"] = library_path(project.folder / "other")
    assert "other/libk.so has taken the place of" in stale(project)[0]
    assert measured(project) == [2]


def test_a_header_earlier_on_the_include_path(project):
    project.write("late/k.h", "#define T 4\n")
    project.write("early/other.h", "")
    project.write("m.c", "#include <k.h>\n" + PRINTS_T)
    folders = ["-I{config_dir}/early", "-I{config_dir}/late"]
    project.configure(variants=[COMPILE | {"build": COMPILE["build"] + folders}])
    assert measured(project) == [4]
    project.write("early/k.h", "#define T 1\n")
    assert stale(project) == ["a: early/k.h is new"]
    assert measured(project) == [1]


@pytest.mark.parametrize("script", ['cc "$0"/src/*.c -o m', 'make -f "$0/Makefile" S="$0"'])
def test_a_new_source_under_a_wildcard(project, script):
    weak = "__attribute__((weak)) int k(void) { return 4; }\n#define T k()\n"
    project.write("src/m.c", weak + PRINTS_T)
    project.write("Makefile", "m: $(wildcard $(S)/src/*.c)\n\tcc $^ -o m\n")
    project.configure(variants=[COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]}])
    assert measured(project) == [4]
    project.write("src/m.c~", "")
    assert stale(project) == []
    project.write("src/k.c", "int k(void) { return 1; }\n")
    assert "k.c" in stale(project)[0]
    assert measured(project) == [1]


@pytest.mark.parametrize("before", ["", 'cc -c "$0"/m.c; '])
@pytest.mark.parametrize("script", ['cat "$0"/corpus/*.txt >all', 'tar cf all -C "$0" corpus'])
def test_a_new_file_in_a_folder_from_which_a_build_makes_data(project, script, before):
    project.write("corpus/a.txt", "a\n")
    project.write("m.c", "int m;\n")
    build = ["sh", "-c", before + script, "{config_dir}"]
    project.configure(
        variants=[{"name": "a", "build": build, "command": ["wc", "{build_dir}/all"]}]
    )
    project.call("run")
    project.write("notes.txt", "n\n")
    assert stale(project) == []
    project.write("corpus/b.txt", "b\n")
    assert len(stale(project)) == 1


def test_exported_flags_count_for_make_and_not_for_a_bare_compiler(project):
    project.write("m.c", "#ifndef T\n#define T 4\n#endif\n" + PRINTS_T)
    made = COMPILE | {"name": "b", "build": ["make", "VPATH={config_dir}", "m"]}
    project.configure(variants=[COMPILE, made])
    project.env.pop("CFLAGS", None)
    assert measured(project) == [4, 4]
    project.env["CFLAGS"] = "-DT=1"
    (why,) = stale(project)
    assert why.startswith("b: ") and "CFLAGS" in why
    assert measured(project) == [4, 1]
    assert all("-DT=1" not in path.read_text() for path in project.results.glob("*.jsonl"))


def test_a_rebuild_with_other_bytes_joins_no_old_samples(project):
    project.write("m.c", PRINTS_T)
    build = ["sh", "-c", 'cc -DT=$UNSEEN "$0/m.c" -o m', "{config_dir}"]
    project.configure(variants=[COMPILE | {"build": build}])
    for value, repeats, taken in (("4", 2, 2), ("4", 3, 3), ("1", 4, 7)):
        shutil.rmtree(project.results / ".builds", ignore_errors=True)
        project.env["UNSEEN"] = value
        project.call("run", "--quiet", "--set", f"repeats={repeats}")
        assert [row["kernel_s"] for row in project.samples()] == [f"{value}e-06"] * repeats
        assert len(record_lines(project, "sample")) == taken


def compiler(project, folder, version, value):
    script = f'case $1 in --version) echo "gcc {version}"; exit;; esac\nexec cc -DT={value} "$@"\n'
    project.write(f"{folder}/gcc-99", "#!/bin/sh\n" + script, executable=True)


def test_the_compiler_behind_a_wrapper_is_an_input_and_is_on_the_page(project):
    project.write("m.c", PRINTS_T)
    project.write("bin/wrap", '#!/bin/sh\nexec gcc-99 "$@"\n', executable=True)
    compiler(project, "bin", "1.0", 4)
    project.env["PATH"] = f"{project.folder}/bin:{project.env['PATH']}"
    variant = COMPILE | {"build": ["wrap", *COMPILE["build"][1:]], "env": {"CFLAGS": "-DMARK"}}
    project.configure(variants=[variant])
    assert measured(project) == [4]
    compiler(project, "bin", "2.0", 1)
    assert stale(project) == ["a: bin/gcc-99 has changed"]
    assert measured(project) == [1]
    compiler(project, "module", "3.0", 2)
    project.env["PATH"] = f"{project.folder}/module:{project.env['PATH']}"
    assert "module/gcc-99 has taken the place of" in stale(project)[0]
    assert measured(project) == [2]

    laptop = Project(project.folder / "laptop")
    shutil.copytree(project.results, laptop.results)
    laptop.call("report", "results/sweep")
    page = (laptop.reports / "index.html").read_text()
    for text in ("gcc 3.0", "CFLAGS=-DMARK", "wrap {config_dir}/m.c -o m", "{build_dir}/m"):
        assert text in page
    assert "gcc 2.0" not in page


def test_an_update_of_the_c_library_is_only_noted(tmp_path):
    project = Project(tmp_path / "project")
    project.configure(variants=[{"name": "a", "command": ["true"]}])
    maps = Path("/proc/self/maps").read_text().split()
    copy = Path(shutil.copy(next(word for word in maps if "/libc.so" in word), tmp_path))
    project.env["LD_LIBRARY_PATH"] = library_path(tmp_path)
    project.call("run", "--quiet")
    assert "C library" not in project.call("plan").stdout
    copy.write_bytes(copy.read_bytes() + b"\0")
    plan = project.call("plan").stdout
    assert "1 stored, 0 new, 0 stale" in plan and "C library" in plan
    assert "C library" in project.call("table").stdout


@pytest.mark.parametrize(
    "name", ["config.mk", "local.cmake", "build.rs", "../flags.sh", "../.cargo/config.toml"]
)
def test_a_new_file_that_a_build_only_tested_for(tmp_path, name):
    (tmp_path / "here").mkdir()
    project = Project(tmp_path / "here")
    project.write("m.c", PRINTS_T)
    script = f'T=4; test -e "$0"/m; f="$0"/{name}; test -f "$f" && . "$f"; cc -DT=$T "$0"/m.c -o m'
    project.configure(variants=[COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]}])
    assert measured(project) == [4]
    project.write("m", "built by hand")
    assert stale(project) == []
    optional = project.write(name, "T=1\n")
    assert measured(project) == [1]
    optional.unlink()
    assert stale(project) == []
    assert measured(project) == [4]
