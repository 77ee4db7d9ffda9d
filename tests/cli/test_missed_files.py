"""A program that misses a file from beside the config may go on without it, and exit with 0."""

import csv
import subprocess
import sys

import pytest
from harness_helpers import record_lines
from input_helpers import line, measured
from repositories import commit, git
from support import Project, shell

DEFAULT = f"echo {line(1).strip()}"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "here").mkdir()
    return Project(tmp_path / "here")


def configure(project, script, **keys):
    variant = shell("a", f"{DEFAULT}; {script}; true", "{config_dir}") | keys
    project.configure(repeats=2, variants=[variant])


@pytest.mark.parametrize(
    ("path", "script"),
    [
        ("in.txt", "cat in.txt | cat"),
        ("in.txt", "[ -f in.txt ] && cat in.txt"),
        ("in.txt", "cat *.txt"),
        ("data/in.txt", "cat data/in.txt"),
        ("data/in.txt", 'for f in data/*; do [ -f "$f" ] && cat "$f"; done'),
        ("data/in.txt", "[ -d data ] && cat data/*"),
        ("../data/in.txt", "cat ../data/in.txt"),
    ],
)
def test_the_case_has_no_figure_until_it_finds_the_file(project, path, script):
    project.write(path, line(4))
    configure(project, script)
    assert "it went on without" in project.call("try", status=1).stdout
    for _ in range(2):
        assert "it went on without" in project.call("run", status=1).stderr
    assert not project.summary()[0]["kernel_s"]
    configure(project, script, cwd=".")
    assert measured(project) == [4]


@pytest.mark.parametrize("prepare", ['cp "$0"/source "$0"/in.txt', 'cp "$0"/in.txt other.txt'])
def test_what_prepare_does_to_the_file_does_not_make_up_for_it(project, prepare):
    for name in ("source", "in.txt"):
        project.write(name, line(4))
    hook = ["sh", "-c", prepare, "{config_dir}"]
    configure(project, "cat in.txt", prepare=hook)
    assert "it went on without in.txt" in project.call("run", status=1).stderr
    configure(project, 'cat in.txt || cat "$1"/in.txt', prepare=hook)
    assert measured(project) == [4]


@pytest.mark.parametrize("put", ["cp", "ln -s"])
def test_a_search_may_end_at_a_file_that_prepare_put_in_place(project, put):
    project.write("in.txt", line(4))
    hook = ["sh", "-c", f'mkdir data && {put} "$0"/in.txt data/', "{config_dir}"]
    configure(project, "cat in.txt", prepare=hook)
    assert "it went on without in.txt" in project.call("run", status=1).stderr
    configure(project, "cat in.txt || cat data/in.txt", prepare=hook)
    assert measured(project) == [4]


def test_a_namesake_that_the_command_writes_does_not_make_up_for_the_file(project):
    project.write("in.txt", line(4))
    configure(project, "mkdir work; cat in.txt >work/in.txt; cat work/in.txt")
    assert "it went on without in.txt" in project.call("run", status=1).stderr


def test_a_file_that_is_not_needed(project):
    project.write("restart.txt", line(4))
    configure(project, "cat restart.txt")
    project.call("run", status=1)
    configure(project, "cat restart.txt", ignore="restart.*")
    assert measured(project) == [1]


@pytest.mark.parametrize(
    "script",
    [
        "cat other.txt",
        'cat in.txt || cat "$1"/in.txt',
        "[ -f in.txt ] || echo >in.txt",
        "rm -f in.txt",
        "[ -d data ] || mkdir data",
        "ls data/*; mkdir data; echo >data/new",
        "echo data/*; mkdir data",
        "cat .git",
        "[ -d node_modules ]",
    ],
)
def test_what_is_no_missed_input(project, script):
    for path in ("in.txt", "data/old", ".git", "node_modules/x"):
        project.write(path, "")
    configure(project, script)
    assert measured(project) == [1]


def test_no_tuning_is_found_without_the_file(project):
    project.write("in.txt", line(4))
    variant = {"name": "a", "command": ["find", ".", "-exec", "cat", "in.txt", ";", "-name", "{k}"]}
    project.configure(repeats=2, tuning={"k": [1, 2, 3, 4]}, variants=[variant])
    project.call("tune", "--quiet", status=1)
    assert not [sample for sample in project.samples() if sample["status"] == "ok"]


def revision_times(project, path, status=0):
    options = ["--format=csv", "--set=repeats=1", "--revisions=main,."]
    done = project.call("time", *options, f"sh job.sh {path}", status=status)
    assert ("which git does not track" in done.stderr) == bool(status)
    rows = csv.DictReader(done.stdout.splitlines())
    return [row["kernel_s"] and round(1e6 * float(row["kernel_s"])) for row in rows]


@pytest.mark.parametrize(("ignored", "in_working_tree"), [("", 4), ("in.txt", "")])
def test_a_revision_lacks_an_untracked_input(project, ignored, in_working_tree):
    commit(project.folder, {"job.sh": f'cat "$1" || {DEFAULT}', ".gitignore": ignored})
    path = project.write("in.txt", line(4))
    assert revision_times(project, "in.txt", status=1) == ["", in_working_tree]
    assert revision_times(project, path) == [4, 4]
    git(project.folder, "add", "--force", "in.txt")
    assert revision_times(project, "in.txt") == [1, 4]


@pytest.mark.parametrize(
    ("test", "kept"),
    [
        ('[ -f "$1"/in.txt ]', {}),
        ('[ -d "$1" ]', {}),
        ('ls "$1" | grep -q txt', {"data/.gitkeep": ""}),
    ],
)
def test_a_revision_tests_for_an_ignored_input(project, test, kept):
    script = f'if {test}; then cat "$1"/in.txt; else {DEFAULT}; fi'
    commit(project.folder, {"job.sh": script, ".gitignore": "in.txt"} | kept)
    path = project.write("data/in.txt", line(4))
    assert revision_times(project, "data", status=1) == ["", ""]
    assert revision_times(project, path.parent) == [4, 4]


@pytest.mark.parametrize(
    "script",
    ["echo out/*; mkdir out", "[ -f old.log ]", "[ -d .venv ]", "ls kept; echo >kept/new", "ls ."],
)
def test_what_a_revision_does_not_miss(project, script):
    commit(project.folder, {"job.sh": f"{script}; {DEFAULT}", "kept/.gitkeep": ""})
    for path in ("out/old", "old.log", ".venv/old", "kept/old"):
        project.write(path, "")
    assert revision_times(project, "") == [1, 1]


@pytest.mark.parametrize(
    ("script", "keys", "is_flagged"),
    [
        ("find . -name x | xargs -r cat", {}, True),
        ("cat *.csv", {}, True),
        (f"{sys.executable} -c 'import glob; glob.glob(\"*.csv\")'", {}, True),
        ("echo >in.txt; cat *.txt", {}, False),
        ("echo >in.txt; ls -l", {}, False),
        ("mkdir a; echo >a/in.txt; cat */in.txt", {}, False),
        ("echo >out", {"cleanup": ["ls"]}, False),
        ("exec >log; find . -name '*.csv'", {}, True),
        ("mkdir out; find . -name '*.csv'", {}, True),
        ("find . -name '*.csv'; mkdir out", {}, True),
        ("n=$(ls | wc -l); echo $n >count.txt", {}, True),
        ("ls", {"cwd": "empty"}, False),
        ("ls", {"files": {"in.txt": ""}}, False),
        ("ls", {"prepare": ["touch", "in.txt"]}, False),
        ("ls", {"prepare": ["mkdir", "out"]}, False),
        ("ls", {"prepare": ["ln", "-s", "{config_dir}/empty"]}, False),
        ("ls; echo >out; rm out", {}, False),
        ("rm -f *.tmp", {}, False),
        ('find "$1"/empty', {}, False),
        ("echo 'all:;@true' | make -f -", {}, False),
        (f"{sys.executable} -c 'import json'", {}, False),
        (f"{sys.executable} -c 'import importlib.metadata as m; m.entry_points()'", {}, False),
    ],
)
def test_listing_the_empty_folder_is_flagged(project, script, keys, is_flagged):
    (project.folder / "empty").mkdir()
    configure(project, script, **keys)
    assert ("flag     empty-folder" in project.call("try").stdout) == is_flagged


def test_the_flag_for_an_empty_folder_lasts_until_the_case_is_mended(project):
    configure(project, "ls")
    assert "empty-folder: it listed" in project.call("run").stdout
    assert "Inputs may be missing" in (project.reports / "index.html").read_text()
    project.call("run", "--set=repeats=4")
    samples = record_lines(project, "sample")
    assert len(samples) >= 4 and all("empty-folder" in each["flags"] for each in samples)
    configure(project, "ls", cwd=".")
    assert "empty-folder" not in project.call("run").stdout


@pytest.mark.parametrize(
    ("env", "missed"),
    [
        ({"LD_PRELOAD": "libabsent.so"}, "libabsent.so"),
        ({"LD_PRELOAD": "{config_dir}/fast/libsize.so"}, None),
        ({"LD_LIBRARY_PATH": "fast"}, "fast/libsize.so"),
        ({"LD_LIBRARY_PATH": "./fast/:/usr/lib"}, "fast/libsize.so"),
        ({"LD_LIBRARY_PATH": "plain"}, None),
        ({"LD_LIBRARY_PATH": "{config_dir}/fast"}, None),
    ],
)
def test_a_library_that_the_case_asks_for_must_be_loaded(project, env, missed):
    project.write("size.c", "int size(void) { return 1; }\n")
    project.write("main.c", "int size(void); int main(void) { return !size(); }\n")
    script = """for f in plain fast; do mkdir $f; cc -shared -fPIC size.c -o $f/libsize.so; done
        cc main.c -Lplain -lsize -Wl,--enable-new-dtags,-rpath,$PWD/plain -o main"""
    subprocess.run(["sh", "-ec", script], cwd=project.folder, check=True)
    project.configure(variants=[{"name": "a", "command": ["./main"], "env": env}])
    said = project.call("run", status=int(bool(missed))).stderr
    assert (f"went on without {missed}" in said) == bool(missed)


@pytest.mark.parametrize(
    "keys",
    [
        {"command": ["sh", "-c", "uname"], "env": {"PATH": "bin:/usr/bin:/bin"}},
        {"command": ["env", "PATH=bin:/usr/bin:/bin", "sh", "-c", "uname"]},
        {"command": ["sh", "-c", 'PATH="./bin:$PATH" uname']},
    ],
)
def test_a_relative_search_path_may_not_miss_the_users_program(project, keys):
    project.write("bin/uname", "#!/bin/sh\n")
    (project.folder / "bin/uname").chmod(0o755)
    project.configure(variants=[{"name": "a"} | keys])
    assert "went on without bin/uname" in project.call("run", status=1).stderr
    project.configure(variants=[{"name": "a", "cwd": "."} | keys])
    project.call("run")


def test_an_inherited_preload_may_be_missing(project, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", "libabsent.so")
    project.configure(variants=[{"name": "a", "command": ["true"]}])
    project.call("run")
