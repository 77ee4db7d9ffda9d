"""Which of several cards is recorded and watched, and the machine's class when NVML fails."""

import pytest
from harness_helpers import flags, logging, record_lines, take_calls
from support import shell

pytestmark = pytest.mark.usefixtures("two_cards")


def last_machine(project):
    return record_lines(project, "run")[-1]["machine"]


@pytest.mark.parametrize("inherited", [True, False])
@pytest.mark.parametrize(
    ("env", "card"),
    [
        ({}, "Fast Card"),
        ({"CUDA_VISIBLE_DEVICES": "0"}, "Fast Card"),
        ({"CUDA_VISIBLE_DEVICES": "1,0"}, "Display Card"),
        ({"CUDA_DEVICE_ORDER": "PCI_BUS_ID"}, "Display Card"),
        ({"CUDA_DEVICE_ORDER": "PCI_BUS_ID", "CUDA_VISIBLE_DEVICES": "1"}, "Fast Card"),
        ({"CUDA_VISIBLE_DEVICES": "GPU-ab12"}, "Fast Card"),
        ({"CUDA_VISIBLE_DEVICES": "GPU-aa"}, "Display Card"),
    ],
)
def test_the_card_that_cuda_uses_is_named_and_watched(project, env, card, inherited):
    project.env.update(env if inherited else {})
    project.configure(variants=[shell("a", "true", device="gpu", env={} if inherited else env)])
    project.call("run")
    assert last_machine(project)["gpu"] == card
    assert ("gpu-shared" in flags(project, "a")) == (card == "Fast Card")


@pytest.mark.parametrize("visible", ["", "-1", "2", "GPU-a", "GPU-ff"])
def test_a_choice_that_gives_cuda_no_card_names_none(project, visible):
    project.env["CUDA_VISIBLE_DEVICES"] = visible
    assert "GPU: none" in project.call("doctor").stdout


def test_the_card_can_be_an_axis(project):
    variant = shell("a", "true", device="gpu", env={"CUDA_VISIBLE_DEVICES": "{card}"})
    project.configure(tuning={"card": [0, 1]}, variants=[variant])
    project.call("run")
    assert ["gpu-shared" in row["flags"] for row in project.summary()] == [True, False]
    assert last_machine(project)["gpu"] == "Fast Card and Display Card"
    assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout


@pytest.mark.parametrize("how", ["now", "counted"])
def test_throttling_is_seen_without_the_deprecated_calls(project, how):
    project.configure(variants=[shell("a", "true", device="gpu")])
    project.call("run")
    assert "gpu-throttled" not in flags(project, "a")
    project.env["FAKE_SLOWED"] = how
    project.call("run", "--fresh")
    assert "gpu-throttled" in flags(project, "a")


@pytest.mark.parametrize("faults", [(False, True, False), (True, False, False, True)])
def test_a_passing_fault_in_nvml_is_shown_and_the_class_holds(project, faults):
    for repeats, faulty in enumerate(faults, 1):
        project.env["FAKE_NVML_ERROR"] = "18" if faulty else "0"
        project.configure(repeats=repeats, variants=[logging(project, "a")])
        assert ("Driver/library version mismatch" in project.call("run").stderr) == faulty
        assert ("Driver/library version mismatch" in project.call("doctor").stdout) == faulty
        assert take_calls(project) == ["a"]
        assert project.by_variant()["a"]["samples"] == str(repeats)
        assert "old-version" not in project.call("table").stdout


def test_another_card_after_a_fault_is_still_another_class(project):
    for repeats, error in enumerate(["18", "0"], 1):
        project.env["FAKE_NVML_ERROR"] = error
        project.configure(repeats=repeats, variants=[shell("a", "true")])
        project.call("run")
    project.env["CUDA_VISIBLE_DEVICES"] = "1"
    assert "another class of machine" in project.call("plan").stdout
