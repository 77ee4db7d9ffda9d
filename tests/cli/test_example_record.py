"""The committed studies give the committed reports, and the figures that the README quotes."""

import re
from collections import Counter

import pytest
from support import REPO, read_csv


def markdown_of(project, study):
    return project.call("table", REPO / "results" / study, "--format", "md").stdout


def cases_of(project, study):
    summary = project.call("table", REPO / "results" / study, "--format", "csv").stdout
    return [row for row in read_csv(project.write("summary.csv", summary)) if row["resolution"]]


def cells(line):
    return [cell.strip(" `*") for cell in line.strip("|").split("|")]


@pytest.mark.parametrize("study", ["headline", "example-h100"])
def test_the_committed_table_is_regenerated_from_its_record(project, study):
    committed = REPO / "reports" / study / "speedup.md"
    assert markdown_of(project, study) == committed.read_text(encoding="utf-8")


def test_every_case_of_the_format_1_example_has_the_baselines_image(project):
    cases = cases_of(project, "example-h100")
    assert Counter((row["status"], row["verified"]) for row in cases) == {("ok", "checksum"): 72}


def test_every_case_of_the_headline_is_verified_and_has_an_interval_and_no_flag(project):
    cases = cases_of(project, "headline")
    assert len(cases) == 74
    for row in cases:
        assert (row["status"], row["flags"], row["samples"]) == ("ok", "", "6")
        assert row["verified"] == ("value" if row["variant"].endswith("-float") else "checksum")
        assert row["kernel_s_lo"]


def test_the_readmes_table_is_the_headlines_at_its_largest_size(project):
    rows = map(cells, re.findall(r"^\| 2000x2000 .*", markdown_of(project, "headline"), re.M))
    measured = [[row[1], row[3], *row[5:9]] for row in rows]
    readme = (REPO / "README.md").read_text(encoding="utf-8")
    quoted = [cells(line) for line in re.findall(r"^\| `.*", readme, re.M)]
    assert len(quoted) == 6
    for variant, runs_on, *figures in quoted:
        schedule = "".join(re.findall(r"(\w+) schedule", runs_on))
        assert [variant, schedule, *figures] in measured
