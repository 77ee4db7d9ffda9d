"""Tracing leaves programs as they are, and says so where it cannot see."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness_helpers import flags, mark_processes, wait_until
from slurm_stand_ins import dry_run, run_task, small_cluster  # noqa: F401
from support import BUILD, Project, library_path, shell

READER = shell("a", 'cat "$1/$2.txt"', "{config_dir}", "{n}")
THREADS = """#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
static void *look(void *path) { for (;;) access(path, F_OK); }
int main(int argc, char **argv) {
    pthread_t thread;
    if (fork() == 0) setsid();
    for (int i = 0; i < 4; i++) pthread_create(&thread, NULL, look, "/");
    fclose(fopen(argv[1], "w"));
    pause();
}
"""


def compile_program(project, text, *options):
    project.write("m.c", text)
    return subprocess.run(["cc", "m.c", "-o", "m", *options], cwd=project.folder).returncode == 0


@pytest.mark.parametrize("end", ["timeout", "interrupt", "kill"])
def test_traced_threads_and_daemons_are_ended(project, end):
    assert compile_program(project, THREADS, "-pthread")
    variant = {"name": "a", "command": ["./m", "{config_dir}/started"]}
    project.configure(timeout=0.2 if end == "timeout" else 600, variants=[variant])
    alive = mark_processes(project)
    process = project.start("run")
    if end != "timeout":
        wait_until((project.folder / "started").exists, "the program")
        process.send_signal(signal.SIGINT if end == "interrupt" else signal.SIGKILL)
    process.communicate(timeout=60)
    wait_until(lambda: not alive(), "the processes to end")
    assert end != "timeout" or project.summary()[0]["status"] == "timeout"


@pytest.mark.parametrize("use", [{"warmups": 1}, {"warmups": 0}, {"prepare": ["./m"]}])
def test_a_program_under_a_sanitizer_is_measured(project, use):
    source = "#include <unistd.h>\nint main(void) { usleep(100000); }"
    if not compile_program(project, source, "-fsanitize=address"):
        pytest.skip("AddressSanitizer is not allowed here")
    project.env["ASAN_OPTIONS"] = ""
    project.configure(repeats=1, variants=[{"name": "a", "command": ["./m"], **use}])
    assert "fails when it is traced" in " ".join(project.call("run").stdout.split())
    assert "files-unknown" in flags(project, "a")


def test_a_long_process_that_fails_when_traced_for_no_visible_reason(project):
    script = "sleep 1; exec grep -q 'TracerPid:.0' /proc/self/status"
    project.configure(repeats=1, variants=[shell("a", script)])
    project.call("run")
    assert "files-unknown" in flags(project, "a")


def test_a_static_program_is_seen(project):
    source = '#include <stdio.h>\nint main(void) { return !fopen("in.txt", "r"); }'
    assert compile_program(project, source, "-static")
    project.write("in.txt", "1")
    project.configure(variants=[{"name": "a", "command": ["./m"], "cwd": "."}])
    project.call("run")
    project.write("in.txt", "2")
    assert "in.txt has changed" in project.call("plan").stdout


def test_ranks_under_srun_are_out_of_sight(project):
    project.configure(
        variants=[{"name": "a", "launcher": ["srun", "-n", "1"], "command": ["true"]}]
    )
    assert "srun has its work done out of sight" in " ".join(project.call("run").stdout.split())
    assert "files-unknown" in flags(project, "a")


def test_submit_sends_just_the_task_whose_file_has_changed(project):
    for n in (1, 2):
        project.write(f"{n}.txt", "old")
    project.configure(axes={"n": [1, 2]}, repeats=1, variants=[READER])
    script = dry_run(project)[0][1]
    for index in (0, 1):
        run_task(project, script, index)
    assert dry_run(project) == []
    project.write("2.txt", "new")
    assert "1 of 2 cases show the last version" in project.call("table").stdout
    (options, script), _ = dry_run(project)
    assert "--array=0-0" in options
    run_task(project, script, 0)
    assert dry_run(project) == []
    project.write("2.txt", "old")
    assert dry_run(project) == []
    assert "old-version" not in project.call("table").stdout


def test_it_needs_no_root():
    user = {"user": 65534, "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        project = Project(Path(name))
        project.folder.chmod(0o777)
        for program in ("sweepbench", "sweep-launcher"):
            shutil.copy(BUILD / program, project.folder)
        env = project.env | {"TMPDIR": name, "LD_LIBRARY_PATH": library_path(f"{name}/lib")}
        if (BUILD / "deps/lib").is_dir():
            shutil.copytree(BUILD / "deps/lib", project.folder / "lib")

        def call(command):
            return subprocess.check_output(["./sweepbench", command], cwd=name, env=env, **user)

        project.write("1.txt", "old")
        project.configure(axes={"n": [1]}, variants=[READER])
        assert b"files-unknown" not in call("run")
        project.write("1.txt", "new")
        assert b"1.txt has changed" in call("plan")


@pytest.mark.parametrize(
    "variant",
    [
        {"cwd": ".", "command": ["sh", "-c", "cd current && cat line"]},
        {"cwd": "current", "command": ["cat", "line"]},
        {
            "build": ["sh", "-c", "(cd {config_dir}/current && cat line) >line"],
            "command": ["cat", "{build_dir}/line"],
        },
    ],
    ids=["cd", "cwd", "build"],
)
def test_a_link_to_a_folder_that_was_entered(project, variant):
    for number in (1, 2):
        project.write(f"v{number}/line", f"sweepbench: kernel_s={number}.0e-6\n")
    project.configure(variants=[{"name": "a", **variant}], repeats=1)
    link = project.folder / "current"
    for number, state in [(1, "1 new"), (2, "current/line has changed"), (1, "1 stored")]:
        link.unlink(missing_ok=True)
        link.symlink_to(f"v{number}")
        assert state in project.call("plan").stdout
        project.call("run")
        assert float(project.summary()[0]["kernel_s"]) == pytest.approx(number * 1e-6)


def test_a_crash_in_a_thread_under_a_pipe_fails_the_case_and_names_the_program(project):
    source = """#include <pthread.h>
        static void *work(void *nothing) { return *(void **)nothing; }
        int main(void) { pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0); }"""
    project.write("solver.c", source)
    subprocess.run(["cc", "-pthread", "solver.c", "-o", "solver"], cwd=project.folder, check=True)
    script, solver = 'ulimit -c 0; ("$1" | cat) 2>/dev/null', "{config_dir}/solver"
    probe = shell("", script, solver)["command"]
    variants = [
        shell("probes", "true", "{build_dir}", build=probe, prepare=probe),
        shell("allowed", script, solver, exit_codes=[0, 139]),
        shell("piped", script, solver),
    ]
    project.configure(variants=variants)
    for _ in range(2):
        assert "after solver was killed by signal 11" in project.call("run", status=1).stderr
        assert [row["status"] for row in project.summary()] == ["ok", "ok", "failed"]


def test_a_crash_is_not_forgotten_when_an_unmet_expect_is_removed(project):
    script = "ulimit -c 0; (sh -c 'kill -SEGV $$' | cat) 2>/dev/null"
    for keys in ({"expect": ["PASSED"]}, {}):
        project.configure(variants=[shell("piped", script, **keys)])
        project.call("run", status=1)
        assert [row["status"] for row in project.summary()] == ["failed"]
