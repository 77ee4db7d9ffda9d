"""What a revision's copy holds, and the key that follows from it."""

import pytest
from repositories import commit, fingerprint, git
from revision_helpers import configure, edit, solver, times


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
    script = "! ls | grep stale && test -L link && sh link"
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
    checks = [f"! find . | grep -x ./{name}" for name in tied] + [f"cat {name}" for name in kept]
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


def test_an_lfs_file_that_was_never_fetched_is_named_with_the_remedy(project):
    commit(project.folder, {".gitattributes": "*.bin filter=lfs\n", "data.bin": "POINTER\n"})
    git(project.folder, "config", "filter.lfs.smudge", "echo Downloading %f >&2; false")
    git(project.folder, "config", "filter.lfs.required", "true")
    project.env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": "/dev/null"}
    configure(project, "main", {"command": ["cat", "{source_dir}/data.bin"]})
    complaint = project.call("run", status=1).stderr
    assert "has not fetched data.bin" in complaint and "git lfs fetch" in complaint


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
