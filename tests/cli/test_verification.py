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


def verdicts(project, scripts, rule, **settings):
    variants = [shell(f"v{i}", script, metrics=rule) for i, script in enumerate(scripts)]
    project.configure(repeats=1, variants=variants, **settings)
    run = project.start("run")
    run.communicate(timeout=120)
    verified = [row["verified"] for row in project.summary()]
    assert run.returncode == ("wrong" in verified)
    return verified


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, ["checksum", "wrong", "wrong", "wrong"]),
        ({"order": "any"}, ["checksum", "wrong", "checksum", "wrong"]),
        ({"match": "last"}, ["checksum", "checksum", "wrong", "checksum"]),
    ],
)
@pytest.mark.parametrize("lead", ["", "$(seq 200)"])
def test_every_checksum_that_is_printed_counts(project, keys, expected, lead):
    scripts = [f"printf 'sum %s\\n' {lead} {sums}" for sums in ("5a 7b", "00 7b", "7b 5a", "7b")]
    assert verdicts(project, scripts, {"checksum": {"regex": "sum (.*)", **keys}}) == expected


@pytest.mark.parametrize(
    ("regex", "answer", "same", "other"),
    [
        ("= ([0-9]+)", "= 12.75", "= 12.75.", "= 12.25"),
        ("= ([0-9.]+)", "= 1.5e+10", "= 1.5e+10 ok", "= 1.5e+12"),
        ("=.*?([0-9.]+)", "= 1.5", "= +1.5", "= -1.5"),
        ("= ([0-9]+)", "= 12ab", "= 12ab", "= 12cd"),
        ("^([0-9]+),", "12,100,x", "12,200,x", "13,100,x"),
        (r"= (\S+) (\S+)", "= 5.5 4.9", "= 5.5 4.9 0", "= 5.5 0.0"),
        (r"sum=(\S+)", "sum=1 sum=2", "sum=1 t=9 sum=2", "sum=1 sum=3"),
        (r"a=(\S+)|b=(\S+)", r"a=1\nb=2", r"a=1\nb=2", r"a=1\nb=3"),
        (r"sums\n(\S+) (\S+)", r"sums\n1 2", r"sums\n1 2", r"sums\n1 3"),
        (r"(\d\.\d{3})", "1.23456", "1.234", "1.23556"),
        (r"(\d\.\d\d)", "1.234e+10", "1.239e+10", "1.234e+12"),
        (r"(\d{3})", "123.45", "123.99", "124.45"),
    ],
)
def test_a_pattern_leaves_no_part_of_an_answer_unchecked(project, regex, answer, same, other):
    scripts = [f"printf '{printed}\\n'" for printed in (answer, same, other)]
    assert verdicts(project, scripts, {"checksum": {"regex": regex}})[1:] == ["checksum", "wrong"]


@pytest.mark.parametrize("answer", ["nan", "-nan Infinity", "$(yes nan | head -99 | xargs)"])
def test_nan_verifies_nothing(project, answer):
    scripts = [f"echo sum {printed}" for printed in (answer, answer, "1")]
    rule = {"checksum": {"regex": "sum (.*)"}}
    assert verdicts(project, scripts, rule)[1:] == ["unchecked", "wrong"]


def test_a_checksum_that_every_rank_prints_is_one_answer(project):
    scripts = [f"printf 'sum %s\\n' {sums}" for sums in ("a", "a a a", "a b a")]
    rule = {"checksum": {"regex": "sum (.*)"}}
    assert verdicts(project, scripts, rule) == ["checksum", "checksum", "wrong"]


@pytest.mark.parametrize("order", ["same", "any"])
@pytest.mark.parametrize(("source", "to"), [("stdout", ""), ("out*", ">out; : >out2")])
def test_no_output_verifies_nothing(project, source, to, order):
    rule = {"checksum": {"from": source, "order": order}}
    assert verdicts(project, [f": {to}", f": : {to}"], rule) == ["unchecked", "unchecked"]
    assert verdicts(project, [f"echo {to}", f": {to}"], rule) == ["checksum", "wrong"]


def test_lines_in_another_order_can_be_the_same_answer(project):
    in_files, printed = ({"checksum": {"from": at, "order": "any"}} for at in ("o*", "stdout"))
    variants = [
        shell("serial", "seq 5 >o", metrics=in_files),
        shell("threads", r"seq 3 -1 1 >o1; printf '5\n4' >o2", metrics=in_files),
        shell("printed", "seq 5 -1 1", metrics=printed),
        shell("twice", "(seq 5; echo 1; echo 1) >o", metrics=in_files),
        shell("binary", r"printf '\377'", metrics=printed),
    ]
    project.configure(repeats=1, variants=variants)
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "ok", "ok", "wrong", "failed"]


def test_a_value_passes_within_either_tolerance(project):
    rule = {"value": {"regex": "(.*)"}}
    near_zero = ["echo 0.0", "echo 2.2e-16", "echo -1e-11"]
    assert verdicts(project, near_zero, rule) == ["value", "wrong", "wrong"]
    both = {"absolute_tolerance": 1e-12, "tolerance": "1%"}
    assert verdicts(project, near_zero, rule, **both) == ["value", "value", "wrong"]
    large = ["echo 100", "echo 100.5", "echo 102"]
    assert verdicts(project, large, rule, **both) == ["value", "value", "wrong"]


def test_a_streams_checksum_does_not_depend_on_the_other_variants(project):
    printed = shell("printed", "seq 20000", metrics={"checksum": {"from": "stdout"}})
    filed = shell("filed", "seq 20000 >out", metrics={"checksum": {"from": "out"}})
    project.configure(repeats=1, variants=[printed])
    project.call("run")
    project.configure(repeats=1, variants=[printed, filed])
    assert "1 stored, 1 new" in project.call("plan").stdout
    project.call("run")
    assert len({row["checksum"] for row in project.samples()}) == 1
