"""make install, uninstall, dist and deb, from the tree that is already built."""

import os
import shutil
import subprocess
import tarfile

import pytest
from manual_pages import links
from support import BUILD, REPO


def make(*arguments, status=0):
    # --old-file keeps make from rebuilding, with other flags perhaps, what other tests are using.
    keep = ["--old-file=all", f"--old-file={os.path.relpath(BUILD, REPO)}/sweepbench"]
    command = ["make", "-C", REPO, f"BUILD={os.path.relpath(BUILD, REPO)}", *keep, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def run_starter(program, folder):
    folder.mkdir()
    env = {**os.environ, "SWEEPBENCH_GNUPLOT": "gnuplot-is-switched-off"}
    subprocess.run([program, "init"], cwd=folder, check=True, env=env)
    small = ["--set", "resolutions=32", "--set", "iterations=20"]
    subprocess.run([program, "run", *small], cwd=folder, check=True, env=env)
    (table,) = folder.glob("reports/*/speedup.md")
    assert "serial" in table.read_text()


@pytest.fixture
def prefix(tmp_path):
    folder = tmp_path / "kim's tools"
    make("install", f"PREFIX={folder}")
    return folder


def test_every_part_is_installed(prefix):
    assert files_under(prefix) >= {
        "bin/sweepbench",
        "include/sweepbench.h",
        "lib/sweepbench/sweep-launcher",
        "lib/sweepbench/sweep-cuda",
        "lib/sweepbench/kernels/mandelbrot-serial",
        "lib/sweepbench/kernels/python/driver.py",
        "share/bash-completion/completions/sweepbench",
        "share/doc/sweepbench/docs/install.md",
        "share/man/man1/sweepbench.1",
        "share/sweepbench/configs/quick.json",
        "share/sweepbench/configs/sweep.schema.json",
    }
    assert list(prefix.glob("share/sweepbench/configs/examples/*.json"))


def test_the_installed_manuals_links_lead_somewhere(prefix):
    manual = prefix / "share/doc/sweepbench"
    targets = {path for page in manual.rglob("*.md") for path, _ in links(page)}
    assert manual / "reports/headline/scaling.png" in targets
    assert [path for path in targets if not path.exists()] == []


def test_a_moved_installation_runs_its_own_kernels(prefix, tmp_path):
    moved = prefix.rename(tmp_path / "moved here")
    run_starter(moved / "bin" / "sweepbench", tmp_path / "my sweep")

    # If the checkout's kernels were being used, this would go unnoticed.
    shutil.rmtree(moved / "lib" / "sweepbench" / "kernels")
    plan = subprocess.run([moved / "bin" / "sweepbench", "plan"], cwd=tmp_path / "my sweep")
    assert plan.returncode != 0


def test_destdir_stages_files_that_everyone_can_read(tmp_path):
    before = os.umask(0o077)
    try:
        make("install", f"DESTDIR={tmp_path}/staged here", "PREFIX=/opt/sweep bench")
    finally:
        os.umask(before)
    staged = tmp_path / "staged here" / "opt" / "sweep bench"
    assert (staged / "bin" / "sweepbench").resolve() == staged / "lib/sweepbench/sweepbench"
    assert [path for path in staged.rglob("*") if not path.stat().st_mode & 0o004] == []


def test_uninstall_removes_only_what_was_installed(prefix):
    mine = {"bin/other", "share/sweepbench/configs/mine.json"}
    for name in mine:
        (prefix / name).write_text("mine")
    make("uninstall", f"PREFIX={prefix}")
    assert files_under(prefix) == mine
    assert not (prefix / "lib" / "sweepbench").exists()


def test_installing_again_drops_the_files_of_the_older_version(prefix):
    expected = files_under(prefix)
    (prefix / "lib/sweepbench/kernels/retired.json").write_text("{}")
    with open(prefix / "lib/sweepbench/installed-files", "a") as manifest:
        manifest.write("lib/sweepbench/kernels/retired.json\n")
    make("install", f"PREFIX={prefix}")
    assert files_under(prefix) == expected


def test_a_prefix_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert f"{tmp_path}/file" in make("install", f"PREFIX={tmp_path}/file", status=2).stderr
    assert "not installed under" in make("uninstall", f"PREFIX={tmp_path}", status=2).stderr
    assert "PREFIX is empty" in make("uninstall", "PREFIX=", status=2).stderr


def test_the_tarball_has_the_sources_and_builds_in_its_commit(tmp_path):
    if not (REPO / ".git").exists():
        pytest.skip("not a git checkout")
    make("dist", f"BUILD={tmp_path}")
    (archive,) = tmp_path.glob("sweepbench-*.tar.gz")
    with tarfile.open(archive) as contents:
        names = {name.partition("/")[2] for name in contents.getnames()}
    assert {"Makefile", "scripts/deps.sh", "kernels/driver.c"} <= names

    subprocess.run(["tar", "-xf", archive, "-C", tmp_path], check=True)
    unpacked = tmp_path / archive.name.removesuffix(".tar.gz")
    subprocess.run(["make", "-s", "BUILD=build", "build/obj/version.c"], cwd=unpacked, check=True)
    head = subprocess.check_output(["git", "describe", "--always", "--abbrev=12"], cwd=REPO)
    assert head.strip() in (unpacked / "build/obj/version.c").read_bytes()


def test_the_debian_package_names_its_libraries_and_runs(tmp_path):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-dev is not installed")
    if os.environ.get("LIBRARY_PATH") and "libcjson" not in subprocess.getoutput("dpkg-query -W"):
        pytest.skip("cJSON does not come from a package, so a package cannot depend on it")
    package = REPO / make("-s", "deb").stdout.split("Wrote ")[1].splitlines()[0]
    assert "libc6" in subprocess.check_output(["dpkg-deb", "-f", package, "Depends"], text=True)
    subprocess.run(["dpkg-deb", "--extract", package, tmp_path / "root"], check=True)
    run_starter(tmp_path / "root/usr/bin/sweepbench", tmp_path / "sweep")
