"""The committed studies give the committed reports, and the figures that the README quotes."""

import re
from collections import Counter

import pytest
from support import REPO, read_csv

HEADLINE = REPO / "results" / "headline"
EXAMPLE = REPO / "results" / "example-h100"
FIRST_HEADLINE = REPO / "tests" / "records" / "headline-0.1.0"


def markdown_of(project, record):
    return project.call("table", record, "--format", "md").stdout


def cases_of(project, record):
    summary = project.call("table", record, "--format", "csv").stdout
    return [row for row in read_csv(project.write("summary.csv", summary)) if row["resolution"]]


def cells(line):
    return [cell.strip(" `*") for cell in line.strip("|").split("|")]


@pytest.mark.parametrize(
    "record, table",
    [
        (HEADLINE, REPO / "reports" / "headline" / "speedup.md"),
        (EXAMPLE, REPO / "reports" / "example-h100" / "speedup.md"),
        (FIRST_HEADLINE, FIRST_HEADLINE.parent / "headline-0.1.0.md"),
    ],
)
def test_the_committed_table_is_regenerated_from_its_record(project, record, table):
    assert markdown_of(project, record) == table.read_text(encoding="utf-8")


def test_every_case_of_the_format_1_example_has_the_baselines_image(project):
    cases = cases_of(project, EXAMPLE)
    assert Counter((row["status"], row["verified"]) for row in cases) == {("ok", "checksum"): 72}


@pytest.mark.parametrize(
    "record, flags",
    [(HEADLINE, {"": 62, "borrowed": 11, "other-run": 1}), (FIRST_HEADLINE, {"": 74})],
)
def test_every_case_of_a_headline_is_verified_and_has_an_interval(project, record, flags):
    cases = cases_of(project, record)
    assert Counter(row["flags"] for row in cases) == flags
    for row in cases:
        assert row["status"] == "ok" and row["kernel_s_lo"]
        assert row["verified"] == ("value" if row["variant"].endswith("-float") else "checksum")


def test_the_headline_keeps_its_precision(project):
    cases = [row for row in cases_of(project, HEADLINE) if row["variant"] != "serial"]
    assert len(cases) == 71
    for row in cases:
        speedup, lo, hi = (float(row[f"kernel_speedup{end}"]) for end in ("", "_lo", "_hi"))
        assert (hi - lo) / 2 <= 0.05 * speedup


def test_the_readmes_table_is_the_headlines_at_its_largest_size(project):
    rows = map(cells, re.findall(r"^\| 2000x2000 .*", markdown_of(project, HEADLINE), re.M))
    measured = [[row[1], row[3], *row[5:9]] for row in rows]
    readme = (REPO / "README.md").read_text(encoding="utf-8")
    quoted = [cells(line) for line in re.findall(r"^\| `.*", readme, re.M)]
    assert len(quoted) == 6
    for variant, runs_on, *figures in quoted:
        schedule = "".join(re.findall(r"(\w+) schedule", runs_on))
        assert [variant, schedule, *figures] in measured
