"""A finding says a speedup below 1 the other way round."""

import html
import re

import pytest
from support import REPO, shell
from sweeps import constant


def findings(project, *source):
    """The page's list items, without their intervals."""
    project.call("report", *source)
    (page,) = project.folder.glob("reports/*/index.html")
    items = html.unescape(" ".join(re.findall(r"<li>(.*?)</li>", page.read_text())))
    return re.sub(r" \[[0-9., ]+\]", "", items)


def test_a_gpu_that_finishes_later_takes_longer(project):
    assert (
        "cuda takes 7.9× as long as simd on 16 threads, start to exit; "
        "between the best kernels, the GPU's is 33.3× faster."
    ) in findings(project, REPO / "results" / "headline")


@pytest.mark.parametrize(
    "kernel_s, in_the_kernel, joint",
    [(1e-5, r"is 2\.0+× faster than", "but"), (6e-5, r"takes 3\.0+× as long as", "and")],
)
def test_each_of_a_cases_speedups_has_its_own_direction(project, kernel_s, in_the_kernel, joint):
    late = shell("late", f"sleep 0.3; echo sweepbench: kernel_s={kernel_s:.9e} checksum=1")
    project.configure(variants=[constant("base", 2e-5), {**late, "skips_work": True}], repeats=6)
    project.call("run")
    whole = rf"late {in_the_kernel} base in the kernel \(.*?\), {joint} takes \S+× as long start to"
    assert re.search(whole, findings(project))


def test_a_lower_rate_is_worse(project):
    metrics = {"rate": {"regex": "rate (.*)", "unit": "MB/s"}}
    variants = [
        shell("base", "echo rate 400.0000", metrics=metrics),
        shell("rough", "echo rate 100.0000", metrics=metrics, skips_work=True),
    ]
    project.configure(variants=variants, measure="rate", repeats=6)
    project.call("run")
    assert re.search(r"rough is 4\.0+× worse than base in rate", findings(project))
