"""Cases that fail, time out or are skipped, and when they are tried again."""

import re

from harness_helpers import (
    logging,
    reporting,
    take_calls,
)
from support import shell


def test_bad_cases_get_no_speedup_and_stop_nothing(project):
    project.configure(
        variants=[
            reporting("base", "kernel_s=0.004 checksum=aa"),
            reporting("wrong", "kernel_s=0.001 checksum=bb"),
            shell("crash", "echo sweepbench: kernel_s=0.001; echo the cause >&2; exit 3"),
            shell("slow", "sleep 60", timeout=0.1),
            shell("absent", "echo first >&2; echo no card here >&2; exit 77"),
            {"name": "missing", "command": ["./nowhere"]},
            reporting("good", "kernel_s=0.002 checksum=aa"),
        ]
    )
    table = project.call("run", status=1).stdout
    rows = project.by_variant()
    assert {name: row["status"] for name, row in rows.items()} == {
        "base": "ok", "wrong": "wrong", "crash": "failed", "slow": "timeout",
        "absent": "skipped", "missing": "failed", "good": "ok",
    }  # fmt: skip
    assert {name for name, row in rows.items() if row["e2e_speedup"]} == {"base", "good"}
    assert float(rows["good"]["kernel_speedup"]) == 2
    assert "no card here" in table and "exit status 3: the cause" in table
    kept = re.search(r"\S*failures/crash\S*\.txt", table).group()
    assert "the cause" in (project.folder / kept).read_text()
    assert {r["status"] for r in project.samples() if r["variant"] == "wrong"} == {"wrong"}
    project.call("run", status=1)


def test_a_skipped_case_is_no_failure_and_is_tried_again(project):
    gate = project.folder / "ready"
    project.configure(variants=[shell("a", "true"), shell("b", f'test -e "{gate}" || exit 77')])
    project.call("run")
    project.call("run")
    assert len(list(project.results.glob("*.jsonl"))) == 1
    gate.touch()
    project.call("run")
    assert [row["status"] for row in project.samples()] == ["ok"] * 4


def test_an_image_too_large_for_memory_fails_that_case_alone(project):
    project.configure(resolutions=[8, 2000000000], iterations=1, variants=["serial"])
    assert "memory" in project.call("run", status=1).stdout
    assert [row["status"] for row in project.summary()] == ["ok", "failed"]


def test_failures_stay_until_retried(project):
    gate = project.folder / "mended"
    answer = f'test -e "{gate}" && echo sweepbench: checksum=a || echo sweepbench: checksum=b'
    project.configure(
        variants=[
            reporting("base", "checksum=a"),
            logging(project, "crash", f'test -e "{gate}"'),
            logging(project, "wrong", answer),
        ]
    )
    project.call("run", status=1)
    assert sorted(take_calls(project)) == ["crash", "wrong", "wrong"]
    gate.touch()
    project.call("run", status=1)
    assert take_calls(project) == []
    assert "failed    crash: exit status 1" in project.call("status").stdout
    project.call("run", "--retry-failed")
    assert sorted(take_calls(project)) == ["crash", "crash", "wrong", "wrong"]
    assert [row["status"] for row in project.samples()] == ["ok"] * 6


def test_a_timeout_skips_larger_problems_at_the_same_tuning_until_it_is_raised(project):
    gate = project.folder / "quick"
    hang = f'[ $1 -lt 2 ] || [ $2 = fast ] || [ -e "{gate}" ] || sleep 60'
    config = {
        "axes": {"n": [3, 2, 1]},
        "tuning": {"mode": ["slow", "fast"]},
        "variants": [logging(project, "v", hang, "{n}", "{mode}")],
    }
    project.configure(timeout=1, **config)
    assert "a smaller problem timed out: v n=2 mode=slow" in project.call("run", status=1).stdout
    assert "v 3 slow" not in take_calls(project)
    assert [row["status"] for row in project.summary()] == ["skipped", "ok", "timeout"] + ["ok"] * 3
    project.call("run", status=1)
    assert take_calls(project) == []
    gate.touch()
    project.configure(timeout=50, **config)
    assert "4 to measure" in project.call("plan").stdout
    project.call("run")
    assert sorted(set(take_calls(project))) == ["v 2 slow", "v 3 slow"]


def test_a_timeout_at_a_small_fraction_skips_no_larger_one(project):
    variant = shell("a", '[ "$1" != 0.001 ] || sleep 100', "{step}")
    project.configure(axes={"step": [0.001, 0.1]}, variants=[variant], timeout=1)
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["timeout", "ok"]


def test_retry_failed_tries_what_a_timeout_had_skipped(project):
    variant = shell("a", '[ "$1" != 1 ] || sleep 100', "{id}")
    project.configure(axes={"id": [1, 2]}, variants=[variant], timeout=1)
    project.call("run", status=1)
    assert [row["status"] for row in project.summary()] == ["timeout", "skipped"]
    project.call("run", "--retry-failed", status=1)
    assert [row["status"] for row in project.summary()] == ["timeout", "ok"]


def test_the_reason_is_the_programs_last_line_or_else_the_telling_notice_of_mpirun(project):
    rule = "-" * 74
    vague = f"{rule}\nPrimary job ended,\nbadly.\n{rule}\n"
    telling = f"{rule}\nNo slots\n  are left.\n{rule}\n"
    reasons = {
        f"no input\n{vague}{telling}": "no input",
        f"{vague}{telling}{vague}": "No slots are left.",
        vague: "Primary job ended, badly.",
        f"a table\n{rule}\nits last row\n": "its last row",
    }
    script = 'printf %s "$1" >&2; exit 1'
    project.configure(variants=[shell(f"v{i}", script, text) for i, text in enumerate(reasons)])
    project.call("run", status=1)
    found = [row["reason"].removeprefix("exit status 1: ") for row in project.summary()]
    assert found == list(reasons.values())


def test_an_error_on_stdout_is_the_reason_if_stderr_has_none(project):
    rule = "-" * 74
    script = 'echo start; echo " ERROR: no such style"; echo bye; printf %s "$1" >&2; exit 1'
    errors = ["", f"{rule}\nA rank exited.\n{rule}\n", "no input\n"]
    project.configure(variants=[shell(f"v{i}", script, text) for i, text in enumerate(errors)])
    project.call("run", status=1)
    found = [row["reason"].removeprefix("exit status 1: ") for row in project.summary()]
    assert found == ["ERROR: no such style", "ERROR: no such style", "no input"]
