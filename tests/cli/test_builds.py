"""A variant's `build`, and the cache of what it made."""

import re
import subprocess

import pytest
from harness_helpers import (
    kernel_times,
    kernel_times_by,
    take_calls,
)

TIMED_SOURCE = """#include <stdio.h>
int main(void) { int tile = 16; printf("took %d ms\\n", FACTOR * tile); }
"""


@pytest.fixture
def built(project):
    """A variant whose FACTOR is a macro and whose tile size is edited in a copy of its source."""
    project.write("timed.c", TIMED_SOURCE)
    project.write("build.sh", f'echo build >>"{project.folder}/calls.log"; cc "$@"\n')
    variant = {
        "name": "a",
        "build_files": {"t.c": {"copy": "timed.c", "replace": {"tile = 16": "tile = {tile}"}}},
        "build": ["sh", "build.sh", "-DFACTOR={factor}", "t.c", "-o", "{build_dir}/t"],
        "sources": ["timed.*"],
        "command": ["{build_dir}/t", "{threads}"],
        "metrics": {"kernel": {"regex": "took (.*) ms", "unit": "ms"}},
    }

    def configure(factors, **changes):
        tuning = {"factor": factors, "tile": 2}
        project.configure(threads=[1, 2], tuning=tuning, variants=[{**variant, **changes}])

    return configure


def test_a_build_is_cached_for_the_values_it_mentions(project, built):
    built([1, 3])
    project.call("plan")
    assert take_calls(project) == []
    project.call("run")
    assert len(take_calls(project)) == 2 and kernel_times(project) == [0.002, 0.006] * 2
    project.call("run", "--set", "threads=3")
    assert take_calls(project) == []
    project.write("timed.c", TIMED_SOURCE.replace("FACTOR *", "FACTOR +"))
    project.call("run")
    assert len(take_calls(project)) == 2 and kernel_times(project) == [0.003, 0.005] * 2


def test_a_failed_build_fails_only_its_cases_with_the_compilers_message(project, built):
    built([1, "oops"])
    assert re.search("the build failed: .*error.*oops", project.call("run", status=1).stdout)
    assert [row["status"] for row in project.summary()] == ["ok", "failed"] * 2
    assert len(take_calls(project)) == 2


def test_text_to_replace_must_be_there(project, built):
    built([1], build_files={"t.c": {"copy": "timed.c", "replace": {"tile = 99": "{tile}"}}})
    assert "does not contain the text to replace" in project.call("run", status=1).stdout


def test_a_build_that_the_command_does_not_use_is_refused(project):
    variant = {"name": "a", "build": ["make", "-C", "{config_dir}", "N={n}"], "command": ["./a"]}
    project.configure(axes={"n": [1, 2]}, variants=[variant])
    assert "build: the command does not use what" in project.call("run", status=2).stderr


def test_compiler_flags_in_env_give_each_value_its_own_build(project):
    variant = {
        "name": "a",
        "env": {"CFLAGS": "{level}"},
        "build": ["sh", "-c", 'echo "sweepbench: kernel_s=0.00$CFLAGS" >line'],
        "command": ["cat", "{build_dir}/line"],
    }
    project.configure(tuning={"level": [1, 2]}, variants=[variant])
    project.call("run")
    assert kernel_times_by(project, "level") == {("1",): 0.001, ("2",): 0.002}


@pytest.mark.parametrize(("edit", "flags"), [("#define TIME 2\n", ""), (None, "-DTIME=2")])
def test_what_was_built_by_hand_in_a_copied_folder_is_built_again(project, edit, flags):
    source = project.folder / "src"
    source.mkdir()
    (source / "a.in").write_text("#ifndef TIME\n#define TIME 1\n#endif\n")
    (source / "main.c").write_text(
        '#include <stdio.h>\n#include "b.h"\n'
        'int main(void) { printf("sweepbench: kernel_s=%d\\n", TIME); }\n'
    )
    (source / "Makefile").write_text(
        "solver: main.c b.h\n\tcc $(CFLAGS) main.c -o $@\nb.h: a.in\n\tcp $< $@\n"
    )
    subprocess.run(["make", "-sC", source], check=True)
    if edit:
        (source / "a.in").write_text(edit)
    variant = {
        "name": "a",
        "build_files": {"src": {"copy": "src"}},
        "build": ["make", "-C", "src", f"CFLAGS={flags}"],
        "command": ["{build_dir}/src/solver"],
    }
    project.configure(repeats=1, variants=[variant])
    project.call("run")
    assert [float(row["kernel_s"]) for row in project.summary()] == [2]


@pytest.mark.parametrize("key", ["files", "build_files"])
@pytest.mark.parametrize(("folder", "name"), [(".", "t"), ("d", "d/t"), ("./d/", "d/t")])
def test_a_file_takes_the_place_of_the_one_in_a_copied_folder(project, key, folder, name):
    (project.folder / "deck").mkdir()
    (project.folder / "deck/t").write_text("sweepbench: kernel_s=9\n")
    variant = {"name": "a", key: {name: "sweepbench: kernel_s={n}\n"}, "command": ["cat", name]}
    if key == "build_files":
        variant |= {"build": ["true"], "command": ["cat", "{build_dir}/" + name]}
    shared = {key: {folder: {"copy": "deck"}}}
    project.configure(repeats=1, axes={"n": [1, 2]}, shared=shared, variants=[variant])
    project.call("run")
    assert kernel_times_by(project, "n") == {("1",): 1, ("2",): 2}


def flagged_as_same(project):
    return [row["variant"] for row in project.summary() if "same-program" in row["flags"]]


@pytest.mark.parametrize(("status", "flagged"), [("1-1", ["a", "b"]), ("1", [])])
def test_programs_are_compared_without_their_debug_information(project, status, flagged):
    project.write("main.c", "int main(void) { return STATUS; }\n")
    line = "cc -g -c -DSTATUS=%s {config_dir}/main.c && cc main.o -o prog"
    variants = [
        {"name": name, "build": ["sh", "-c", line % value]}
        for name, value in [("a", 0), ("b", status)]
    ]
    shared = {"command": ["{build_dir}/prog"], "exit_codes": [0, 1]}
    project.configure(repeats=1, shared=shared, variants=variants)
    project.call("run")
    assert flagged_as_same(project) == flagged


def test_a_tuning_may_include_the_value_that_the_baseline_is_built_with(project):
    variants = [
        {"name": name, "build": ["sh", "-c", f"echo : {tile} >prog"]}
        for name, tile in [("plain", 16), ("tuned", "{tile}")]
    ]
    shared = {"command": ["sh", "{build_dir}/prog"]}
    project.configure(repeats=1, tuning={"tile": [16, 32]}, shared=shared, variants=variants)
    project.call("run")
    assert flagged_as_same(project) == []


@pytest.mark.parametrize(("status", "flagged"), [("1-1", ["a", "b"]), ("1", [])])
def test_programs_that_are_built_in_a_copied_folder_are_compared(project, status, flagged):
    source = project.folder / "src"
    source.mkdir()
    (source / "main.c").write_text("int main(void) { return STATUS; }\n")
    (source / "run.sh").write_text('"$(dirname "$0")"/prog\n')
    shared = {
        "build_files": {"src": {"copy": "src"}},
        "command": ["sh", "{build_dir}/src/run.sh"],
        "exit_codes": [0, 1],
    }
    variants = [
        {"name": name, "build": ["cc", f"-DSTATUS={value}", "src/main.c", "-o", "src/prog"]}
        for name, value in [("a", 0), ("b", status)]
    ]
    project.configure(repeats=1, shared=shared, variants=variants)
    project.call("run")
    assert flagged_as_same(project) == flagged


def test_a_copied_folder_has_what_its_links_lead_to(project):
    deck, data = project.folder / "deck", project.folder / "data"
    deck.mkdir()
    data.mkdir()
    (deck / "data").symlink_to("../data")
    (data / "back").symlink_to("../deck")
    (data / "up").symlink_to("..")
    script = "echo sweepbench: kernel_s=$(find deck -type f | wc -l)"
    variant = {"name": "a", "files": {"deck": {"copy": "deck"}}, "command": ["sh", "-c", script]}
    project.configure(repeats=1, variants=[variant])
    for count in (1, 2):
        (data / f"{count}.txt").write_text("input\n")
        project.call("run")
        assert [float(row["kernel_s"]) for row in project.summary()] == [count]


@pytest.mark.parametrize("link, target", [("t", "v2/t"), ("current", "v2"), ("self", ".")])
def test_links_within_a_copied_folder_lead_to_the_copy(project, link, target):
    deck = project.folder / "deck"
    (deck / "v2").mkdir(parents=True)
    (deck / "v2/t").write_text("1")
    (deck / link).symlink_to(target)
    read = {"t": "t", "current": "current/t", "self": "self/v2/t"}[link]
    variant = {
        "name": "a",
        "files": {"deck": {"copy": "deck"}, "deck/v2/t": "2"},
        "command": ["sh", "-c", f"echo sweepbench: kernel_s=$(cat deck/{read})"],
    }
    project.configure(repeats=1, variants=[variant])
    project.call("run")
    assert [float(row["kernel_s"]) for row in project.summary()] == [2]


def test_turning_a_link_within_a_copied_folder_makes_a_case_stale(project):
    deck = project.folder / "deck"
    for version in "12":
        (deck / version).mkdir(parents=True)
        (deck / version / "t").write_text(version)
    script = "echo sweepbench: kernel_s=$(cat deck/current/t)"
    variant = {"name": "a", "files": {"deck": {"copy": "deck"}}, "command": ["sh", "-c", script]}
    project.configure(repeats=1, variants=[variant])
    for version in "12":
        (deck / "current").unlink(missing_ok=True)
        (deck / "current").symlink_to(deck / version)
        project.call("run")
        assert [float(row["kernel_s"]) for row in project.summary()] == [int(version)]


def test_a_copy_of_the_project_leaves_out_the_results_behind_a_link(project):
    project.configure(variants=[{"name": "a", "command": ["true"]}])
    project.call("run")
    (project.folder / "latest").symlink_to("results/sweep")
    files = {"all": {"copy": "."}}
    project.configure(variants=[{"name": "a", "files": files, "command": ["ls", "all/latest"]}])
    project.call("run")
    assert "1 stored, 0 new, 0 stale" in project.call("plan").stdout


def test_a_value_that_is_put_in_is_not_replaced_again(project):
    project.write("job.sh", "echo sweepbench: value=$((16 * 100 + 32))\n")
    files = {"job.sh": {"copy": "job.sh", "replace": {"16": "{x}", "32": "{y}"}}}
    variant = {"name": "a", "files": files, "command": ["sh", "job.sh"]}
    project.configure(axes={"x": 32, "y": 16}, variants=[variant])
    assert "value=3216" in project.call("try").stdout
