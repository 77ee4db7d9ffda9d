"""Configs as people type them, and the errors for those that cannot be read."""

import json
import random
import re

import pytest
from repositories import commit, git
from support import REPO

CLEAN = """{
  "description": "größe 𝜋 // not a comment",
  "resolutions": ["1920x1080", "64x64"],
  "threads": [1, 2, 4, 8],
  "block_sizes": ["128x1", "16x16"],
  "variants": ["openmp", "cuda"],
  "repeats": 3
}
"""

SAME_AS_CLEAN = {
    "bom": b"\xef\xbb\xbf" + CLEAN.encode(),
    "utf-16-le": ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", " // note\r").encode(),
    "comments": ('/* "a", ] */' + CLEAN.replace(",\n", ', // it\'s "so",\n') + "// end").encode(),
    "trailing commas": CLEAN.replace("]", ",]").replace("3\n", "3, /* x */\n").encode(),
    "quoted numbers": CLEAN.replace("[1, 2", '["1", " 2 "').replace(": 3", ': "3"').encode(),
    "whole floats": CLEAN.replace("4, 8", "4.0, 8e0").encode(),
    "spaced cross": CLEAN.replace("1920x1080", "1920 X 1080").encode(),
    "times sign": CLEAN.replace("x", "×").encode(),
    "bare sizes": CLEAN.replace('"64x64"', "64").replace('"128x1"', "128").encode(),
    "repeated values": CLEAN.replace("4, 8", '4, 8, "8", 1').encode(),
    "range": CLEAN.replace("[1, 2, 4, 8]", '{"from": 1, "to": 9, "times": 2}').encode(),
    "mixed range": CLEAN.replace("4, 8", '{"from": 4, "to": 8, "step": 4}').encode(),
    "no-break spaces": CLEAN.replace(": ", ":\u00a0").encode(),
    "schema": CLEAN.replace("{", '{"$schema": "sweep.schema.json",').encode(),
}

# The place is marked by ^, which is taken out of the text.
REFUSED = [
    ('{"threads": [1],\n ^"threads": [2]}', "threads: duplicate key; it is also on line 1"),
    ('{"threads": [1, ^0]}', "threads: expected a whole number from 1 to 65536"),
    ('{"threads": ^-1}', "found -1"),
    ('{"threads": [^2.5]}', "found 2.5"),
    ('{"threads": [^1e999]}', "threads: expected a whole number"),
    ('{"threads": [^"1,2"]}', 'found "1,2"'),
    ('{"threads": ^[]}', "threads: expected at least one value, found an empty list"),
    ('{"threads": ^null}', "found null"),
    ('{"threads": [1 ^2]}', "threads: expected ',' or ']'"),
    ('{"threads": [1,^,2]}', "threads: expected a value"),
    ('{"threads": [^max]}', "words go in double quotes"),
    ('{"threads": ^{"from": 4, "to": 2}}', "a range needs"),
    ('{"threads": {"from": 1, "to": 2, "step": ^0}}', "step: expected a number above 0"),
    ('{"threads": ^{"from": 1, "to": 8, "times": 1}}', '"times" must be above 1'),
    ('{^"thraeds": [1]}', 'unknown key "thraeds"; did you mean "threads"?'),
    ('{^"Threads": [1]}', 'did you mean "threads"?'),
    ('{"variants": ["serial"]}\n\n^]', "trailing text"),
    ('{"variants": ["serial"]^', "but the text ends here"),
    ("^", "but the text ends here"),
    ("^[]", "expected an object"),
    ("{^'threads': 1}", "straight double quotes"),
    ("{^“threads”: 1}", "straight double quotes"),
    ("{^/* open", "never closed"),
    ('{"description": "größe C:^\\users"}', "not a valid escape"),
    ('{"description": "a^\\u0000b"}', "not a valid escape"),
    ('{"block_sizes": [^16x16]}', "goes in double quotes"),
    ('{"block_sizes": [^"16x"]}', 'a shape such as "16x16"'),
    ('{"regions": [^[1, 0, 0, 1]]}', "each minimum below its maximum"),
    ('{"schedules": ^"dynamc"}', 'did you mean "dynamic"?'),
    ('{"timeout": ^"10 parsecs"}', "timeout: expected seconds above 0"),
    ('{"precision": ^1}', 'a percentage such as "1%"'),
    ('{"repeats": ^0}', "repeats: expected a whole number from 1"),
    ('{"name": ^"../escape"}', "name: expected a name for one folder"),
    ('{"name": ^".."}', "name: expected a name for one folder"),
    ('{"name": ^"/tmp/x"}', "name: expected a name for one folder"),
    ("^{}", 'expected a "variants" list'),
    ('{"variants": ^[]}', "at least one variant"),
    ('{"variants": [^"opnemp"]}', 'unknown variant "opnemp"; did you mean "openmp"?'),
    ('{"variants": ["serial", ^"serial"]}', 'two variants are named "serial"'),
    ('{"variants": ["serial"], "baseline": ^"seral"}', 'did you mean "serial"?'),
    ('{"variants": ["serial"], "workload": ^"saxpi"}', 'did you mean "saxpy"?'),
    ('{"variants": [{"name": "a", "command": ^"./a 1"}]}', "there is no shell"),
    ('{"variants": [{"name": "a", ^"comand": ["a"]}]}', 'did you mean "command"?'),
    ('{"variants": [{"name": "a", "command": [^"{thread}"]}]}', 'did you mean "threads"?'),
    ('{"variants": [{"name": "a", "command": [^"{threads}"]}]}', 'add "threads" to the config'),
    ('{"variants": [{"name": "a", "command": [^"{n"]}]}', "unmatched {"),
    ('{"variants": [{"name": "a", "command": [^"{build_dir}/a"]}]}', 'needs a "build"'),
    ('{"variants": [{"name": "serial", "files": {^"../x": ""}}]}', "inside the working folder"),
    ('{"variants": [{"name": "serial", "expect": [^"("]}]}', "not a usable regular expression"),
    ('{"variants": [{"name": "serial", "metrics": {"kernel": {"regex": ^"t"}}}]}', "a group"),
    ('{"axes": {^"threads": [1]}}', 'give "threads" at the top level'),
    ('{"sizes": 1, "axes": {^"size": [1]}}', 'give "sizes" at the top level'),
    ('{"variants": "serial", "axes": {^"width": [1]}}', 'give "resolutions" at the top level'),
    ('{"schedules": ^"dynamic,0"}', "a chunk size from 1"),
    ('{"declared_axes": {^"seed": {}}}', 'has the key "seed" already'),
    ('{"declared_axes": {^"width": {}}}', 'the axis "resolution" has the name "width" too'),
    ('{"declared_axes": {^"a": {"type": "choice"}}}', '"choices" go together'),
    ('{"declared_axes": {^"a": {"role": "size"}}}', 'the type "count" or "pair"'),
    ('{"axes": {^"status": [1]}}', "CSV column has this name"),
    ('{"axes": {"n": 1}, "tuning": {^"n": 1}}', "under both"),
    ('{"variants": "serial", "scaling": ^"weak"}', "needs a variant that uses {threads}"),
    ('{"slurm": {"options": [^"evil.sh"]}}', "a long sbatch option"),
    ('{"sizes": ^{"from": 1, "to": 1e15}}', "the limit is 1000000 cases"),
    ('{"axes":' + "[" * 31 + "^" + "[" * 5000, "limit of 32 levels"),
]


def planned_cases(project, content):
    (project.folder / "sweep.json").write_bytes(content)
    return project.call("plan", "--verbose").stdout


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_form_reads_as_the_clean_one(project, form):
    clean = planned_cases(project, CLEAN.encode())
    assert "12 cases" in clean and "36 to measure" in clean
    assert planned_cases(project, SAME_AS_CLEAN[form]) == clean


@pytest.mark.parametrize(("marked", "message"), REFUSED, ids=[text[:50] for text, _ in REFUSED])
def test_a_bad_config_is_refused_with_its_place(project, marked, message):
    before = marked[: marked.index("^")].split("\n")
    project.write("sweep.json", marked.replace("^", ""))
    error = project.call("run", status=2).stderr
    assert f"sweep.json:{len(before)}:{len(before[-1]) + 1}: " in error and message in error
    assert [path.name for path in project.folder.iterdir()] == ["sweep.json"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.encode("utf-16-le"), "sweep.json:1:2: expected a key in double quotes, found a NUL"),
        ('{"description": "größe"}'.encode("latin-1"), "sweep.json:1:20: description: not valid"),
        (b"\xff\xfe{\x00\x00\xd8}\x00", "sweep.json: cannot be read as UTF-16"),
        (b" " * (1 << 20) + b"{}", "larger than the limit of 1024 KiB"),
    ],
    ids=["utf-16 without a bom", "latin-1", "half a utf-16 pair", "too large"],
)
def test_bytes_that_are_no_config(project, content, message):
    (project.folder / "sweep.json").write_bytes(content)
    assert message in project.call("run", status=2).stderr


def test_too_many_cases_are_refused(project):
    many = {"from": 1, "to": 2000}
    project.configure(resolutions=many, iterations=many, variants=["serial"])
    assert "4000000 cases; the limit is 1000000" in project.call("run", status=2).stderr
    assert not project.results.exists()


def test_an_unused_axis_is_a_warning(project):
    project.write("sweep.json", '{"variants": ["serial"],\n  "threads": [1, 2]}')
    done = project.call("plan")
    assert "warning: sweep.json:2:3: threads: no variant mentions {threads}" in done.stderr
    assert "1 case:" in done.stdout


def test_a_region_keeps_every_digit_through_the_record(project):
    chance = random.Random(3)
    regions = [[-chance.random(), chance.random(), 0.1 + 0.2, 1] for _ in range(12)]
    variant = {"name": "a", "command": ["true", "{region}"]}
    project.configure(regions=regions, repeats=1, variants=[variant])
    project.call("run")
    rows = project.summary()
    assert [
        [float(edge) for edge in row["region"].lstrip("'").split(",")] for row in rows
    ] == regions
    assert {row["status"] for row in rows} == {"ok"}


def test_fractional_and_open_ended_ranges(project):
    project.configure(
        axes={"x": {"from": 0.1, "to": 0.3, "step": 0.1}},
        threads={"from": 1, "to": "max", "times": 2},
        variants=[{"name": "a", "command": ["true", "{x}", "{threads}"]}],
    )
    most = int(re.search(r'"max" is (\d+)', project.call("doctor").stdout).group(1))
    counts = {most} | {1 << power for power in range(most.bit_length())}
    plan = project.call("plan", "--verbose").stdout
    assert set(re.findall(r"x=(\S+)", plan)) == {"0.1", "0.2", "0.3"}
    assert f": {3 * len(counts)} cases" in plan


SCHEMA = json.loads((REPO / "configs" / "sweep.schema.json").read_text())
SHIPPED = sorted(set((REPO / "configs").rglob("*.json")) - {REPO / "configs/sweep.schema.json"})
UNKNOWN = {"?????????????????": 1}


def in_variant(**keys):
    return {"variants": [{"name": "serial", **keys}]}


@pytest.fixture
def validator():
    return pytest.importorskip("jsonschema").Draft202012Validator(SCHEMA)


@pytest.mark.parametrize(
    ("part", "config"),
    [
        (SCHEMA, UNKNOWN),
        (SCHEMA["properties"]["slurm"], {"slurm": UNKNOWN}),
        (SCHEMA["properties"]["grow"], {"variants": "openmp", "scaling": "weak", "grow": UNKNOWN}),
        (SCHEMA["$defs"]["declaration"], {"declared_axes": {"a": UNKNOWN}}),
        (SCHEMA["$defs"]["figure"], {"variants": "serial", "figures": [UNKNOWN]}),
        (SCHEMA["$defs"]["range"], {"threads": UNKNOWN}),
        (SCHEMA["$defs"]["variant"], in_variant(**UNKNOWN)),
        (SCHEMA["$defs"]["file"], in_variant(files={"a": UNKNOWN})),
        (SCHEMA["$defs"]["metric"], in_variant(metrics={"kernel": UNKNOWN})),
    ],
)
def test_the_schema_and_the_manual_have_the_parsers_keys(project, part, config):
    project.configure(**config)
    keys = project.call("plan", status=2).stderr.split("expected one of ")[1].strip().split(", ")
    assert set(keys) == set(part["properties"])
    manual = "".join(page.read_text() for page in (REPO / "docs").glob("*.md"))
    assert [key for key in keys if f"`{key}`" not in manual] == []


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_configs_pass_the_parser_and_the_schema(project, validator, path):
    if '"origin/main"' in path.read_text():
        git(
            project.folder,
            "update-ref",
            "refs/remotes/origin/main",
            commit(project.folder, {"a": ""}),
        )
        plan = project.call("plan", project.write(path.name, path.read_text()))
    else:
        plan = project.call("plan", path)
    assert plan.stderr == "" and re.search(r"Samples: 0 stored, [1-9]", plan.stdout)
    validator.validate(json.loads(re.sub(r"^\s*//.*", "", path.read_text(), flags=re.M)))


def test_the_schema_and_the_parser_agree_on_values(project, validator):
    values = [0, -1, 2.5, 3, "3", "max", "8x4", "close", "dynamic", [], [2, "4"], None, {}]
    keys = ["threads", "resolutions", "iterations", "schedules", "repeats", "warmups", "placement"]
    for key in keys:
        for value in values:
            config = {"variants": ["openmp"], key: value}
            project.write("sweep.json", json.dumps(config))
            project.call("plan", status=0 if validator.is_valid(config) else 2)


@pytest.mark.parametrize("content", [b"#!/bin/sh\n", b"\x7fELF" + bytes(2 << 20)], ids=len)
def test_a_program_in_place_of_a_config_is_called_that(project, content):
    (project.folder / "solver").write_bytes(content)
    (project.folder / "solver").chmod(0o755)
    assert "solver is a program, not a config" in project.call("run", "solver", status=2).stderr
