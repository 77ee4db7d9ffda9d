"""An edit to any file that a case or its build reads makes just that case stale, and is named."""

import json
import os
import shutil
from pathlib import Path

import pytest
from harness_helpers import flags, kernel_times, record_lines
from input_helpers import (
    CAT,
    COMPILE,
    PRINTS_T,
    library,
    line,
    measured,
    program_with_library,
    stale,
    with_header,
)
from support import Project, library_path, shell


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


@pytest.mark.parametrize("sources", [{}, {"sources": ["pkg"]}])
def test_a_python_module_behind_its_pyc(project, sources):
    project.env.pop("PYTHONDONTWRITEBYTECODE", None)
    project.write("pkg/__init__.py", f"LINE = {line(4)!r}\n")
    project.write("job.py", "import colorsys, pkg\nprint(pkg.LINE)\n")
    project.configure(variants=[{"name": "a", "command": ["python3", "job.py"], **sources}])
    assert measured(project) == [4]
    assert list(project.folder.glob("pkg/__pycache__/*.pyc"))
    project.call("run", "--quiet", "--fresh")
    project.write("notes.txt", "")
    project.write("unused.py", "")
    shutil.rmtree(project.folder / "pkg/__pycache__")
    assert stale(project) == []
    project.write("pkg/__init__.py", f"LINE = {line(10)!r}\n")
    assert "pkg/__init__.py" in stale(project)[0]
    assert measured(project) == [10]
    project.write("colorsys.py", "")
    assert "colorsys.py" in stale(project)[0]


@pytest.mark.parametrize("without", ["T = 9", "raise"], ids=["falls-back", "fails"])
def test_a_python_module_that_is_put_back_brings_its_samples_back(project, without):
    project.write(
        "job.py",
        f"try:\n    from fast import T\nexcept ImportError:\n    {without}\n"
        "print(f'sweepbench: kernel_s={T}.0e-6')\n",
    )
    variants = [{"name": "a", "command": ["python3", "job.py", "{t}"]}]
    module = project.write("fast.py", "T = 4\n")
    project.configure(tuning={"t": [1]}, variants=variants)
    assert measured(project) == [4]
    module.unlink()
    for values in ([1], [1, 2]):
        project.configure(tuning={"t": values}, variants=variants)
        project.call("run", status=int(without == "raise"))
    assert stale(project) == []
    project.write("fast.py", "T = 4\n")
    assert stale(project) == ["a t=2: fast.py is new"]
    assert measured(project) == [4, 4]


@pytest.mark.parametrize("moved", ["data", "data/t.txt"])
@pytest.mark.parametrize("finds", ['ls "$0"/data/*.txt', 'test -e "$0"/data/t.txt'])
@pytest.mark.parametrize("without", ["echo " + line(9), "exit 1"], ids=["falls-back", "fails"])
def test_data_that_is_put_back_brings_its_samples_back(project, moved, finds, without):
    project.write("data/t.txt", line(4))
    script = f'if {finds} >/dev/null; then cat "$0"/data/t.txt; else {without.strip()}; fi'
    project.configure(variants=[{"name": "a", "command": ["sh", "-c", script, "{config_dir}"]}])
    assert measured(project) == [4]
    (project.folder / moved).rename(project.folder / "away")
    project.call("run", status=int(without == "exit 1"))
    assert stale(project) == []
    samples = len(record_lines(project, "sample"))
    (project.folder / "away").rename(project.folder / moved)
    assert measured(project) == [4]
    assert len(record_lines(project, "sample")) == samples


def test_a_file_that_is_put_back_is_nothing_to_a_case_that_never_sought_it(project):
    variants = [{"name": "a", "command": ["cat", "{config_dir}/{n}.txt"]}]
    first = project.write("1.txt", line(1))
    project.write("2.txt", line(2))
    project.configure(axes={"n": [1]}, variants=variants)
    assert measured(project) == [1]
    first.unlink()
    project.configure(axes={"n": [2]}, variants=variants)
    assert measured(project) == [2]
    project.write("1.txt", line(1))
    assert stale(project) == []


def test_only_the_problem_that_reads_a_file_is_stale(project):
    for n in (1, 2, 3):
        project.write(f"data/{n}.txt", line(n))
    variant = shell("a", 'cat "$1/data/$2.txt"', "{config_dir}", "{n}")
    project.configure(axes={"n": [1, 2, 3]}, variants=[variant])
    assert measured(project) == [1, 2, 3]
    project.write("data/2.txt", line(7))
    os.utime(project.folder / "data/3.txt")
    assert stale(project) == ["a n=2: data/2.txt has changed"]
    assert measured(project) == [1, 7, 3]
    (project.folder / "data/1.txt").unlink()
    assert stale(project) == ["a n=1: data/1.txt is gone"]


def test_an_edit_that_keeps_the_size_and_the_date(project):
    path = project.write("in.txt", line(4))
    os.utime(path, (0, 0))
    project.configure(variants=[CAT])
    assert measured(project) == [4]
    project.write("in.txt", line(1))
    os.utime(path, (0, 0))
    assert measured(project) == [1]


def test_a_new_file_of_a_kind_that_is_all_read(project):
    for name in ("a.txt", "b.txt", "README.md"):
        project.write(f"data/{name}", line(4))
    project.configure(variants=[shell("a", 'cat "$1"/data/*.txt | tail -1', "{config_dir}")])
    assert measured(project) == [4]
    project.write("data/NOTES.md", "")
    assert stale(project) == []
    project.write("data/c.txt", line(1))
    assert "c.txt" in stale(project)[0]


@pytest.mark.parametrize("name", ["c.json", "more/c.txt", "sub/c.json", "empty"])
def test_anything_new_in_a_folder_that_is_read_whole(project, name):
    for old, text in (("a.txt", "a"), ("sub/b.txt", "b"), ("empty", "")):
        project.write(f"data/{old}", text)
    project.configure(variants=[{"name": "a", "command": ["tar", "cf", "t", "{config_dir}/data"]}])
    project.call("run", "--quiet")
    assert stale(project) == []
    project.write(f"data/{name}", "new")
    assert len(stale(project)) == 1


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


@pytest.mark.parametrize(
    "script", ["gzip in.txt && gunzip in.txt.gz", "cat in.txt >/dev/null; : >>in.txt"]
)
def test_a_file_that_a_variant_puts_back_as_it_was_is_an_input(project, script):
    project.write("in.txt", line(4))
    project.configure(variants=[CAT, shell("b", script, cwd=".")])
    project.call("run", "--quiet")
    assert stale(project) == []
    project.write("in.txt", line(1))
    assert stale(project) == ["a: in.txt has changed", "b: in.txt has changed"]


def test_a_file_whose_date_a_script_compares(project):
    for name in ("in.txt", "cache"):
        project.write(name, line(4))
    script = "if [ in.txt -nt cache ]; then cp in.txt cache; fi; cat cache"
    project.configure(variants=[shell("a", script, cwd=".")])
    assert measured(project) == [4]
    project.write("in.txt", line(1))
    assert measured(project) == [1]


def test_a_file_that_one_tuning_of_a_search_reads(project):
    for tile in range(1, 5):
        project.write(f"{tile}.txt", line(10 * tile))
    project.write("job.sh", 'cat "$(dirname "$0")/$1.txt"')
    variant = {"name": "a", "command": ["sh", "job.sh", "{tile}"]}
    project.configure(tuning={"tile": [1, 2, 3, 4]}, variants=[variant])
    project.call("tune", "--quiet")
    project.write("4.txt", line(5))
    project.call("tune", "--quiet")
    assert project.call("export", "--format=header").stdout == "#define tile 4\n"


def test_the_tunings_of_a_compiled_program_share_a_trace(project):
    note = 'int k(void) { fputc(0, fopen(getenv("CALLS"), "a")); return K; }\n#define T k()\n'
    project.write("m.c", "#include <stdio.h>\n#include <stdlib.h>\n" + note + PRINTS_T)
    project.env["CALLS"] = str(project.folder / "calls")
    variant = COMPILE | {"build": [*COMPILE["build"], "-DK={tile}"]}
    project.configure(tuning={"tile": [1, 2, 3, 4, 5]}, variants=[variant])
    project.call("tune", "--quiet")
    assert (project.folder / "calls").stat().st_size <= len(record_lines(project, "sample")) + 2


def test_an_undone_edit_is_not_blamed_for_the_next(project):
    project.write("other", "")
    project.configure(variants=[shell("a", 'cat "$1/in.txt" "$1/other"', "{config_dir}")])
    for value in (4, 1):
        project.write("in.txt", line(value))
        assert measured(project) == [value]
    project.write("in.txt", line(4))
    project.write("other", "\n")
    assert stale(project) == ["a: other has changed"]


def test_a_file_behind_a_link_that_prepare_makes(project):
    project.write(os.fsdecode(b"100%41 \xff.txt"), line(4))
    link = ["sh", "-c", 'ln -s "$0"/100* in.txt', "{config_dir}"]
    project.configure(variants=[{"name": "a", "prepare": link, "command": ["cat", "in.txt"]}])
    assert measured(project) == [4]
    assert stale(project) == []
    project.write(os.fsdecode(b"100%41 \xff.txt"), line(1))
    assert measured(project) == [1]


def test_a_case_that_failed_for_want_of_a_file_is_stale_once_it_is_there(project):
    project.configure(variants=[CAT])
    project.call("run", "--quiet", status=1)
    assert "files-unknown" not in flags(project, "a")
    project.write("in.txt", line(4))
    assert measured(project) == [4]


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


def test_a_file_that_is_read_and_written_is_no_input(project):
    project.write("count", "0\n")
    count = 'n=$(cat "$1/count"); echo $((n + 1)) >"$1/count"'
    reader = shell("b", 'cat "$1/count"', "{config_dir}")
    project.configure(variants=[reader, shell("a", count, "{config_dir}")])
    project.call("run", "--quiet")
    assert (project.folder / "count").read_text() in ("2\n", "3\n")
    assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout


@pytest.mark.parametrize("read", ["head -1 db", "head -1 <>db"])
def test_a_file_of_the_users_that_is_read_and_changed_is_flagged_until_it_is_copied(project, read):
    def flagged():
        return ["files-unknown" in flags(project, name) for name in "ab"]

    def use(script, **settings):
        project.configure(variants=[shell(name, script, name, **settings) for name in "ab"])

    project.write("db", line(4))
    script = f"{read}; echo more >>db"
    for edit in "", " # again":
        use(script + edit, cwd=".")
        assert "it reads and changes db" in " ".join(project.call("run").stdout.split())
        assert flagged() == [True, True] and stale(project) == []
    (project.folder / "db").rename(project.folder / "original")
    use(script, files={"db": {"copy": "original"}})
    assert measured(project) == [4, 4] and flagged() == [False, False]
    project.write("original", line(1))
    assert measured(project) == [1, 1]


def test_an_output_that_is_opened_for_update_is_not_flagged(project):
    project.configure(
        variants=[shell(name, "echo $$ 1<>out", name, cwd=".") for name in "ab"], repeats=3
    )
    project.call("run")
    assert not any("files-unknown" in flags(project, name) for name in "ab")


def test_a_file_opened_for_update_is_an_input_while_it_is_only_read(project):
    project.write("in.txt", line(4))
    project.configure(variants=[shell("a", 'cat <>"$1/in.txt"', "{config_dir}")])
    assert measured(project) == [4]
    project.write("in.txt", line(1))
    assert measured(project) == [1]


@pytest.mark.parametrize("glob", ["in.txt", "*.txt", "data", "data/", "./data/*", "data/**/*.txt"])
def test_ignore(project, glob):
    project.write("data/in.txt", line(4))
    project.write("other", "")
    variant = shell("a", 'cat "$1/data/in.txt" "$1/other"', "{config_dir}")
    project.configure(variants=[variant | {"ignore": glob}])
    assert measured(project) == [4]
    project.write("data/in.txt", line(1))
    assert stale(project) == []
    project.write("other", "\n")
    assert stale(project) == ["a: other has changed"]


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


def test_cases_share_their_files_in_the_record(project):
    with_header(project, COMPILE | {"command": ["{build_dir}/m", "{n}"]})
    config = json.loads((project.folder / "sweep.json").read_text())
    project.configure(**config, axes={"n": [1, 2, 3]})
    project.call("run", "--quiet")
    (record,) = project.results.glob("*.jsonl")
    assert record.read_text().count('/k.h"') == 1
    project.write("k.h", "#define T 1\n")
    assert len(stale(project)) == 3


def test_a_search_goes_by_the_files_too(project):
    project.write("in.txt", line(4))
    variant = shell("a", 'cat "$1/in.txt"', "{config_dir}", "{tile}")
    project.configure(tuning={"tile": [1, 2, 3]}, variants=[variant])
    assert set(measured(project, "tune")) == {4}
    project.write("in.txt", line(1))
    project.call("report")
    assert all("old-version" in row["flags"] for row in project.summary())
    assert set(measured(project, "tune")) == {1}


def test_a_stored_case_whose_file_has_changed_is_no_control(project):
    for n in (1, 2):
        project.write(f"{n}.txt", line(n))
    variant = {"name": "a", "command": ["cat", "{config_dir}/{n}.txt"]}
    project.configure(repeats=12, axes={"n": [1]}, variants=[variant])
    project.call("run", "--quiet")
    project.write("1.txt", line(9))
    project.call("run", "--quiet", "--set", "n=2")
    assert 9e-6 not in [sample["kernel_s"] for sample in record_lines(project, "sample")]


def test_export_gives_back_a_config_that_is_current(project):
    project.write("in.txt", line(4))
    project.configure(resolutions=20, iterations=10, variants=["serial", CAT])
    project.call("run", "--quiet", "--set", "repeats=3")
    project.write("sweep.json", project.call("export", "results/sweep", "--format=config").stdout)
    assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout
    assert "Samples: 6 stored, 0 to" in project.call("plan").stdout
