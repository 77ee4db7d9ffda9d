"""Keys that variants share, and values that a program has built in."""

import pytest
from support import shell


def kernel_times(project):
    return {name: float(row["kernel_s"]) for name, row in project.by_variant().items()}


def test_own_keys_win_over_used_ones_and_those_over_shared_ones(project):
    command = shell("", 'echo "time $A$B$C.000000"')["command"]
    metrics = {"kernel": {"regex": "time (.*)", "unit": "ns"}}
    project.configure(
        shared={"command": command, "metrics": metrics, "env": {"A": 1, "B": 1, "C": 1}},
        variants=[
            {"name": "third", "use": "second", "env": {"C": 3}},
            {"name": "first"},
            {"name": "second", "use": "first", "env": {"B": 2, "C": 2}},
            {"name": "fourth", "env": {"C": None}},
        ],
    )
    project.call("run")
    wanted = {"first": 111e-9, "second": 122e-9, "third": 123e-9, "fourth": 11e-9}
    assert kernel_times(project) == pytest.approx(wanted)
    (project.folder / "sweep.json").unlink()
    project.call("report", project.results)
    assert kernel_times(project) == pytest.approx(wanted)


def test_built_in_variants_and_nulls_take_nothing(project):
    project.configure(
        resolutions=8,
        shared={"launcher": ["false"]},
        variants=["serial", shell("a", "true", launcher=None), shell("b", "true")],
    )
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "ok", "failed"]


def test_use_still_means_a_built_in_whose_name_the_user_has_taken(project):
    project.configure(variants=[shell("serial", "true"), {"name": "b", "use": "serial"}])
    assert "use: this means the built-in variant" in project.call("plan").stderr


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"shared": {"lancher": ["x"]}, "variants": "serial"}, 'did you mean "launcher"?'),
        ({"shared": {"name": "x"}, "variants": "serial"}, "cannot share this key"),
        ({"variants": [shell("mine", ""), {"name": "b", "use": "mien"}]}, '"mine"'),
        ({"variants": [{"name": "a", "use": "b"}, {"name": "b", "use": "a"}]}, "unknown variant"),
        ({"variants": [shell("a", "", fixed={"iterations": [1, 2]})]}, "expected one value"),
    ],
)
def test_mistakes_are_named(project, config, message):
    project.configure(**config)
    assert message in project.call("plan", status=2).stderr


def test_a_fixed_value_gives_a_speedup_on_that_problem_alone(project):
    classic, other = [-2.5, 1, -1.25, 1.25], [0, 1, 0, 1]
    textbook = shell("textbook", "true", "{width}", fixed={"iterations": 1000})
    project.configure(resolutions=8, regions=[other, classic], variants=["serial", textbook])
    assert 'state that as "fixed"' in project.call("plan").stderr
    textbook["fixed"]["region"] = classic
    project.configure(resolutions=8, regions=[other, classic], variants=["serial", textbook])
    project.call("run")
    (row,) = (row for row in project.summary() if row["variant"] == "textbook")
    assert row["region"].endswith("-2.5,1,-1.25,1.25") and float(row["e2e_speedup"]) > 0
    assert "gets no speedup" in project.call("plan", "--set", "regions=0,1,0,1").stderr


@pytest.mark.parametrize(
    ("inherited", "own", "lost", "seconds"),
    [
        ({"match": "max"}, {}, '"match": "max"', 1e-6),
        ({"unit": "ns"}, {}, '"unit": "ns"', 1e-6),
        ({"scale": 2}, {}, '"scale": "2"', 1e-6),
        ({"match": "max"}, {"match": "max"}, None, 4e-6),
        ({"match": "max", "scale": 2}, {"match": None, "scale": None}, None, 1e-6),
        ({"match": "last", "unit": "s"}, {}, None, 1e-6),
    ],
)
@pytest.mark.parametrize("through_use", [False, True])
def test_a_metric_that_drops_an_inherited_key(project, through_use, inherited, own, lost, seconds):
    given = {"metrics": {"kernel": {"regex": "took (.*)", **inherited}}}
    first = shell("first", "echo took 0.000001")
    second = shell("second", "echo t=0.000004; echo t=0.000001")
    second["metrics"] = {"kernel": {"regex": "t=(.*)", **own}}
    if through_use:
        project.configure(variants=[first | given, second | {"use": "first"}])
    else:
        project.configure(shared=given, variants=[first, second])
    said = project.call("run").stderr
    assert f"without {lost}" in said if lost else "inherited" not in said
    assert kernel_times(project)["second"] == pytest.approx(seconds)
