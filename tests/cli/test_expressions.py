"""Derived values, conditions, linked values and the kinds of weak scaling."""

import itertools
import json
import random
import re
from fractions import Fraction

import pytest


def echo(*words, name="a", **keys):
    return {"name": name, "command": ["echo", *words], **keys}


def planned(project, *arguments):
    """The cases as `plan` describes them."""
    return re.findall(r"^ +new +(.*)", project.call("plan", "--verbose", *arguments).stdout, re.M)


def columns(project, *names):
    return [tuple(row[name] for name in names) for row in project.summary()]


VALUES = {
    "n / 2": "48",
    "n / 64": "1.5",
    "round(n / cbrt(8)) + min(3, 1, 2) + max(1, 2)": "51",
    "floor(2.7) + ceil(2.1) + abs(-1) + sqrt(9) + log2(8)": "12",
    "n // 7 * 10 + n % 7": "135",
    "1000 ^ (1 / 3)": "10",
    "0.1 * 3": "0.3",
    "2 --1": "3",
    "n << 1": "192",
    "n != 96 || !(n < 5) && true": "true",
    "n > 5 and 'big' or 'small'": "big",
    "job .. '-' .. n .. '-' .. round(n / 2)": "cg-96-48",
    "job.steps * 2": "30",
    "width + height": "12",
    "resolution == '8 x 4'": "true",
    "'3.10' == version": "true",
    "version == '3.1'": "false",
    "flag and 1 or 2": "2",
    "job == 'a != b && c'": "false",
    "end + 1": "8",
    "later + 1": "97",
    "'python' .. version": "python3.10",
    "n > 5 and version or 'none'": "3.10",
    "'mesh-' .. padded .. '-' .. padded + 1": "mesh-007-8",
    "(n / 2) .. 'x' .. 2 ^ 10 .. 'x' .. 0.1 * 3": "48x1024x0.3",
    "resolution .. '/' .. flag .. -(n - n)": "8x4/false0",
    "ceil(cbrt(27)) + floor(cbrt(3375)) + floor(1000 ^ (1 / 3)) + floor(0.29 * 100)": "57",
    "cbrt(27) % 1 == 0 and 0.1 * 3 == 0.3 and 0.1 + 0.2 - 0.3 == 0 and 0.1 * 3 <= 0.3": "true",
    "1 // 0.1 + 1 % 0.1 + -7 // 2 + -7 % 2": "7",
    "big * big * big * big > 0 and n .. '' == '96'": "true",
    "(1 << 40) * (1 << 40) / 2 ^ 79 + (1 << 64) / 2 ^ 64": "3",
    "4000000000 * 4000000000 > 1e19": "true",
    "(n & 32 | 1) ~ 3 + (n >> 5) + ~0": "36",
    "(flag and 64) or 0": "0",
    "not not flag == false and flag == 'false'": "true",
    "'v9' < 'v10'": "true",
    "(big * big * big * big) / big ^ 4": "1",
}


def test_what_expressions_come_to(project):
    derive = {f"d{i}": text for i, text in enumerate(VALUES)}
    axes = {"n": 96, "job": {"name": "cg", "steps": 15}, "version": "3.10", "flag": False}
    axes |= {"end": 7, "padded": "007", "big": 1 << 20}
    for start in range(0, len(derive), 13):
        part = dict(list(derive.items())[start : start + 13])
        variant = echo("{resolution}", *(f"{{{name}}}" for name in axes))
        project.configure(
            axes=axes, resolutions="8x4", derive=part | {"later": "n"}, variants=[variant]
        )
        assert "0 stale" in project.call("plan").stdout
        project.call("run")
        (row,) = project.summary()
        assert {text: row[name] for name, text in part.items()} == {
            text: VALUES[text] for text in part.values()
        }


def test_arithmetic_agrees_with_exact_fractions(project):
    chance = random.Random(22)

    def term(depth):
        if not depth:
            return chance.choice(["n", "3", "7", "0.1", "0.25", "12"])
        operator = chance.choice(["+", "*", "/", "//", "%"])
        right = term(0 if operator in ("/", "//", "%") else depth - 1)
        return f"({term(depth - 1)} {operator} {right})"

    derive = {f"d{i}": term(2) for i in range(20)}
    sizes = [1, 2, 3, 6, 10, 21]
    project.configure(axes={"n": sizes}, derive=derive, repeats=1, variants=[echo("{n}")])
    project.call("run")
    for n, row in zip(sizes, project.summary(), strict=True):
        for name, text in derive.items():
            exact = re.sub(r"[\d.]+", r"F('\g<0>')", text)
            wanted = eval(exact, {"F": Fraction, "n": Fraction(n)})
            assert float(row[name]) == pytest.approx(float(wanted), abs=1e-12), (text, n)
            assert row[name].isdigit() == (wanted == int(wanted)), (text, n)


@pytest.mark.parametrize(
    ("key", "text", "message"),
    [
        ("where", "thread > 1", 'unknown name "thread"; did you mean "threads"?'),
        ("where", "n = 1", "== compares"),
        ("where", "{n} > 1", "need no braces"),
        ("where", "n > ", "not a valid expression"),
        ("where", "n > > 1", 'at ">"'),
        ("where", "(n > 1", "never closed"),
        ("where", "true), (1", "cannot read"),
        ("where", "n % 2", "neither true nor false, for n=1"),
        ("where", "n && threads > 1", "as in n != 0"),
        ("where", "not n == 1", "as in n != 0"),
        ("where", "n < 'a'", "expected a number"),
        ("where", "!(n % 2) || threads == 1", "neither true nor false"),
        ("where", "n - 1 and threads == 1", "neither true nor false"),
        ("where", "threads == 1 and min(n, 0) and true", "neither true nor false"),
        ("where", "not floor(n / 2)", "neither true nor false"),
        ("where", "n == threads == 1", "cannot be chained"),
        ("where", "n % (n - 1) != 0", "not a finite number"),
        ("where", "(n * 3000001) ^ 3 % 2 == 1", "lose digits"),
        ("where", "resolution > 150", "use its sides"),
        ("where", "resolution == 2 * 100", "use its sides"),
        ("where", "(not)", "neither true nor false"),
        ("where", "n > 2x", "2x is not a number"),
        ("derive", "n % 2 or 5", "neither true nor false"),
        ("derive", "'n' .. (n * 3000000) * 3000000 * 3000000", "lose digits"),
        ("where", "schedule == 'dynamc'", "schedule is never 'dynamc'"),
        ("where", "(function() while true do end end)()", 'unknown function "function"'),
        ("where", "io.open('x', 'w')", 'unknown function "io.open"'),
        ("where", "('x'):rep(9)", "cannot read"),
        ("where", "_ENV", "unknown name"),
        ("where", "(" * 400 + "n" + ")" * 400, "not a valid expression"),
        ("where", "n" + " " * 1000, "limit of 1000 bytes"),
        ("derive", "n / (2 - n)", 'not a finite number at "/", for n=2'),
        ("derive", "2 ^ 60", "lose digits"),
        ("derive", "round(n, 2)", "round takes one number"),
        ("derive", "x + 1", "circle"),
        ("derive", "variant", "the same for every variant"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_named_with_its_place(project, key, text, message):
    rest = {"axes": {"n": [1, 2]}, "threads": 1, "resolutions": 200}
    rest["variants"] = [echo("{n}", "{threads}", "{resolution}")]
    entry = f'"where":\n  {json.dumps(text)}' if key == "where" else None
    entry = entry or f'"derive": {{"x":\n  {json.dumps(text)}}}'
    project.write("sweep.json", f"{{{entry},\n{json.dumps(rest)[1:]}")
    error = project.call("plan", status=2).stderr
    assert "sweep.json:2:3: " in error and message in error


@pytest.mark.parametrize("formula", ["!(n % 2) and 1 or 2", "resolution / kernel_s", "n .. 's'"])
def test_a_mistake_in_a_metrics_formula_is_found_before_measuring(project, formula):
    variant = echo("{n}", "{resolution}", metrics={"m": {"formula": formula}})
    project.configure(axes={"n": 2}, resolutions=8, variants=[variant])
    assert "the formula of m: " in project.call("plan", status=2).stderr


def test_a_chain_of_joins_may_have_any_length(project):
    for count in range(2, 100):
        chain = " .. ".join(["s"] * count)
        project.configure(
            axes={"s": "x"}, where=f"{chain} == '{'x' * count}'", variants=[echo("{s}")]
        )
        assert len(planned(project)) == 1


def test_text_cannot_grow_without_bound(project):
    project.configure(
        axes={"s": "x" * 5000}, where=" .. ".join(["s"] * 100) + " == s", variants=[echo("{s}")]
    )
    assert "longer than 1000 bytes" in project.call("plan", status=2).stderr


def test_a_record_opens_though_its_condition_would_be_refused(project):
    where = "width > 1 and true"
    project.configure(resolutions=[100, 200], where=where, variants=[echo("{resolution}")])
    project.call("run")
    for path in project.results.glob("*.jsonl"):
        assert where in path.read_text()
        path.write_text(path.read_text().replace(where, "resolution > 150 and 1 and true"))
    table = project.call("table", project.results, "--format", "csv").stdout
    assert "100x100" in table and "200x200" in table


def test_conditions_keep_exactly_the_cases_that_meet_them(project):
    """Passing over the points after a failed condition must lose none."""
    chance = random.Random(5)
    values = range(1, 5)
    for _ in range(12):
        rules = [
            (*chance.sample("abcd", 2), chance.choice([2, 3])) for _ in range(chance.randint(1, 3))
        ]
        project.configure(
            axes={"a": list(values), "b": list(values)},
            tuning={"c": list(values), "d": list(values)},
            derive={f"sum{i}": f"{x} + {y}" for i, (x, y, _) in enumerate(rules)},
            where=[f"sum{i} % {k} == 0" for i, (_, _, k) in enumerate(rules)],
            variants=[echo("{a}", "{b}", "{c}", "{d}")],
        )
        points = [dict(zip("abcd", p, strict=True)) for p in itertools.product(values, repeat=4)]
        kept = [p for p in points if all((p[x] + p[y]) % k == 0 for x, y, k in rules)]
        varying = [name for name in "abcd" if len({p[name] for p in kept}) > 1]
        assert planned(project) == [
            " ".join(["a", *(f"{n}={p[n]}" for n in varying)]) for p in kept
        ]


def test_a_condition_leaves_alone_a_variant_without_its_axes_and_guards_a_division(project):
    project.configure(
        tuning={"k": [1, 2, 3]},
        derive={"share": "6 / (k - 1)"},
        where="k > 1",
        variants=[echo(), echo("{share}", name="b", where="share > 3")],
    )
    project.call("run")
    assert columns(project, "variant", "k", "share") == [("a", "", ""), ("b", "2", "6")]


def test_a_condition_without_effect_is_a_warning(project):
    project.configure(where="threads > 1", variants=[echo()])
    assert "where: no variant uses all of its axes" in project.call("plan").stderr


def test_the_limit_counts_the_cases_that_are_left(project):
    many = {"from": 1, "to": 1000}
    project.configure(
        tuning={"x": many, "y": many, "z": many},
        where=["x <= 2", "y == x"],
        variants=[echo("{x}", "{y}", "{z}")],
    )
    assert ": 2000 cases" in project.call("plan").stdout


def test_linked_values_reach_the_command_and_are_chosen_by_name(project):
    jobs = [{"name": "cg", "steps": 15}, {"name": "ft", "steps": 6}]
    variant = echo("sweepbench: kernel_s={job.steps}.000000e-6")
    project.configure(axes={"job": jobs}, variants=[variant])
    project.call("run", "--set", "job=ft")
    assert [(row["job"], float(row["kernel_s"])) for row in project.summary()] == [("ft", 6e-6)]
    assert planned(project) == ["a job=cg"]


@pytest.mark.parametrize(
    ("jobs", "message"),
    [
        ([{"name": "a", "steps": 1}, {"name": "b"}], 'lacks the "steps"'),
        (["a", {"name": "b", "steps": 1}], 'lacks the "name"'),
        ([{"name": "a", "steps": 1}, {"name": "a", "steps": 2}], 'two values are named "a"'),
        ([{"name": "a", "step": 1}], 'did you mean "job.step"?'),
    ],
)
def test_linked_values_must_fit_together(project, jobs, message):
    project.configure(axes={"job": jobs}, variants=[echo("{job.steps}")])
    assert message in project.call("plan", status=2).stderr


def weak(project, **keys):
    config = {"axes": {"n": 10}, "tuning": {"ranks": [1, 2, 4]}, "scaling_axis": "ranks"}
    project.configure(**config | {"variants": [echo("{n}", "{ranks}")], "scaling": "weak"} | keys)


def test_a_size_per_worker_does_not_grow(project):
    weak(project, grow="none")
    assert "Weak scaling" in project.call("run").stdout + project.call("table").stdout
    assert columns(project, "n", "ranks") == [("10", "1"), ("10", "2"), ("10", "4")]


@pytest.mark.parametrize("keys", [{"grow": {"baseline": False}}, {"where": "n == 10 * ranks"}])
def test_the_grown_one_rank_runs_can_be_left_out(project, keys):
    weak(project, **keys)
    assert planned(project) == ["a n=10 ranks=1", "a n=20 ranks=2", "a n=40 ranks=4"]
    assert project.call("plan").stderr == ""


def test_a_baseline_that_is_spared_is_not_said_to_have_no_good_result(project):
    weak(project, grow={"baseline": False})
    assert "No speedup for 2 cases: a size grows with the workers" in project.call("run").stdout


def test_a_baseline_with_no_such_case_is_not_said_to_have_no_good_result(project):
    variants = [echo("{n}"), echo("{n}", "{p}", name="b")]
    project.configure(
        axes={"n": 1}, tuning={"p": [1, 2]}, scaling_axis="p", grow="none", variants=variants
    )
    said = project.call("run").stdout
    assert "No speedup for 1 case: the sweep has no matching case of the baseline" in said
    assert "no good result" not in said


def test_losing_the_reference_of_weak_scaling_is_a_warning(project):
    weak(project, exceptions={"ranks": 1, "repeats": 0})
    assert planned(project) == ["a n=20 ranks=2", "a n=40 ranks=4"]
    assert "left without ranks=1, the reference" in project.call("plan").stderr


def weak_picture(project, *words, **keys):
    derive = {"side": "width * 2", "rows": "height * 2", "cells": "side * rows"}
    variants = [echo("{resolution}", "{threads}", name="whole"), echo(*words, **keys)]
    project.configure(
        resolutions=8, threads=[1, 2], scaling="weak", derive=derive, variants=variants
    )


@pytest.mark.parametrize("words", [("{width}", "{threads}"), ("{width}",), ("{side}", "{threads}")])
def test_a_program_that_is_not_told_of_the_growing_side_is_refused(project, words):
    rate = {"formula": "width * height / e2e_s", "unit": "pixels/s"}
    weak_picture(project, *words, metrics={"rate": rate})
    assert 'only {height} grows, and variant "a"' in project.call("run", status=2).stderr


@pytest.mark.parametrize("size", ["{width}x{height}", "{height}", "{cells}"])
def test_the_growing_side_can_reach_a_program_in_any_form(project, size):
    weak_picture(project, size, "{threads}")
    assert "a resolution=8x16 threads=2" in planned(project)


def test_a_problem_grows_with_a_derived_scaling_axis(project):
    weak(
        project,
        threads=[1, 2],
        derive={"cpus": "ranks * threads"},
        scaling_axis="cpus",
        where="cpus <= 2",
        exceptions={"cpus": 2, "repeats": 1},
        variants=[echo("{n}", name="plain"), echo("{n}", "{cpus}")],
    )
    project.call("run")
    assert columns(project, "variant", "n", "ranks", "threads", "cpus", "samples") == [
        ("plain", "10", "", "", "", "2"),
        ("a", "10", "1", "1", "1", "2"),
        ("plain", "20", "", "", "", "2"),
        ("a", "20", "2", "1", "2", "1"),
        ("a", "20", "1", "2", "2", "1"),
    ]
    rows = project.summary()
    (project.folder / "sweep.json").unlink()
    project.call("report", project.results)
    assert project.summary() == rows
