"""Values and commands as people type them from habit."""

import json
import re

import pytest


def values_planned(project, values, *arguments, key="x"):
    """`values` is JSON text, so that it can be spelled in any way."""
    variant = json.dumps({"name": "a", "command": ["true", "{size}" if key == "sizes" else "{x}"]})
    axis = f'"sizes": {values}' if key == "sizes" else f'"axes": {{"x": {values}}}'
    project.write("sweep.json", f'{{{axis}, "variants": [{variant}]}}')
    done = project.call("plan", "--verbose", *arguments)
    return " ".join(re.findall(r" a \w+=(\S+)", done.stdout)), done.stderr


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ('{"from": 0, "to": 3}', "0 1 2 3"),
        ('{"from": -2, "to": 0}', "-2 -1 0"),
        ('{"from": -0.3, "to": 0.3, "step": 0.1}', "-0.3 -0.2 -0.1 0 0.1 0.2 0.3"),
        ('{"from": -1000.1, "to": 0.1, "step": 500.0501}', "-1000.1 -500.0499 0.0002"),
        ('[0.5, 2.0, "3.10", "1M"]', "0.5 2 3.10 1M"),
    ],
)
def test_values_of_an_own_axis(project, typed, values):
    assert values_planned(project, typed) == (values, "")


def test_sizes_with_prefixes_and_powers(project):
    typed = '["1M", "2^20", "1.5k", {"from": "1G", "to": "2^31", "times": 2}]'
    assert values_planned(project, typed, key="sizes")[0] == "1048576 1536 1073741824 2147483648"


def test_a_thousands_comma_is_refused(project):
    project.write("sweep.json", '{"sizes": [10,000, 20,000]}')
    assert "1:15: sizes: this looks like the end of" in project.call("plan", status=2).stderr
    assert values_planned(project, "[007, 08,09]")[0] == "7 8 9"


def test_a_lost_zero_is_a_warning(project):
    values, warning = values_planned(project, "[3.9, 3.10]")
    assert values == "3.9 3.1" and "1:22: x: 3.10 is passed on as 3.1; put it in quotes" in warning


@pytest.mark.parametrize(
    ("listed", "given", "values"),
    [
        ("[1e6, 2]", "1e6,5,big", "1000000 5 big"),
        ('["3.9", "3.10"]', "3.10,1e6", "3.10 1e6"),
        ("[1, 2]", "007,12345678901234567890", "007 12345678901234567890"),
    ],
)
def test_set_reads_values_as_the_config_does(project, listed, given, values):
    assert values_planned(project, listed, "--set", f"x={given}")[0] == values


@pytest.mark.parametrize(("word", "advice"), [("<", '"stdin"'), ("|", '"sh"'), ("&&", '"sh"')])
def test_a_shell_operator_is_a_warning(project, word, advice):
    project.configure(variants=[{"name": "a", "command": ["true", word, "x"]}])
    warning = project.call("plan").stderr
    assert f"there is no shell, so {word} is passed as an argument" in warning and advice in warning


@pytest.mark.parametrize(
    ("value", "is_warned_of"),
    [
        ("~/lib", True),
        ("/opt/lib:$HOME/lib", True),
        ("/opt/lib:$LD_LIBRARY_PATH", True),
        ("$ORIGIN/../lib:/opt/$LIB", False),
        ("{config_dir}/lib", False),
    ],
)
def test_a_path_that_only_a_shell_would_expand_is_a_warning(project, value, is_warned_of):
    env = {"LD_LIBRARY_PATH": value}
    project.configure(variants=[{"name": "a", "command": ["true"], "env": env}])
    assert ("$NAME and ~ stay as they are" in project.call("plan").stderr) == is_warned_of


@pytest.mark.parametrize(
    ("line", "is_warned_of"),
    [("echo ${n}", True), ("echo ${{HOME}} ${n}", True), ("echo ${{HOME}} {n}", False)],
)
def test_a_placeholder_in_a_shells_form_is_a_warning(project, line, is_warned_of):
    project.configure(axes={"n": 10}, variants=[{"name": "a", "command": ["sh", "-c", line]}])
    assert ("the $ before a placeholder" in project.call("plan").stderr) == is_warned_of


def test_a_timeout_in_a_clocks_form(project):
    project.configure(timeout="00:00:01", variants=[{"name": "a", "command": ["sleep", "60"]}])
    project.call("run", status=1)
    assert "timeout of 1 s" in project.summary()[0]["reason"]


@pytest.mark.parametrize(("unit", "seconds"), [("\u00b5s", 2e-6), ("min", 120)])
def test_units_of_time(project, unit, seconds):
    metrics = {"kernel": {"regex": "t=(.*)", "unit": unit}}
    variant = {"name": "a", "command": ["echo", "t=2.000000"], "metrics": metrics}
    project.configure(variants=[variant])
    project.call("run")
    assert float(project.samples()[0]["kernel_s"]) == pytest.approx(seconds)


def test_a_file_beside_the_config_gets_advice(project):
    project.write("in.txt", "")
    project.configure(variants=[{"name": "a", "command": ["cat", "in.txt"]}])
    project.call("run", status=1)
    assert "{config_dir}/in.txt" in project.summary()[0]["reason"]


def test_an_exported_openmp_setting_gets_a_warning_until_it_is_declared(project):
    project.env["OMP_STACKSIZE"] = "64M"
    variant = {"name": "a", "command": ["true"]}
    project.configure(variants=[variant])
    for command in ("try", "run"):
        assert re.search(r'OMP_STACKSIZE is exported.*"env"', project.call(command).stderr)
    project.configure(variants=[variant | {"env": {"OMP_STACKSIZE": "64M"}}])
    assert "OMP_STACKSIZE" not in project.call("plan").stderr
