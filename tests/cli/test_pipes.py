"""A pipe that is given to `time` fails if any of its stages does."""

import pytest


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("sh -c 'exit 3' | cat", 3),
        ("true | sh -c 'exit 4' | cat # a remark", 4),
        ("sh -c 'kill -SEGV $$' | wc -c", 139),
        ("true | cat; exit 5", 5),
    ],
)
def test_a_stage_that_fails(project, line, status):
    assert f"exit status {status}" in project.call("time", "--set=repeats=1", line, status=1).stderr
    project.call("time", "--set=repeats=1", f"--set=exit_codes=0,{status}", line)


@pytest.mark.parametrize(
    ("line", "status"),
    [("false | cat || true", 0), ("false | cat || :; false | cat", 1), ("false | cat || exit", 1)],
)
def test_a_line_may_excuse_its_pipe(project, line, status):
    project.call("time", "--set=repeats=1", line, status=status)


@pytest.mark.parametrize(
    "start",
    ["yes | head -1 && ", "false | cat || exit; ", "if echo a | grep b; then :; fi; "],
)
def test_a_line_does_what_it_would_at_a_shell(project, start):
    project.call("time", "--set=repeats=1", f"{start}yes | head -1 >made")
    assert (project.folder / "made").read_text() == "y\n"
