"""A pipe that is given to `time` fails if any of its stages does."""

import pytest


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("sh -c 'exit 3' | cat", 3),
        ("true | sh -c 'exit 4' | cat # a remark", 4),
        ("sh -c 'kill -SEGV $$' | wc -c", 139),
        ("true | cat; exit 5", 5),
        ("sh -c 'exit 3' | cat; true | cat", 3),
        ("sh -c 'exit 3' | cat && true", 3),
        ("true | sh -c 'exit 4'; true", 4),
        ("false | cat; sh -c 'exit 3' 2>&1 |& cat &>/dev/null\ntrue", 3),
        ("for i in 6 0; do (exit $i) | cat; done; true", 6),
        ("(exit 7) | while read a; do echo done; done; true", 7),
        ("f() { (exit 8) | cat; true; }; f", 8),
        ("(exit 3) | cat; true || true", 3),
        ("(exit 3) | cat <<E\na | b; c\nE", 3),
        ("case a in a|b) :;; esac; (exit 3) | cat", 3),
    ],
)
def test_a_stage_that_fails(project, line, status):
    assert f"exit status {status}" in project.call("time", "--set=repeats=1", line, status=1).stderr
    project.call("time", "--set=repeats=1", f"--set=exit_codes=0,{status}", line)


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("false | cat || true", 0),
        ("false | cat || :; false | cat", 1),
        ("false | cat || exit", 1),
        ("true | cat; false | cat && true || true", 0),
        ("for i in 1 2; do false | cat; done || true; true | cat", 0),
    ],
)
def test_a_line_may_excuse_its_pipe(project, line, status):
    project.call("time", "--set=repeats=1", line, status=status)


@pytest.mark.parametrize(
    "start",
    [
        "yes | head -1 && ",
        "if echo a | grep b; then :; fi; ",
        "echo a | grep b && exit 9; ",
        "false && true | cat; ",
        "f() { echo a | grep b; }; f || ",
        "set -eu; IFS=0; true |\n cat # a | b\n",
        "[[ a =~ a|b && $((1 | 2)) == 3 ]] && ",
        """[ "$(echo "a|b;" | cat)" = 'a|b;' ] && x=${PWD//|/;} && echo `echo | cat; :` >|f; """,
        "echo $'\\'|;' \\| \\; | cat & wait; ",
        "true | false; [ ${PIPESTATUS[1]} = 1 ] && ",
    ],
)
def test_a_line_does_what_it_would_at_a_shell(project, start):
    project.call("time", "--set=repeats=1", f"{start}yes | head -1 >made")
    assert (project.folder / "made").read_text() == "y\n"


def test_a_line_goes_on_after_a_stage_has_failed(project):
    project.call("time", "--set=repeats=1", "false | cat || exit; yes | head -1 >made", status=1)
    assert (project.folder / "made").read_text() == "y\n"
