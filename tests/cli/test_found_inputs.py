"""Inputs that a program finds for itself: behind a link, by a glob, or in a cache."""

import sys

import pytest
from harness_helpers import kernel_times
from input_helpers import line
from support import Project, shell


@pytest.fixture
def project(tmp_path):
    (tmp_path / "here").mkdir()
    return Project(tmp_path / "here")


def measured(project):
    project.call("run", "--quiet")
    assert is_current(project)
    return [round(seconds * 1e6) for seconds in kernel_times(project)]


def is_current(project):
    return "1 stored, 0 new, 0 stale" in project.call("plan").stdout


def configure(project, script):
    project.configure(repeats=1, variants=[shell("a", script, "{config_dir}")])


@pytest.mark.parametrize("place", [".", "../elsewhere"])
@pytest.mark.parametrize(("target", "rest"), [("v{}", "/line"), ("v{}/line", "")])
def test_a_link_that_is_only_resolved(project, place, target, rest):
    for number in (1, 2):
        project.write(f"{place}/v{number}/line", line(number))
    configure(project, f'cat "$(readlink -f "$1"/{place}/current){rest}"')
    link = project.folder / place / "current"
    for number in (1, 2):
        link.unlink(missing_ok=True)
        link.symlink_to(target.format(number))
        assert not is_current(project)
        assert measured(project) == [number]


def test_a_second_file_for_a_glob_that_matched_one(project):
    project.write("data/a.txt", line(4))
    project.write("data/README.md", "")
    project.write("data/run.sh", 'cat "$1"/data/*.txt | tail -1')
    configure(project, 'sh "$1"/data/run.sh "$1"')
    assert measured(project) == [4]
    project.write("data/NOTES.md", "")
    project.write("data/plot.sh", "")
    assert is_current(project)
    project.write("data/b.txt", line(1))
    assert measured(project) == [1]


@pytest.mark.parametrize(
    ("glob", "present", "unrelated", "new"),
    [
        ("in_*.csv", "in_1.csv in_2.csv expected.csv", "other.csv", "in_3.csv"),
        ("part-*", "part-00 part-01 _SUCCESS", "NOTES", "part-10"),
        ("log.*", "log.1 log.2 README.md", "NOTES.md", "log.3"),
        ("*.csv.gz", "a.csv.gz b.csv.gz src.tar.gz", "old.tar.gz", "c.csv.gz"),
        ("*/in.csv", "x/in.csv y/in.csv README.md", "NOTES.md", "z/in.csv"),
    ],
)
def test_a_new_file_for_a_glob_that_is_finer_than_an_ending(project, glob, present, unrelated, new):
    for name in present.split():
        project.write(f"data/{name}", line(4))
    configure(project, f'cat "$1"/data/{glob} | tail -1')
    assert measured(project) == [4]
    project.write(f"data/{unrelated}", "")
    assert is_current(project)
    project.write(f"data/{new}", line(1))
    assert measured(project) == [1]


def test_names_that_share_a_letter_are_no_glob(project):
    for name in ("train.csv", "test.csv", "old.csv"):
        project.write(f"data/{name}", line(4))
    configure(project, 'ls "$1"/data && cat "$1"/data/train.csv "$1"/data/test.csv')
    assert measured(project) == [4]
    project.write("data/times.csv", "")
    assert is_current(project)


def test_a_folder_that_a_case_lists_and_removes_is_no_input(project):
    """Open MPI does that with the folder that any other mpirun of the user's makes again."""
    script = 'mkdir -p "$0" && ls "$0" && rmdir "$0"'
    project.configure(
        variants=[{"name": "a", "command": ["sh", "-c", script, "{config_dir}/session"]}]
    )
    project.call("run")
    project.write("session/another-job", "")
    assert is_current(project)


def test_the_folder_that_python_lists_for_modules_is_no_glob(project):
    project.write("job/a.txt", line(4))
    project.write("job/job.py", "import json\nprint(open(__file__[:-6] + 'a.txt').read())")
    configure(project, f'{sys.executable} "$1"/job/job.py')
    assert measured(project) == [4]
    project.write("job/table.txt", "")
    assert is_current(project)


@pytest.mark.parametrize(
    ("name", "padding"),
    [
        (".cache/in.csv", 0),
        ("../.cache/sets/graph", 1 << 16),
        ("../.cache/huggingface/hub/models--m/refs/main", 0),
    ],
)
def test_data_in_a_cache(project, name, padding):
    configure(project, f'head -1 "$1"/{name}')
    for number in (4, 1):
        data = project.write(name, line(number) + "#" * padding)
        assert measured(project) == [number]
    data.unlink()
    assert is_current(project)


@pytest.mark.parametrize("name", ["huggingface/token", "tool/index.json", "fontconfig/a.bin"])
def test_what_a_tool_keeps_for_itself_in_a_cache(project, name):
    project.write(f"../.cache/{name}", line(4))
    configure(project, f'cat "$1"/../.cache/{name}')
    assert measured(project) == [4]
    project.write(f"../.cache/{name}", line(1))
    assert is_current(project)


def test_cached_data_that_a_case_keeps_rewriting(project):
    project.write("../.cache/last.txt", "")
    last = '"$1"/../.cache/last.txt'
    configure(project, f"cat {last} >/dev/null; echo $$ >{last}; echo '{line(4)}'")
    assert measured(project) == [4]
    project.write("../.cache/last.txt", "other")
    assert is_current(project)


EACH_INPUT = 'cd "$1"/data && for f in *.csv; do case $f in *out*) ;; *) cat $f; {} ;; esac; done'


@pytest.mark.parametrize(
    "output", ["${f%.csv}_out.csv", "out_$f", "out.csv", "out$2.csv", "out_$$.csv", "$f.out"]
)
def test_a_new_input_beside_the_outputs(project, output):
    for name in ("a.csv", "b.csv"):
        project.write(f"data/{name}", line(4))
    script = f"({EACH_INPUT.format(f'echo $$ > {output}')}) | tail -1"
    variant = shell("a", script, "{config_dir}", "{k}")
    project.configure(repeats=3, tuning={"k": [1, 2]}, variants=[variant])
    for microseconds in (4, 1):
        project.call("run", "--quiet")
        assert [round(time * 1e6) for time in kernel_times(project)] == [microseconds] * 2
        assert not any("files-unknown" in row["flags"] for row in project.summary())
        assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout
        project.write("data/c.csv", line(1))


@pytest.mark.parametrize(
    ("present", "new"),
    [
        ("x/a.txt y/b.txt README.md", "z/c.txt"),
        ("x/a.txt README.md y/README.md", "y/c.txt"),
        ("x/a.txt y/b.txt README.md", "z.txt"),
        ("a.txt b.txt README.md", "v1.2/deep/c.txt"),
    ],
)
def test_a_new_file_anywhere_in_a_folder_that_is_walked(project, present, new):
    for name in present.split():
        project.write(f"data/{name}", line(4))
    configure(project, 'cat $(find "$1"/data -name "*.txt" | sort) | tail -1')
    assert measured(project) == [4]
    project.write("data/v0.1/NOTES.md", "")
    assert is_current(project)
    project.write(f"data/{new}", line(1))
    assert measured(project) == [1]


def test_a_program_that_enters_no_subfolder_ignores_a_new_one(project):
    for name in ("a.txt", "b.txt", "old/a.txt"):
        project.write(f"data/{name}", line(4))
    configure(project, 'cat "$1"/data/*.txt | tail -1')
    assert measured(project) == [4]
    project.write("data/older/a.txt", "")
    assert is_current(project)


def test_a_new_source_in_a_new_folder_of_a_build_that_walks(project):
    source = """#include <stdio.h>
        __attribute__((weak)) int k(void) { return 4; }
        int main(void) { printf("sweepbench: kernel_s=%d.0e-6\\n", k()); }"""
    project.write("src/a/m.c", source)
    build = ["sh", "-c", 'cc $(find "$0"/src -name "*.c") -o m', "{config_dir}"]
    project.configure(variants=[{"name": "a", "build": build, "command": ["{build_dir}/m"]}])
    assert measured(project) == [4]
    project.write("src/docs/notes.md", "")
    assert is_current(project)
    project.write("src/b/k.c", "int k(void) { return 1; }")
    assert measured(project) == [1]


def test_the_record_alone_tells_of_a_second_file(project):
    for name in ("a.txt", "README.md"):
        project.write(f"data/{name}", line(4))
    variant = shell("a", 'cat "$1"/data/*.txt | tail -1', "{config_dir}", "{k}")
    project.configure(repeats=1, tuning={"k": [1, 2]}, variants=[variant])
    project.call("run")
    project.write("data/b.txt", line(1))
    project.call("run", "--set", "k=1")
    table = project.call("table", project.results, "--stored", "--format=csv").stdout
    assert ["old-version" in row for row in table.splitlines()[1:]] == [False, True]
