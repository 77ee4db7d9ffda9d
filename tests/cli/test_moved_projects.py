"""A project that is moved, or copied whole or in part, is judged by the files where it is now."""

import shutil

import pytest
from harness_helpers import flags, record_lines
from input_helpers import (
    CAT,
    COMPILE,
    PRINTS_T,
    line,
    measured,
    stale,
    with_header,
)
from support import Project, shell


def test_a_moved_build_that_looks_for_its_library_in_the_old_place(tmp_path):
    first, second = Project(tmp_path / "one"), Project(tmp_path / "two")
    first.write("k.c", "int k(void) { return 4; }\n")
    first.write("m.c", "int k(void);\n#define T k()\n" + PRINTS_T)
    script = 'cc -shared -fPIC "$0/k.c" -o libk.so && cc "$0/m.c" -L. -lk -Wl,-rpath,$PWD -o m'
    first.configure(variants=[COMPILE | {"build": ["sh", "-c", script, "{config_dir}"]}])
    first.call("run", "--quiet")
    first.folder.rename(second.folder)
    second.call("run", "--quiet", "--set", "repeats=3")
    assert len(record_lines(second, "sample")) == 3


@pytest.mark.parametrize("variant", [COMPILE, CAT, {"name": "a", "command": ["sh", "job.sh"]}])
def test_a_config_and_results_that_are_copied_without_the_programs(project, variant):
    with_header(project, variant)
    project.write("in.txt", line(4))
    project.write("job.sh", "echo " + line(4))
    assert measured(project) == [4]
    laptop = Project(project.folder / "laptop")
    shutil.copytree(project.results, laptop.results)
    laptop.configure(variants=[variant])
    assert measured(laptop, "report") == [4] and "old-version" not in flags(laptop, "a")
    laptop.write("other.sh", "echo " + line(1))
    laptop.configure(variants=[{"name": "a", "command": ["sh", "other.sh"]}])
    assert measured(laptop, "report") == [4] and "old-version" in flags(laptop, "a")


def test_results_beside_the_config_are_pointed_out_from_another_folder(project):
    inner = Project(project.folder / "inner")
    inner.write("in.txt", line(4))
    inner.configure(variants=[CAT])
    assert measured(inner) == [4]
    for command in "table", "run", "plan", "status", "tune", "submit":
        said = project.call(command, "inner/sweep.json", status=2).stderr
        assert "but inner/results/sweep does; add --dir inner" in " ".join(said.split())
    assert not project.results.exists()
    assert "4.0" in project.call("table", "inner/sweep.json", "--dir", "inner").stdout
    project.call("try", "inner/sweep.json")
    project.call("run", "inner/sweep.json", "--dir", ".", "--set=repeats=3")
    assert "Samples: 3 stored" in project.call("plan", "inner/sweep.json", "--set=repeats=3").stdout


@pytest.mark.parametrize("keep_original", [False, True])
def test_a_moved_or_copied_project_stays_current_and_is_watched_where_it_is(
    tmp_path, keep_original
):
    first, second = Project(tmp_path / "one/bench"), Project(tmp_path / "deeper/two/bench")
    first.write("../in.txt", "")
    with_header(first, COMPILE, shell("b", 'cat "$1/../in.txt"', "{config_dir}"))
    first.call("run", "--quiet")
    shutil.copytree(tmp_path / "one", tmp_path / "deeper/two", copy_function=shutil.copy)
    if not keep_original:
        shutil.rmtree(tmp_path / "one")
    assert "2 stored, 0 new, 0 stale" in second.call("plan").stdout
    second.write("k.h", "#define T 1\n")
    second.write("../in.txt", "\n")
    assert stale(second) == ["a: k.h has changed", f"b: {tmp_path}/deeper/two/in.txt has changed"]
    second.call("run", "--quiet")
    assert second.by_variant()["a"]["kernel_s"] == "1e-06"
