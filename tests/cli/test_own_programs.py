"""Programs that know nothing of sweepbench, swept from a config alone."""

import json
import re
import shutil
import subprocess

import pytest
from harness_helpers import logging, record_lines, take_calls
from support import BUILD, REPO, shell

TIMED_SOURCE = """#include <stdio.h>
int main(void) { int tile = 16; printf("took %d ms\\n", FACTOR * tile); }
"""


def printing(text, **settings):
    return {"name": "a", "command": ["printf", "%s", text], **settings}


def kernel_times(project):
    return [float(row["kernel_s"]) for row in project.summary()]


@pytest.mark.parametrize(
    ("text", "metric", "seconds"),
    [
        ("Execution time : 1.25 seconds\n", {"regex": "time : ([^ ]+)"}, 1.25),
        ("0.031250", {"regex": "^([0-9.]+)$"}, 0.03125),
        ("Avg time (s)   0.125000E-02\n", {"regex": r"\(s\) +([^ ]+)"}, 0.00125),
        ("t= 0.125000D+01\r\n", {"regex": "t=(.*)$"}, 1.25),
        ("t=250\n", {"regex": "t=(.*)", "unit": "us"}, 0.00025),
        ("t=1\nt=2\nt=4\n", {"regex": "t=(.*)"}, 4),
        ("t=1\nt=2\nt=4\n", {"regex": "t=(.*)", "match": "first"}, 1),
        ("t=1\nt=2\nt=4\n", {"regex": "t=(.*)", "match": "sum", "unit": "ms"}, 0.007),
        ("each 2 ms\n", {"regex": "each (.*) ms", "unit": "ms", "scale": "{iterations}"}, 0.1),
    ],
)
def test_times_as_programs_print_them(project, text, metric, seconds):
    project.configure(iterations=50, variants=[printing(text, metrics={"kernel": metric})])
    project.call("run")
    assert kernel_times(project) == [pytest.approx(seconds)]


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"metrics": {"kernel": {"regex": "absent (.*)"}}}, "kernel: no line of stdout matches"),
        ({"metrics": {"kernel": {"regex": "time (.*)"}}}, "kernel=1,5 is not a finite number"),
        ({"metrics": {"kernel": {"regex": "(.*)", "from": "*.log"}}}, "left no file *.log"),
        ({"expect": ["Validates"]}, "lacks the expected Validates"),
        ({"reject": ["^Fail"]}, "rejected line: Failed check"),
    ],
)
def test_a_program_that_exits_0_can_still_fail(project, settings, reason):
    project.configure(variants=[printing("time 1,5\nFailed check\n", **settings)])
    assert reason in project.call("run", status=1).stdout


def test_metrics_from_stderr_and_stamped_files_and_named_columns(project):
    script = (
        '[ -z "$(ls)" ] && echo rate=7.5 >&2; printf "Total=0.5\\nVALID" >"out-$(date +%N).txt"'
    )
    metrics = {
        "kernel": {"regex": "Total=(.*)", "from": "out-*.txt"},
        "gflops": {"regex": "rate=(.*)", "from": "stderr"},
    }
    project.configure(variants=[shell("a", script, metrics=metrics, expect="^VALID$")])
    project.call("run")
    assert [(row["kernel_s"], row["gflops"]) for row in project.samples()] == [("0.5", "7.5")] * 2


def test_a_checksum_from_a_files_hash_or_from_output(project):
    by_file = {"checksum": {"from": "*.bin"}}
    project.configure(
        variants=[
            shell("base", r"printf 'a\0b' >one.bin", metrics=by_file),
            shell("same", r"printf 'a\0b' >two.bin", metrics=by_file),
            shell("differs", r"printf 'a\0c' >one.bin", metrics=by_file),
            shell("printed", "echo crc 12", metrics={"checksum": {"regex": "crc (.*)"}}),
        ]
    )
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["ok", "ok", "wrong", "wrong"]


def test_mending_a_regex_reads_the_stored_output_again(project):
    def configure(regex, **settings):
        metrics = {"kernel": {"regex": regex, "from": "log"}}
        variant = logging(project, "a", "echo took 3 of 4 >log", metrics=metrics, **settings)
        project.configure(repeats=3, variants=[variant])

    configure("tok ([0-9])")
    project.call("run", status=1)
    assert len(take_calls(project)) == 3
    configure("took ([0-9])")
    project.call("report")
    assert kernel_times(project) == [3]
    configure("of ([0-9])")
    project.call("run")
    assert kernel_times(project) == [4] and project.summary()[0]["samples"] == "3"
    configure("of ([0-9])", reject="took")
    project.call("run", status=1)
    assert take_calls(project) == []


def test_output_that_was_cut_is_measured_again_rather_than_misread(project):
    def configure(rule):
        metrics = {"kernel": {"regex": "^([0-9]+)$", "match": rule}}
        project.configure(keep_output="1K", variants=[shell("a", "seq 1000", metrics=metrics)])

    configure("last")
    project.call("run")
    configure("sum")
    assert "too little of its output was kept" in project.call("plan").stdout
    project.call("run")
    assert kernel_times(project) == [500500]


@pytest.fixture
def built(project):
    """A variant whose FACTOR is a macro and whose tile size is edited in a copy of its source."""
    project.write("timed.c", TIMED_SOURCE)
    project.write("build.sh", f'echo build >>"{project.folder}/calls.log"; cc "$@"\n')
    variant = {
        "name": "a",
        "build_files": {"t.c": {"copy": "timed.c", "replace": {"tile = 16": "tile = {tile}"}}},
        "build": ["sh", "build.sh", "-DFACTOR={factor}", "t.c", "-o", "{build_dir}/t"],
        "sources": ["timed.*"],
        "command": ["{build_dir}/t", "{threads}"],
        "metrics": {"kernel": {"regex": "took (.*) ms", "unit": "ms"}},
    }

    def configure(factors, **changes):
        tuning = {"factor": factors, "tile": 2}
        project.configure(threads=[1, 2], tuning=tuning, variants=[{**variant, **changes}])

    return configure


def test_a_build_is_cached_for_the_values_it_mentions(project, built):
    built([1, 3])
    project.call("plan")
    assert take_calls(project) == []
    project.call("run")
    assert len(take_calls(project)) == 2 and kernel_times(project) == [0.002, 0.006] * 2
    project.call("run", "--set", "threads=3")
    assert take_calls(project) == []
    project.write("timed.c", TIMED_SOURCE.replace("FACTOR *", "FACTOR +"))
    project.call("run")
    assert len(take_calls(project)) == 2 and kernel_times(project) == [0.003, 0.005] * 2


def test_a_failed_build_fails_only_its_cases_with_the_compilers_message(project, built):
    built([1, "oops"])
    assert re.search("the build failed: .*error.*oops", project.call("run", status=1).stdout)
    assert [row["status"] for row in project.summary()] == ["ok", "failed"] * 2
    assert len(take_calls(project)) == 2


def test_text_to_replace_must_be_there(project, built):
    built([1], build_files={"t.c": {"copy": "timed.c", "replace": {"tile = 99": "{tile}"}}})
    assert "does not contain the text to replace" in project.call("run", status=1).stdout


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


def test_init_writes_a_config_that_runs_and_never_overwrites(project):
    project.call("init")
    project.call("run", "--set", "resolutions=16", "--set", "repeats=1", "--only", "serial")
    assert project.by_variant()["serial"]["status"] == "ok"
    assert "exists already" in project.call("init", status=2).stderr


def test_init_around_a_command(project):
    project.write('my "prog"', '#!/bin/sh\ncat "$1"; echo "$2 $3 $OMP_NUM_THREADS"\n', True)
    project.write("input.txt", "read\n")
    project.call("init", "--", './my "prog"', "input.txt", "--n={n}", "{width}")
    project.call("run", "--set", "repeats=1")
    assert "read\n--n=200 500 2\n" in [line["stdout"] for line in record_lines(project, "sample")]


@pytest.mark.parametrize(
    ("example", "program", "output", "seconds"),
    [
        ("babelstream", "omp-stream", "Triad  9000.5  0.004  0.009  0.00625   \n", 0.00625),
        ("babelstream", "omp-stream", "Triad,20,64,8,9000.5,0.004,0.009,6.25e-05\n", 6.25e-5),
        (
            "lulesh",
            "lulesh2.0",
            "Num threads: 1\nRun completed:\n   Final Origin Energy =  2.5e+05\n"
            "Grind time (us/z/c)  =  1.5 (per dom)  (  0.8125 overall)\nFOM   =  12.5 (z/s)\n",
            0.8125,
        ),
        (
            "stream",
            "stream.c",
            "Number of Threads counted = 1\nTriad:   9000.5   0.0625   0.05   0.07\n"
            "Solution Validates\n",
            0.0625,
        ),
    ],
)
def test_the_example_configs_read_their_programs_layout(project, example, program, output, seconds):
    in_c = f"#include <stdio.h>\nint main(void) {{ puts({json.dumps(output)}); }}"
    project.write(program, in_c if program.endswith(".c") else f"#!/bin/sh\necho '{output}'", True)
    shutil.copy(REPO / "configs" / "examples" / f"{example}.json", project.folder / "sweep.json")
    project.call("run", "--set", "threads=1", "--set", "repeats=1")
    assert kernel_times(project) == [seconds] * 2


def test_the_guides_commands_lead_to_a_scaling_chart(project):
    if not shutil.which("gnuplot") and not (BUILD / "deps/bin/gnuplot").exists():
        pytest.skip("gnuplot is not installed")
    guide = (REPO / "docs" / "first-sweep.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", guide, re.S))
    env = {**project.with_charts().env, "PATH": f"{BUILD}:{project.env['PATH']}"}
    subprocess.run(["sh", "-ec", commands], cwd=project.folder, env=env, check=True)
    for chart in re.findall(r"`(reports/\S+\.png)`", guide) or ["the guide names no chart"]:
        assert (project.folder / chart).read_bytes().startswith(b"\x89PNG")
    assert all(row["kernel_speedup"] and row["verified"] == "value" for row in project.summary())
