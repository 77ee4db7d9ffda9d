"""`gpu_start`: the CUDA driver stays started for the variants that ask, and for no others."""

import signal

import pytest
from harness_helpers import flags, logging, mark_processes, take_calls, wait_until
from support import shell

pytestmark = pytest.mark.usefixtures("two_cards")

# Prints the visible devices of each process that has CUDA started now.
HOLDERS = """while read -r pid cards; do
    kill -0 "$pid" 2>/dev/null && echo "$cards"
done <"$FAKE_CUDA_STARTS"
"""


@pytest.fixture
def starts(project):
    project.env["FAKE_CUDA_STARTS"] = str(project.write("starts", ""))
    project.env["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"  # No process need ask CUDA for its order.
    return lambda: (project.folder / "starts").read_text().splitlines()


def seeing_holders(project, name, *arguments, then="", **settings):
    script = f'echo {name} "$@" held: $({HOLDERS}) >>"{project.folder}/calls.log"; {then}'
    return shell(name, script, *arguments, ignore=["*"], **settings)


def test_only_a_warm_variant_finds_the_driver_started(project, starts):
    variants = [
        seeing_holders(project, "warm", gpu_start="warm"),
        seeing_holders(project, "cold", device="gpu"),
        seeing_holders(project, "unsaid"),
    ]
    project.configure(repeats=5, variants=variants)
    alive = mark_processes(project)
    project.call("run")
    assert set(take_calls(project)) == {"warm held: all", "cold held:", "unsaid held:"}
    assert alive() == []
    warm = [name for name, row in project.by_variant().items() if "warm-start" in row["flags"]]
    assert warm == ["warm"]


def test_every_view_of_a_warm_sample_says_so(project):
    project.configure(repeats=6, variants=[shell("a", "true", device="gpu")])
    project.call("run", "--dir", "cold")
    (cold,) = (project.folder / "cold" / "results").iterdir()
    project.configure(repeats=6, variants=[shell("a", "true", gpu_start="warm")])
    project.call("run", "--dir", "warm")
    (warm,) = (project.folder / "warm" / "results").iterdir()
    for view in (
        ["table", warm, "--rows", "variant", "--show", "e2e_s"],
        ["table", f"one={cold}", f"other={warm}"],
        ["compare", cold, warm, "--threshold", "10000%"],
    ):
        assert "warm-start" in project.call(*map(str, view)).stdout


def test_a_sample_is_not_called_warm_if_the_driver_did_not_start(project):
    env = {"CUDA_VISIBLE_DEVICES": "7"}
    project.configure(variants=[shell("a", "true", gpu_start="warm", env=env)])
    assert "warm" not in project.call("run").stdout.lower()


def test_a_cpu_variant_declines_a_shared_warm_start(project, starts):
    variants = [seeing_holders(project, "cpu", device="cpu"), seeing_holders(project, "gpu")]
    project.configure(shared={"gpu_start": "warm"}, variants=variants)
    project.call("run")
    assert set(take_calls(project)) == {"cpu held:", "gpu held: all"}


@pytest.mark.parametrize("start", ["cold", "warm"])
def test_either_start_has_the_card_watched(project, start):
    project.configure(variants=[shell("a", "true", gpu_start=start)])
    project.call("run")
    assert "gpu-shared" in flags(project, "a")


def test_a_search_starts_the_driver_once(project, starts):
    variant = seeing_holders(project, "a", "{tile}", gpu_start="warm")
    project.configure(tuning={"tile": [1, 2, 3, 4]}, variants=[variant])
    project.call("tune")
    assert set(take_calls(project)) == {f"a {tile} held: all" for tile in (1, 2, 3, 4)}
    assert len(starts()) == 1


def test_the_driver_is_started_for_the_card_of_each_case(project, starts):
    env = {"CUDA_VISIBLE_DEVICES": "{card}"}
    variant = seeing_holders(project, "a", "{card}", gpu_start="warm", env=env)
    project.configure(repeats=3, axes={"card": [0, 1]}, variants=[variant])
    project.call("run")
    assert set(take_calls(project)) == {"a 0 held: 0", "a 1 held: 1"}


def test_a_driver_that_has_ended_is_started_again(project, starts):
    end_it = """pid=$(tail -n 1 "$FAKE_CUDA_STARTS" | cut -d ' ' -f 1); kill "$pid"
                until grep -q zombie "/proc/$pid/status"; do sleep 0.01; done"""
    variant = seeing_holders(project, "a", then=end_it, gpu_start="warm", warmups=1)
    project.configure(repeats=3, variants=[variant])
    project.call("run")
    assert take_calls(project) == ["a held: all"] * 4


def test_warm_and_cold_samples_are_never_pooled(project):
    for start, measured in ("cold", True), ("warm", True), ("cold", False), ("warm", False):
        project.configure(variants=[logging(project, "a", device="gpu", gpu_start=start)])
        project.call("run")
        assert bool(take_calls(project)) == measured


def test_a_killed_run_lets_go_of_the_driver(project, starts):
    project.configure(variants=[logging(project, "a", "sleep 600", gpu_start="warm")])
    alive = mark_processes(project)
    harness = project.start("run")
    wait_until((project.folder / "calls.log").exists, "the first sample")
    assert int(starts()[0].split()[0]) in alive()
    harness.send_signal(signal.SIGKILL)
    harness.communicate()
    wait_until(lambda: not alive(), "the end of all its processes")


def test_without_a_card_the_program_has_its_say(project, starts):
    env = {"CUDA_VISIBLE_DEVICES": "7"}
    variants = [
        shell("a", "true"),
        shell("b", "echo no card >&2; exit 77", gpu_start="warm", env=env),
    ]
    project.configure(variants=variants)
    project.call("run")
    assert project.by_variant()["b"]["status"] == "skipped"
