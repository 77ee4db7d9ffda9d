"""Programs that know nothing of sweepbench, swept from a config alone."""

from harness_helpers import (
    record_lines,
)
from support import shell


def test_input_files_stdin_stack_and_a_launcher(project):
    project.write("deck.in", "cells = {n} {{kept}}\n")
    project.write("data/fixed.txt", "from stdin\n")
    project.write("prog", "#!/bin/sh\ncat in/deck short -; ulimit -s; echo $RANKS\n", True)
    variant = {
        "name": "a",
        "launcher": ["env", "RANKS={ranks}"],
        "command": ["./prog"],
        "files": {"in/deck": {"template": "deck.in"}, "short": "{n}\n"},
        "stdin": "data/fixed.txt",
        "stack": "4M",
    }
    project.configure(axes={"n": 5}, tuning={"ranks": 3}, scaling_axis="ranks", variants=[variant])
    project.call("run")
    assert (
        record_lines(project, "sample")[0]["stdout"] == "cells = 5 {kept}\n5\nfrom stdin\n4096\n3\n"
    )
    (project.folder / "deck.in").unlink()
    project.call("table", "results/sweep")


def test_a_value_stays_one_literal_argument(project):
    value = "a b; $(touch hacked) `x` '\" {n} *"
    project.write("prog", '#!/bin/sh\nprintf "%s|" "$@"\n', executable=True)
    project.configure(
        axes={"n": value}, variants=[{"name": "a", "command": ["env", "./prog", "{n}", ""]}]
    )
    project.call("run")
    assert record_lines(project, "sample")[0]["stdout"] == f"{value}||"


def test_try_shows_what_was_read_and_stores_nothing(project):
    def timed(name, regex):
        return shell(
            name, "echo header; echo time: $1", "{n}", metrics={"kernel": {"regex": regex}}
        )

    project.configure(
        axes={"n": [7, 2]}, variants=[timed("hit", "time: (.*)"), timed("miss", "x(y)")]
    )
    hit, miss = project.call("try", status=1).stdout.split("miss n=2\n")
    assert "sh 2\n" in hit and "matched  kernel: time: 2" in hit and "kernel_s=2\n" in hit
    assert "no line of stdout matches x(y)" in miss and "| header\n    | time: 2" in miss
    assert [path.name for path in project.folder.iterdir()] == ["sweep.json"]
