"""What make says and does when a library is missing. Nothing here uses the network."""

import os
import re
import shutil
import subprocess

import pytest
from support import BUILD, REPO


@pytest.fixture
def make(tmp_path):
    """Runs make with an empty build folder, and with the package managers only noting calls."""
    for manager in ("apt-get", "sudo", "micromamba"):
        stand_in = tmp_path / "bin" / manager
        stand_in.parent.mkdir(exist_ok=True)
        stand_in.write_text(f'#!/bin/sh\necho {manager} "$@" >>"{tmp_path}/calls"\nexit 1\n')
        stand_in.chmod(0o755)
    (tmp_path / "build").mkdir()
    for fetched in ("deps", "toolchain"):
        if (BUILD / fetched).exists():
            (tmp_path / "build" / fetched).symlink_to(BUILD / fetched)
    env = {**os.environ, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}", "MAMBA_EXE": ""}

    def run(*arguments, broken=()):
        for header in broken:
            path = tmp_path / "include" / header
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("#error this library is not installed\n")
        settings = [f"BUILD={tmp_path}/build", f"CPPFLAGS=-I{tmp_path}/include", "NVCC="]
        command = ["make", "-C", REPO, *settings, *arguments]
        return subprocess.run(command, capture_output=True, text=True, env=env, timeout=120)

    return run


def test_plain_make_names_the_packages_and_installs_nothing(make, tmp_path):
    done = make(broken=["hwloc.h", "png.h"])
    assert done.returncode != 0
    assert "apt-get install libpng-dev libhwloc-dev\n" in done.stderr
    assert "dnf install libpng-devel hwloc-devel\n" in done.stderr
    assert "conda-forge libpng libhwloc\n" in done.stderr
    assert not (tmp_path / "calls").exists()
    assert not list(tmp_path.rglob("*.o"))


def test_a_compiler_without_openmp_is_named(make):
    done = make(broken=["omp.h"])
    assert done.returncode != 0
    assert "Missing: a C compiler with OpenMP" in done.stderr


def test_nothing_is_fetched_when_nothing_is_missing(make, tmp_path):
    assert make("deps", "SWEEPBENCH_GNUPLOT=sh").returncode == 0
    assert not (tmp_path / "calls").exists()


def test_fetch_none_only_advises(make, tmp_path):
    done = make("quickstart", "FETCH=none", broken=["cjson/cJSON.h"])
    assert done.returncode != 0
    assert "libcjson-dev" in done.stderr
    assert not (tmp_path / "calls").exists()


def test_each_route_is_tried_before_the_advice(make, tmp_path):
    if not shutil.which("dpkg-deb"):
        pytest.skip("not a Debian system")
    done = make("deps", "FETCH=conda unpack", "SWEEPBENCH_GNUPLOT=sh", broken=["hwloc.h"])
    assert done.returncode != 0
    conda, _update, download = (tmp_path / "calls").read_text().splitlines()
    assert conda.endswith("--override-channels --channel conda-forge libhwloc")
    assert "--download-only" in download and download.endswith(" libhwloc-dev")
    assert "sudo apt-get install libhwloc-dev" in done.stderr
    assert not (tmp_path / "build" / "downloads").exists()


def test_a_missing_gnuplot_does_not_stop_the_set_up(make):
    if (BUILD / "deps" / "bin" / "gnuplot").exists():
        pytest.skip("gnuplot was fetched into the build folder")
    done = make("deps", "FETCH=none", "SWEEPBENCH_GNUPLOT=no-such-gnuplot")
    assert done.returncode == 0
    assert "gnuplot-nox" in done.stderr


def test_fetching_a_library_later_leaves_the_kernels_commands_as_they_were(make, tmp_path):
    def commands():
        done = make("--dry-run", "--always-make", f"BUILD={tmp_path}/fresh", "kernels")
        return done.stdout

    before = commands()
    assert "-o " + str(tmp_path / "fresh/kernels/mandelbrot-serial") in before
    for part in "lib", "include":
        (tmp_path / "fresh/deps" / part).mkdir(parents=True)
    assert commands() == before


def test_an_unknown_route_is_refused(make):
    done = make("deps", "FETCH=brew")
    assert done.returncode != 0
    assert "FETCH: expected" in done.stderr and "'brew'" in done.stderr


def test_every_target_in_the_manual_is_in_the_help(make):
    manual = "".join(page.read_text() for page in (REPO / "docs").glob("*.md"))
    named = set(re.findall(r"`make ([a-z][a-z0-9-]+)", manual))
    assert "deps" in named
    assert named - set(re.findall(r"^  make (\S+)", make("help").stdout, re.M)) <= {"help"}


def test_every_target_in_the_help_exists(make):
    listed = [line.split()[1] for line in make("help").stdout.splitlines() if line[:7] == "  make "]
    targets = [word for word in listed if word.islower()]
    # Asking whether `help` is up to date prints the rules and runs none of them.
    rules = make("--print-data-base", "--question", "help").stdout
    assert {"quickstart", "install", "test"} <= set(targets)
    assert [target for target in targets if f"\n{target}:" not in rules] == []
