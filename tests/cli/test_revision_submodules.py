"""Each revision's copy has the submodules that belong to it."""

import pytest
from repositories import commit, fingerprint, git
from revision_helpers import configure, solver, times
from support import Project


def test_a_submodule_outside_a_sparse_checkout_is_not_deleted(project, tmp_path_factory):
    inner = tmp_path_factory.mktemp("inner")
    commit(inner, {"b.txt": "\n"})
    script = "echo sweepbench: kernel_s=0.00000$(find . -name '*.txt' | wc -l)000\n"
    commit(project.folder, {"near/a.txt": "\n", "job": script})
    git(project.folder, "submodule", "add", inner, "far/inner")
    main = commit(project.folder, {"job": script})
    git(project.folder, "submodule", "deinit", "--all")
    git(project.folder, "sparse-checkout", "set", "near")
    assert not (project.folder / "far").exists()
    configure(project, ["main", "."], {"cwd": "{source_dir}", "command": ["sh", "job"]})
    project.call("run")
    assert times(project) == {main: 2, ".": 2}


def with_submodule(project, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    commit(library, solver(100))
    commit(project.folder, {"README": ""})
    git(project.folder, "submodule", "add", library, "the lib")
    old = commit(project.folder, {})
    commit(project.folder / "the lib", solver(200))
    git(project.folder, "add", "the lib")
    new = commit(project.folder, {})
    variant = {"command": ["sh", "{source_dir}/the lib/solver.sh"]}
    configure(project, [old, new, "."], variant)
    return old, new, variant


def test_each_revision_has_its_own_submodule(project, tmp_path_factory):
    old, new, _ = with_submodule(project, tmp_path_factory)
    project.write("the lib/solver.sh", solver(300)["solver.sh"])
    before = fingerprint(project.folder)
    project.call("run")
    assert times(project) == {old: 100, new: 200, ".": 300}
    assert fingerprint(project.folder) == before
    git(project.folder, "rm", "-f", "the lib")
    project.call("run", "--fresh", "--revisions", f"{old},{new}")
    assert times(project) == {old: 100, new: 200}


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_build_that_updates_submodules_keeps_one_that_was_moved(
    project, tmp_path_factory, is_staged
):
    _, new, variant = with_submodule(project, tmp_path_factory)
    git(project.folder / "the lib", "checkout", "HEAD~1")
    if is_staged:
        git(project.folder, "add", "the lib")
    configure(
        project, ["HEAD", "."], {**variant, "build": ["git", "submodule", "update", "--init"]}
    )
    project.call("run")
    assert times(project) == {new: 200, ".": 100}


@pytest.mark.parametrize("revisions", ["HEAD", "."])
def test_a_missing_submodule_is_named(project, tmp_path_factory, revisions):
    *_, variant = with_submodule(project, tmp_path_factory)
    clone = Project(tmp_path_factory.mktemp("clone"))
    git(project.folder, "clone", ".", clone.folder)
    configure(clone, revisions, variant)
    message = clone.call("run", status=2).stderr
    assert "the submodule the lib" in message and "git submodule update --init" in message
