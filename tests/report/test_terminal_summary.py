"""What `run`, `report` and `table` print on a terminal."""

import fcntl
import os
import pty
import re
import shutil
import struct
import subprocess
import termios
import unicodedata

import pytest
from support import BUILD, REPO, SWEEPBENCH, shell
from sweeps import computed, constant, listed

SCREENS = [(80, 24), (120, 40)]


def on_terminal(project, *arguments, size=(80, 24)):
    """The lines that a command leaves on a terminal of that size, without their colours."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
    environment = {**project.env, "TERM": "xterm"}
    command = [SWEEPBENCH, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=project.folder, env=environment, stdout=theirs, stderr=theirs
    ) as process:
        os.close(theirs)
        printed = b""
        try:
            while chunk := os.read(ours, 65536):
                printed += chunk
        except OSError:  # Linux reports the closing of the other end so.
            pass
    os.close(ours)
    assert process.returncode in (0, 1), printed
    return re.sub(r"\x1b\[[0-9;]*[a-zA-Z]", "", printed.decode()).replace("\r", "").splitlines()


def screen(project, *arguments, size=(80, 24)):
    """The same as one text, which must leave a line for the command and one for the prompt."""
    lines = on_terminal(project, *arguments, size=size)
    widths = [sum(1 + (unicodedata.east_asian_width(c) == "W") for c in line) for line in lines]
    assert max(widths) <= size[0] and len(lines) <= size[1] - 2, "\n".join(lines)
    return "\n".join(lines)


def row(text, name):
    (line,) = [line for line in text.splitlines() if re.match(rf"{re.escape(name)}[†‡]?  ", line)]
    return line


def in_one_line(text):
    return " ".join(text.split())


@pytest.mark.parametrize("size", SCREENS)
def test_the_example_fits_with_every_variant_and_its_warnings(project, size):
    text = screen(project, "table", REPO / "results" / "example-h100", size=size)
    for name in ["serial", "openmp", "simd", "cuda", "cuda-tuned", "simd-pruned", "cuda-pruned"]:
        assert row(text, name)
    assert re.search(r" 18000×\* .* 1810×\*", row(text, "cuda-tuned"))
    assert (
        "too few samples for an interval: 2000², 4000²" in text and "other-load, other-run" in text
    )
    assert re.search(
        r"At 12000², cuda-tuned is 4\.7× \[2\.2, 9\.1\] faster than simd on 16 threads, start to",
        in_one_line(text),
    )
    assert 2 <= len(re.findall(r"^- ", text, re.M)) <= 3


@pytest.mark.skipif(not (BUILD / "kernels" / "peak-fma").exists(), reason="kernels are not built")
@pytest.mark.parametrize("name", ["quick", "overnight"])
def test_the_shipped_sweeps_end_on_one_screen(project, name):
    sizes = {"quick": "20,30,40", "overnight": "16,24,32,40,48"}[name]
    # On images this small a GPU's speedups are long fractions, which take a column's room.
    project.env["CUDA_VISIBLE_DEVICES"] = ""
    settings = [f"resolutions={sizes}", "iterations=50", "threads=1,2", "limits=false"]
    settings.append("max_repeats=1")
    run = ["run", REPO / "configs" / f"{name}.json", "--quiet"]
    run += [word for setting in settings for word in ("--set", setting)]
    project.call(*run)
    for size in SCREENS:
        text = screen(project, *run, size=size)
        matrix = text[: text.index("\n- ")]
        assert {"serial", "openmp", "simd"} <= set(matrix.split())
        assert all(f"{side}²" in matrix for side in sizes.split(","))
        assert text.count("Skipped:") <= 2 and "…" not in text.split("Skipped:")[0]
        assert "speedup over serial" in screen(project, "report", name, size=size)


def test_what_is_wrong_or_stale_stays_in_sight(project):
    wrong = shell("liar", "echo sweepbench: kernel_s=0.000001 checksum=$1", "{p}", "{n}")
    fine = [computed(f"v{i}", f"a * 1e-6 / {i + 1}", "{n}") for i in range(9)]
    config = dict(axes={"n": [1, 2]}, tuning={"p": [1, 2]}, repeats=1)
    project.configure(variants=[*fine, wrong], **config)
    project.call("run", status=1)
    fine[8] = computed("v8", "a * 2e-6", "{n}")
    project.configure(variants=[*fine, wrong], **config)
    text = screen(project, "table")
    assert "Wrong: liar at n = 1 with p = 2, and 1 more of its cases" in in_one_line(text)
    assert "stale" in row(text, "v8") and "stale" not in row(text, "v7")
    small = screen(project, "table", size=(60, 16))
    assert "Wrong: liar" in small and "No room for" in small
    # The widths of the measured times decide whether the variants are rows or columns.
    matrix = small[: small.index("There are too few samples")]
    assert "v8" in matrix.split() and re.search(r"×\*? stale", matrix)


def test_one_problem_lists_its_tunings_with_intervals(project):
    times = [f"0.000{digits:03}000" for digits in (100, 90, 110, 95, 105, 120)]
    variants = [listed(project, "a", times), computed("omp", "1e-4 / a", "{p}", repeats=6)]
    project.configure(tuning={"p": [1, 2, 4]}, variants=variants)
    project.call("run")
    text = screen(project, "table")
    assert re.findall(r"^omp +p = (\d) .* µs\S* +([\d.]+) \[", text, re.M) == [
        ("1", "1.02"),
        ("2", "2.05"),
        ("4", "4.1"),
    ]


def test_a_suite_gets_geometric_means_of_any_measure(project):
    metrics = {"rate": {"regex": "rate (.*)", "unit": "MB/s", "better": "higher"}}
    variants = [
        shell("old", "echo rate 100.000", "{job}", metrics=metrics),
        shell(
            "new", "[ $1 = cg ] && echo rate 200.000 || echo rate 800.000", "{job}", metrics=metrics
        ),
    ]
    project.configure(axes={"job": ["cg", "ft"]}, suite="job", measure="rate", variants=variants)
    project.call("run")
    text = screen(project, "table")
    assert "geo. mean" in text and row(text, "old").count("100 MB/s") == 2
    assert re.findall(r"([\d.]+)×", row(text, "new"))[:3] == ["2.00", "8.00", "4.00"]


def test_every_output_gives_one_mean_and_names_what_it_leaves_out(project):
    script = "[ $1 != mg ] && echo $((100 + $$ % 50))e-$2 | sed 's/^/sweepbench: kernel_s=/'"
    variants = [shell("old", script, "-{bench}", "6"), shell("new", script, "{bench}", "7")]
    axes = {"bench": ["cg", "mg", "ep"]}
    project.configure(axes=axes, suite="bench", repeats=6, variants=variants)
    table = project.call("run", status=1).stdout
    mean, interval = re.search(r"^new +2 +(\S+) (\[.*?\]).* mg", table, re.M).groups()
    pivot = project.call("table", "--rows", "bench", "--columns", "variant").stdout
    assert re.search(rf"geo\. mean .* {re.escape(f'{mean} {interval}')}\*? partial", pivot)
    text = screen(project, "table", size=(120, 40))
    assert re.search(rf"failed +\S+ +{re.escape(mean)}×\*? partial", row(text, "new"))
    assert (
        f"(without mg), new has a geometric mean kernel speedup of {mean}× {interval}"
        in in_one_line(text)
    )
    for output in (text, pivot, (project.reports / "speedup.md").read_text()):
        assert "The mean of new leaves out mg." in output


def test_a_benchmark_that_prints_no_time_keeps_its_place(project):
    script = "echo sweepbench: checksum=1 kernel_s=$([ $1 = mg ] && echo 0 || echo $2)"
    times = {"old": "0.000100000", "new": "0.000050000"}
    variants = [shell(name, script, "{bench}", time) for name, time in times.items()]
    project.configure(axes={"bench": ["cg", "mg"]}, suite="bench", variants=variants)
    project.call("run")
    text = screen(project, "table")
    assert "no value" in row(text, "new") and "leaves out mg" in text
    pivot = project.call("table", "--rows", "bench", "--columns", "variant").stdout
    assert re.search(r"mg +no value +no value", pivot) and "leaves out mg" in pivot


def test_an_answer_that_was_not_checked_is_said_to_be_so(project):
    project.configure(variants=[shell("a", "true"), shell("b", ": other")])
    project.call("run")
    assert "Answer not checked for 1 case" in screen(project, "table")


def test_weak_scaling_shows_efficiency_by_workers(project):
    variant = computed("mpi", "1e-4 * (0.75 + b / 4)", "{size}", "{ranks}")
    project.configure(
        sizes=[100],
        tuning={"ranks": [1, 2]},
        scaling_axis="ranks",
        scaling="weak",
        variants=[variant],
    )
    project.call("run")
    text = screen(project, "table")
    assert re.search(r"1 rank +2 ranks", text) and re.search(r" 125 µs\*? +100%\*? +80%", text)
    assert re.search(r"kernel time .* weak efficiency", text)
    assert re.findall(r"^- (.{15})", text, re.M)[0] == "In weak scaling"


def test_a_weak_curve_is_not_named_by_the_ranks_that_grow_along_it(project):
    project.configure(
        tuning={"ranks": [1, 2], "team": [1, 2]},
        derive={"cpus": "ranks * team"},
        scaling_axis="cpus",
        grow={"per": "ranks"},
        variants=[computed("mpi", "1e-4 * (3 + a) / b", "{ranks}", "{team}")],
    )
    project.call("run")
    assert re.findall(r"^mpi, (.*?)  ", screen(project, "table"), re.M) == ["team=1", "team=2"]


def test_the_scaling_is_shown_where_one_thread_wins(project):
    variant = computed("omp", "1e-5 * a * b", "{n}", "{threads}")
    project.configure(axes={"n": [1, 2]}, threads=[1, 2, 4], variants=[variant])
    project.call("run")
    text = screen(project, "table")
    for output in (text, (project.reports / "speedup.md").read_text()):
        rows = re.findall(r"omp, (\d) threads\W+([\d.]+)×\S*\W+([\d.]+)×", output)[:2]
        assert [[*map(float, figures)] for figures in rows] == [[2, 0.5, 0.5], [4, 0.25, 0.25]]
    assert text.split("\n- ")[1].startswith("In strong scaling")
    assert re.match(r"omp( +1\.00×\S*){4} +1 thread", row(text, "omp"))


def test_a_borrowed_interval_is_noted_in_the_full_table_and_is_no_warning(project):
    variant = computed("omp", "1e-5 * a / b", "{n}", "{p}")
    project.configure(axes={"n": [1, 2]}, tuning={"p": [1, 2]}, variants=[variant], precision="5%")
    assert "borrowed: its interval" in project.call("run").stdout
    assert "borrowed" not in screen(project, "table")
    assert not re.search("flagged[^.<]*borrowed", (project.reports / "index.html").read_text())


def test_a_speedup_that_may_be_none_is_shown_as_its_interval(project):
    times = [f"0.000{digits:03}000" for digits in (100, 90, 110, 95, 105, 120) for _ in "12"]
    variants = [listed(project, name, times) for name in ("old", "new")]
    for variant in variants:
        variant.update(command=[*variant["command"], "{n}"], repeats=6)
    project.configure(axes={"n": [1, 2]}, variants=variants)
    project.call("run")
    text = screen(project, "table", size=(120, 40))
    low, high = re.match(r"new +([\d.]+)–([\d.]+)×", row(text, "new")).groups()
    assert float(low) < 1 < float(high) and "A range is a 95% interval" in text


def test_all_and_a_pipe_give_every_case_and_no_name_is_cut(project):
    names = [f"{'a-long-name-中-' * 3}{i}" for i in range(3)]
    variants = [constant(name, f"0.00010{i}000", "{n}") for i, name in enumerate(names)]
    project.configure(axes={"n": list(range(1, 9))}, variants=variants, repeats=1)
    piped = project.call("run").stdout
    assert on_terminal(project, "table", "--all") == piped.splitlines()
    text = screen(project, "table")
    assert all(row(text, name) for name in names) and "more problems" in text and "n=8" in text


def test_machines_are_columns_and_no_suite(project):
    example = REPO / "results" / "example-h100"
    shutil.copytree(example, project.folder / "copy")
    text = screen(project, "table", f"here={example}", "there=copy")
    assert re.search("12000², here +12000², there", text) and "benchmarks" not in text


def test_no_other_tuning_stands_in_for_a_baseline_that_is_left_out(project):
    script = 'echo "sweepbench: kernel_s=$(($1 * $2)).000e-6"'
    project.configure(
        axes={"n": [100, 300]},
        tuning={"u": [2, 1]},
        exceptions=[{"n": 300, "u": 2, "repeats": 0}],
        variants=[shell("a", script, "{n}", "{u}")],
    )
    project.call("run")
    text = screen(project, "table", size=(120, 40))
    assert re.findall(r"(\d00)\S* µs", row(text, "baseline"))[0] == "200"
    assert not re.search(r"\b300(\.0)? µs", row(text, "baseline"))
    assert re.search(r"\b300(\.0)? µs", row(text, "a"))


def test_the_reference_of_an_efficiency_lacks_no_samples(project):
    variants = [computed("omp", "a * 1e-6 / b", "{n}", "{threads}")]
    keys = {"scaling": "weak", "precision": "5%", "variants": variants}
    project.configure(axes={"n": [3, 7]}, threads=[1, 2], **keys)
    project.call("run")
    assert "3" in {row["samples"] for row in project.summary() if row["efficiency"] == "1"}
    text = project.call("table", "--rows", "n,threads", "--show", "scaling_speedup").stdout
    assert "too few" not in text
