"""`time` compares commands as typed at a shell. The times that are checked are printed ones."""

import csv
import json
import os
import signal
import subprocess

import pytest
from harness_helpers import wait_until
from repositories import commit, git
from support import Project

FEW = ("--set", "repeats=6")
TOOK = ("--kernel", "took (.*)")


@pytest.fixture
def project(tmp_path):
    """Its temporary files are kept apart, where a test can see that none is left."""
    for name in ("here", "temporary"):
        (tmp_path / name).mkdir()
    made = Project(tmp_path / "here")
    made.env["TMPDIR"] = str(tmp_path / "temporary")
    return made


def files_left(project):
    return sorted(os.listdir(project.folder) + os.listdir(project.env["TMPDIR"]))


def rows(project, *arguments, status=0):
    done = project.call("time", "--format", "csv", *arguments, status=status)
    return list(csv.DictReader(done.stdout.splitlines()))


def logged(project):
    return set((project.folder / "log").read_text().splitlines())


def test_it_says_which_is_faster_in_a_few_lines_and_leaves_nothing(project):
    done = project.call("time", *TOOK, "echo took 0.0002000", "echo took 0.0001000")
    assert len(done.stdout.splitlines()) == 6 and done.stderr == ""
    assert "'echo took 0.0001000' is 2.00" in done.stdout
    assert "faster than 'echo took 0.0002000' in the kernel." in done.stdout
    assert files_left(project) == []


def test_a_slower_command_and_an_equal_one_are_called_that(project):
    same = "echo took 0.0001000"
    lines = project.call("time", *FEW, *TOOK, same, "echo took 0.0003000", same).stdout.splitlines()
    assert "takes 3.00" in lines[-2] and "as long as" in lines[-2]
    assert lines[-1].startswith(f"No clear difference in the kernel: '{same} (2)'")


def test_slow_commands_get_an_interval_and_noisy_ones_do_not_go_on_for_long(project):
    """The noise never allows 2%, so only the time that the samples have taken can end it."""
    project.write("noisy", "#!/bin/sh\nsleep 0.25; echo took 0.$(($$ * 37 % 30 + 10))00\n", True)
    [row] = rows(project, *TOOK, "--set", "warmups=0", "./noisy")
    assert row["samples"] == "8" and row["kernel_s_lo"]


@pytest.mark.parametrize(
    "line",
    [
        r"""./note 'a  b' "c 'd'" e\ f '' g"h"i""",
        "./note '{print $1}' {} {x} '{{y}}' a}b {threads}",
        './note "$HOME" ${HOME} ~ no*',
        "echo a b | xargs ./note",
        "./note <note >/dev/null 2>&1 # a remark",
        "N=5 sh -c './note $N'",
        "cd . && ./note $(echo a)",
        "./note a &>/dev/null",
        "./note {1..3} a.{c,h}",
        "for i in {1..3}; do ./note $i; done",
        "yes | head -1 | grep y | wc -l | xargs ./note",
        "./note $(cat <(echo a))",
    ],
)
def test_a_command_gets_the_words_that_a_shell_would_give_it(project, line):
    project.write("note", '#!/bin/sh\necho "$PWD $(printf "<%s>" "$@")" >>log\n', True)
    subprocess.run(["bash", "-c", line], cwd=project.folder, check=True)
    expected = logged(project)
    (project.folder / "log").unlink()
    project.call("time", "--set", "repeats=1", line)
    assert logged(project) == expected


def saved_commands(project, name, *arguments):
    project.call("time", "--save", name, "--set", "repeats=1", *arguments)
    config = json.loads((project.folder / f"{name}.json").read_text())
    return [variant["command"] for variant in config["variants"]]


def test_all_commands_get_a_shell_or_none_does(project):
    assert saved_commands(project, "a", "ls 'a.json'", "true") == [["ls", "a.json"], ["true"]]
    assert saved_commands(project, "b", "true", "ls >list") == [
        ["bash", "-c", "true"],
        ["bash", "-c", "ls >list"],
    ]


def test_a_bare_name_is_the_program_on_the_path_and_not_one_here(project):
    project.write("true", "#!/bin/sh\nexit 3\n", True)
    found = rows(project, "--set", "repeats=1", "true", "./true", status=1)
    assert [row["status"] for row in found] == ["ok", "failed"]


def test_output_goes_down_no_pipe_unless_it_is_read(project):
    script = '#!/bin/sh\nexec 3>&1; readlink /proc/self/fd/3 | cut -d: -f1 >>log; echo "$1"\n'
    project.write("where", script, True)
    project.call("time", *FEW, "./where hello")
    assert (project.folder / "log").read_text().split() == ["pipe"] + 6 * ["/dev/zero"]
    project.call("time", *FEW, "./where hello; true")
    assert (project.folder / "log").read_text().split()[7:] == ["pipe"] + 6 * ["/dev/zero"]
    [row] = rows(project, *FEW, "./where 'sweepbench: kernel_s=0.0001'")
    assert float(row["kernel_s"]) == 0.0001


def test_set_makes_axes_and_gives_keys_of_the_config_and_of_variants(project):
    project.write(
        "note", '#!/bin/sh\necho "$# $* $OMP_NUM_THREADS $OMP_SCHEDULE" >>log; exit 4\n', True
    )
    project.env["OMP_SCHEDULE"] = "guided"
    settings = ["seed=3.10,a b", "threads=1", "exit_codes=0,4", "repeats=2", "prepare=echo p >>log"]
    found = rows(project, *(f"--set={setting}" for setting in settings), "./note {seed}")
    assert [(row["seed"], row["samples"]) for row in found] == [("3.10", "2"), ("a b", "2")]
    assert logged(project) == {"p", "1 3.10 1 guided", "2 a b 1 guided"}


def test_shared_keys_and_a_launcher_leave_the_command_in_this_folder(project):
    project.write("note", '#!/bin/sh\necho "$A $B" >>log\n', True)
    project.call("time", *FEW, '--set=shared={"env": {"A": 1}}', "--set=launcher=env B=2", "./note")
    assert logged(project) == {"1 2"}


def test_many_comparisons_are_a_column(project):
    done = project.call(
        "time", *FEW, *TOOK, "--set=threads=1,2,4,5,8", "echo took 0.000{threads}000"
    )
    heading, _, *lines = done.stdout.splitlines()
    assert "speedup" in heading and len(lines) == 5
    assert " 1.00" in lines[0] and " 0.500" in lines[1]


def test_an_axis_that_one_command_lacks_still_gives_speedups(project):
    commands = ["echo took 0.0004000", "echo took 0.000{n}000"]
    found = rows(project, *FEW, *TOOK, "--set", "n=1,2", *commands)
    assert [float(row["kernel_speedup"]) for row in found] == pytest.approx([1, 4, 2])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("no-such-program x", "not found"),
        ("no-such-program x | wc -c", "not found"),
        ("./missing | wc -c; true", "No such file"),
        ("./missing", "cannot find the program"),
        ("ls no-such-file", "no-such-file"),
        ("echo 'open", "exit status 2"),
    ],
)
def test_a_command_that_fails_says_why_and_the_other_is_measured(project, line, reason):
    done = project.call("time", *FEW, line, "true", status=1)
    assert reason in done.stderr.split("failed: ")[1]
    failed, measured = done.stdout.splitlines()[2:]
    assert failed.endswith("failed") and "[" in measured
    assert files_left(project) == []


@pytest.mark.parametrize("line", ["./job", "./job | cat"])
def test_a_crash_that_a_script_hides_gives_no_figure(project, line):
    project.write("job", "#!/bin/sh\nexec 2>/dev/null; sh -c 'kill -SEGV $$' | cat\n", True)
    done = project.call("time", *FEW, line, "true", status=1)
    assert "killed by signal 11" in done.stderr and done.stdout.splitlines()[2].endswith("failed")


def test_a_shells_complaint_on_stdout_is_only_data(project):
    project.write("log", "/bin/sh: 1: tool: not found\n")
    project.call("time", *FEW, "cat log | cat")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "needs a command"),
        ([" "], "is empty"),
        (["--format", "xml", "true"], "xml"),
        (["--kernel", "took (", "true"], "sweepbench: regex: not a usable"),
        (["--set", "repeat=3", "true"], 'did you mean "repeats"'),
        (["--set", "env=A", "true"], "expected JSON"),
        (["--build", "make", "true"], "needs --revisions"),
        (["--revisions", "main,.", "true"], "--revisions"),
        (["--save", "a/b", "true"], "without /"),
        (["--save", "a", "--budget", "5", "true"], "needs a unit"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(project, arguments, message):
    assert message in project.call("time", *arguments, status=2).stderr
    assert files_left(project) == []


def test_ctrl_c_shows_what_there_is_and_leaves_nothing(project):
    log = project.write("log", "")
    process = project.start("time", "echo >>log; [ $(wc -l <log) -lt 4 ] || sleep 600")
    wait_until(lambda: len(log.read_text()) == 4, "the third sample")
    process.send_signal(signal.SIGINT)
    stdout, stderr = process.communicate(timeout=60)
    assert process.returncode == 130 and stderr == ""
    assert "runs" in stdout and " 2" in stdout.splitlines()[2]
    assert files_left(project) == ["log"]


def test_run_goes_on_from_what_was_saved(project):
    project.write("data", "1")
    project.call("time", "--save", "sweep", *FEW, "--set", "n=1,2", "head -c {n} data", "cat data")
    before = project.samples()
    assert (project.reports / "index.html").exists()
    project.call("run")
    assert project.samples() == before
    project.write("data", "2")
    assert "data has changed" in project.call("plan").stdout


@pytest.mark.parametrize("path", ["mine.json", "results/mine/notes", "reports/mine/index.html"])
def test_save_leaves_the_users_files_alone(project, path):
    file = project.write(path, "mine")
    assert "exists already" in project.call("time", "--save", "mine", "true", status=2).stderr
    assert file.read_text() == "mine" and files_left(project) == [path.split("/")[0]]


def test_an_uncommitted_edit_is_found_from_a_subfolder(project):
    commit(project.folder, {"src/job.in": "echo took 0.0001000\n"})
    project.write("src/job.in", "echo took 0.0003000\n")
    project.folder /= "src"
    arguments = ["time", *FEW, *TOOK, "--revisions", "main,.", "--build", "cp job.in job", "sh job"]
    verdict = project.call(*arguments).stdout.splitlines()[-1]
    assert verdict.startswith("working tree takes 3.00") and "as long as main" in verdict
    assert "1 regression" in project.call(*arguments, "--format", "md").stdout
    assert files_left(project) == ["job.in"]


@pytest.mark.parametrize("ignored", ["build/\n", ""])
def test_an_untracked_build_folder_is_made_in_each_copy(project, ignored):
    commit(project.folder, {"job.in": "echo took 0.0001000\n", ".gitignore": ignored})
    project.write("job.in", "echo took 0.0003000\n")
    project.write("build/job", "echo took 0.0005000\n")
    project.folder /= "build"
    assert microseconds(project, "--build", "cp ../job.in job", "sh job") == [100, 300]


def test_a_revision_with_another_answer_gets_no_speedup(project):
    commit(project.folder, {"job": "echo sweepbench: kernel_s=0.0003000 checksum=1\n"})
    project.write("job", "echo sweepbench: kernel_s=0.0001000 checksum=2\n")
    arguments = ("time", *FEW, "--revisions", "main,.")
    out = project.call(*arguments, "sh job", status=1).stdout
    assert "faster" not in out and "other-answer" in out and "began to give another answer" in out
    out = project.call(*arguments, "--set=n=1,2,3,4", "sh job {n}", status=1).stdout
    assert "speedup" not in out and out.count("other-answer") == 4
    assert "no speedup" in project.call(*arguments, "--format=csv", "sh job", status=1).stderr


def microseconds(project, *arguments):
    found = rows(project, "--set=repeats=1", *TOOK, "--revisions", "main,.", *arguments)
    return [round(1e6 * float(row["kernel_s"])) for row in found]


def test_what_an_earlier_build_left_is_built_again_and_new_files_count(project):
    makefile = (
        "T=1\njob: main.o\n\tcc main.o -o job\nmain.o:\n\tcc -DT=$(T) -c main.c\n"
        "script: main.c\n\techo 'echo took 0.000$(T)000' >script\n"
    )
    source = '#include <stdio.h>\nint main(void) { printf("took 0.000%d000\\n", T); }\n'
    commit(project.folder, {"Makefile": makefile, "main.c": source})
    subprocess.run(["make", "-s", "T=5", "job", "script"], cwd=project.folder, check=True)
    assert microseconds(project, "--build=make", "./job") == [100, 100]
    project.write("Makefile", makefile.replace("T=1", "include new.mk"))
    project.write("new.mk", "T=3\n")
    assert microseconds(project, "--build=make script", "sh script") == [100, 300]


@pytest.fixture
def tool(project):
    """A tracked program that an uncommitted edit has slowed from 100 to 300 microseconds."""
    script = "#!/bin/sh\ncat /dev/null $1; echo took 0.000{}000\n"
    project.write("bin/tool", "", True)
    commit(project.folder, {"bin/tool": script.format(1), "data": ""})
    return project.write("bin/tool", script.format(3))


@pytest.mark.parametrize(
    "line", ["TOOL", "sh TOOL", "TOOL | cat", "tool", "env tool", "tool | cat"]
)
def test_a_program_in_the_repository_is_each_revisions_own(project, tool, line):
    project.env["PATH"] = f"{tool.parent}:{project.env['PATH']}"
    assert microseconds(project, line.replace("TOOL", str(tool))) == [100, 300]


@pytest.mark.parametrize(
    ("build", "words", "reason"),
    [("true", "", "reads no file of the revision"), ("cp bin/tool {}", " data", "build writes")],
)
def test_one_program_outside_is_not_timed_as_two_revisions(project, tool, build, words, reason):
    outside = project.write("../tool", tool.read_text(), True)
    arguments = ["--revisions=main,.", "--build", build.format(outside), f"{outside}{words}"]
    done = project.call("time", *FEW, *arguments, status=1)
    assert reason in done.stderr and "No clear" not in done.stdout


def test_saved_revisions_follow_their_branches(project):
    commit(project.folder, {"job": "echo took 0.0001000\n"})
    git(project.folder, "checkout", "-b", "feat")
    commit(project.folder, {"notes": ""})
    project.call("time", *FEW, *TOOK, "--revisions", "main,feat", "--save", "pr", "sh job")
    commit(project.folder, {"job": "echo took 0.0003000\n"})
    project.call("run", "pr.json")
    assert "1 regression" in project.call("compare", "pr.json", status=1).stdout


def test_one_command_is_compared_across_the_values_of_an_axis(project):
    done = project.call("time", *FEW, *TOOK, "--set", "level=1,3", "echo took 0.000{level}000")
    verdict = done.stdout.splitlines()[-1]
    assert verdict.startswith("level=3 takes 3.00") and "as long as level=1" in verdict


def test_a_spent_budget_is_no_failure(project):
    done = project.call("time", "--budget", "0.3s", "sleep 600")
    assert "not measured" in done.stdout and done.stderr.endswith("the budget is spent\n")


def test_a_placeholder_without_values_is_pointed_out(project):
    """A program that reads {N} as 0 does no work, and seems very fast."""
    commands = "echo {n} ${HOME} {} {1,2}", "echo {N} {threads}"
    said = project.call("time", *FEW, "--quiet", "--set", "n=1", *commands).stderr
    assert [line.split()[1] for line in said.splitlines() if "as typed" in line] == [
        "{N}",
        "{threads}",
    ]
