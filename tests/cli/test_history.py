"""Three revisions or more: the steps of a history, and `bisect`."""

import html
import re
import shutil
import signal
from collections import Counter

import pytest
from harness_helpers import record_lines, wait_until
from repositories import commit, git
from support import UNTRACED, Project, read_csv

SUBJECT = '=Use <b>"fast"</b> `touch stolen` $(touch stolen) @paths_too'
NO_WORSE = "The last revision is not worse than the first"
BUILD = 'git rev-parse HEAD >>"$BUILD_LOG" && sh -n solver.sh'


def add_commits(project, factors, answer=42):
    """Each factor is what a commit takes on two threads; None is one that does not build."""
    hashes = []
    for factor in factors:
        line = f"sweepbench: kernel_s=0.000$(($1 > 1 ? {factor} : 200))000000 checksum={answer}"
        script = f'eval "$BEFORE"; echo {line}\n' if factor else "(\n"
        subject = SUBJECT if factor == 110 else f"Take {factor}"
        hashes.append(commit(project.folder, {"solver.sh": script}, subject))
    return hashes


def set_up(project, factors):
    hashes = add_commits(project, factors)
    git(project.folder, "tag", "first", hashes[0])
    project.env["BUILD_LOG"] = str(project.folder / "builds.log")
    command = ["sh", "{source_dir}/solver.sh", "{threads}"]
    variant = {"name": "solver", "build": ["sh", "-c", BUILD], "command": command, **UNTRACED}
    project.configure(revisions="first..main", threads=[1, 2], variants=[variant], repeats=4)
    return hashes


def builds(project):
    return Counter((project.folder / "builds.log").read_text().split())


def test_a_history_names_its_steps_and_needs_only_its_results(project, tmp_path_factory):
    hashes = set_up(project, [100, 100, None, 100, 110, 110, 101, 102])
    said = project.call("run").stderr
    assert f"Passed over, for failing to build or run: {hashes[2][:8]} (Take None)" in said
    assert builds(project) == Counter(hashes)

    laptop = Project(tmp_path_factory.mktemp("laptop")).with_charts()
    shutil.copytree(project.results, laptop.results, ignore=shutil.ignore_patterns(".builds"))
    laptop.call("report", "results/sweep")
    loss, gain = read_csv(laptop.reports / "changes.csv")
    assert ",".join(loss).startswith("revision,subject,variant,threads,ratio,ratio_lo,ratio_hi")
    assert (loss["revision"], loss["subject"], loss["threads"]) == (hashes[4], f"'{SUBJECT}", "2")
    assert float(loss["ratio"]) == 1.1
    assert gain["revision"] == hashes[6] and float(gain["ratio_hi"]) < 1
    page = html.unescape(text := (laptop.reports / "index.html").read_text())
    assert f"At {hashes[4][:8]} ({SUBJECT}), solver on 2 threads takes 1.10" in page
    assert "<b>&quot;fast" not in text and '<b>"fast' not in text and "Tuning matters" not in page
    assert f"{hashes[4][:8]} +10%" in (laptop.reports / "history.svg").read_text()
    assert not list(laptop.folder.rglob("stolen"))


def test_a_gain_that_comes_with_another_answer_is_marked_wherever_it_is_shown(project):
    set_up(project.with_charts(), [400, 400])
    wrong, sound = add_commits(project, [200, 100], answer=43)
    said = project.call("run").stderr
    assert re.search(rf"At {wrong[:8]} .* faster .* Its answer differs too", said)
    steps = read_csv(project.reports / "changes.csv")
    marked = {row["revision"]: "other-answer" in row["flags"] for row in steps}
    assert marked == {wrong: True, sound: False}
    assert (project.reports / "index.html").read_text().count(">other-answer") == 1
    assert f"{wrong[:8]} new answer" in (project.reports / "history.svg").read_text()


def test_the_commit_after_a_broken_one_is_not_given_its_step(project):
    hashes = set_up(project.with_charts(), [100, None, 200])
    project.call("run")
    (step,) = read_csv(project.reports / "changes.csv")
    assert (step["revision"], step["subject"]) == (hashes[2], "between first and main")
    assert "up to main +100%" in (project.reports / "history.svg").read_text()


def test_new_commits_alone_are_measured_and_linked_by_controls(project):
    old = set_up(project, [100, None, 100])
    assert "No step of 2% or more was found in 3 revisions" in project.call("run").stderr
    before = len(record_lines(project, "sample"))
    new = add_commits(project, [100, 100], answer=43)
    said = project.call("run").stderr
    roles = Counter(line.get("role") for line in record_lines(project, "sample")[before:])
    assert roles[None] == 2 * 2 * 4 and roles["control"] > 0
    assert builds(project) == Counter(old + new)
    assert f"At {new[0][:8]} (Take 100), solver on 1 thread began to give another answer" in said


def test_bisect_finds_a_loss_on_one_thread_count_with_few_builds(project):
    hashes = set_up(project, [100] * 15 + [None, None] + [100] * 4 + [110] * 11)
    out = project.call("bisect", status=1).stdout.splitlines()
    assert out[0] == f"{hashes[21]} {SUBJECT}"
    assert out[1].startswith(f"solver (threads=2): at {hashes[21][:8]} it takes 1.10")
    assert hashes[15][:8] in out[2] or hashes[16][:8] in out[2]
    assert "a loss is not ruled out in 1 more case" in out[3]
    assert len(builds(project)) <= 9 and set(builds(project).values()) == {1}
    assert [row["revision"] for row in read_csv(project.reports / "changes.csv")] == [hashes[21]]
    for narrower in (("--set", "threads=1"), ("--threshold", "20%")):
        assert project.call("bisect", *narrower).stdout.startswith(NO_WORSE)


def test_bisect_goes_on_after_an_interrupt_and_owns_up_to_broken_suspects(project):
    hashes = set_up(project, [100, 100, 100, None, 110, 110])
    project.env["BEFORE"] = (
        'echo >>"$BUILD_LOG.calls"; [ $(wc -l <"$BUILD_LOG.calls") -lt 12 ] || sleep 60'
    )
    process = project.start("bisect")
    calls = project.folder / "builds.log.calls"
    wait_until(lambda: calls.exists() and len(calls.read_text()) == 12, "the twelfth sample")
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130
    project.env["BEFORE"] = ""
    out = project.call("bisect", status=1).stdout
    assert out.startswith(hashes[4]) and "may also be in the 1 revision between them" in out
    pairs = [line for line in record_lines(project, "sample") if line.get("role") == "pair"]
    project.call("bisect", status=1)
    assert [line for line in record_lines(project, "sample") if line.get("role") == "pair"] == pairs
    assert set(builds(project).values()) == {1}


def test_no_sample_is_in_two_pairs(project):
    set_up(project, [100, 110])
    told = project.call("bisect", status=1).stdout
    (path,) = project.results.glob("*.jsonl")
    path.write_text(re.sub(r'"round":\d+', '"round":1', path.read_text()))
    assert re.search(r"in \d+ pairs", told)
    assert project.call("bisect", status=1).stdout == told


def test_bisect_needs_a_range_that_runs(project):
    set_up(project, [None, None])
    assert "two commits or more" in project.call("bisect", "--revisions", "main", status=2).stderr
    assert "Too little could be measured" in project.call("bisect", status=3).stdout


def test_bisect_does_not_clear_a_range_whose_start_is_broken(project):
    set_up(project, [None, 200, 200])
    assert project.call("bisect", status=3).stdout.startswith("Too little could be measured")


@pytest.mark.parametrize("last", [100, 150])
def test_bisect_names_the_commit_that_changed_the_answer_after_any_loss(project, last):
    hashes = set_up(project, [100] * 3) + add_commits(project, [100] * 9 + [last] * 2, answer=43)
    out = project.call("bisect", status=1).stdout
    blamed = re.findall(r"^[0-9a-f]{40}", out, re.MULTILINE)
    assert blamed == [hashes[12]] * (last > 100) + [hashes[3]] and out.startswith(blamed[0])
    assert f"at {hashes[3][:8]} it gives another answer than at {hashes[2][:8]}" in out


def test_a_noisy_history_says_what_it_could_not_show(project):
    set_up(project, [100, 120] * 6)
    assert "Noise may hide steps below" in project.call("run", "--set", "threads=2").stderr


def commit_scripts(project, scripts, **settings):
    """Each script is one commit's whole program. It gets the threads and an input's path."""
    hashes = [
        commit(project.folder, {"solver.sh": f"{script} # {number}\n"}, f"Commit {number}")
        for number, script in enumerate(scripts)
    ]
    command = ["sh", "{source_dir}/solver.sh", "{threads}", "{config_dir}/input"]
    variants = [{"name": "solver", "command": command}]
    settings = {"revisions": f"{hashes[0]}..main", "threads": [1], "repeats": 4, **settings}
    project.configure(variants=variants, **settings)
    return hashes


def taking(microseconds):
    return f"echo sweepbench: kernel_s=0.000{microseconds}000000"


def test_bisect_counts_only_what_was_measured_on_the_present_input(project):
    times = [(100, 100, 100)] * 2 + [(100, 120, 100)] * 2 + [(100, 120, 150)] * 2
    hashes = commit_scripts(
        project,
        [f'read n <"$2"; set {a} {b} {c}; shift $n; {taking("${1}")}' for a, b, c in times],
    )
    for number, culprit, *options in [(0, None), (1, 2), (0, None), (2, 4), (2, 4, "--fresh")]:
        (project.folder / "input").write_text(f"{number}\n")
        out = project.call("bisect", *options, status=1 if culprit else 0).stdout
        assert out.startswith(hashes[culprit] if culprit else NO_WORSE)
        named = [row["revision"] for row in read_csv(project.reports / "changes.csv")]
        assert named == ([hashes[culprit]] if culprit else [])


@pytest.mark.parametrize(
    "good, bad, fault, threads",
    [(1, 1, "exit 1", [1]), (5, 4, "exit 1", [1]), (2, 3, "[ $1 = 1 ] || exit 1", [1, 2])],
)
def test_bisect_names_the_first_commit_that_breaks(project, good, bad, fault, threads):
    scripts = [taking(100)] * good + [f"{fault}; {taking(100)}"] * bad
    hashes = commit_scripts(project, scripts, threads=threads)
    for _ in range(2):
        out = project.call("bisect", status=1).stdout
        assert out.startswith(f"{hashes[good]} Commit {good}\n") and "(failed: " in out


def crashing(when):
    """A script that crashes if the count of all runs so far, n, meets the condition."""
    return f'echo >>"$2"; n=$(wc -l <"$2"); [ $(({when})) = 0 ] || exit 9; {taking(100)}'


@pytest.mark.parametrize("phase", [1, 3, 7])
def test_bisect_blames_no_commit_for_a_crash_that_all_have(project, phase):
    commit_scripts(project, [crashing(f"n % 11 == {phase} || n % 11 == 2")] * 8)
    out = project.call("bisect", status=3).stdout
    assert out.startswith("Too little could be measured")


def test_bisect_finds_the_commit_that_began_to_crash_now_and_then(project):
    hashes = commit_scripts(project, [taking(100)] * 3 + [crashing("n % 7 < 2")] * 5)
    assert project.call("bisect", status=1).stdout.startswith(hashes[3])


def test_bisect_blames_no_commit_for_a_lone_crash(project):
    commit_scripts(project, [taking(100)] * 2 + [crashing("n == 4")], max_repeats=30)
    out = project.call("bisect", status=1).stdout
    assert out.startswith("No commit is confirmed: 1 failure in 30 runs")
    assert project.call("bisect", "--retry-failed").stdout.startswith(NO_WORSE)


def answering(answer):
    """A script whose answer on several threads is this expression of the count of all runs, n."""
    return f'echo >>"$2"; n=$(wc -l <"$2"); {taking(100)} checksum=$(($1 > 1 ? {answer} : 0))'


@pytest.mark.parametrize("threads", [[1, 2], [1, 2, 4]])
@pytest.mark.parametrize("wrong", ["$1", "n % 5 < 3"])
def test_bisect_names_the_first_commit_with_a_wrong_answer(project, wrong, threads):
    hashes = commit_scripts(project, [answering(0)] * 2 + [answering(wrong)] * 7, threads=threads)
    out = project.call("bisect", status=1).stdout
    assert out.startswith(f"{hashes[2]} Commit 2\n") and "(wrong: " in out


def test_a_loss_that_came_in_steps_below_the_threshold_is_told(project):
    commit_scripts(project, [taking(time) for time in range(400, 455, 5)])
    out = project.call("bisect", status=1).stdout
    assert out.startswith("The last revision is worse") and "takes 1.13×" in out
    assert "At main, solver takes 1.1" in project.call("run").stderr


def test_the_steps_of_a_stale_history_are_flagged(project):
    project.write("input", "")
    commit_scripts(project, [f'cat "$2"; {taking(time)}' for time in (100, 100, 200)])
    project.call("run")
    project.write("input", "more\n")
    project.call("report")
    (step,) = read_csv(project.reports / "changes.csv")
    assert "old-version" in step["flags"]


@pytest.mark.parametrize("last, culprit", [(100, None), (125, 4)])
def test_bisect_blames_no_step_of_a_history_that_was_undone(project, last, culprit):
    hashes = commit_scripts(project, [taking(time) for time in (100, 200, 200, 100, last)])
    project.call("run")
    out = project.call("bisect", status=1 if culprit else 0).stdout
    assert out.startswith(hashes[culprit] if culprit else NO_WORSE)


def scattered(microseconds):
    """A script whose time is off by up to 0.5%, by the count of all runs so far."""
    nanoseconds = f"{microseconds} * (995 + n * n % 1009 % 11)"
    return f'echo >>"$2"; n=$(wc -l <"$2"); echo sweepbench: kernel_s=$(({nanoseconds}))e-9'


def test_bisect_looks_past_a_step_that_is_known_to_be_undone(project):
    commit_scripts(project, [scattered(time) for time in (100, 150, 150, 100, 100)], max_repeats=12)
    project.call("run")
    before = len(record_lines(project, "sample"))
    slow = commit(project.folder, {"solver.sh": scattered(130)})
    commit(project.folder, {})
    assert project.call("bisect", status=1).stdout.startswith(slow)
    assert len(record_lines(project, "sample")) - before < 100


def test_bisect_lets_go_of_a_commit_that_it_found_once_that_is_mended(project):
    hashes = commit_scripts(project, [taking(time) for time in (100, 100, 150, 150)])
    assert project.call("bisect", status=1).stdout.startswith(hashes[2])
    for time in (100, 100):
        commit(project.folder, {"solver.sh": taking(time)})
    assert project.call("bisect").stdout.startswith(NO_WORSE)
    slow = commit(project.folder, {"solver.sh": taking(150)})
    commit(project.folder, {})
    assert project.call("bisect", status=1).stdout.startswith(slow)


def test_the_pairs_of_earlier_nights_do_not_end_a_new_search(project):
    commit_scripts(project, [taking(100)])
    for _ in range(20):
        commit(project.folder, {})
        assert project.call("bisect", "--quiet").stdout.startswith(NO_WORSE)
    slow = commit(project.folder, {"solver.sh": taking(130)})
    commit(project.folder, {})
    assert project.call("bisect", status=1).stdout.startswith(slow)


def test_bisect_does_not_clear_the_commits_between_two_ends(project):
    commit_scripts(project, [taking(time) for time in (200, 100, 140)])
    out = project.call("bisect").stdout
    assert out.startswith(NO_WORSE) and "No commit" not in out and "may be hidden" in out


def test_bisect_blames_no_change_of_answer_that_was_undone(project):
    scripts = [f"{taking(100)} checksum={answer}" for answer in (1, 2, 1, 3, 3)]
    hashes = commit_scripts(project, scripts)
    project.call("run")
    assert project.call("bisect", status=1).stdout.startswith(hashes[3])


@pytest.mark.parametrize("last, said", [(125, "may have undone"), (250, "added to"), (200, None)])
def test_bisect_says_when_its_commit_is_not_the_whole_change(project, last, said):
    hashes = commit_scripts(project, [taking(time) for time in (100, 200, 200, 200, 200, last)])
    out = project.call("bisect", status=1).stdout
    assert out.startswith(hashes[1])
    assert f"But at main it takes {last / 100}" in out and said in out if said else "But" not in out


def test_bisect_names_the_first_timeout_and_passes_over_a_crash(project):
    hashes = commit_scripts(project, [taking(100), "exit 1", "exec sleep 60"], timeout="2s")
    out = project.call("bisect", status=1).stdout
    assert out.startswith(hashes[2]) and "(timeout: " in out and "1 revision between" in out


def test_a_commit_between_listed_revisions_is_found_and_no_other_blamed(project):
    hashes = commit_scripts(project, [taking(100)] * 2 + [taking(130)] * 4, revisions=["v1", "v2"])
    git(project.folder, "tag", "v1", hashes[0])
    git(project.folder, "tag", "v2", hashes[4])
    said = project.call("run", "--revisions", "v1,v2,main").stderr
    assert "Between v1 and v2, solver takes 1.30" in said and "Commit" not in said
    (step,) = read_csv(project.reports / "changes.csv")
    assert step["subject"] == "between v1 and v2"
    table = project.call("table", "results/sweep", "--columns", "revision").stdout
    assert "v2" in table and hashes[4] not in table
    for revisions in ("v1,v2", "v1,."):
        assert project.call("bisect", "--revisions", revisions, status=1).stdout.startswith(
            hashes[2]
        )


def test_a_history_goes_by_one_measure_when_a_commit_adds_a_timer(project):
    hashes = commit_scripts(project, ["true", taking(100), f"{taking(100)}; sleep 0.2"], repeats=3)
    project.call("run")
    steps = {row["revision"]: row["measure"] for row in read_csv(project.reports / "changes.csv")}
    assert steps[hashes[2]] == "end-to-end"


@pytest.mark.parametrize("controls", [True, False])
def test_the_chart_of_a_history_leaves_out_the_shift_between_nights(project, controls):
    def add(factor):
        script = f"echo sweepbench: kernel_s=$(({factor} * SLOW))000e-9 # {len(hashes)}\n"
        hashes.append(commit(project.folder, {"solver.sh": script}))

    hashes = commit_scripts(project, ["echo sweepbench: kernel_s=$((10 * SLOW))000e-9"] * 3)
    for slowness, factors in (("10", []), ("15", [10, 20])):
        for factor in factors:
            add(factor)
        project.env["SLOW"] = slowness
        said = project.call("run", "--set", f"controls={str(controls).lower()}").stderr
    lines = (project.reports / "history.dat").read_text().splitlines()
    drawn = [float(line.split()[1]) if line else "gap" for line in lines if line[:1] != "#"]
    assert drawn == ([100, 100, 100, 100, 200] if controls else [100, 100, 100, "gap", 150, 300])
    assert ("speed differed between runs" in said) == controls


def test_the_same_program_is_no_news_in_a_history_but_for_the_working_tree(project):
    hashes = [commit(project.folder, {"notes.log": str(number)}) for number in range(3)]
    (project.folder / ".git/info/exclude").write_text("*\n")
    build = ["sh", "-c", "echo true >prog"]
    variant = {"name": "p", "build": build, "command": ["sh", "{source_dir}/prog"]}
    for revisions, flagged in ((hashes, 0), (hashes[1:], 2), ([*hashes, "."], 2)):
        project.configure(revisions=revisions, variants=[variant], repeats=1, max_repeats=1)
        project.call("run", "--budget", "20s")
        assert sum("same-program" in row["flags"] for row in project.summary()) == flagged


def test_build_files_can_copy_from_the_revision(project):
    line = "echo sweepbench: kernel_s={}.FRACTION"
    hashes = [commit(project.folder, {"prog": line.format(whole)}) for whole in (1, 2)]
    files = {"prog": {"copy": "{source_dir}/prog", "replace": {"FRACTION": "5"}}}
    variant = {"build_files": files, "build": ["true"], "command": ["sh", "{build_dir}/prog"]}
    project.configure(revisions=hashes, variants=[{"name": "p", **variant}], repeats=1)
    project.call("run")
    assert [float(row["kernel_s"]) for row in project.summary()] == [1.5, 2.5]


@pytest.mark.parametrize("form", ["first..main", "first,main"])
def test_a_range_from_a_merged_branch_has_only_its_descendants(project, form):
    set_up(project, [100])
    git(project.folder, "checkout", "-b", "side")
    side = add_commits(project, [200, 200, 220])
    git(project.folder, "tag", "-f", "first", side[0])
    git(project.folder, "checkout", "main")
    aside = [commit(project.folder, {"notes": str(number)}) for number in range(3)]
    git(project.folder, "merge", "side", "-m", "Merge")
    merge = git(project.folder, "rev-parse", "main")
    last = commit(project.folder, {"notes": ""})
    done = project.call("bisect", "--revisions", form, "--quiet", status=1)
    assert done.stdout.startswith(side[2]) and not set(aside) & set(builds(project))
    said = project.call("run").stderr
    assert f"the range {side[0][:8]}..{merge[:8]}^ has them" in said
    assert set(builds(project)) == {*side, merge, last}


def test_a_merge_is_not_blamed_for_the_commits_that_the_range_leaves_out(project):
    set_up(project, [100])
    git(project.folder, "checkout", "-b", "side")
    side = commit(project.folder, {"notes": ""})
    git(project.folder, "checkout", "main")
    slow, _ = add_commits(project, [200, 200])
    git(project.folder, "merge", "side", "-m", "Merge")
    out = project.call("bisect", "--revisions", "side..main", "--quiet", status=1).stdout
    assert out.startswith("The cause is between side and main")
    out = project.call("bisect", "--revisions", f"{side}..main^", "--quiet", status=1).stdout
    assert out.startswith(slow)
