"""The best tuning follows the current samples, and every output names the same one."""

import json
import re

import pytest
from harness_helpers import record_lines
from support import shell


def configure(project, times, **config):
    """Tuning T prints the lines of its file in turn, as microseconds, and then repeats the last."""
    for tuning, lines in times.items():
        project.write(f"times{tuning}", "".join(f"{line:.4f}\n" for line in lines))
        project.write(f"source{tuning}", "first")
    script = 'echo "sweepbench: kernel_s=$(head -n 1 "$1")e-6"; sed -i "1{\\$!d}" "$1"'
    variant = shell("v", script, f"{project.folder}/times{{T}}", sources=["source{T}"])
    project.configure(
        **{
            "tuning": {"T": list(times)},
            "repeats": 6,
            "warmups": 0,
            "variants": [variant],
            **config,
        }
    )


def named_best(project):
    """The tuning that all outputs name, which must be one."""

    def find(pattern, *command):
        (name,) = set(re.findall(pattern, project.call(*command).stdout, re.M))
        return int(name)

    (exported,) = json.loads(project.call("export", "--format", "best").stdout)
    project.call("report")
    page = (project.reports / "index.html").read_text()
    names = {
        "best": exported["tuning"]["T"],
        "header": find(r"^#define T (\d+)$", "export", "--format", "header"),
        "table": find(r"^v? +(\d+) .*best", "table"),
        "table --best": find(r"^v +(\d+) ", "table", "--best"),
        "page": int(re.search(r"v with T = (\d+) is the best", page)[1]),
    }
    assert len(set(names.values())) == 1, names
    return names["best"]


def test_the_winner_of_a_subset_does_not_outlast_a_faster_tuning(project):
    configure(project, {1: [80], 2: [40], 3: [30], 4: [10], 5: [70]})
    project.call("tune")
    assert "best        T=3" in project.call("tune", "--set", "T=1,2,3").stdout
    assert named_best(project) == 4
    assert "best        T=4" in project.call("tune").stdout


def test_a_stale_winner_gives_way_to_the_best_current_tuning(project):
    configure(project, {1: [80], 2: [40], 3: [10]})
    project.call("tune")
    project.write("source3", "second")
    assert named_best(project) == 2
    assert "may be lucky" in project.call("export", "--format", "header").stderr


@pytest.mark.parametrize("first", ["tune", "run"])
def test_a_short_search_after_an_edit_does_not_name_the_old_versions_winner(project, first):
    configure(project, {1: [80], 2: [40], 3: [10]})
    project.call(first)
    for tuning in (1, 2, 3):
        project.write(f"source{tuning}", "second")
    for _ in range(2):
        assert "best        T=1" in project.call("tune", "--cases", "1").stdout
        header = project.call("export", project.results, "--format", "header").stdout
        assert header == "#define T 1\n"
    assert named_best(project) == 1
    assert "best        T=3" in project.call("tune").stdout


def test_a_faster_tuning_that_run_measured_beats_the_winner(project):
    configure(project, {1: [80], 2: [40], 3: [30]})
    project.call("tune", "--set", "T=1,2")
    project.call("run", "--set", "T=3")
    assert named_best(project) == 3


@pytest.mark.parametrize(("single", "best"), [(88, 1), (30, 2)])
def test_one_sample_beats_the_winner_only_beyond_the_noise(project, single, best):
    configure(project, {1: [100, 90, 110, 95, 105, 98, 102], 2: [single], 3: [300]})
    project.call("tune", "--set", "T=1,3")
    # The race that would settle it never gets a sample.
    project.call("tune")
    newest = max(project.folder.glob("results/*/*.jsonl"))
    lines = newest.read_text().splitlines(keepends=True)
    last = next(i for i, line in enumerate(lines) if json.loads(line).get("role") == "search")
    newest.write_text("".join(lines[: last + 1]))
    assert named_best(project) == best


def test_a_time_of_zero_neither_wins_nor_changes_the_measure(project):
    configure(project, {1: [80], 2: [0], 3: [10]})
    project.call("tune")
    (exported,) = json.loads(project.call("export", "--format", "best").stdout)
    assert (named_best(project), exported["value"]) == (3, pytest.approx(1e-5))


def test_ties_are_the_tunings_that_the_race_could_not_tell_from_the_winner(project):
    wobble = [0, 4, -4, 2, -2, 3, -3, 1, -1] * 2
    levels = {1: 300, 2: 100, 3: 101, 4: 140}
    configure(project, {T: [level + step for step in wobble] for T, level in levels.items()})
    assert re.search(r"best +T=2\n(.*\n)*  ties +T=3\n", project.call("tune").stdout)


def test_problems_that_were_tuned_one_at_a_time_all_keep_their_winners(project):
    variant = shell(
        "v", 'echo "sweepbench: kernel_s=$((1 + ($1-$2)*($1-$2))).000e-6"', "{n}", "{T}"
    )
    project.configure(axes={"n": [1, 2]}, tuning={"T": [1, 2]}, variants=[variant])
    for n in (1, 2):
        project.call("tune", "--set", f"n={n}")
    header = project.call("export", "--format", "header").stdout
    assert header.splitlines() == ["#define n_1_T 1", "#define n_2_T 2"]


def drifting(project, values, slowness, **config):
    """Tuning T takes 120 / T microseconds, times the machine's slowness."""
    project.env["PERCENT"] = str(round(100 * slowness))
    variant = shell("v", 'echo "sweepbench: kernel_s=$((12000 * PERCENT / $1)).00e-10"', "{T}")
    project.configure(tuning={"T": values}, repeats=6, variants=[variant], **config)


def samples_taken_by(project, *command):
    before = len(record_lines(project, "sample"))
    project.call(*command)
    return len(record_lines(project, "sample")) - before


def test_the_old_winner_is_raced_against_a_value_that_is_added_on_a_faster_day(project):
    drifting(project, [2, 4, 6], 1.7)
    project.call("tune")
    drifting(project, [2, 4, 6, 5], 1)
    assert "20.00 µs" in project.call("tune").stdout
    assert named_best(project) == 6
    assert samples_taken_by(project, "tune") == 0


def test_a_value_that_is_added_on_a_slower_day_is_raced(project):
    drifting(project, [1, 2, 3], 1)
    project.call("run")
    drifting(project, [1, 2, 3, 4], 2.2)
    assert "from 6 fresh samples" in project.call("tune").stdout
    assert named_best(project) == 4


def test_a_run_links_the_tunings_that_a_search_had_only_tried(project):
    drifting(project, [1, 2, 3], 1)
    project.call("tune")
    project.call("run", "--set", "T=3")
    drifting(project, [1, 2, 3], 0.6)
    project.call("run")
    assert project.call("export", "--format", "header").stdout == "#define T 3\n"
    assert samples_taken_by(project, "run") == 0


def test_drift_among_a_rivals_samples_is_not_taken_for_the_leaders_noise(project):
    drifting(project, [6], 1)
    project.call("run")
    drifting(project, [5, 6], 2)
    project.call("run", "--set", "repeats=12")
    project.call("tune", "--set", "T=5", "--set", "repeats=2")
    assert project.call("export", "--format", "header").stdout == "#define T 6\n"


def test_a_second_run_makes_the_links_that_the_first_lacked(project):
    drifting(project, [3], 1)
    project.call("run")
    drifting(project, [3, 2], 0.5, controls=False)
    project.call("run")
    drifting(project, [3, 2], 0.8)
    assert samples_taken_by(project, "run") > 0
    assert project.call("export", "--format", "header").stdout == "#define T 3\n"
    assert samples_taken_by(project, "run") == 0


def test_drift_between_searches_is_not_the_influence_of_an_axis(project):
    script = 'echo "sweepbench: kernel_s=$(((1000 + 500 * $2 - $1) * SLOWNESS)).000e-9"'
    variant = shell("v", script, "{idle}", "{busy}")
    project.configure(tuning={"idle": [1, 2, 3, 4], "busy": [1, 2, 3, 4]}, variants=[variant])
    for slowness, values in [("1", "1,2"), ("3", "1,2,3,4")]:
        project.env["SLOWNESS"] = slowness
        summary = project.call("tune", "--set", f"idle={values}").stdout
    assert int(re.search(r"matter most.* busy (\d+)%", summary)[1]) >= 95


@pytest.mark.parametrize("settings", [{"repeats": 3}, {"repeats": 6, "controls": False}])
def test_pairs_rank_tunings_that_no_controls_link(project, settings):
    """The fastest tuning is added when the machine takes twice as long."""
    script = 'echo "sweepbench: kernel_s=0.000$((200 * SLOWING / $1))000"'
    for slowing, parts in ((2, [1, 2]), (4, [1, 2, 3])):
        project.env["SLOWING"] = str(slowing)
        variants = [shell("serial", script, "1"), shell("v", script, "{parts}")]
        project.configure(variants=variants, tuning={"parts": parts}, paired=True, **settings)
        project.call("run")
    assert project.call("export", "--format", "header").stdout == "#define parts 3\n"
