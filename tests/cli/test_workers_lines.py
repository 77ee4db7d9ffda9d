"""Programs whose ranks or threads each print a time."""

import pytest
from support import shell

KERNEL = {"regex": r"kernel_s=(\S+)"}


@pytest.mark.parametrize(
    ("times", "kernel", "seconds", "is_flagged"),
    [
        ("3 2", KERNEL, 2, True),
        ("3 2", None, 2, True),
        ("2 3", KERNEL, 3, False),
        ("2 3", None, 3, False),
        ("4 3 2", KERNEL, 2, False),
        ("3 2", KERNEL | {"match": "max"}, 3, False),
        ("3 2", KERNEL | {"match": "last"}, 2, False),
    ],
)
@pytest.mark.parametrize("workers", [{"ranks": "{p}"}, {"env": {"OMP_NUM_THREADS": "{p}"}}])
def test_a_last_line_that_hides_a_slower_worker(
    project, workers, times, kernel, seconds, is_flagged
):
    def configure(rule):
        script = f"for t in {times}; do echo sweepbench: kernel_s=$t.000e-6; done"
        metrics = {"kernel": rule} if rule else {}
        variant = shell("a", script, "{p}", metrics=metrics, **workers)
        project.configure(tuning={"p": [2]}, variants=[variant])

    configure(KERNEL if kernel else None)
    project.call("run")
    configure(kernel)
    project.call("report")
    (row,) = project.summary()
    assert round(float(row["kernel_s"]) * 1e6) == seconds
    assert ("ambiguous-number" in row["flags"]) == is_flagged


@pytest.mark.parametrize(
    ("metrics", "is_flagged"),
    [
        ({"t": KERNEL | {"unit": "s"}}, True),
        ({"t": KERNEL, "kernel": {"formula": "t"}}, True),
        ({"t": KERNEL, "rate": {"formula": "1 / t", "unit": "steps/s"}}, True),
        ({"t": KERNEL | {"match": "max"}, "kernel": {"formula": "t"}}, False),
        ({"value": KERNEL}, False),
    ],
)
def test_a_number_that_a_formula_or_a_later_measure_can_use(project, metrics, is_flagged):
    script = "for t in 3 2; do echo kernel_s=$t.000e-6; done"
    variant = shell("a", script, "{p}", metrics=metrics, ranks="{p}")
    project.configure(tuning={"p": [2]}, variants=[variant])
    project.call("run")
    (row,) = project.summary()
    assert ("ambiguous-number" in row["flags"]) == is_flagged
