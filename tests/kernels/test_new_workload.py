"""A workload is a folder: it is built, swept, listed and charted with no edit outside it."""

import json
import shutil
import subprocess

import pytest
import support
from kernel_programs import EMULATOR, result, run
from support import BUILD, REPO

SOURCE = """
#include "common/team.h"

#include <omp.h>
#include <stdio.h>

static int size;
static double rate;

static const struct kernel_option OPTIONS[] = {
    {.name = "--size", .count = &size, .fallback = "10", .help = "how many"},
    {.name = "--rate", .real = &rate, .fallback = "0.5", .help = "how much"},
    {0},
};

static void run(struct kernel_result *result) {
    result->threads = team_start();
    omp_sched_t kind;
    int chunk;
    omp_get_schedule(&kind, &chunk);
    fprintf(stderr, "%s %d", kind == omp_sched_guided ? "guided" : "other", chunk);
    result->kernel_s = 1e-6 * size;
    result->value = size * rate;
    result->has_answer = true;
}

const struct kernel_program kernel_program = {
    .summary = "A product.",
    .options = {OPTIONS, THREAD_OPTIONS, SCHEDULE_OPTIONS},
    .run = run,
};
"""


CATALOGUE = {
    "workload": "toy",
    "declared_axes": {
        "size": {"key": "lengths", "type": "count", "role": "size", "label": "Length (beads)"},
        "rate": {"key": "rates", "type": "number", "label": "Rate of loss"},
    },
    "defaults": {"lengths": 10, "rates": 0.5},
    "variants": [
        {"name": "product", "command": ["./toy-product", "--size", "{size}", "--rate", "{rate}"]}
    ],
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Built in a tree that has the project's shared files and this one workload."""
    if EMULATOR:
        pytest.skip("builds for this machine")
    tree = tmp_path_factory.mktemp("tree")
    (tree / "kernels/toy").mkdir(parents=True)
    (tree / "kernels/toy/product.c").write_text(SOURCE)
    (tree / "kernels/toy/variants.json").write_text(json.dumps(CATALOGUE))
    shared = [path for path in REPO.glob("kernels/*") if path.is_file() or path.name == "common"]
    for path in [*shared, *REPO.iterdir()]:
        if path.name not in ("kernels", "build"):
            (tree / path.relative_to(REPO)).symlink_to(path)
    subprocess.run(["make", "-s", "-j2", "kernels", "BUILD=build", "NVCC="], cwd=tree, check=True)
    assert (tree / "build/kernels/toy.json").exists()
    return tree / "build/kernels/toy-product"


@pytest.fixture
def catalogue(program, monkeypatch):
    """Puts the harness, as it was built without the workload, beside the workload's files."""
    build = program.parent.parent
    for name in ("sweepbench", "sweep-launcher"):
        shutil.copy(BUILD / name, build)
    monkeypatch.setattr(support, "SWEEPBENCH", build / "sweepbench")
    return build / "kernels/toy.json"


@pytest.mark.usefixtures("catalogue")
def test_it_is_listed_and_its_axes_are_checked(project):
    listing = project.call("list").stdout
    assert "workload toy" in listing and "axes: lengths, rates" in listing
    project.configure(workload="toy", variants="product")
    assert 'a number, found "fast"' in project.call("plan", "--set", "rate=fast", status=2).stderr


def test_it_is_swept_and_charted_and_its_record_needs_no_catalogue(project, catalogue):
    project.configure(workload="toy", variants="product", lengths=[1, 2, 4], rates=[0.25, "0.50"])
    project.call("run")
    rows = project.summary()
    assert [(row["size"], row["rate"], row["status"]) for row in rows] == [
        (size, rate, "ok") for size in "124" for rate in ("0.25", "0.5")
    ]
    scripts = "".join(path.read_text() for path in project.reports.glob("*.gp"))
    assert "Length (beads)" in scripts and "Rate of loss" in scripts

    hidden = catalogue.rename(catalogue.with_suffix(".hidden"))
    try:
        shutil.rmtree(project.reports)
        (project.folder / "sweep.json").unlink()
        project.call("report", project.results)
    finally:
        hidden.rename(catalogue)
    assert project.summary() == rows


def test_its_options_have_defaults_and_can_be_set(program):
    assert result(program)["value"] == "5"
    assert result(program, "--size", 3, "--rate", -1.5)["value"] == "-4.5"


def test_help_lists_its_options(program):
    assert "how much (default: 0.5)" in run(program, "--help").stdout


def test_a_schedule_has_a_chunk(program):
    assert run(program, "--schedule", "guided,4").stderr == "guided 4"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--size 0", "--size: expected a whole number"),
        ("--rate inf", "--rate: expected a finite number"),
        ("--rate 1x", "--rate: expected a finite number"),
        ("--schedule fast,4", "--schedule: expected one of static, dynamic, guided"),
        ("--schedule dynamic,", "the chunk of --schedule: expected a whole number"),
        ("--schedule dynamic,0", "the chunk of --schedule: expected a whole number"),
        ("12", "unexpected argument '12'"),
    ],
)
def test_bad_values_are_named(program, words, message):
    process = run(program, *words.split())
    assert process.returncode == 2
    assert message in process.stderr
