"""The harness's folders are layers, and none of its files call each other in a circle."""

import graphlib
import re
import subprocess

import pytest
from support import BUILD, REPO

HARNESS = REPO / "harness"
# A folder may use only those before it, as docs/architecture.md says.
LAYERS = [
    *("base", "model", "config", "cases", "output", "record", "results"),
    *("measure", "analysis", "report", "search", "schedule", "job", "commands", "slurm", "cli"),
]


def layer(path):
    folder = path.split("/")[0]
    assert folder in LAYERS, f"harness/{folder} has no place among the layers"
    return LAYERS.index(folder)


def files(pattern):
    return sorted(str(path.relative_to(HARNESS)) for path in HARNESS.rglob(pattern))


@pytest.fixture(scope="module")
def uses():
    """For each source file, the files whose symbols its object uses, with one such symbol."""
    objects = {str(BUILD / "obj/harness" / f"{name[:-2]}.o"): name for name in files("*.c")}
    built = [path for path in objects if (BUILD / path).exists()]
    assert len(built) > len(objects) / 2, "the harness is not built"
    listing = subprocess.check_output(["nm", "-A", "-P", "-g", *built], text=True)
    symbols = re.findall(r"^(.*): ([a-z]\w*) (\w)", listing, re.MULTILINE)
    owner = {name: objects[path] for path, name, kind in symbols if kind != "U"}
    graph = {}
    for path, name, kind in symbols:
        if kind == "U" and name in owner:
            graph.setdefault(objects[path], {})[owner[name]] = name
    assert "base/memory.c" in graph["config/config.c"]
    return graph


def test_a_folder_includes_only_folders_above_it():
    includes = [
        (name, header)
        for name in files("*.[ch]")
        for header in re.findall(r'^#include "(\w+/.*)"', (HARNESS / name).read_text(), re.M)
    ]
    assert ("base/memory.c", "base/memory.h") in includes
    faults = [f"{name} includes {used}" for name, used in includes if layer(used) > layer(name)]
    assert not faults, "\n".join(faults)


def test_a_folder_calls_only_folders_above_it(uses):
    faults = [
        f"{name} uses {symbol} of {used}"
        for name in uses
        for used, symbol in uses[name].items()
        if layer(used) > layer(name)
    ]
    assert not faults, "\n".join(faults)


def find_circle(graph):
    """Files of which each uses the next and the last is the first, or None."""
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None


def test_no_files_call_each_other_in_a_circle(uses):
    graph = {name: dict(used) for name, used in uses.items()}
    faults = []
    while circle := find_circle(graph):
        steps = list(zip(circle, circle[1:], strict=False))
        faults.append(" -> ".join(f"{name} ({graph[name][used]})" for name, used in steps))
        del graph[circle[0]][circle[1]]
    assert not faults, "\n".join(faults)
