"""Scripts go on after a failed step and end with status 0: only those that worked get a time."""

import itertools

from repositories import commit

SHELLS = ("sh", "bash")
CRASHES = ["sh -c 'kill -SEGV $$'", "sh -c 'kill -ABRT $$'"]
# No shell reports these, so only a trace shows them.
QUIET_CRASHES = [
    "(sh -c 'kill -SEGV $$' | cat) 2>/dev/null",
    "(timeout 60 env sh -c 'kill -FPE $$'; true) 2>/dev/null",
    "echo | xargs sh -c 'kill -BUS $$'",
    "sh -c 'kill -ILL $$' & sleep 0.2",
]
BROKEN_STEPS = [
    "no-such-program",
    "./renamed",
    "./renamed | cat",
    "cat <no-such-input",
    "touch plain; ./plain",
    *CRASHES,
    *QUIET_CRASHES,
]
SOUND_STEPS = [
    "true",
    "no-such-program 2>/dev/null || true",
    "sh -c 'kill -KILL $$'",
    "yes | head -1",
    "sleep 60 & kill $!; wait",
    "sh -c 'trap : SEGV; kill -SEGV $$'",
    "rm no-such-output",
    "echo 'cache: entry not found' >&2",
    "echo 'Aborted 3 of 100 transactions' >&2",
    "echo 'old.sh: line 2: solver: command not found'",
]
# What is read from a script, and its status after a missing command and after a crash.
READINGS = [
    ("echo PASSED", {"expect": ["PASSED"]}, "ok", "ok"),
    ("echo took 0.0001", {"metrics": {"kernel": {"regex": r"took (\S+)"}}}, "ok", "failed"),
    ("echo sweepbench: kernel_s=0.0001", {}, "ok", "failed"),
    ("true", {"metrics": {"checksum": {"from": "stdout"}}}, "ok", "failed"),
]


def test_only_a_script_that_did_its_work_gets_a_time(project):
    scripts = [(step, {}, "failed") for step in BROKEN_STEPS]
    scripts += [(step, {}, "ok") for step in SOUND_STEPS]
    for step, keys, after_missing, after_crash in READINGS:
        scripts.append((f"no-such-program; {step}", keys, after_missing))
        scripts += [(f"{crash}; {step}", keys, after_crash) for crash in CRASHES]
        scripts.append((f"{QUIET_CRASHES[0]}; {step}", keys, after_crash))
    variants, truths = [], {}
    for i, (shell, (step, keys, status)) in enumerate(itertools.product(SHELLS, scripts)):
        (project.folder / f"{i}.sh").write_text(f"ulimit -c 0\n{step}\necho finished\n")
        variants.append({"name": f"v{i}", "command": [shell, f"{i}.sh"]} | keys)
        truths[f"v{i}"] = (status, shell, step)
    project.configure(repeats=1, variants=variants, baseline=f"v{len(BROKEN_STEPS)}")
    project.call("run", status=1)
    for row in project.summary():
        assert row["status"] == truths[row["variant"]][0], truths[row["variant"]]


def test_a_revision_whose_program_crashes_under_a_script_is_not_faster(project):
    commit(project.folder, {"bench.sh": "sh solver.sh\necho finished\n", "solver.sh": "true\n"})
    (project.folder / "solver.sh").write_text("ulimit -c 0\nkill -SEGV $$\n")
    done = project.call("time", "--revisions", "HEAD,.", "bash bench.sh", status=1)
    assert "it went on after" in done.stderr and "faster" not in done.stdout
