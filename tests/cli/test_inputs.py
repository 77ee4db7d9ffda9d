"""An edit to any file that a case reads makes just that case stale, and is named."""

import os
import shutil

import pytest
from harness_helpers import flags, record_lines
from input_helpers import (
    CAT,
    line,
    measured,
    stale,
)
from support import shell


@pytest.mark.parametrize("sources", [{}, {"sources": ["pkg"]}])
def test_a_python_module_behind_its_pyc(project, sources):
    project.env.pop("PYTHONDONTWRITEBYTECODE", None)
    project.write("pkg/__init__.py", f"LINE = {line(4)!r}\n")
    project.write("job.py", "import colorsys, pkg\nprint(pkg.LINE)\n")
    project.configure(variants=[{"name": "a", "command": ["python3", "job.py"], **sources}])
    assert measured(project) == [4]
    assert list(project.folder.glob("pkg/__pycache__/*.pyc"))
    project.call("run", "--quiet", "--fresh")
    project.write("notes.txt", "")
    project.write("unused.py", "")
    shutil.rmtree(project.folder / "pkg/__pycache__")
    assert stale(project) == []
    project.write("pkg/__init__.py", f"LINE = {line(10)!r}\n")
    assert "pkg/__init__.py" in stale(project)[0]
    assert measured(project) == [10]
    project.write("colorsys.py", "")
    assert "colorsys.py" in stale(project)[0]


@pytest.mark.parametrize("without", ["T = 9", "raise"], ids=["falls-back", "fails"])
def test_a_python_module_that_is_put_back_brings_its_samples_back(project, without):
    project.write(
        "job.py",
        f"try:\n    from fast import T\nexcept ImportError:\n    {without}\n"
        "print(f'sweepbench: kernel_s={T}.0e-6')\n",
    )
    variants = [{"name": "a", "command": ["python3", "job.py", "{t}"]}]
    module = project.write("fast.py", "T = 4\n")
    project.configure(tuning={"t": [1]}, variants=variants)
    assert measured(project) == [4]
    module.unlink()
    for values in ([1], [1, 2]):
        project.configure(tuning={"t": values}, variants=variants)
        project.call("run", status=int(without == "raise"))
    assert stale(project) == []
    project.write("fast.py", "T = 4\n")
    assert stale(project) == ["a t=2: fast.py is new"]
    assert measured(project) == [4, 4]


@pytest.mark.parametrize("moved", ["data", "data/t.txt"])
@pytest.mark.parametrize("finds", ['ls "$0"/data/*.txt', 'test -e "$0"/data/t.txt'])
@pytest.mark.parametrize("without", ["echo " + line(9), "exit 1"], ids=["falls-back", "fails"])
def test_data_that_is_put_back_brings_its_samples_back(project, moved, finds, without):
    project.write("data/t.txt", line(4))
    script = f'if {finds} >/dev/null; then cat "$0"/data/t.txt; else {without.strip()}; fi'
    project.configure(variants=[{"name": "a", "command": ["sh", "-c", script, "{config_dir}"]}])
    assert measured(project) == [4]
    (project.folder / moved).rename(project.folder / "away")
    project.call("run", status=int(without == "exit 1"))
    assert stale(project) == []
    samples = len(record_lines(project, "sample"))
    (project.folder / "away").rename(project.folder / moved)
    assert measured(project) == [4]
    assert len(record_lines(project, "sample")) == samples


def test_a_file_that_is_put_back_is_nothing_to_a_case_that_never_sought_it(project):
    variants = [{"name": "a", "command": ["cat", "{config_dir}/{n}.txt"]}]
    first = project.write("1.txt", line(1))
    project.write("2.txt", line(2))
    project.configure(axes={"n": [1]}, variants=variants)
    assert measured(project) == [1]
    first.unlink()
    project.configure(axes={"n": [2]}, variants=variants)
    assert measured(project) == [2]
    project.write("1.txt", line(1))
    assert stale(project) == []


def test_only_the_problem_that_reads_a_file_is_stale(project):
    for n in (1, 2, 3):
        project.write(f"data/{n}.txt", line(n))
    variant = shell("a", 'cat "$1/data/$2.txt"', "{config_dir}", "{n}")
    project.configure(axes={"n": [1, 2, 3]}, variants=[variant])
    assert measured(project) == [1, 2, 3]
    project.write("data/2.txt", line(7))
    os.utime(project.folder / "data/3.txt")
    assert stale(project) == ["a n=2: data/2.txt has changed"]
    assert measured(project) == [1, 7, 3]
    (project.folder / "data/1.txt").unlink()
    assert stale(project) == ["a n=1: data/1.txt is gone"]


def test_an_edit_that_keeps_the_size_and_the_date(project):
    path = project.write("in.txt", line(4))
    os.utime(path, (0, 0))
    project.configure(variants=[CAT])
    assert measured(project) == [4]
    project.write("in.txt", line(1))
    os.utime(path, (0, 0))
    assert measured(project) == [1]


def test_a_new_file_of_a_kind_that_is_all_read(project):
    for name in ("a.txt", "b.txt", "README.md"):
        project.write(f"data/{name}", line(4))
    project.configure(variants=[shell("a", 'cat "$1"/data/*.txt | tail -1', "{config_dir}")])
    assert measured(project) == [4]
    project.write("data/NOTES.md", "")
    assert stale(project) == []
    project.write("data/c.txt", line(1))
    assert "c.txt" in stale(project)[0]


@pytest.mark.parametrize("name", ["c.json", "more/c.txt", "sub/c.json", "empty"])
def test_anything_new_in_a_folder_that_is_read_whole(project, name):
    for old, text in (("a.txt", "a"), ("sub/b.txt", "b"), ("empty", "")):
        project.write(f"data/{old}", text)
    project.configure(variants=[{"name": "a", "command": ["tar", "cf", "t", "{config_dir}/data"]}])
    project.call("run", "--quiet")
    assert stale(project) == []
    project.write(f"data/{name}", "new")
    assert len(stale(project)) == 1


def test_an_undone_edit_is_not_blamed_for_the_next(project):
    project.write("other", "")
    project.configure(variants=[shell("a", 'cat "$1/in.txt" "$1/other"', "{config_dir}")])
    for value in (4, 1):
        project.write("in.txt", line(value))
        assert measured(project) == [value]
    project.write("in.txt", line(4))
    project.write("other", "\n")
    assert stale(project) == ["a: other has changed"]


def test_a_file_behind_a_link_that_prepare_makes(project):
    project.write(os.fsdecode(b"100%41 \xff.txt"), line(4))
    link = ["sh", "-c", 'ln -s "$0"/100* in.txt', "{config_dir}"]
    project.configure(variants=[{"name": "a", "prepare": link, "command": ["cat", "in.txt"]}])
    assert measured(project) == [4]
    assert stale(project) == []
    project.write(os.fsdecode(b"100%41 \xff.txt"), line(1))
    assert measured(project) == [1]


def test_a_case_that_failed_for_want_of_a_file_is_stale_once_it_is_there(project):
    project.configure(variants=[CAT])
    project.call("run", "--quiet", status=1)
    assert "files-unknown" not in flags(project, "a")
    project.write("in.txt", line(4))
    assert measured(project) == [4]


@pytest.mark.parametrize("glob", ["in.txt", "*.txt", "data", "data/", "./data/*", "data/**/*.txt"])
def test_ignore(project, glob):
    project.write("data/in.txt", line(4))
    project.write("other", "")
    variant = shell("a", 'cat "$1/data/in.txt" "$1/other"', "{config_dir}")
    project.configure(variants=[variant | {"ignore": glob}])
    assert measured(project) == [4]
    project.write("data/in.txt", line(1))
    assert stale(project) == []
    project.write("other", "\n")
    assert stale(project) == ["a: other has changed"]
