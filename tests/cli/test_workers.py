"""The teams and CPUs of workers that are not OpenMP's, and work that a sample does not time."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from harness_helpers import flags, record_lines
from support import shell

OWN_THREAD = r"""
#define _GNU_SOURCE
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
static void *show(void *name) {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    printf("%s=%d ", (char *)name, CPU_COUNT(&set));
    return NULL;
}
int main(void) {
#pragma omp parallel
    if (omp_get_thread_num() == 1)
        show("member");
#ifdef OWN
    pthread_t own;
    pthread_create(&own, NULL, show, "own");
    pthread_join(own, NULL);
#endif
}
"""


def printed(project):
    return {line.get("stdout", "").strip() for line in record_lines(project, "sample")}


@pytest.fixture
def two_cpus():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("there is no second CPU")


def compile_c(project, compiler, *options):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    source = project.write("prog.c", OWN_THREAD)
    subprocess.run(
        [compiler, "-fopenmp", "-pthread", *options, source, "-o", project.folder / "prog"],
        check=True,
    )


def test_a_thread_of_the_programs_own_and_its_team_get_all_its_cpus(project, two_cpus):
    compile_c(project, "gcc", "-DOWN")
    variant = {"name": "a", "command": ["./prog", "{threads}"]}
    project.configure(threads=[1, 2], repeats=1, variants=[variant])
    project.call("run")
    assert printed(project) == {"own=1", "member=2 own=2"}


@pytest.mark.parametrize("wrapper", [[], ["env", "A=1"]])
def test_a_plain_openmp_program_has_a_core_for_each_thread(project, wrapper):
    compile_c(project, "gcc")
    project.env["HWLOC_SYNTHETIC"] = "core:4 pu:2"
    command = [*wrapper, "{config_dir}/prog", "{threads}"]
    project.configure(threads=2, variants=[{"name": "a", "command": command}])
    assert "OMP_PLACES='{0,1},{4,5}' " in project.call("try").stdout


@pytest.mark.parametrize("env", [{}, {"OMP_NUM_THREADS": "1"}])
def test_a_pool_gets_its_cpus_after_openmp_is_loaded(project, two_cpus, env):
    project.write(
        "pool.py",
        "import ctypes, multiprocessing, os\n"
        "ctypes.CDLL('libgomp.so.1')\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    print(len(pool.apply(os.sched_getaffinity, [0])))\n",
    )
    variant = {"name": "a", "command": [sys.executable, "pool.py", "{threads}"], "env": env}
    project.configure(threads=[1, 2], repeats=1, warmups=0, variants=[variant])
    project.call("run")
    assert printed(project) == {"1", "2"}


def test_the_axis_overrides_every_exported_team_size_but_not_a_declared_one(project):
    names = ["OPENBLAS", "GOTO", "MKL", "BLIS", "RAYON", "NUMBA", "JULIA"]
    names = [f"{name}_NUM_THREADS" for name in names] + ["GOMAXPROCS"]
    project.env.update(dict.fromkeys(names, "7"))
    show = "echo " + " ".join(f"${name}" for name in names[4:])
    show += "".join(f" $(printenv {name} || echo $OMP_NUM_THREADS)" for name in names[:4])
    variants = [
        shell("axis", show, "{threads}"),
        shell("declared", show, "{threads}", env={"MKL_NUM_THREADS": "5", "GOMAXPROCS": "6"}),
        shell("serial", show),
    ]
    project.configure(threads=3, repeats=1, variants=variants)
    project.call("run")
    assert printed(project) == {"3 3 3 3 3 3 3 3", "3 3 3 6 3 3 5 3", "7 7 7 7 7 7 7 7"}


def test_an_exported_team_size_holds_without_the_axis_and_is_recorded(project):
    variants = [shell("serial", "echo $OMP_NUM_THREADS"), shell("team", "true", "{threads}")]
    project.configure(threads=2, repeats=1, variants=variants)
    project.env["OMP_NUM_THREADS"] = "1"
    project.call("run")
    assert "1" in printed(project)
    assert record_lines(project, "run")[0]["machine"]["facts"]["exported OMP_NUM_THREADS"] == "1"
    project.env["OMP_NUM_THREADS"] = "4"
    assert "1 stored, 0 new, 1 stale" in project.call("plan").stdout


def test_more_threads_than_were_given_are_flagged(project):
    spin = "timeout 1.5 sh -c 'for i in 1 2 3 4 5; do while :; do :; done & done; wait'; true"
    variants = [
        shell("serial", "echo sweepbench: threads=2"),
        shell("reports", "echo sweepbench: threads=2", "{threads}"),
        shell("obeys", "echo sweepbench: threads=1", "{threads}"),
        shell("runs", spin, "{threads}", leftovers="kill"),
    ]
    project.configure(threads=1, repeats=1, warmups=0, variants=variants)
    project.call("run")
    flagged = {name for name in project.by_variant() if "large-team" in flags(project, name)}
    assert flagged == {"serial", "reports", "runs"}


def test_brief_work_cannot_hide_in_the_time_that_helpers_get_to_end(project):
    project.configure(repeats=3, variants=[shell("forgets", "sleep 0.14 &")])
    project.call("run", status=1)
    assert "sleep 0.14" in project.by_variant()["forgets"]["reason"]


def test_work_that_outlives_the_command_fails_it_unless_it_is_declared_harmless(project):
    helper = "mkfifo pipe; cat pipe & exec 3>pipe"
    variants = [
        shell("serial", "true"),
        shell("forgets", "sleep 30 & setsid sleep 31 & sleep 0.2"),
        shell("helper", helper),
        shell("kills", "sleep 30 &", leftovers="kill"),
    ]
    project.configure(repeats=1, warmups=0, variants=variants)
    project.call("run", status=1)
    rows = project.by_variant()
    assert [row["status"] for row in rows.values()] == ["ok", "failed", "ok", "ok"]
    assert rows["forgets"]["e2e_speedup"] == ""
    assert set(re.findall("`(.*?)`", rows["forgets"]["reason"])) == {"sleep 30", "sleep 31"}

    variants[1]["leftovers"] = "kill"
    project.configure(repeats=1, warmups=0, variants=variants)
    project.call("run")
    assert project.by_variant()["forgets"]["status"] == "ok"


def test_a_log_that_is_appended_to_gives_only_the_samples_own_lines(project):
    (project.folder / "run").mkdir()
    metrics = {"kernel": {"regex": r"time=(\S+)", "from": "log", "match": "sum"}}
    variants = [
        shell(name, script, cwd="run", metrics=metrics)
        for name, script in [
            ("appends", "echo time=0.000400 >> log"),
            ("rewrites", "echo time=0.000100 > log"),
            ("rewrites-more", "(echo time=0.000100; echo time=0.000200) > log"),
        ]
    ]
    project.configure(repeats=8, variants=variants)
    project.call("run")
    times = [round(line["kernel_s"], 6) for line in record_lines(project, "sample")]
    assert sorted(times) == [0.0001] * 8 + [0.0003] * 8 + [0.0004] * 8


@pytest.mark.parametrize("edit", ["", "sleep 0.05; echo edited > in.txt;"])
def test_files_that_a_killed_run_left_in_cwd_do_not_stop_the_next(project, edit):
    (project.folder / "run").mkdir()
    harness = "$(cut -d' ' -f4 /proc/$PPID/stat)"
    script = f"cat in.txt; [ -e ../once ] && exit; touch ../once; {edit} kill -9 {harness}"
    project.configure(repeats=1, variants=[shell("a", script, cwd="run", files={"in.txt": "x"})])
    project.call("run", status=-9)
    project.call("run")
    assert printed(project) == {"x"}
    left = [path.read_text() for path in (project.folder / "run").iterdir()]
    assert left == (["edited\n"] if edit else [])


def test_builds_that_come_out_the_same_are_flagged_and_said_in_the_summary(project):
    def built(name, text, *arguments):
        script = f"echo 'echo {text}' > prog; echo {{tile}} > build.log"
        command = ["sh", "{build_dir}/prog", *arguments]
        return {"name": name, "build": ["sh", "-c", script], "command": command}

    variants = [built("same", "a"), built("other", "b{tile}"), built("told", "c", "{tile}")]
    project.configure(tuning={"tile": [1]}, repeats=1, variants=variants)
    project.call("run")
    project.configure(tuning={"tile": [1, 2]}, repeats=1, variants=variants)
    project.call("run")
    flagged = [row["variant"] for row in project.summary() if "same-program" in row["flags"]]
    assert flagged == ["same", "same"]
    assert "Same program for 2 cases" in (project.reports / "index.html").read_text()


def made_in_place(name, switch, *arguments, program="prog", **keys):
    script = f"make -sC {{config_dir}} {switch} && cp {{config_dir}}/prog {{config_dir}}/other ."
    command = ["sh", "{build_dir}/" + program, *arguments]
    return {"name": name, "build": ["sh", "-c", script], "command": command, **keys}


TEAM = {"OMP_NUM_THREADS": "{threads}"}


@pytest.mark.parametrize(
    ("variants", "flagged"),
    [
        ([made_in_place("omp", "OMP=1", env=TEAM), made_in_place("serial", "")], 3),
        ([made_in_place("serial", ""), made_in_place("omp", "OMP=1", "{threads}")], 3),
        ([made_in_place("built-in", "OMP={threads}")], 2),
        ([made_in_place("flags", "", env={"CFLAGS": "-DTEAM={threads}"})], 2),
        ([made_in_place("a", "", env={"MODE": "a"}), made_in_place("b", "", env=TEAM)], 0),
        ([made_in_place("a", "prog"), made_in_place("b", "other", program="other")], 0),
    ],
)
def test_the_same_program_is_flagged_however_it_is_run(project, variants, flagged):
    (project.folder / "Makefile").write_text(
        "prog other:\n\techo ': $(OMP) $(CFLAGS)' >prog; echo true >other\n"
    )
    project.configure(threads=[1, 2], repeats=1, variants=variants)
    project.call("run")
    assert sum("same-program" in row["flags"] for row in project.summary()) == flagged


def test_a_program_that_finds_its_work_done_is_flagged_and_said_in_the_summary(project):
    done = project.folder / "done"
    variants = [shell("plain", "true"), shell("skips", f"[ -e {done} ] || sleep 1.5; touch {done}")]
    project.configure(repeats=3, variants=variants)
    project.call("run")
    assert "first-run-differs" in flags(project, "skips")
    assert "first-run-differs" not in flags(project, "plain")
    assert "Work may be skipped for 1 case" in (project.reports / "index.html").read_text()


@pytest.mark.parametrize(
    ("busy", "stale"),
    [
        (lambda threads: threads, 0),
        (lambda threads: 0.001, 0),
        (lambda threads: 1, 2),
        (lambda threads: 4, 2),
    ],
    ids=["scaled", "slept", "pinned", "took every CPU"],
)
def test_teams_of_0_2_0_are_stale_only_if_their_cpu_time_shows_a_fault(project, busy, stale):
    project.env["HWLOC_SYNTHETIC"] = "core:4 pu:1"
    variants = [shell("serial", "true"), shell("team", "true", "{threads}")]
    project.configure(threads=[1, 4], repeats=1, variants=variants)
    project.call("run")
    (path,) = project.results.glob("*.jsonl")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    threads = {
        line["key"]: int(line["values"].get("threads", 1)) for line in lines if "identity" in line
    }
    lines[0]["version"] = "0.2.0"
    for line in lines:
        if line["type"] == "sample":
            line.update(wall_s=1, e2e_s=1, user_s=busy(threads[line["key"]]), sys_s=0)
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    assert f"{3 - stale} stored, 0 new, {stale} stale" in project.call("plan").stdout
