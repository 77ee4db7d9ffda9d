"""A file that a case writes as well as reads is an input only while it stays the same."""

import sys

import pytest
from harness_helpers import flags
from input_helpers import (
    CAT,
    line,
    measured,
    stale,
)
from support import shell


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


@pytest.mark.parametrize(
    ("keys", "is_flagged"),
    [
        ({"cwd": "."}, True),
        ({"build": ["cp", "{config_dir}/data", "."], "cwd": "{build_dir}"}, True),
        ({"files": {"data": {"copy": "data"}}}, False),
        (
            {"build": ["cp", "{config_dir}/data", "."], "prepare": ["cp", "{build_dir}/data", "."]},
            False,
        ),
    ],
)
def test_an_input_that_is_sorted_in_place_is_flagged(project, keys, is_flagged):
    project.write("data", "b\na\n")
    script = "sort data >sorted; cat sorted >data"
    project.configure(variants=[shell(name, script, name) | keys for name in "ab"])
    project.call("run")
    assert ["files-unknown" in flags(project, name) for name in "ab"] == [is_flagged] * 2


def test_a_build_may_make_only_what_stdin_reads(project):
    build = ["cp", "{config_dir}/in.txt", "made"]
    project.write("in.txt", line(4))
    variant = {"name": "a", "build": build, "command": ["cat"], "stdin": "{build_dir}/made"}
    project.configure(variants=[variant])
    assert measured(project) == [4]
    project.write("in.txt", line(1))
    assert measured(project) == [1]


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


WRITES_MODULE = ["sh", "-c", 'echo N={n} >"$0"; touch -d 2020-01-01 "$0"', "{config_dir}/size.py"]


@pytest.mark.parametrize(
    "keys",
    [{"files": {"size.py": "N={n}\n"}}, {"prepare": WRITES_MODULE}, {"build": WRITES_MODULE}],
    ids=["files", "prepare", "build"],
)
def test_a_module_that_each_case_writes_is_not_run_from_the_bytecode_of_another(project, keys):
    project.write("job.py", "import size\nprint(f'sweepbench: kernel_s={size.N}e-6')\n")
    variant = {"name": "a", "cwd": ".", "command": [sys.executable, "-E", "job.py", "{build_dir}"]}
    if "build" not in keys:
        variant["command"].pop()
    project.configure(axes={"n": [1, 2, 3]}, repeats=3, variants=[variant | keys])
    project.call("run")
    assert [row["kernel_s"] for row in project.summary()] == ["1e-06", "2e-06", "3e-06"]
