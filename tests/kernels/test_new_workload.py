"""A workload is a folder: it builds, and reads options of its own, with no edit outside it."""

import subprocess

import pytest
from kernel_programs import EMULATOR, result, run
from support import REPO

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
    result->value = size * rate;
    result->has_answer = true;
}

const struct kernel_program kernel_program = {
    .summary = "A product.",
    .options = {OPTIONS, THREAD_OPTIONS, SCHEDULE_OPTIONS},
    .run = run,
};
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """Built in a tree that has the project's shared files and this one workload."""
    if EMULATOR:
        pytest.skip("builds for this machine")
    tree = tmp_path_factory.mktemp("tree")
    (tree / "kernels/toy").mkdir(parents=True)
    (tree / "kernels/toy/product.c").write_text(SOURCE)
    (tree / "kernels/toy/variants.json").write_text('{"workload": "toy", "variants": []}')
    shared = [path for path in REPO.glob("kernels/*") if path.is_file() or path.name == "common"]
    for path in [*shared, *REPO.iterdir()]:
        if path.name not in ("kernels", "build"):
            (tree / path.relative_to(REPO)).symlink_to(path)
    subprocess.run(["make", "-s", "-j2", "kernels", "BUILD=build", "NVCC="], cwd=tree, check=True)
    assert (tree / "build/kernels/toy.json").exists()
    return tree / "build/kernels/toy-product"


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
