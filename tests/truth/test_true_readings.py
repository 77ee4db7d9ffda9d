"""Logs of parts with known times, in units that change as they grow: the true figure or none."""

import random

import pytest

NAMES = ("solve", "conv1", "node_b", "read mesh", "fc")
# Each is a part's line, and a pattern for it in which "#" stands for the number and its unit.
LAYOUTS = [
    ("{name}: {time}", r"^[\w ]+: #"),
    ("{name}: {time}", "#"),
    ("{time} {name}", "^#"),
    ("{name} took {time}, after {other}", "took #"),
    ("rank {number} on {name} took {time}", r"rank \d+ on .* took #"),
    ("| {name} | {number} | {time} |", r"\| #"),
]
TALLIES = {"sum": sum, "max": max, "min": min, "mean": lambda parts: sum(parts) / len(parts)}


def log_of(chance, layout, parts):
    lines = ["threads: 2", "memory: 3 MB"]
    for number, seconds in enumerate(parts):
        time = f"{seconds}s" if seconds >= 1 else f"{seconds * 1000}ms"
        name, other = chance.sample(NAMES, 2)
        lines.append(layout.format(name=name, other=other, number=number, time=time))
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(3))
def test_no_part_is_left_out_of_a_tally(project, seed):
    chance = random.Random(seed)
    variants, truths = [], {}
    for i in range(40):
        layout, pattern = chance.choice(LAYOUTS)
        parts = [chance.choice([0.125, 0.25, 0.875, 1.5]) for _ in range(3)]
        number, match = chance.choice(["([0-9.]+)ms", "([0-9.]+)m?s"]), chance.choice([*TALLIES])
        rule = {"regex": pattern.replace("#", number), "match": match}
        command = ["printf", "%s", log_of(chance, layout, parts)]
        variants.append({"name": f"v{i}", "command": command, "metrics": {"kernel": rule}})
        is_readable = "?" in number or max(parts) < 1
        truths[f"v{i}"] = TALLIES[match](parts) if is_readable else None
    project.configure(repeats=1, variants=variants)
    project.call("run", status=1)
    for row in project.summary():
        figure = float(row["kernel_s"]) if row["status"] == "ok" else None
        assert figure == pytest.approx(truths[row["variant"]]), row


@pytest.mark.parametrize("match", [*TALLIES, "first", "last"])
def test_each_alternative_of_a_pattern_counts(project, match):
    forms = [
        ("factor took {}", r"factor took (\S+)"),
        ("solve: {} s", r"solve: ([0-9.]+) s"),
        ("[{}] output", r"^\[(\S+)\] output"),
    ]
    true_figure = {**TALLIES, "first": lambda parts: parts[0], "last": lambda parts: parts[-1]}
    chance = random.Random(match)
    variants, truths = [], {}
    for i in range(6):
        parts = chance.sample([0.125, 0.25, 0.875, 1.5], 3)
        log = "\n".join(line.format(part) for (line, _), part in zip(forms, parts, strict=True))
        rule = {"regex": "|".join(regex for _, regex in chance.sample(forms, 3)), "match": match}
        command = ["printf", "%s", log]
        variants.append({"name": f"v{i}", "command": command, "metrics": {"kernel": rule}})
        truths[f"v{i}"] = true_figure[match](parts)
    project.configure(repeats=1, variants=variants)
    project.call("run")
    figures = {row["variant"]: float(row["kernel_s"]) for row in project.summary()}
    assert figures == pytest.approx(truths)


@pytest.mark.parametrize("final, status", [("3", "ok"), ("4", "wrong"), ("nan", "failed")])
def test_an_answer_in_a_later_alternative_is_checked(project, final, status):
    rule = {"regex": r"step \d+ residual ([0-9.]+)|final: ([0-9.]+)"}
    variants = [
        {"name": name, "command": ["printf", rf"step 1 residual 9\nfinal: {answer}\n"]}
        for name, answer in [("old", "3.0"), ("new", final)]
    ]
    project.configure(repeats=1, shared={"metrics": {"value": rule}}, variants=variants)
    project.call("run", status=int(status != "ok"))
    assert [row["status"] for row in project.summary()] == ["ok", status]
