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


def test_cases_that_the_config_hides_are_told_of_and_can_be_shown(project):
    variants = [shell(name, "true", name, "{threads}") for name in "ab"]
    project.configure(threads=[1, 2], variants=variants)
    project.call("run")
    assert project.call("table").stderr == ""
    project.configure(threads=[1], variants=variants[:1])
    messages = project.call("table").stderr
    assert "has 1 more case than the config asks for; `table --stored` shows it" in messages
    assert "has 1 more case" in project.call("run").stderr
    assert "variants that the config lacks" in messages and messages.endswith(": b\n")
    assert [row["threads"] for row in table(project)] == ["1"]
    assert [(row["threads"], row["samples"]) for row in table(project, "--stored")] == [
        ("1", "2"),
        ("2", "2"),
    ]


def test_a_hidden_case_that_cannot_be_derived_asks_for_its_values(project):
    jobs = [{"name": "cg", "steps": 1}, {"name": "ft", "steps": 2}]
    rest = {"derive": {"twice": "job.steps * 2"}, "variants": [shell("a", "true", "{twice}")]}
    project.configure(axes={"job": jobs}, **rest)
    project.call("run")
    project.configure(axes={"job": jobs[:1]}, **rest)
    assert "only putting the values back shows it" in project.call("table", "--stored").stderr
    project.configure(axes={"job": jobs}, **rest)
    assert [(row["job"], row["samples"]) for row in table(project)] == [("cg", "2"), ("ft", "2")]


def test_a_renamed_variant_hides_nothing(project):
    project.configure(variants=[shell("old", "true")])
    project.call("run")
    project.configure(variants=[shell("new", "true")])
    assert project.call("table").stderr == ""


def test_results_shown_by_name_tell_of_a_config_that_has_been_edited_since(project):
    def configure(match):
        kernel = {"regex": r"took (\S+)", "unit": "us", "match": match}
        project.configure(
            variants=[shell("a", "echo took 1; echo took 4") | {"metrics": {"kernel": kernel}}]
        )

    configure("first")
    project.call("run")
    assert project.call("table", "sweep").stderr == ""
    configure("max")
    assert "edited" not in project.call("report").stderr
    for command in (["table"], ["report"], ["export", "--format=github"]):
        assert "sweep.json has been edited since" in project.call(*command, "sweep").stderr
    project.call("run")
    assert project.call("table", "sweep").stderr == ""
    assert float(table(project, "sweep")[0]["kernel_s"]) == 4e-6
