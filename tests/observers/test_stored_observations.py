"""What 0.2.0 stored of its observers reads as it did."""

import shutil

import pytest
from observing import GPU_COLUMNS, HERE, OPENMP_COLUMNS, gaps, table_rows
from support import read_csv

RELEASE = HERE / "release-0.2.0"


@pytest.fixture
def released(project):
    project.results.mkdir(parents=True)
    shutil.copy(RELEASE / "record.jsonl", project.results / "0001.jsonl")
    project.call("report", "results/sweep")
    return project


def test_the_summary_has_the_same_observed_figures(released):
    columns = ["kernel_s", "e2e_s", *OPENMP_COLUMNS, *GPU_COLUMNS, "gpu_h2d_bytes", "gpu_j"]
    for old, new in zip(read_csv(RELEASE / "summary.csv"), released.summary(), strict=True):
        assert list(new)[: len(old)] == list(old)
        assert [new[column] for column in columns] == [old[column] for column in columns]


def test_the_page_has_the_same_kernels_and_gaps(released):
    assert table_rows(released, "The longest GPU kernels") == [
        ["card", "f", "1", "7.00 ms"],
        ["card", "scale<float>", "2", "6.00 ms"],
    ]
    assert table_rows(released, "OpenMP regions")[1] == ["lopsided", "2", "146 ms", "0.500", "1"]
    # 0.2.0 split the end-to-end time, which is not the one that this sweep ranks.
    assert table_rows(released, "Lost efficiency by cause")[1][2:5] == ["kernel", "36%", "0%"]
    assert "too short" in gaps(released)["lopsided"]
    assert "without waiting for the GPU" in gaps(released)["unfinished"]
