"""Revisions of a real git repository: their copies, their keys, and `compare` between them."""

import os
import shutil

import pytest
from repositories import commit, fingerprint, git
from support import REPO, Project

MAKEFILE = "solver: solver.sh\n\tsh -n $< && install $< $@\n"


def solver(microseconds, answer=42):
    line = f"sweepbench: kernel_s={microseconds / 1e6:.12f} checksum={answer}"
    return {"Makefile": MAKEFILE, "solver.sh": f"#!/bin/sh\necho {line}\n"}


def configure(project, revisions, variant=None, **config):
    built = {"build": ["make"], "command": ["{source_dir}/solver"]}
    variants = [{"name": "solver", **(variant or built)}]
    project.configure(revisions=revisions, variants=variants, **config)


def times(project):
    return {row["revision"]: round(1e6 * float(row["kernel_s"])) for row in project.summary()}


def edit(project, microseconds, **answer):
    project.write("solver.sh", solver(microseconds, **answer)["solver.sh"])


def test_an_uncommitted_edit_is_measured_and_nothing_of_the_users_changes(project):
    main = commit(project.folder, solver(100))
    edit(project, 200)
    git(project.folder, "add", "solver.sh")
    edit(project, 300)
    build = (
        "git describe --always --dirty && git rm --cached --force Makefile && make && rm Makefile"
    )
    variant = {"build": ["sh", "-c", build], "command": ["{source_dir}/solver"]}
    configure(project, ["main", "."], variant, repeats=6)
    # Git sets these for a hook.
    project.env |= {"GIT_DIR": f"{project.folder}/.git"}
    project.env |= {"GIT_INDEX_FILE": f"{project.folder}/.git/index"}
    before = fingerprint(project.folder)
    project.call("run")
    verdict = project.call("compare", "--format", "md", status=1).stdout
    assert fingerprint(project.folder) == before
    assert times(project) == {main: 100, ".": 300}
    assert {row["revision"] for row in project.samples()} == {main, "."}
    assert {row["kernel_speedup"] for row in project.summary()} == {"1"}
    assert verdict.startswith("## Worse. 1 regression in 1 case: 1 slower.")
    assert f"Old: main ({main[:8]}). New: working tree." in verdict


def test_the_working_trees_key_follows_its_content(project):
    def stale():
        return "1 stale" in project.call("plan").stdout

    commit(project.folder, {**solver(100), ".gitignore": "*.o\n", "old": ""})
    configure(project, ["main", "."])
    with open(project.folder / "run.log", "w") as log:
        project.call("run", stdout=log, stderr=log)
    (project.folder / "run.log").unlink()
    project.write("ignored.o", "")
    (project.folder / "solver.sh").touch()
    configure(project, ["main", "."], description="An edit to the config")
    assert not stale()
    project.write("src/results/new.h", "")
    assert stale()
    assert "1 stale" in project.call("compare", status=1).stdout
    project.call("run")
    git(project.folder, "add", "src")
    assert not stale()
    (project.folder / "old").unlink()
    assert stale()


def test_a_copy_has_untracked_files_and_links_but_no_ignored_ones(project):
    commit(project.folder, {".gitignore": "stale\n", ".gitattributes": "* export-ignore\n"})
    project.write("stale", "")
    project.write("a b/new.sh", "echo sweepbench: kernel_s=0.000007000")
    (project.folder / "link").symlink_to("a b/new.sh")
    script = "test ! -e stale && test -L link && sh link"
    configure(project, ".", {"cwd": "{source_dir}", "command": ["sh", "-c", script]})
    project.call("run")
    assert times(project) == {".": 7}


@pytest.mark.parametrize(
    "folder, mark, is_whole",
    [
        ("build", "CMakeCache.txt", True),
        ("out/release", "CMakeCache.txt", True),
        ("env", "pyvenv.cfg", True),
        (".", "CMakeCache.txt", False),
        ("tracked", "CMakeCache.txt", False),
        ("new", "CMakeCache.txt", False),
    ],
)
def test_a_copy_lacks_what_was_set_up_for_the_working_tree(project, folder, mark, is_whole):
    commit(project.folder, {"tracked/notes": ""})
    tied = [f"{folder}/{name}" for name in (mark, "CMakeFiles/3.28/CMakeSystem.cmake")]
    kept = ["new/CMakeLists.txt", "builder/new.c", "out/notes"]
    (tied if is_whole else kept).append(f"{folder}/more.c")
    for name in tied + kept:
        project.write(name, "")
    checks = [f"test ! -e {name}" for name in tied] + [f"cat {name}" for name in kept]
    script = " && ".join([*checks, "echo sweepbench: kernel_s=0.000007000"])
    configure(project, ".", {"cwd": "{source_dir}", "command": ["sh", "-c", script]})
    project.call("run")
    assert times(project) == {".": 7}
    before = len(project.samples())
    for name in tied:
        project.write(name, "configured again")
    project.call("run")
    assert len(project.samples()) == before


@pytest.mark.parametrize("option", ["", " --skip"])
def test_a_commit_gets_its_lfs_files_however_the_repository_is_set_up(project, option):
    stand_in = 'test "$1" = --skip && exec cat; sed s/POINTER/0.000007000/'
    pointer = "echo sweepbench: kernel_s=POINTER\n"
    files = {".gitattributes": "*.bin filter=lfs\n", "data.bin": pointer, "lfs.sh": stand_in}
    main = commit(project.folder, files)
    git(project.folder, "config", "filter.lfs.smudge", f"sh {project.folder}/lfs.sh{option} -- %f")
    # An installed git-lfs would take the stand-in's place.
    project.env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": "/dev/null"}
    configure(project, "main", {"command": ["sh", "{source_dir}/data.bin"]})
    project.call("run")
    assert times(project) == {main: 7}


def test_a_commit_goes_through_a_filter_that_needs_the_original(project):
    files = {".gitattributes": "*.bin filter=crypt\n", "data.bin": "echo sweepbench: kernel_s=1\n"}
    main = commit(project.folder, files)
    project.write(".git/key", "s/=1/=0.000007000/\n")
    project.write("decrypt", 'sed -f "$(git rev-parse --git-dir)/key"\n')
    git(project.folder, "config", "filter.crypt.smudge", "sh decrypt %f")
    configure(project, "main", {"command": ["sh", "{source_dir}/data.bin"]})
    before = fingerprint(project.folder)
    project.call("run")
    assert times(project) == {main: 7}
    assert fingerprint(project.folder) == before


@pytest.mark.parametrize("revision", ["main", "."])
@pytest.mark.parametrize("reader", ["build", "command"])
def test_a_pointer_is_not_timed_as_its_data(project, revision, reader):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"
    commit(project.folder, {**solver(100), "data.bin": pointer, "unused.bin": pointer})
    variant = {"cwd": "{source_dir}", "build": ["make"], "command": ["sh", "solver.sh"]}
    variant[reader] = ["sh", "-c", "cat data.bin && sh solver.sh"]
    configure(project, revision, variant)
    assert "data.bin, which is only a pointer" in project.call("run", status=1).stderr
    configure(project, revision, {**variant, "ignore": "data.bin"})
    project.call("run", "--fresh")
    assert list(times(project).values()) == [100]


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(project):
    script = "echo sweepbench: kernel_s=0.000$(cat */*.txt | wc -l)000\n"
    files = {f"far/{i}, a.txt": "\n" for i in range(450)}
    main = commit(project.folder, {**files, "near/a.txt": "\n", "near/b.txt": "\n", "job": script})
    git(project.folder, "sparse-checkout", "set", "near")
    (project.folder / "near/b.txt").unlink()
    configure(project, ["main", "."], {"cwd": "{source_dir}", "command": ["sh", "job"]})
    project.call("run")
    assert times(project) == {main: 452, ".": 451}
    assert "0 stale" in project.call("plan").stdout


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


def test_an_lfs_file_that_was_never_fetched_is_named_with_the_remedy(project):
    commit(project.folder, {".gitattributes": "*.bin filter=lfs\n", "data.bin": "POINTER\n"})
    git(project.folder, "config", "filter.lfs.smudge", "echo Downloading %f >&2; false")
    git(project.folder, "config", "filter.lfs.required", "true")
    project.env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": "/dev/null"}
    configure(project, "main", {"command": ["cat", "{source_dir}/data.bin"]})
    complaint = project.call("run", status=1).stderr
    assert "has not fetched data.bin" in complaint and "git lfs fetch" in complaint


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


def test_a_side_without_samples_is_called_not_measured(project):
    commit(project.folder, solver(100))
    configure(project, ["main", "."])
    project.call("run")
    commit(project.folder, solver(200))
    out = project.call("compare", "--revisions", "main~1,main").stdout
    assert "not measured" in out and "skipped" not in out


def test_relative_words_in_a_copy_are_never_the_users_files(project):
    old = commit(project.folder, solver(100))
    new = commit(project.folder, solver(200))
    edit(project, 300)
    configure(project, "HEAD~1..", {"cwd": "{source_dir}", "command": ["sh", "solver.sh"]})
    project.call("run")
    assert times(project) == {old: 100, new: 200}
    copying = {"build": ["cp", "solver.sh", "built.sh"], "command": ["sh", "{source_dir}/built.sh"]}
    configure(project, "HEAD~1...", copying)
    project.call("run")
    assert times(project) == {old: 100, new: 200, ".": 300}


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


def test_another_answer_is_a_regression(project):
    commit(project.folder, solver(100))
    edit(project, 50, answer=43)
    configure(project, ["main", "."])
    said = project.call("run").stderr
    assert "solver began to give another answer" in said and "faster" not in said
    assert "1 different answer" in project.call("compare", status=1).stdout


@pytest.mark.parametrize("script", ["echo usage", "echo sweepbench: kernel_s=0.000001000000"])
def test_a_revision_that_stops_printing_its_answer_is_no_gain(project, script):
    commit(project.folder, solver(100))
    project.write("solver.sh", f"#!/bin/sh\n{script}\n")
    configure(project, ["main", "."])
    said = project.call("run").stderr
    assert "solver stopped printing its answer" in said and "faster" not in said
    done = project.call("compare", status=1)
    assert "1 different answer" in done.stdout and "does not print the checksum" in done.stderr
    assert project.call("bisect", status=1).stdout.startswith(". (the working tree)")
    timed = project.call("time", "--revisions=main,.", "--set=repeats=3", "sh solver.sh", status=1)
    assert "faster" not in timed.stdout


def test_compare_tells_of_an_answer_or_a_timer_that_one_side_lacks(project):
    commit(project.folder, {"solver.sh": "echo sweepbench: kernel_s=0.000100000\n"})
    project.write("solver.sh", "echo sweepbench: checksum=1\n")
    configure(project, ["main", "."], {"command": ["sh", "{source_dir}/solver.sh"]}, repeats=3)
    project.call("run")
    done = project.call("compare")
    assert "unchecked" in done.stdout and "does not print the measure" in done.stderr


def test_a_finding_on_weak_scaling_names_its_revision(project):
    commit(project.folder, solver(100))
    edit(project, 200)
    variant = {"command": ["sh", "{source_dir}/solver.sh", "{threads}"]}
    configure(project, ["main", "."], variant, threads=[1, 2], grow="none", repeats=2)
    project.call("run")
    assert "In weak scaling at working tree, solver" in (project.reports / "index.html").read_text()


def test_two_revisions_are_told_by_their_ratio_and_not_by_the_machines_shift(project):
    def script(factor):
        return f"echo sweepbench: kernel_s=$(({factor} * SLOW))000e-9\n"

    commit(project.folder, {"solver.sh": script(10)})
    configure(project, ["main", "."], {"command": ["sh", "{source_dir}/solver.sh"]}, repeats=10)
    for slowness, factor, told in [
        ("10", 20, "At working tree, solver takes 2.00"),
        ("15", "5 * 2", "No case changed by over 5%. The ratio allows for a shift"),
    ]:
        project.write("solver.sh", script(factor))
        project.env["SLOW"] = slowness
        assert told in project.call("run").stderr
        assert told in (project.reports / "index.html").read_text()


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


def test_a_build_that_asks_git_for_its_files_gets_the_staged_ones(project):
    main = commit(project.folder, {"kept.n": "100\n", "old.n": "20\n"})
    project.write("new.n", "300\n")
    project.write("untracked.n", "4\n")
    git(project.folder, "add", "new.n")
    git(project.folder, "rm", "--cached", "old.n")
    total = '{ sum += $1 } END { print "sweepbench: kernel_s=" sum / 1e6 }'
    project.write("total.awk", total)
    script = f"cat $(git ls-files '*.n') | awk -f {project.folder}/total.awk"
    configure(project, ["main", "."], {"cwd": "{source_dir}", "command": ["sh", "-c", script]})
    project.call("run")
    assert times(project) == {main: 120, ".": 400}


@pytest.mark.parametrize("revisions", ["HEAD", "."])
def test_a_missing_submodule_is_named(project, tmp_path_factory, revisions):
    *_, variant = with_submodule(project, tmp_path_factory)
    clone = Project(tmp_path_factory.mktemp("clone"))
    git(project.folder, "clone", ".", clone.folder)
    configure(clone, revisions, variant)
    message = clone.call("run", status=2).stderr
    assert "the submodule the lib" in message and "git submodule update --init" in message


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


def test_the_example_gates_a_slower_wrong_or_broken_change(project):
    def gate(seconds, answer, run_status, status):
        lines = f"#!/bin/sh\necho solve time: {seconds} s\necho residual: {answer}.000000\n"
        project.write("solver.sh", lines)
        if not (project.folder / ".git").exists():
            commit(project.folder, {"Makefile": MAKEFILE, "solver.sh": lines})
            git(project.folder, "update-ref", "refs/remotes/origin/main", "HEAD")
        project.call("run", "--set", "n=1", status=run_status)
        return project.call("compare", "--strict", "--set", "n=1", status=status).stdout

    shutil.copy(REPO / "configs/examples/pull-request.json", project.folder / "sweep.json")
    assert "1 no change" in gate("0.000100000", 42, 0, 0)
    assert "1 within threshold" in gate("0.000101000", 42, 0, 0)
    assert "1 slower" in gate("0.000120000", 42, 0, 1)
    assert "1 different answer" in gate("0.000050000", 43, 0, 1)
    assert "1 broken" in gate("(", 42, 1, 1)
