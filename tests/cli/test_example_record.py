"""The committed study gives the committed report, and the figures that the README quotes."""

import re

from support import REPO, read_csv

RECORD = REPO / "results" / "example-h100"
REPORT = REPO / "reports" / "example-h100"


def test_the_examples_table_is_regenerated_from_its_record(project):
    table = project.call("table", RECORD, "--format", "md").stdout
    assert table == (REPORT / "speedup.md").read_text(encoding="utf-8")


def test_every_case_of_the_example_has_the_baselines_image(project):
    summary = project.write("summary.csv", project.call("table", RECORD, "--format", "csv").stdout)
    rows = [row for row in read_csv(summary) if row["resolution"]]
    assert len(rows) == 72
    assert {(row["status"], row["verified"]) for row in rows} == {("ok", "checksum")}


def test_the_readmes_table_is_the_examples_at_its_largest_size(project):
    def cells(line):
        return [cell.strip(" `*") for cell in line.strip("|").split("|")]

    headline = project.call("table", RECORD, "--format", "md").stdout.split("\n#")[1]
    rows = [cells(line) for line in headline.splitlines() if line.startswith("|")]
    measured = {row[1]: row[4:8] for row in rows if row[0] == "12000x12000"}
    readme = (REPO / "README.md").read_text(encoding="utf-8")
    quoted = {row[0]: row[2:] for row in map(cells, re.findall(r"^\| `.*", readme, re.MULTILINE))}
    assert len(measured) == 7
    assert quoted == measured
