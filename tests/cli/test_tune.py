"""`tune`, and the exports of its winners."""

import json
import re
import subprocess
from collections import Counter

import pytest
from harness_helpers import logging, record_lines, set_load_flags, take_calls, wait_until
from support import shell

AXES = {name: {"from": 1, "to": 6} for name in "abc"}
# The best tuning is a=4, b=2, c=5, at 100 microseconds, and c matters least.
MICROSECONDS = "$((100 + 90*($1-4)*($1-4) + 60*($2-2)*($2-2) + 8*($3-5)*($3-5)))"
BEST = {"a": 4, "b": 2, "c": 5}


def bowl(project, before="", time=MICROSECONDS, **settings):
    script = f'sum=1; {before}\nprintf "sweepbench: kernel_s=0.%06d checksum=$sum\\n" {time}'
    env = {"BUILT": "{build_dir}"} if "build" in settings else {}
    return logging(project, "bowl", script, "{a}", "{b}", "{c}", env=env, **settings)


def configure(project, before="", **config):
    project.configure(
        **{"repeats": 6, "tuning": AXES, "variants": [bowl(project, before)], **config}
    )


def best(project, *options):
    return json.loads(project.call("export", "--format", "best", *options).stdout)


def roles(project):
    return Counter(line.get("role", "timed") for line in record_lines(project, "sample"))


def test_the_best_tuning_is_found_and_told_in_a_few_lines(project):
    configure(project)
    done = project.call("tune", "--cases", "40")
    assert len(set(take_calls(project))) == roles(project)["search"] == 40
    assert "a=4, b=2, c=5" in done.stdout and "from 6 fresh samples" in done.stdout
    assert "176 other tunings have not been tried" in done.stdout
    assert re.search(r"matter most [ab] \d\d%, [ab] \d\d%, c \d%", done.stdout)
    assert len(done.stdout.splitlines()) < 10 and len(done.stderr.splitlines()) < 25
    figures = {"value": 0.0001, "lo": 0.0001, "hi": 0.0001, "samples": 6}
    assert best(project) == [
        {"variant": "bowl", "problem": {}, "tuning": BEST, **approximately(figures)}
    ]
    assert len(project.summary()) == 40

    assert project.call("tune", "--cases", "40").stdout == done.stdout
    assert take_calls(project) == []


def approximately(figures):
    return {name: pytest.approx(value, rel=0.02) for name, value in figures.items()}


def test_only_fresh_samples_give_the_time_and_the_speedup(project):
    # Every tuning is three times as fast the first time, as if by luck.
    luck = f'n=$(grep -c "bowl $*" "{project.folder}/calls.log"); [ $n = 1 ] && f=1 || f=3'
    variant = bowl(project, luck, time=f"$((f * {MICROSECONDS}))")
    configure(project, variants=[variant])
    project.call("tune", "--cases", "40")
    (winner,) = best(project)
    assert (winner["tuning"], winner["value"], winner["samples"]) == (BEST, 0.0003, 6)
    rows = {(row["a"], row["b"], row["c"]): row for row in project.summary()}
    assert float(rows["4", "2", "5"]["kernel_speedup"]) == pytest.approx(10.98)
    fresh = [key for key, row in rows.items() if "search-only" not in row["flags"]]
    assert fresh == [("1", "1", "1"), ("4", "2", "5")]
    last = [line["role"] for line in record_lines(project, "sample")][-12:]
    assert all(set(last[i : i + 2]) == {"final", "baseline"} for i in range(0, 12, 2))


def test_failures_are_lessons_and_a_wrong_answer_never_wins(project):
    traps = '[ "$1" = 6 ] && exit 9; [ "$*" = "4 2 5" ] && sum=2'
    build = ["sh", "-c", "[ {b} != 6 ]"]
    configure(project, variants=[bowl(project, traps, build=build)])
    done = project.call("tune", "--cases", "60")
    assert "failed, 1 wrong)" in done.stdout
    assert best(project)[0]["value"] == 0.000108
    calls = take_calls(project)
    assert calls.count("bowl 4 2 5") == 1
    project.call("tune", "--cases", "60")
    assert take_calls(project) == []
    project.call("tune", "--cases", "60", "--retry-failed")
    assert take_calls(project).count("bowl 4 2 5") == 1


def test_an_answer_that_goes_wrong_in_the_final_loses(project):
    late = f'[ "$*" = "4 2 5" ] && [ $(grep -c "4 2 5" "{project.folder}/calls.log") = 5 ] && sum=2'
    configure(project, late)
    project.call("tune", "--cases", "40")
    (winner,) = best(project)
    assert (winner["value"], winner["samples"]) == (0.000108, 6)
    assert roles(project)["final"] > 6


def test_a_far_slower_tuning_is_cut_short_and_left_for_run(project):
    slow = f'[ $1 = 2 ] && [ ! -e "{project.folder}/quick" ] && sleep 100; true'
    project.configure(tuning={"a": [1, 2]}, variants=[shell("s", slow, "{a}")])
    assert "2 tunings tried (1 cut short)" in project.call("tune").stdout
    project.write("quick", "")
    project.call("run")
    assert [row["status"] for row in project.summary()] == ["ok", "ok"]


def test_a_winner_is_not_said_to_beat_what_was_cut_short_in_its_set_up(project):
    script = f"""[ $1 = 2 ] && [ ! -e "{project.folder}/quick" ] && sleep 100
        echo sweepbench: kernel_s=$((3 - $1)).000e-6"""
    project.configure(tuning={"a": [1, 2]}, variants=[shell("s", script, "{a}", warmups=0)])
    doubt = "1 tuning was cut short before giving the measure"
    assert doubt in project.call("tune", "--budget=15s").stdout
    assert doubt in project.call("export", "--format=header").stderr
    page = (project.reports / "index.html").read_text()
    assert doubt in page and "measurably worse" not in page
    project.write("quick", "")
    assert "cut short" not in project.call("tune").stdout
    assert best(project)[0]["tuning"] == {"a": 2}


def test_a_tuning_that_was_cut_short_is_tried_for_a_measure_that_is_no_time(project):
    script = f'[ $1 = 2 ] && [ ! -e "{project.folder}/quick" ] && sleep 100; echo size $((9 - $1))'
    metrics = {"packed": {"regex": r"size (\d+)", "better": "lower"}}
    variant = shell("s", script, "{a}", metrics=metrics, warmups=0)
    project.configure(tuning={"a": [1, 2]}, variants=[variant])
    assert "(1 cut short)" in project.call("tune").stdout
    project.write("quick", "")
    assert "(1 cut short)" in project.call("tune").stdout
    assert "cut short" not in project.call("tune", "--measure", "packed").stdout
    assert best(project, "--measure", "packed")[0]["tuning"] == {"a": 2}


def test_a_renamed_variant_keeps_its_search(project):
    configure(project)
    project.call("tune", "--cases", "15")
    (winner,), taken = best(project), roles(project)
    configure(project, variants=[bowl(project) | {"name": "dish"}])
    assert best(project) == [winner | {"variant": "dish"}]
    assert "dish: 15 tunings tried" in project.call("tune", "--cases", "15").stdout
    assert roles(project) == taken
    assert best(project, str(project.results)) == [winner | {"variant": "dish"}]


def test_a_variant_that_takes_the_place_of_another_gets_its_own_search(project):
    configure(project)
    project.call("tune", "--cases", "15")
    configure(project, variants=[bowl(project, time="$((900 - $1))") | {"name": "slope"}])
    project.call("export", "--format", "best", status=1)
    said = project.call("tune", "--cases", "10").stdout
    assert "slope: 10 tunings tried" in said and "206 other tunings" in said
    assert roles(project)["search"] == 25


def test_a_full_run_takes_the_place_of_the_search_in_the_report(project):
    configure(project, tuning={"a": [4, 3], "b": 2, "c": [5, 4, 3]})
    project.call("tune")
    assert "tunings tried" in (project.reports / "index.html").read_text()
    project.call("run")
    page = (project.reports / "index.html").read_text()
    assert "tunings tried" not in page and "Best tuning" in page


@pytest.mark.parametrize("killed_at", [15, 28])
def test_a_killed_search_goes_on_with_the_same_choices(project, killed_at):
    log, go = project.folder / "calls.log", project.write("go", "")
    configure(project, f'[ $(wc -l <"{log}") -lt {killed_at} ] || [ -e "{go}" ] || sleep 100')
    project.call("tune", "--cases", "25", "--dir", "whole")
    unbroken = take_calls(project)
    go.unlink()
    process = project.start("tune", "--cases", "25")
    wait_until(lambda: log.exists() and log.read_text().count("\n") == killed_at, "the hang")
    process.kill()
    process.communicate()
    before = take_calls(project)[:-1]
    project.write("go", "")
    project.call("tune", "--cases", "25")
    calls = before + take_calls(project)
    # The race begins again, since it holds no sample against one of another run.
    assert calls[:25] == unbroken[:25] and set(calls[25:]) >= set(unbroken[25:])
    # Controls may follow the fresh samples, to link the two runs.
    fresh = calls[: len(calls) - roles(project)["control"]][-12:]
    assert roles(project)["search"] == 25 and sorted(fresh) == sorted(unbroken[-12:])


def test_the_seed_decides_the_search(project):
    tried = []
    for seed in (1, 2):
        configure(project, seed=seed)
        project.call("tune", "--cases", "5", "--fresh")
        tried.append(take_calls(project)[:5])
    assert tried[0][0] == tried[1][0] == "bowl 1 1 1" and tried[0] != tried[1]


def test_stored_samples_are_a_head_start(project):
    configure(project, repeats=1)
    project.call("run", "--set", "a=1,4", "--set", "b=1,2", "--set", "c=1,5")
    take_calls(project)
    project.call("tune", "--cases", "10")
    assert roles(project)["search"] == 2
    assert best(project)[0]["tuning"] == BEST


def test_a_billion_combinations_are_searched_under_where(project):
    axes = {name: {"from": 1, "to": 1000} for name in "abc"}
    variant = bowl(project, time="$(($1 + $2 + $3))")
    configure(project, tuning=axes, where=["a % 2 == 0", "b > c"], variants=[variant], repeats=1)
    done = project.call("tune", "--cases", "20")
    assert "About 250000000 other tunings" in done.stdout
    tried = {tuple(map(int, call.split()[1:])) for call in take_calls(project)}
    assert len(tried) == 20 and all(a % 2 == 0 and b > c for a, b, c in tried)
    assert len(project.call("table").stdout.splitlines()) < 50
    assert project.call("status").stdout == "Not running.\n" + done.stdout
    project.call("try")
    assert take_calls(project) == ["bowl 2 2 1"]


def test_a_budget_leaves_time_for_the_fresh_samples(project):
    configure(
        project, "sleep 0.02", tuning={name: {"from": 1, "to": 30} for name in "abc"}, repeats=20
    )
    done = project.call("tune", "--budget", "3s")
    assert "the budget ended the search early" in done.stderr
    assert roles(project)["final"] > 0


def test_each_variant_and_problem_has_a_winner_and_a_header_that_compiles(project):
    line = 'echo "sweepbench: kernel_s=0.000$((200 + 100*($1-$2)*($1-$2)))"'
    variants = [
        shell("plain", 'echo "sweepbench: kernel_s=0.000800"', "{n}"),
        shell("tiled", line, "{n}", "{TILE}", "{NOTE}", "{TWICE}"),
    ]
    tuning = {"TILE": [1, 2, 3], "NOTE": 'a */ "b"\\'}
    project.configure(
        axes={"n": [2, 3]}, tuning=tuning, derive={"TWICE": "2 * TILE"}, variants=variants
    )
    project.call("tune")
    winners = [
        (row["variant"], row["problem"]["n"], row["tuning"].get("TILE")) for row in best(project)
    ]
    assert winners == [("plain", 2, None), ("tiled", 2, 2), ("plain", 3, None), ("tiled", 3, 3)]
    assert "#define n_3_TILE 3\n" in project.call("export", "--format", "header").stdout

    project.write("best.h", project.call("export", "--format", "header", "--set", "n=3").stdout)
    project.write(
        "use.c",
        '#include "best.h"\n#include <stdio.h>\n'
        'int main(void) { printf("%d %d %s", TILE, TWICE, NOTE); }',
    )
    subprocess.run(["cc", "use.c", "-o", "use"], cwd=project.folder, check=True)
    assert subprocess.check_output([project.folder / "use"], text=True) == '3 6 a */ "b"\\'


def test_the_page_has_the_progress_the_influences_and_a_map(project):
    configure(project.with_charts())
    project.call("tune", "--cases", "30")
    page = (project.reports / "index.html").read_text()
    for name in ("search-progress", "search-influence", "search-map"):
        assert (project.reports / f"{name}.svg").stat().st_size
    assert re.search("Kernel time by [ab] and [ab]", page)
    assert "186 other tunings have not been tried" in page


def test_nothing_that_works_is_a_bad_case_and_is_tried_again(project):
    build = ["sh", "-c", f'[ -e "{project.folder}/mended" ]']
    configure(project, variants=[bowl(project, build=build)])
    assert "none works" in project.call("tune", "--cases", "3", status=1).stdout
    project.write("mended", "")
    assert "3 tunings tried\n" in project.call("tune", "--cases", "3").stdout


def test_a_variant_that_cannot_run_here_is_soon_given_up(project):
    configure(project, "echo no card >&2; exit 77")
    assert "3 tunings tried (3 skipped)\n  none works  no card" in project.call("tune").stdout


def test_a_rate_is_tuned_upwards(project):
    metrics = {"rate": {"regex": r"kernel_s=(\S+)", "unit": "MB/s", "better": "higher"}}
    configure(project, variants=[bowl(project, metrics=metrics)], measure="rate")
    project.call("tune", "--cases", "30")
    (winner,) = best(project)
    assert (winner["tuning"], winner["value"]) == ({"a": 1, "b": 6, "c": 1}, 0.001998)


def test_the_export_names_the_measure_that_stands_in_for_kernel_time(project):
    metrics = {"rate": {"regex": r"rate (\d+)", "better": "higher"}}
    variant = logging(project, "v", "echo rate $1", "{a}", metrics=metrics)
    project.configure(tuning={"a": [1, 2]}, variants=[variant])
    project.call("tune", "--measure", "rate")
    for form in ("best", "header"):
        assert "the best by e2e_s, but" in project.call("export", "--format", form).stderr
    project.call("tune", "--fresh", "--measure", "e2e_s")
    assert "last searched" not in project.call("export", "--format", "best").stderr
    project.call("tune", "--fresh")
    assert "last searched" not in project.call("export", "--format=best", "--measure=e2e_s").stderr
    told = project.call("export", "--format=best", "--measure=rate").stderr
    assert "the best by rate, but `tune` last searched by e2e_s" in told


def test_another_measure_has_a_race_of_its_own(project):
    metrics = {"rate": {"regex": r"kernel_s=(\S+)", "unit": "MB/s", "better": "higher"}}
    tuning = {"a": [4, 3], "b": 2, "c": [5, 4, 3]}
    configure(project, tuning=tuning, variants=[bowl(project, metrics=metrics)])
    project.call("tune")
    assert best(project)[0]["tuning"] == BEST
    assert "a=3, b=2, c=3" in project.call("tune", "--measure", "rate").stdout
    (winner,) = best(project, "--measure", "rate")
    assert (winner["value"], winner["samples"]) == (0.000222, 6)
    for form in ("best", "header"):
        assert "last searched by rate" in project.call("export", "--format", form).stderr
        assert project.call("export", "--format", form, "--measure", "rate").stderr == ""
    # The first winner was the second race's baseline. Had it lost its title by that, load on those
    # samples would make it give way to a close, clean tuning.
    samples = enumerate(record_lines(project, "sample"))
    set_load_flags(project, {i for i, sample in samples if sample.get("role") == "baseline"})
    assert best(project)[0]["tuning"] == BEST


def test_a_tuning_can_be_the_winner_by_two_measures(project):
    metrics = {"cost": {"regex": r"kernel_s=(\S+)", "unit": "J"}}
    tuning = {"a": [4, 3], "b": 2, "c": [5, 4, 3]}
    configure(project, tuning=tuning, variants=[bowl(project, metrics=metrics)])
    project.call("tune")
    project.call("tune", "--measure", "cost")
    samples = enumerate(record_lines(project, "sample"))
    set_load_flags(project, {i for i, sample in samples if sample.get("role") == "final"})
    assert best(project)[0]["tuning"] == best(project, "--measure", "cost")[0]["tuning"] == BEST


def test_a_winner_is_held_against_the_baseline_that_matches_it(project):
    old = shell("old", 'echo "sweepbench: kernel_s=0.00${1}000 checksum=1"', "{a}")
    configure(project, variants=[old, bowl(project)], baseline_match=["a"])
    done = project.call("tune", "--cases", "40", "--only", "bowl")
    assert re.search(r"speedup +40\.0.* over old \(a=4\)", done.stdout)
    assert roles(project)["baseline"] == 6


@pytest.mark.parametrize(
    ("arguments", "config", "message"),
    [
        (["--cases", "0"], {}, "--cases: expected a whole number"),
        (["--cases", "2.5"], {}, "--cases: expected a whole number"),
        ([], {"where": ["a > 6"]}, "leave no tuning to try"),
    ],
)
def test_bad_requests_are_refused(project, arguments, config, message):
    configure(project, **config)
    assert message in project.call("tune", *arguments, status=2).stderr


def test_a_header_has_the_values_that_are_linked_to_the_winner(project):
    shapes = [{"name": "wide", "x": 8, "note": "a"}, {"name": "tall", "x": 2, "note": "/*"}]
    variant = shell("tiled", "echo sweepbench: kernel_s=0.000$1'00'", "{shape.x}")
    project.configure(tuning={"shape": shapes}, variants=[variant])
    project.call("tune")
    assert project.call("export", "--format", "header").stdout.splitlines() == [
        "#define shape tall",
        "#define shape_x 2",
        '#define shape_note "/*"',
    ]


def test_the_winner_of_a_program_that_has_changed_is_flagged_and_not_exported(project):
    configure(project)
    project.call("tune", "--cases", "3")
    assert "old-version" not in project.call("status").stdout
    configure(project, before="true;")
    assert "old-version" in project.call("status").stdout
    assert "no best tuning" in project.call("export", "--format", "header", status=1).stderr


def microseconds(name="v", time="$1"):
    return shell(name, f'echo "sweepbench: kernel_s=$(({time})).0000e-6"', "{T}")


def test_a_search_of_a_subset_leaves_the_best_of_all_in_place(project):
    project.configure(tuning={"T": [80, 14, 13, 10, 70]}, repeats=6, variants=[microseconds()])
    project.call("tune")
    assert "T=13" in project.call("tune", "--set", "T=80,14,13").stdout
    assert "T=10" in project.call("tune").stdout
    assert best(project)[0]["tuning"] == {"T": 10}


@pytest.mark.parametrize("values", [[0, 80, 10, 40], [80, 0, 10, 40]])
def test_a_tuning_that_prints_no_time_does_not_change_what_ranks_the_others(project, values):
    # By end-to-end time 10 would be the worst.
    variant = shell("v", '[ $1 = 10 ] && sleep 0.02; echo "sweepbench: kernel_s=$1.0e-6"', "{T}")
    project.configure(tuning={"T": values}, repeats=6, variants=[variant])
    project.call("tune")
    finals = [line for line in record_lines(project, "sample") if line.get("role") == "final"]
    assert [line["kernel_s"] for line in finals] == [pytest.approx(1e-5)] * 6


@pytest.mark.parametrize(
    "rule",
    [
        {"where": "n == 1"},
        {"where": "n * h < 2"},
        {"exceptions": [{"n": {"from": 2, "to": 2000}, "repeats": 0}]},
    ],
)
def test_problems_that_are_left_out_cost_no_walk_through_their_tunings(project, rule):
    # To walk them all would take an hour.
    tuning = {name: {"from": 1, "to": 10} for name in "abcdefgh"}
    variant = shell("v", "true", "{n}", *(f"{{{name}}}" for name in tuning))
    project.configure(
        axes={"n": {"from": 1, "to": 2000}}, tuning=tuning, repeats=1, variants=[variant], **rule
    )
    project.call("tune", "--cases", "1")
    assert [(row["n"], row["h"]) for row in project.summary()] == [("1", "1")]


def test_a_program_that_changes_during_a_search_is_searched_again(project):
    source = project.write("source", "old")
    change = f'[ $1 = 40 ] && echo new >"{source}"; echo "sweepbench: kernel_s=$1.0e-6"'
    variant = shell("v", change, "{T}", sources=["source"], ignore="**")
    project.configure(tuning={"T": [80, 40]}, repeats=2, variants=[variant])
    assert "changed during the run" in project.call("tune").stderr
    assert best(project)[0]["tuning"] == {"T": 40}
    assert not any("old-version" in row["flags"] for row in project.summary())


def test_a_problem_or_variant_that_is_not_yet_tuned_is_named(project):
    script = "echo sweepbench: kernel_s=$((1 + ($1 - $2) * ($1 - $2))).000e-6"
    variants = [shell(name, script, "{n}", "{T}", name) for name in "vw"]
    project.configure(axes={"n": [2]}, tuning={"T": [1, 2, 3]}, variants=variants[:1])
    project.call("tune")
    project.configure(axes={"n": [2, 3]}, tuning={"T": [1, 2, 3]}, variants=variants)
    for form in ("best", "header"):
        notices = project.call("export", "--format", form).stderr
        assert notices.count("has not been tuned") == 3 and "v at n = 3 is left out" in notices
    project.call("tune")
    done = project.call("export", "--format=header")
    assert "#define w_n_3_T 3" in done.stdout and done.stderr == ""


@pytest.mark.parametrize(("command", "part"), [("tune", "--only=w"), ("run", "--set=T=1")])
def test_a_winner_whose_rivals_were_not_measured_is_named(project, command, part):
    script = "echo sweepbench: kernel_s=$((9 - $1)).000e-6"
    variants = [shell(name, script, "{T}", name) for name in "vw"]
    project.configure(tuning={"T": [1, 2, 3]}, variants=variants)
    project.call(command, part)
    for form in ("best", "header"):
        notices = project.call("export", "--format", form).stderr
        assert "v has been measured with only 1 of its tunings" in notices
        assert ("w has been" in notices) == (command == "run")
    project.call(command)
    done = project.call("export", "--format=header")
    assert "#define v_T 3" in done.stdout and done.stderr == ""


@pytest.mark.parametrize("wanted", [{"repeats": 3}, {"precision": 0.05}], ids=str)
def test_a_winner_of_an_unfinished_run_is_named(project, wanted):
    variants = [shell("v", "echo sweepbench: kernel_s=$((9 - $1)).000e-6", "{T}")]
    project.configure(tuning={"T": [1, 2, 3]}, variants=variants, repeats=1)
    project.call("run")
    project.configure(tuning={"T": [1, 2, 3]}, variants=variants, **wanted)
    for form in ("best", "header"):
        assert "best tuning of v may be lucky" in project.call("export", "--format", form).stderr
    project.call("run")
    done = project.call("export", "--format=header")
    assert "#define T 3" in done.stdout and done.stderr == ""


@pytest.mark.parametrize("gain", ["$1 - 1", "$1 - 9", "2 - $1"])
def test_a_finished_run_lacks_no_samples_for_a_measure_of_0_or_less(project, gain):
    metrics = {"gain": {"regex": "gain (.+)", "better": "higher"}}
    variants = [shell("v", f"echo gain $(({gain}))", "{T}", metrics=metrics)]
    project.configure(tuning={"T": [1, 2, 3]}, variants=variants, measure="gain", precision=0.05)
    project.call("run")
    assert "fewer samples" not in project.call("export", "--format=header").stderr


def test_the_page_says_on_which_problem_a_tuning_is_the_best(project):
    command = ["echo", "sweepbench: kernel_s={n}.{t}00e-6"]
    project.configure(
        axes={"n": [1, 2]}, tuning={"t": [1, 5]}, variants=[{"name": "a", "command": command}]
    )
    project.call("tune")
    assert re.search(r"At n = 2, a .* is the best of", (project.reports / "index.html").read_text())


@pytest.mark.parametrize(
    ("printed", "measure", "told"),
    [
        ("kernel_s=0.00000$1", "rate", "1 of 2 tunings gave no rate"),
        ("$([ $1 = 1 ] && echo kernel_s=0.000001)", "kernel", "1 of 2 tunings gave no kernel time"),
        ("", "kernel", None),
    ],
)
def test_a_winner_by_another_measure_is_told_of(project, printed, measure, told):
    metrics = {"rate": {"formula": "1 / (k - 1) / kernel_s", "unit": "steps/s"}}
    variant = shell("v", f"echo sweepbench: value=1 {printed}", "{k}", metrics=metrics)
    project.configure(variants=[variant], tuning={"k": [1, 2]}, measure=measure)
    outputs = [project.call("tune").stdout]
    outputs += [project.call("export", "--format", form).stderr for form in ("best", "header")]
    for output in outputs:
        assert f"by end-to-end time, since {told}" in output if told else "ranked by" not in output
