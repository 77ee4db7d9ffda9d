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
