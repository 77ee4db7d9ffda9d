"""Each case's answer is held against the baseline's."""

import shutil

import pytest
from harness_helpers import (
    record_lines,
    reporting,
)
from support import shell


def test_an_answer_that_changes_between_samples_is_wrong(project):
    project.configure(variants=[reporting("racy", "checksum=$$")])
    project.call("run", status=1)
    assert project.summary()[0]["status"] == "wrong"


@pytest.mark.parametrize(
    ("line", "settings", "status"),
    [
        ("value=100.5 checksum=other", {"verify": "value", "tolerance": "1%"}, "ok"),
        ("value=101.5 checksum=aa", {"verify": "value", "tolerance": "1%"}, "wrong"),
        ("value=100.5", {}, "wrong"),
        ("value=100 checksum=other", {}, "wrong"),
        ("checksum=aa", {"verify": "value"}, "failed"),
    ],
)
def test_verification_by_value(project, line, settings, status):
    project.configure(
        variants=[reporting("base", "value=100 checksum=aa"), reporting("b", line, **settings)]
    )
    project.call("run", status=int(status != "ok"))
    assert project.by_variant()["b"]["status"] == status


def test_built_in_kernels_are_verified_against_serial(project):
    project.configure(
        resolutions="37x21", iterations=50, threads=[1, 2], write_output=True, repeats=1,
        variants=["serial", {"name": "openmp", "repeats": 2}, {"name": "wide", "use": "simd"}],
    )  # fmt: skip
    project.call("run")
    rows = project.samples()
    assert [row["variant"] for row in rows].count("openmp") == 4
    assert len({row["checksum"] for row in rows}) == 1 and len(rows) == 7
    assert all(float(row["write_s"]) > 0 for row in rows)
    assert sum("preview_png" in line for line in record_lines(project, "sample")) == 1


def test_a_checksum_from_a_files_hash_or_from_output(project):
    by_file = {"checksum": {"from": "*.bin"}}
    project.configure(
        variants=[
            shell("base", r"printf 'a\0b' >one.bin", metrics=by_file),
            shell("same", r"printf 'a\0b' >two.bin", metrics=by_file),
            shell("differs", r"printf 'a\0c' >one.bin", metrics=by_file),
            shell("printed", "echo crc 12", metrics={"checksum": {"regex": "crc (.*)"}}),
        ]
    )
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "ok", "wrong", "wrong"]


@pytest.mark.parametrize("write", ["seq 9", r"printf 'a\0\377'", "seq 20000", "seq 1300000"])
def test_the_same_bytes_agree_from_a_stream_and_from_a_file(project, write):
    """The bytes are text, binary, too many to store and too many to capture."""
    by_stream, by_file = ({"checksum": {"from": source}} for source in ("stdout", "out"))
    variants = [shell("printed", write, metrics=by_stream)]
    project.configure(repeats=1, variants=variants)
    project.call("run")
    variants.append(shell("filed", f"{write} >out", metrics=by_file))
    variants.append(shell("differs", f"({write}; echo) >out", metrics=by_file))
    project.configure(repeats=1, variants=variants)
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "ok", "wrong"]
    assert project.by_variant()["filed"]["verified"] == "checksum"


@pytest.mark.parametrize("answer", ["", "value=3"])
def test_a_case_without_the_baselines_kind_of_answer_is_flagged(project, answer):
    project.configure(
        variants=[
            reporting("plain", "kernel_s=0.004 checksum=a"),
            reporting("silent", f"kernel_s=0.001 {answer}"),
        ]
    )
    project.call("run")
    rows = project.by_variant()
    assert "unchecked" in rows["silent"]["flags"]
    assert "unchecked" not in rows["plain"]["flags"]
    assert "its answer could not be checked" in (project.reports / "index.html").read_text()


def test_a_hash_held_against_a_printed_checksum_says_so(project):
    hashed = {**shell("hashed", "echo a >out"), "metrics": {"checksum": {"from": "out"}}}
    printed = [reporting("plain", "checksum=a"), reporting("other", "checksum=b")]
    project.configure(variants=[*printed, hashed])
    project.call("run", status=1)
    rows = project.by_variant()
    assert "take both the same way" in rows["hashed"]["reason"]
    assert "take both the same way" not in rows["other"]["reason"]


def test_compare_gives_no_ratio_for_another_answer(project):
    project.configure(variants=[reporting("a", "kernel_s=0.004 checksum=right")], repeats=6)
    project.call("run")
    shutil.copytree(project.results, project.folder / "before")
    project.configure(variants=[reporting("a", "kernel_s=0.001 checksum=other")], repeats=6)
    assert "1 stale" in project.call("compare", "before", "sweep.json", status=1).stdout
    project.call("run")
    table = project.call("compare", "before", "sweep.json", status=1).stdout
    assert "1 different answer" in table
    assert "0.25" not in table


def test_compare_holds_two_variants_answers_against_each_other(project):
    lines = {"plain": "", "a": "value=1", "b": "value=1.5", "c": "value=1"}
    project.configure(variants=[reporting(name, line) for name, line in lines.items()])
    project.call("run", status=1)
    assert "1 different answer" in project.call("compare", "--variants", "a,b", status=1).stdout
    project.call("compare", "--variants", "a,c")


def test_quiet_tells_of_each_wrong_case_once(project):
    variants = [reporting("a", "checksum=a", "{n}"), reporting("b", "checksum=$1", "{n}")]
    project.configure(axes={"n": [1, 2]}, variants=variants, repeats=8)
    messages = project.call("run", "--quiet", status=1).stderr
    assert [messages.count(f"checksum {n} differs") for n in (1, 2)] == [1, 1], messages
