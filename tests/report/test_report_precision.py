"""Variants that are less precise are set apart, with how far off they are."""

import pytest
from support import shell


def program(name, seconds, value, **settings):
    return shell(name, f"echo sweepbench: kernel_s={seconds:.6f} value={value}", **settings)


ROUGH = {"less_precise": True, "verify": "value", "tolerance": 0.01}


def test_a_less_precise_variant_is_listed_last_and_does_not_win(project):
    variants = [
        program("base", 4, 1e6),
        program("rough", 1, 999946, **ROUGH),
        program("fast", 2, 1e6),
    ]
    project.configure(variants=variants)
    project.call("run")
    rows = [line for line in project.call("table").stdout.splitlines() if " s " in line]
    assert "rough" in rows[2] and "less precise, off by 0.0054%" in rows[2]
    page = (project.reports / "index.html").read_text(encoding="utf-8")
    assert "fast is fastest at full precision" in page
    assert "With less precision, rough is" in page and "Its answer is off by 0.0054%." in page
    summary = project.by_variant()
    assert [summary[name]["less_precise"] for name in ("fast", "rough")] == ["false", "true"]
    assert float(summary["rough"]["answer_error"]) == pytest.approx(54e-6)


def test_an_answer_beyond_the_tolerance_is_wrong(project):
    project.configure(variants=[program("base", 4, 1000), program("rough", 1, 1011, **ROUGH)])
    project.call("run", status=1)
    assert project.by_variant()["rough"]["status"] == "wrong"


def test_the_built_in_floats_are_verified_or_say_that_they_cannot_resolve_a_region(project):
    regions = [[-0.74, -0.739999, 0.1, 0.100001], [-2.5, 1, -1.25, 1.25]]
    problem = {"resolutions": 100, "iterations": 500, "regions": regions, "threads": 1}
    project.configure(workload="mandelbrot", variants=["serial", "simd-float"], **problem)
    project.call("run")
    floats = {row["status"]: row for row in project.summary() if row["variant"] == "simd-float"}
    assert "floats cannot resolve this region" in floats["skipped"]["reason"]
    assert (floats["ok"]["verified"], floats["ok"]["less_precise"]) == ("value", "true")
    assert 0 < float(floats["ok"]["answer_error"]) < 0.01
