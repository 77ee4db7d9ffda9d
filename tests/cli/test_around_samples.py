"""prepare, cleanup, cwd, exit_codes and copied folders."""

import pytest
from harness_helpers import logging, record_lines, take_calls
from support import UNTRACED, shell

LOG = {"kernel": {"regex": "took (.*)", "unit": "ns", "from": "log"}}


def hook(project, name, then=""):
    return logging(project, name, then)["command"]


def reason(project, name="a"):
    return project.by_variant()[name]["reason"]


def test_prepare_and_cleanup_surround_each_sample_in_its_folder(project):
    project.write("make_input.sh", 'echo "$N" >input')
    variant = logging(project, "run", 'test "$(cat input)" = 7 && mv input output', env={"N": 7})
    variant |= {"prepare": ["sh", "make_input.sh"], "cleanup": hook(project, "clean", "rm output")}
    project.configure(variants=[variant])
    project.call("run")
    assert take_calls(project) == ["run", "clean"] * 2
    project.write("make_input.sh", "echo 7 >input")
    assert "1 stale" in project.call("plan").stdout


def test_they_are_not_timed(project):
    stamp = f'date +%s.%N >>"{project.folder}/stamps"'
    pause = shell("", f"{stamp}; sleep 0.3; {stamp}")["command"]
    project.configure(
        repeats=1, variants=[shell("a", "true", prepare=pause, cleanup=pause, **UNTRACED)]
    )
    project.call("run")
    _, prepared, cleaning, _ = map(float, (project.folder / "stamps").read_text().split())
    assert float(project.samples()[0]["wall_s"]) < cleaning - prepared


def test_a_forecast_allows_for_them(project):
    pause = ["sleep", "0.1"]
    project.configure(repeats=1, variants=[shell("a", "true", prepare=pause, cleanup=pause)])
    many = ["plan", "--set", "repeats=1000", "--budget", "150s"]
    assert "is enough" not in project.call(*many, "--probe").stdout
    project.call("run")
    assert record_lines(project, "sample")[0]["untimed_s"] >= 0.2
    assert "is enough" not in project.call(*many).stdout


@pytest.mark.parametrize(("key", "calls"), [("prepare", []), ("cleanup", ["a"])])
def test_a_failure_of_either_fails_the_sample(project, key, calls):
    failing = {key: ["sh", "-c", "echo no room >&2; exit 4"]}
    project.configure(repeats=1, variants=[logging(project, "a", **failing)])
    project.call("run", status=1)
    assert f'"{key}" failed: exit status 4: no room' in reason(project)
    assert take_calls(project) == calls


def test_cleanup_follows_a_failure_and_spares_the_users_script(project):
    script = project.write("job.sh", "exit 3")
    variant = {
        "name": "a",
        "command": ["sh", "job.sh"],
        "prepare": ["rm", "-f", "job.sh"],
        **UNTRACED,
    }
    project.configure(repeats=1, variants=[variant | {"cleanup": hook(project, "clean")}])
    project.call("run", status=1)
    assert reason(project) == "exit status 3" and take_calls(project) == ["clean"]
    assert script.exists()


def test_cwd_is_used_and_left_as_it_was(project):
    project.write("case-5/job.sh", 'echo "took $(cat deck)000000" >log')
    variant = {"name": "a", "command": ["sh", "job.sh"], "cwd": "case-{n}", "metrics": LOG}
    project.configure(axes={"n": [5, 6]}, variants=[variant | {"files": {"deck": "0.{n}"}}])
    project.call("run", status=1)
    there, missing = project.summary()
    assert (float(there["kernel_s"]), there["samples"]) == (pytest.approx(0.5e-9), "2")
    assert "cannot find the working folder" in missing["reason"]
    assert {path.name for path in (project.folder / "case-5").iterdir()} == {"job.sh", "log"}
    project.write("case-5/job.sh", "true")
    assert "1 stale" in project.call("plan").stdout


def test_an_earlier_log_in_cwd_is_not_read(project):
    project.write("log", "took 1.000000\n")
    project.configure(variants=[shell("a", "true", cwd=".", metrics=LOG)])
    project.call("run", status=1)
    assert project.by_variant()["a"]["kernel_s"] == ""


@pytest.mark.parametrize("given", ["text", "copy"])
def test_files_in_cwd_count_by_their_source(project, given):
    project.write("run/other", "")
    for seconds in (4, 5):
        text = f"sweepbench: kernel_s={seconds}e-9\n"
        project.write("decks/one", text)
        deck, name = (text, "deck") if given == "text" else ({"copy": "decks"}, "deck/one")
        project.configure(variants=[shell("a", f"cat {name}", cwd="run", files={"deck": deck})])
        assert "changed during the run" not in project.call("run").stderr
        row = project.by_variant()["a"]
        assert float(row["kernel_s"]) == pytest.approx(seconds * 1e-9)
        assert "files-unknown" not in row["flags"]


def test_files_overwrite_nothing_in_cwd(project):
    mine = project.write("deck", "mine")
    project.configure(variants=[shell("a", "true", cwd=".", files={"deck": "theirs"})])
    project.call("run", status=1)
    assert "overwrites nothing" in reason(project) and mine.read_text() == "mine"


def test_cwd_can_be_the_builds_folder(project):
    project.write("prog", "#!/bin/sh\ntest -e built\n", executable=True)
    build = ["cp", "{config_dir}/prog", "built"]
    variant = {"name": "a", "build": build, "cwd": "{build_dir}", "command": ["./built"]}
    project.configure(variants=[variant])
    project.call("run")
    assert project.by_variant()["a"]["status"] == "ok"


def test_exit_codes_judge_new_and_stored_samples(project):
    def status_with(expected, **keys):
        project.configure(repeats=1, variants=[logging(project, "a", "exit 1", **keys)])
        project.call("run", status=expected)
        return project.by_variant()["a"]["status"]

    assert status_with(1) == "failed"
    assert status_with(0, exit_codes=[0, 1]) == "ok"
    assert take_calls(project) == ["a"]
    project.call("run", "--fresh")
    assert project.samples()[-1]["exit_code"] == "1"
    assert status_with(1, exit_codes=2) == "failed"


def test_0_fails_if_it_is_not_listed(project):
    project.configure(variants=[shell("a", "true", exit_codes=1)])
    project.call("run", status=1)
    assert reason(project) == "exit status 0"


def test_a_folder_is_copied_whole_and_is_in_the_key(project):
    project.write("case/deep/.hidden", "1")
    project.write("case/tool", "#!/bin/sh\n", executable=True)
    (project.folder / "case/empty").mkdir()
    script = "test -d in/empty && in/tool && rm in/deep/.hidden"
    project.configure(variants=[shell("a", script, files={"in": {"copy": "case"}})])
    project.call("run")
    (project.folder / "case/deep/.hidden").rename(project.folder / "case/deep/.renamed")
    assert "1 stale" in project.call("plan").stdout
