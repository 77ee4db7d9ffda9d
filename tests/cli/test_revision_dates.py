"""The dates in a copy make a build generate just the files that are out of date."""

import os

import pytest
from repositories import commit
from revision_helpers import configure, times

GENERATED = {"cwd": "{source_dir}", "build": ["make"], "command": ["sh", "made.sh"]}


def with_generated_file(project, source):
    """Returns a commit of made.sh, which make generates from the source, and that source's text."""
    text = "echo sweepbench: kernel_s=0.000{}000\n".format
    files = {"Makefile": f"made.sh: {source}\n\tcp $< $@\n", source: text(100)}
    return commit(project.folder, {**files, "made.sh": text(100)}), text


@pytest.mark.parametrize("source", ["a.in", "z.in"])
@pytest.mark.parametrize("newer", ["source", "made.sh"])
def test_a_committed_file_is_generated_again_if_its_source_changed_later(project, source, newer):
    first, text = with_generated_file(project, source)
    second = commit(project.folder, {source: text(200)})
    third = commit(project.folder, {"notes": ""})
    os.utime(project.folder / ("made.sh" if newer == "source" else source), (1e9, 1e9))
    project.write("notes", "An edit to another file")
    os.utime(project.folder / "notes", (4e9, 4e9))
    configure(project, "HEAD~2...", GENERATED)
    project.call("run")
    assert times(project) == {first: 100, second: 200, third: 200, ".": 200}


def test_a_file_that_was_committed_with_its_source_needs_no_generator(project):
    main, _ = with_generated_file(project, "z.in")
    os.utime(project.folder / "made.sh", (1e9, 1e9))
    configure(project, ["main", "."], {**GENERATED, "build": ["make", "--question"]})
    project.call("run")
    assert times(project) == {main: 100, ".": 100}


def test_what_autotools_made_is_as_new_as_the_last_of_it_to_change(project):
    rules = "aclocal.m4: configure.ac\nsrc/Makefile.in: src/Makefile.am aclocal.m4\n"
    files = {"Makefile": rules.replace("\n", "\n\tfalse\n"), "configure.ac": "1", "configure": "1"}
    commit(
        project.folder, {**files, "aclocal.m4": "", "src/Makefile.am": "", "src/Makefile.in": ""}
    )
    renewed = commit(project.folder, {"configure.ac": "2", "configure": "2"})
    outdated = commit(project.folder, {"src/Makefile.am": "2"})
    script = "make --question src/Makefile.in; echo sweepbench: kernel_s=0.00001$?000"
    configure(project, "HEAD~1..HEAD", {"cwd": "{source_dir}", "command": ["sh", "-c", script]})
    project.call("run")
    assert times(project) == {renewed: 10, outdated: 11}


def test_a_file_that_was_generated_from_an_undone_edit_is_generated_again(project):
    _, text = with_generated_file(project, "a.in")
    project.write("made.sh", text(300))
    os.utime(project.folder / "made.sh", (1e9, 1e9))
    configure(project, ".", GENERATED)
    project.call("run")
    assert times(project) == {".": 100}
