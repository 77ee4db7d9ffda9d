"""Cases that the record has, whether or not the config lists them."""

import csv

from support import shell


def table(project, *arguments):
    return list(
        csv.DictReader(project.call("table", "--format=csv", *arguments).stdout.splitlines())
    )


def test_a_space_too_large_to_list_shows_the_stored_cases_that_it_holds(project):
    variants = [shell("a", "true", "{x}", "{y}")]
    project.configure(tuning={"x": [0, 7, 3], "y": [5]}, variants=variants)
    project.call("run")
    many = {"from": 1, "to": 2000}
    project.configure(tuning={"x": many, "y": many}, variants=variants)
    rows = [(row["x"], row["y"], row["samples"]) for row in table(project)]
    assert rows == [("3", "5", "2"), ("7", "5", "2")]
