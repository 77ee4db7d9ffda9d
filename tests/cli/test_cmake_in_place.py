"""A CMake build folder of the user's, where the tools' own files lie among the products."""

import shutil
import subprocess

import pytest
from harness_helpers import flags, kernel_times
from input_helpers import COMPILE, PRINTS_T, measured, stale

LISTS = """cmake_minimum_required(VERSION 3.10)
project(m C)
add_executable(m m.c)
add_definitions(-DT=4)
"""
WITH_OPTION = LISTS.replace("add_def", 'set(T 3 CACHE STRING "")\nadd_def').replace("=4", "=${T}")
GENERATORS = [("make", "Unix Makefiles"), ("ninja", "Ninja")]
BUILD = "cmake --build build"
CLEAN = f"{BUILD} --target clean"


def by_hand(project, command):
    subprocess.run(command, shell=True, cwd=project.folder, check=True, capture_output=True)


@pytest.fixture(params=GENERATORS, ids=["make", "ninja"])
def configured(project, request):
    tool, generator = request.param
    if not (shutil.which("cmake") and shutil.which(tool)):
        pytest.skip(f"it needs cmake and {tool}")
    project.write("CMakeLists.txt", LISTS)
    project.write("m.c", PRINTS_T)
    by_hand(project, f"cmake -B build -G '{generator}'")
    script = 'cmake --build "$0"/build && cp "$0"/build/m .'
    project.configure(variants=[COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]}])
    return project


def test_cleaning_what_was_built_by_hand_is_no_change(configured):
    by_hand(configured, BUILD)
    assert measured(configured) == [4]
    by_hand(configured, CLEAN)
    assert stale(configured) == []


def test_an_edit_of_the_lists_is_followed(configured):
    assert measured(configured) == [4]
    for text, now in ((LISTS + "# A comment.\n", 4), (LISTS.replace("T=4", "T=1"), 1)):
        configured.write("CMakeLists.txt", text)
        assert measured(configured) == [now] and "files-unknown" not in flags(configured, "a")
        by_hand(configured, CLEAN)
        assert stale(configured) == []


def test_an_option_that_is_set_by_hand_after_a_build_has_added_it(configured):
    assert measured(configured) == [4]
    configured.write("CMakeLists.txt", WITH_OPTION)
    assert measured(configured) == [3] and stale(configured) == []
    for value in (1, 2):
        by_hand(configured, f"cmake -B build -DT={value}")
        assert stale(configured)
        assert measured(configured) == [value] and stale(configured) == []


def configuring_variant(options="", first="true"):
    script = f'{first}; cmake -S "$0" -B "$0"/own {options} && cmake --build "$0"/own'
    return COMPILE | {"build": ["sh", "-c", f'{script} && cp "$0"/own/m .', "{config_dir}"]}


@pytest.mark.parametrize("configured", GENERATORS[:1], indirect=True)
def test_an_option_that_is_set_by_hand_in_a_folder_that_the_build_made(configured):
    configured.write("CMakeLists.txt", WITH_OPTION)
    configured.configure(variants=[configuring_variant()])
    assert measured(configured) == [3] and stale(configured) == []
    shutil.rmtree(configured.folder / "own")
    assert stale(configured) == []
    by_hand(configured, "cmake -B own -DT=1")
    assert measured(configured) == [1] and stale(configured) == []
    shutil.rmtree(configured.folder / "own")
    assert measured(configured) == [3] and stale(configured) == []


@pytest.mark.parametrize("configured", GENERATORS[:1], indirect=True)
@pytest.mark.parametrize("first", ["true", 'rm -rf "$0"/own'])
@pytest.mark.parametrize("nights", [[[1, 2]], [[1], [1, 2]]], ids=["together", "added"])
def test_builds_that_set_an_option_in_turn_stay_current(configured, first, nights):
    configured.write("CMakeLists.txt", WITH_OPTION)
    for values in nights:
        configured.configure(axes={"t": values}, variants=[configuring_variant("-DT={t}", first)])
        assert stale(configured) == []
        assert measured(configured) == values and stale(configured) == []


@pytest.mark.parametrize("configured", GENERATORS[:1], indirect=True)
@pytest.mark.parametrize("then", ["true", BUILD])
def test_undoing_an_edit_of_the_lists_brings_the_samples_back(configured, then):
    assert measured(configured) == [4]
    for text, now in ((LISTS.replace("T=4", "T=1"), 1), (LISTS, 4)):
        configured.write("CMakeLists.txt", text)
        by_hand(configured, then)
        assert bool(stale(configured)) == (now == 1)
        configured.call("run", "--set", f"repeats={4 + now}")
        assert kernel_times(configured) == [now / 1e6] and stale(configured) == []


@pytest.mark.parametrize("first", ["true", BUILD])
def test_a_source_that_comes_with_an_old_date(configured, first):
    other = configured.write("other-version", PRINTS_T.replace("T);", "1);"))
    by_hand(configured, first)
    assert measured(configured) == [4]
    other.rename(configured.folder / "m.c")
    assert measured(configured) == [4] and "files-unknown" in flags(configured, "a")
    by_hand(configured, CLEAN)
    assert measured(configured) == [1] and "files-unknown" not in flags(configured, "a")


def test_cleaning_is_enough_after_an_undo_if_each_build_gives_other_bytes(configured):
    unique = "set_target_properties(m PROPERTIES LINK_FLAGS -Wl,--build-id=uuid)\n"
    configured.write("CMakeLists.txt", LISTS + unique)
    assert measured(configured) == [4]
    backup = (configured.folder / "m.c").rename(configured.folder / "backup")
    configured.write("m.c", PRINTS_T.replace("T);", "1);"))
    assert measured(configured) == [1]
    backup.rename(configured.folder / "m.c")
    configured.call("run", "--set", "repeats=5", status=1)
    by_hand(configured, CLEAN)
    configured.call("run", "--set", "repeats=5")
    assert kernel_times(configured) == [4e-6] and "files-unknown" not in flags(configured, "a")
