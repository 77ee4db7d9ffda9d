"""Searches, controls, the record and `export` go by the files that cases read."""

import json

from harness_helpers import record_lines
from input_helpers import (
    CAT,
    COMPILE,
    PRINTS_T,
    line,
    measured,
    stale,
    with_header,
)
from support import shell


def test_a_file_that_one_tuning_of_a_search_reads(project):
    for tile in range(1, 5):
        project.write(f"{tile}.txt", line(10 * tile))
    project.write("job.sh", 'cat "$(dirname "$0")/$1.txt"')
    variant = {"name": "a", "command": ["sh", "job.sh", "{tile}"]}
    project.configure(tuning={"tile": [1, 2, 3, 4]}, variants=[variant])
    project.call("tune", "--quiet")
    project.write("4.txt", line(5))
    project.call("tune", "--quiet")
    assert project.call("export", "--format=header").stdout == "#define tile 4\n"


def test_the_tunings_of_a_compiled_program_share_a_trace(project):
    note = 'int k(void) { fputc(0, fopen(getenv("CALLS"), "a")); return K; }\n#define T k()\n'
    project.write("m.c", "#include <stdio.h>\n#include <stdlib.h>\n" + note + PRINTS_T)
    project.env["CALLS"] = str(project.folder / "calls")
    variant = COMPILE | {"build": [*COMPILE["build"], "-DK={tile}"]}
    project.configure(tuning={"tile": [1, 2, 3, 4, 5]}, variants=[variant])
    project.call("tune", "--quiet")
    assert (project.folder / "calls").stat().st_size <= len(record_lines(project, "sample")) + 2


def test_cases_share_their_files_in_the_record(project):
    with_header(project, COMPILE | {"command": ["{build_dir}/m", "{n}"]})
    config = json.loads((project.folder / "sweep.json").read_text())
    project.configure(**config, axes={"n": [1, 2, 3]})
    project.call("run", "--quiet")
    (record,) = project.results.glob("*.jsonl")
    assert record.read_text().count('/k.h"') == 1
    project.write("k.h", "#define T 1\n")
    assert len(stale(project)) == 3


def test_a_search_goes_by_the_files_too(project):
    project.write("in.txt", line(4))
    variant = shell("a", 'cat "$1/in.txt"', "{config_dir}", "{tile}")
    project.configure(tuning={"tile": [1, 2, 3]}, variants=[variant])
    assert set(measured(project, "tune")) == {4}
    project.write("in.txt", line(1))
    project.call("report")
    assert all("old-version" in row["flags"] for row in project.summary())
    assert set(measured(project, "tune")) == {1}


def test_a_stored_case_whose_file_has_changed_is_no_control(project):
    for n in (1, 2):
        project.write(f"{n}.txt", line(n))
    variant = {"name": "a", "command": ["cat", "{config_dir}/{n}.txt"]}
    project.configure(repeats=12, axes={"n": [1]}, variants=[variant])
    project.call("run", "--quiet")
    project.write("1.txt", line(9))
    project.call("run", "--quiet", "--set", "n=2")
    assert 9e-6 not in [sample["kernel_s"] for sample in record_lines(project, "sample")]


def test_export_gives_back_a_config_that_is_current(project):
    project.write("in.txt", line(4))
    project.configure(resolutions=20, iterations=10, variants=["serial", CAT])
    project.call("run", "--quiet", "--set", "repeats=3")
    project.write("sweep.json", project.call("export", "results/sweep", "--format=config").stdout)
    assert "2 stored, 0 new, 0 stale" in project.call("plan").stdout
    assert "Samples: 6 stored, 0 to" in project.call("plan").stdout
