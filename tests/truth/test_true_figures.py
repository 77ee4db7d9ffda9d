"""Random sweeps of programs with known times go through random histories on a drifting machine.

After each step, every output must give one figure and one verdict for a pair of cases, and over all
the seeds the intervals must hold the truth. SWEEPBENCH_SEEDS=N tries more seeds than CI does.
A new way to get a figure belongs here: programs.py or world.py makes it happen, and checks.py
reads it.
"""

import json
import math
import os

import pytest
from checks import Coverage, Report
from programs import TILES, build_stand_in
from world import World

SEEDS = int(os.environ.get("SWEEPBENCH_SEEDS", 7))


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    return build_stand_in(tmp_path_factory.mktemp("stand-in"))


@pytest.fixture(scope="module")
def coverage():
    return Coverage()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_output_agrees_after_every_step(project, stand_in, coverage, seed):
    world, programs_of_copy, report = World(project, stand_in, seed), None, None
    for step in world.history():
        summary_of_tune = step()
        if not world.has_samples():
            continue
        earlier, report = report, Report(world, coverage)
        report.check_all()
        if earlier and step == world.rename_a_variant:
            report.check_same_figures_as(earlier)
        if earlier and step == world.break_run_and_undo:
            report.check_same_figures_as(earlier, world.team())
        if summary_of_tune:
            report.check_summary_of_tune(summary_of_tune)
        if programs_of_copy:
            report.check_comparison_with("copy", programs_of_copy)
            report.check_side_by_side("copy")
        elif world.chance.random() < 0.5:
            world.copy_results("copy")
            programs_of_copy = dict(world.programs)
    assert len(report.current) == len(report.ok) > 0
    assert ", 0 to measure" in report.ask("plan")
    report.check_on_a_laptop()
    if world.precision:
        world.run_while_the_machine_slows()
        report = Report(world, coverage)
        report.check_speedups()
        report.check_promise()


def test_the_intervals_hold_the_truth(coverage):
    """The intervals of one seed share their baseline's luck, so few seeds say little."""
    if not coverage.intervals:
        pytest.skip("the seeds were not run")
    for kind, count in coverage.intervals.items():
        print(f"{kind}: {coverage.held[kind] / count:.1%} of {count} intervals hold the truth")
    allowed_by_chance = max(0, 0.3 / math.sqrt(SEEDS) - 0.3 / math.sqrt(200))
    assert coverage.held.total() / coverage.intervals.total() >= 0.94 - allowed_by_chance


def configure_tiles(world, factors, **settings):
    """Leaves the sweep one variant, whose time at each tile is in proportion to its factor."""
    project, program = world.project, world.programs["base"]
    program.axes = ("tile",)
    program.factors |= {f"tile={tile}": factor for tile, factor in factors.items()}
    command = ["./stand_in", "base", "{config_dir}/" + project.write("law", program.law()).name]
    variant = {"name": "base", "command": [*command, "tile={tile}"]}
    project.configure(variants=[variant], tuning={"tile": TILES}, **settings)
    project.env.update(RESULT_LINE="1", SLOWNESS_base="1", LAPS="1")


def store_load_on_all_tiles_but(project, spared, slowness=1):
    """Also cuts a search back to its tries, as if it had been interrupted there."""
    (record,) = project.results.glob("*.jsonl")
    lines = [*map(json.loads, record.read_text().splitlines())]
    tiles = {line["key"]: int(line["values"]["tile"]) for line in lines if line["type"] == "case"}
    lines = [line for line in lines if line.get("role") not in ("race", "final", "baseline")]
    for line in lines:
        if line["type"] == "sample":
            is_loaded = tiles[line["key"]] != spared
            line["flags"] = ["other-load"] * is_loaded
            line["kernel_s"] *= slowness if is_loaded else 1
    record.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_load_does_not_make_a_far_slower_tuning_the_best(project, stand_in, seed):
    """Two scattered samples show no tuning to be worse, and only the slowest escaped the load."""
    world = World(project, stand_in, seed)
    slowest = world.chance.choice(TILES)
    configure_tiles(world, {tile: 2 if tile == slowest else 1 for tile in TILES}, repeats=2)
    project.env["NOISE"] = "0.4"
    project.call("run")
    store_load_on_all_tiles_but(project, slowest)
    (best,) = json.loads(project.call("export", "--format=best").stdout)
    assert best["value"] <= 1.25 * min(float(row["kernel_s"]) for row in project.summary())


@pytest.mark.parametrize("seed", range(SEEDS))
def test_load_during_its_try_does_not_hide_the_best_tuning(project, stand_in, seed):
    """Load sets in after the first try, and has passed when the search is resumed."""
    world = World(project, stand_in, seed)
    fastest = world.chance.choice(TILES[1:])
    configure_tiles(world, {tile: 1 if tile == fastest else 1.4 for tile in TILES})
    project.call("tune")
    store_load_on_all_tiles_but(project, TILES[0], slowness=3)
    project.call("tune")
    (best,) = json.loads(project.call("export", "--format=best").stdout)
    assert best["tuning"] == {"tile": fastest}
