"""Which commits "revisions" names, in repositories of each kind."""

import pytest
from repositories import commit, git
from revision_helpers import configure, solver, times


def test_a_range_follows_first_parents_from_where_two_branches_part(project):
    folder = project.folder
    base = commit(folder, solver(100))
    git(folder, "checkout", "-b", "side")
    side = commit(folder, {"side": ""})
    git(folder, "checkout", "main")
    own = commit(folder, {"own": ""})
    configure(project, "side..main")
    assert "where they part" in project.call("run").stderr
    assert list(times(project)) == [base, own]
    git(folder, "merge", "side", "-m", "Merge")
    project.call("run", "--revisions", f"{base}..main")
    assert side not in times(project)
    assert list(times(project)) == [base, own, git(folder, "rev-parse", "main")]


def test_a_range_from_a_branch_that_was_merged_into_a_still_one_leaves_nothing_out(project):
    commit(project.folder, solver(100))
    git(project.folder, "checkout", "-b", "side")
    side = [commit(project.folder, {}) for _ in range(2)]
    git(project.folder, "checkout", "main")
    git(project.folder, "merge", "--no-ff", "side", "-m", "Merge")
    configure(project, "side^..main")
    assert "left out" not in project.call("run").stderr
    assert list(times(project)) == [*side, git(project.folder, "rev-parse", "main")]


def test_a_shallow_clone_serves_for_what_it_has(project, tmp_path_factory):
    origin = tmp_path_factory.mktemp("origin")
    commit(origin, solver(100))
    tip = commit(origin, solver(200))
    git(origin, "clone", "--depth=1", f"file://{origin}", project.folder)
    configure(project, "HEAD~1..HEAD")
    assert "this clone is shallow" in project.call("run", status=2).stderr
    project.call("run", "--revisions", "origin/main,.")
    assert times(project) == {tip: 200, ".": 200}


def test_a_partial_clone_is_named_as_the_cause(project, tmp_path_factory):
    origin = tmp_path_factory.mktemp("origin")
    commit(origin, solver(100))
    commit(origin, solver(200))
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(origin, "clone", "--filter=blob:none", f"file://{origin}", project.folder)
    configure(project, "HEAD~1..HEAD")
    assert "this partial clone lacks files" in project.call("run", status=1).stderr


def test_a_repository_elsewhere_may_be_bare(project, tmp_path_factory):
    origin = tmp_path_factory.mktemp("origin")
    tip = commit(origin, solver(100))
    git(origin, "tag", "-a", "v1", "-m", "The first")
    configure(project, "v1")
    project.env["GIT_CEILING_DIRECTORIES"] = str(project.folder.parent)
    assert "git finds no repository" in project.call("run", status=2).stderr
    git(origin, "clone", "--bare", ".", project.folder / "bare.git")
    described = {"build": ["sh", "-c", "git describe && make"], "command": ["{source_dir}/solver"]}
    configure(project, "v1", described, repository="bare.git")
    project.call("run")
    assert times(project) == {tip: 100}


@pytest.mark.parametrize(
    ("revisions", "message"),
    [
        ("mian", 'git knows no commit "mian"'),
        ("--output=stolen", 'git knows no commit "--output=stolen"'),
        ("0123456789" * 4, "git knows no commit"),
        ("main:Makefile", "git knows no commit"),
        ("main..main~1", "main~1 is older than main"),
        ("main~1...main", "a range with two dots"),
        ([], "at least one revision"),
    ],
)
def test_a_mistaken_revision_is_refused(project, revisions, message):
    commit(project.folder, solver(100))
    commit(project.folder, solver(200))
    configure(project, revisions)
    assert message in project.call("run", status=2).stderr
    assert not project.results.exists()


def test_revisions_and_their_folder_need_each_other(project):
    commit(project.folder, solver(100))
    configure(project, "main", {"command": ["true"]})
    assert "no variant uses {source_dir}" in project.call("run", status=2).stderr
    project.configure(variants=[{"name": "a", "command": ["{source_dir}/solver"]}])
    assert '{source_dir} needs "revisions"' in project.call("run", status=2).stderr
