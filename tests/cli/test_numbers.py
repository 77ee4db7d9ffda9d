"""Numbers as programs print them, and patterns as people write them."""

import json
import resource
import shutil

import pytest
from support import REPO, shell

# The stand-ins print times that they did not take, with few digits.
IGNORED_FLAGS = {"over-wall", "other-load", "coarse-timer"}


def printing(name, text, **settings):
    literal = text.replace("{", "{{").replace("}", "}}")
    return {"name": name, "command": ["printf", "%s", literal], **settings}


def flags_of(row):
    return set(row["flags"].split()) - IGNORED_FLAGS


def read_all(project, rows, name="kernel", status=0):
    """Sweeps a variant for each (text, rule), and returns their rows of summary.csv."""
    variants = [
        printing(f"v{i}", text, metrics={name: rule if isinstance(rule, dict) else {"regex": rule}})
        for i, (text, rule, *_) in enumerate(rows)
    ]
    project.configure(repeats=1, variants=variants)
    project.call("run", status=status)
    return project.summary()


def ms(regex, **more):
    return {"regex": regex, "unit": "ms", **more}


READ_WHOLE = [
    ("Solver time = 120.5 ms", ms(r"Solver.*([0-9]+\.[0-9]+) ms"), 0.1205),
    ("1.2e+06 us", {"regex": "([0-9.]+) us", "unit": "us"}, 1.2),
    ("ms: 7e-05", ms("ms: ([0-9.]+)"), 7e-8),
    ("took 1m0.5s", "([0-9.]+)s$", 60.5),
    ("real\t0m1.234s", r"real\s+0m([0-9.]+)s", 1.234),
    ("took 1.2s", ms("took ([0-9.]+)"), 1.2),
    ("took 600ms", "took ([0-9.]+)", 0.6),
    ("took 1.2s", "took (.*)", 1.2),
    ("took 1m2.3s", "took (.*)", 62.3),
    ("took 0 days 1 hours 2 minutes", r"took (\d+)", 3720),
    ("took 0 days 1 hours 2 minutes 3.5 seconds", r"(\S+) seconds", 3723.5),
    ("took 1 week, 1 day, 0 hours and 2 minutes", r"took (\d+)", 691320),
    ("took 1 hour, 2 minutes and 3 seconds", r"took (\d+)", 3723),
    ("took 2 s and 150 ms", "took (.*)", 2.15),
    ("took 2 minutes and 3 seconds", "took (.*)", 123),
    ("took 2 minutes and 3 seconds", r"took (\S+)", 123),
    ("Setup and solve took 2 s and 150 ms respectively", r"took (\S+) s and", 2),
    ("Setup and solve took 2 s and 150 ms respectively", r"s and (\S+) ms", 0.15),
    ("took 0 day(s) 1 hour(s) 2 minute(s)", r"took (\d+)", 3720),
    ("took 1 day, 5 minutes", r"took (\d+)", 86700),
    ("took 1 day, 2:03:04.5", r"took (\S+)", 93784.5),
    ("took 0 days 00:01:02.5", r"took (.*)", 62.5),
    ("took 0d 1h 2min", r"took (\d+)", 3720),
    ("took 1d2h3m", r"took (\d+)", 93780),
    ("took 00h:01m:02s", r"took (\d+)", 62),
    ("took 01:02 h", r"took (\S+)", 3720),
    ("took 01:02h", r"took (\S+)", 3720),
    ("took (hh:mm): 01:02", r": (\S+)", 3720),
    ("took [hours]: 01:02", r": (\S+)", 3720),
    ("took (h:mm:ss or m:ss): 1:02", r": (\S+)", 62),
    ("took 1:02 min", r"took (\S+)", 62),
    ("took 1:02 h=3", r"took (\S+)", 62),
    ("took 1:02:03 h", r"took (\S+)", 3723),
    ("took\nnan\ntook\n2.5\nerror\ninf", r"took\s+([0-9.]+)", 2.5),
    ("took 1h02:03", r"took (\d+)", 3723),
    ("took PT1H2M3.5S", r"took PT(\d+)", 3723.5),
    ("took 1-02:03:04", r"took (\d+)", 93784),
    ("took 0:01:02:03", r"took (\S+)", 3723),
    ("took nan\ntook 2.5\ntook information\nerror inf", "took ([0-9.]+)", 2.5),
    ("took 2 min 30 s", "took (.*)", 150),
    ("took 2 min 3.5 s", r"took (\S+)", 123.5),
    ("took 1,234.5 ms", r"took (\d+)", 1.2345),
    ("took 1\u202f234\u202f567.5\u00a0us", "took ([0-9.]+)", 1.2345675),
    ("took 12.5 milli-seconds", r"took (\S+)", 0.0125),
    ("\ufefft 1.0\r\nt 2.0\r\n", {"regex": "^t (.*)", "match": "sum"}, 3),
    ("took 2.5 x 100 steps", r"took (\S+)", 2.5),
    ("took **2.5** s", "([0-9.]+)", 2.5),
    ("took 0:00.10", "took (.*)", 0.1),
    ("took 3 µs", "took (.*)", 3e-6),
    ("took 3", {"regex": "took (.*)", "unit": "µs"}, 3e-6),
    ("took 1.5", {"regex": "took (.*)", "unit": "min"}, 90),
    ("took 1,234,567.80", ms("took (.*)"), 1234.5678),
    ("took 0.12345-104", "took (.*)", 0.12345e-104),
    ("time: \x1b[32m80.0\x1b[0m", "time:[^0-9]*([0-9.]+)", 80),
    ("time: \x1b[32m80.0\x1b[0m", r"\[32m([0-9.]+)", 80),
    ("Triad,10,200.5,8", "^Triad,[0-9]+,([0-9.]+)", 200.5),
    ("4,200.5", ",([0-9.]+)$", 200.5),
    ("4,0.25", "([0-9.]+)$", 0.25),
    ("avg 0.5 min 0.4 max 0.7", "avg ([0-9.]+)", 0.5),
    ("step-2.5 s", "step-([0-9.]+)", 2.5),
    ("took 250 ms", {"regex": "took ([0-9]+)", "scale": 0.001}, 0.25),
    ("." * 100_000 + "12.5 ms", ms("([0-9.]+) ms"), 0.0125),
]

AS_IN_PYTHON = [
    ("t\t0.25", r"t\t([\d.]+)", 0.25),
    ("t 0.25", r"t[\s]([\w.]+)", 0.25),
    ("t 25 µs", r"(\d+) [µu]s", 25e-6),
    ("TIME 0.25", r"(?i)(?:total )?time (?P<t>\S+)", 0.25),
    ("t: a 0.25 b 0.5", r"t:.*?([\d.]+)", 0.25),
    ("Time:\n0.25\n7", "Time:\n(.*)", 0.25),
    ("  Time:\n  9.0\n  Time:\n  2.0\n", r"\s*Time:\n\s*(\S+)", 2),
    ("Time:\r\n  0.25\r\n7", r"Time:\s+([^ ]+)", 0.25),
    (
        "2026-01-31 22:00:00 " + "ab" * 32 + " 0.25",
        r"\d{4}-\d{2}-\d{2} \S+ [0-9a-f]{64} (.*)",
        0.25,
    ),
    ("a " * 40 + "0.25", r"\b[a-z]*\b *" * 40 + "([0-9.]+)", 0.25),
]

EVERY_RANK = "t 1.0\nt 20.0\nt 3.0\n"
SEVERAL_LINES = [
    (EVERY_RANK, {"regex": "t (.*)", "match": match}, seconds)
    for match, seconds in [("max", 20), ("min", 1), ("mean", 8), ("sum", 24), ("last", 3)]
] + [
    (text, {"regex": regex, "match": match}, seconds)
    for text, regex, match, seconds in [
        ("t=1.0 t=20.0\nt=3.0", r"t=(\S+)", "sum", 24),
        ("t=1.0 t=20.0\nt=3.0", r"t=(\S+)", "max", 20),
        ("t=1.0 t=20.0\nt=3.0", r"t=(\S+)", "mean", 8),
        ("t=500 ms t=2 s", r"t=(\d+)", "sum", 2.5),
        ("1.5e-1\n1m2.5s", "([0-9.]+)", "sum", 62.65),
    ]
]


@pytest.mark.parametrize("rows", [READ_WHOLE, AS_IN_PYTHON, SEVERAL_LINES], ids=len)
def test_a_time_is_read_whole(project, rows):
    for (text, _, seconds), row in zip(rows, read_all(project, rows), strict=True):
        assert float(row["kernel_s"]) == pytest.approx(seconds, rel=1e-12, abs=0), text[-60:]
        assert not flags_of(row), text[-60:]


def test_a_sign_that_the_pattern_skips_is_read(project):
    rows = [("energy = -3.25", "energy[^0-9]*([0-9.]+)"), ("energy = -3.25", "= -([0-9.]+)")]
    assert [row["energy"] for row in read_all(project, rows, "energy")] == ["-3.25", "3.25"]


def test_a_number_with_two_readings_is_flagged(project):
    rows = [
        ("1,200.0 ms", ms("([0-9.]+) ms")),
        ("1,9", ms("([0-9.]+)$")),
        ("time 1,200 ms", "time (.*)"),
        ("time 1.5-100", "time ([0-9.]+)"),
        ("1:02.50elapsed", "([0-9.]+)elapsed"),
        ("took 250 ms", {"regex": "took ([0-9]+)", "scale": 0.1}),
        ("took 250 ms", {"regex": "took ([0-9]+) ms", "scale": 10}),
        ("setup (ms): 12 solve: 3.5", "solve: (.*)"),
        ("4 thread(s): 120.5", ms(": (.*)")),
        ("12 ms, of which 3 ms in MPI", {"regex": "([0-9.]+) ms", "match": "sum"}),
        ("time 2.5 x 10^6", r"time (\S+)"),
        ("time 2.5*10**-3 s", "time ([0-9.]+)"),
        ("time 2.5\u00d710\u207b\u00b3 s", "time ([0-9.]+)"),
        ("time 2.5 x 10^6 s", r"(\d+) s"),
        ("time 2^3", r"time (\d+)"),
    ]
    assert [flags_of(row) for row in read_all(project, rows)] == [{"ambiguous-number"}] * len(rows)


def test_what_cannot_be_read_fails_and_shows_the_line(project):
    rows = [
        (
            "time 1,9 ms",
            "time (.*)",
            "decimal comma? print it in the C locale), in the line: time 1,9 ms",
        ),
        ("time 1,9 ms", ms("time ([0-9.]+)"), "a decimal comma?"),
        (
            "Setup and solve took 2 s and 150 ms respectively",
            r"and solve took (\S+)",
            "all the parts",
        ),
        ("Setup and solve took 2 s and 15 ms respectively", r"(\S+) ms resp", "all the parts"),
        ("time: 12,5 ms", ms("([0-9.]+) ms"), "a decimal comma?"),
        ("12,5 ms", ms("([0-9.]+) ms"), "a decimal comma?"),
        ("0,123 s", "([0-9.]+)", "a decimal comma?"),
        ("time 1\u202f234,5", "time ([0-9.]+)", "is not a finite number"),
        ("time -0.5", "([0-9.]+)", "is negative, in the line: time -0.5"),
        (
            "time: \x1b[31mn/a",
            "time:[^0-9]*([0-9.]+)",
            "is not a finite number, in the line: time: n/a",
        ),
        ("time 0x1.8p+1", "([0-9.]+)", "is not a finite number"),
        ("a" * 60 + "!1", "^(a+)+([0-9])$", "takes too long"),
    ]
    for (*_, reason), row in zip(rows, read_all(project, rows, status=1), strict=True):
        assert row["status"] == "failed" and reason in row["reason"]


IN_OTHER_UNITS = [
    ("read: IOPS=19.0k, BW=74MiB/s", "IOPS=([0-9.]+)", {"unit": "IOPS"}, 19000),
    ("items_per_second=1.25G/s", "=([0-9.]+)", {}, 1.25e9),
    ("bytes_per_second=1.5Gi/s", "=(.*)", {"unit": "MiB/s"}, 1536),
    ("BW=1.500GiB/s", "BW=([0-9.]+)", {"unit": "MiB/s"}, 1536),
    ("clat (nsec): min=900, avg=50000.00", "avg=([0-9.]+)", {"unit": "us"}, 5e-5),
    ("clat (nsec): min=900, max=1234.5k", "max=([0-9.]+)", {"unit": "us"}, 1.2345e-3),
    ("Rate (MB/s): 8271.897 Avg time (s) 0.386852E-02", r": (\S+)", {"unit": "GB/s"}, 8.271897),
    ("Rate (MB/s): 8271.897 Avg time (s) 0.386852E-02", r"(\S+)$", {"unit": "ms"}, 0.00386852),
    ("100.0 steps/s, 950.5 katom-step/s", r"(\S+) .atom", {"unit": "M atom-steps/s"}, 0.9505),
    ("1.500 Tcells/s", r"(\S+)", {"unit": "Gcells/s"}, 1500),
    ("1.500 mcells/s", r"(\S+)", {"unit": "Mcells/s"}, 1.5),
    ("Maximum resident set size (kbytes): 1234", r": (\S+)", {"unit": "KiB"}, 1234),
    ("VmHWM: 2048 kB", r": (\S+)", {"unit": "MiB"}, 2),
    ("sent 2048 kB", r"sent (\S+)", {"unit": "MB"}, 2.048),
    ("at 300.0 K", r"at (\S+)", {}, 300),
    ("ran 8C/16T", r"/(\d+)T", {}, 16),
    ("FOM = 135.65645 (z/s)", r"= (\S+)", {"unit": "zones/s"}, 135.65645),
    ("time 0.500 GFLOPS 12.5", r"time (\S+)", {"unit": "s"}, 0.5),
    ("MB/s 900.0 GB/s 0.9", r"MB/s (\S+)", {"unit": "MB/s"}, 900),
    ("Lookups/s: 445,123", r"([0-9]+(?:,[0-9]+)*)", {"unit": "1/s"}, 445123),
    ("rate 12.5 GFLOPS", r"rate (\S+)", {"unit": "GF"}, 12.5),
    ("rate 900.0 MB/s", r"rate (\S+)", {"unit": "GB/s", "scale": 0.001}, 0.9),
    ("rate 900.0 MB/s", r"rate (\S+)", {}, 900),
    ("ran 19.0k steps", r"ran ([0-9.]+)", {"unit": "s", "scale": 1e-6}, 0.019),
]


def test_a_number_is_converted_to_the_unit_of_its_metric(project):
    variants = [
        printing(f"v{i}", text, metrics={f"m{i}": {"regex": regex, **keys}})
        for i, (text, regex, keys, _) in enumerate(IN_OTHER_UNITS)
    ]
    project.configure(repeats=1, variants=variants)
    project.call("run")
    for i, (row, (text, *_, value)) in enumerate(
        zip(project.summary(), IN_OTHER_UNITS, strict=True)
    ):
        assert float(row[f"m{i}"] or "nan") == pytest.approx(value, rel=1e-6), text
        assert not flags_of(row), text


@pytest.mark.parametrize(
    ("text", "unit"),
    [("cv 2.320 % 2.1 %", "us"), ("cv 2 MB", "MB/s"), ("cv 2 Mb/s", "MB/s"), ("cv 2 s/it", "it/s"),
     ("cv 2k", "s"), ("cv 2k", "Messages/s"), ("cv (MB/s): 2", "s"), ("cv 2 ns/kB", "ns/B")],
)  # fmt: skip
def test_a_unit_that_does_not_convert_fails_and_shows_the_line(project, text, unit):
    (row,) = read_all(project, [(text, {"regex": "([0-9.]+)", "unit": unit})], "own", 1)
    assert f"does not convert to {unit}, in the line: {text}" in row["reason"]


def test_variants_may_print_one_rate_in_different_units_and_more_is_better(project):
    rows = [
        ("500.0", {"regex": "(.*)", "unit": "MB/s"}),
        ("2.000", {"regex": "(.*)", "unit": "GB/s"}),
    ]
    _, faster = read_all(project, rows, "rate")
    assert (faster["rate"], faster["rate_speedup"]) == ("2000", "4")
    rows[0][1]["better"] = "lower"
    assert read_all(project, rows, "rate")[1]["rate_speedup"] == "0.25"


def test_a_rejected_word_is_found_through_its_colour(project):
    project.configure(
        variants=[printing("a", "check \x1b[31mFAILED\x1b[0m", reject="check FAILED$")]
    )
    assert "rejected line: check FAILED" in project.call("run", status=1).stdout


def test_a_regex_can_name_the_case(project):
    rule = {"regex": r"^{op}: (\S{1,9})"}
    variant = printing("a", "a+b: 0.250000\naab: 0.500000\n", metrics={"kernel": rule})
    project.configure(axes={"op": ["a+b", "aab"]}, variants=[variant])
    project.call("run")
    assert [row["kernel_s"] for row in project.summary()] == ["0.25", "0.5"]
    rule["regex"] = "^{opp}: (.*)"
    project.configure(axes={"op": ["a+b"]}, variants=[variant])
    assert "unknown placeholder {opp}" in project.call("plan", status=2).stderr


def test_try_points_out_that_several_lines_matched(project):
    project.configure(variants=[printing("a", EVERY_RANK, metrics={"kernel": {"regex": "t (.*)"}})])
    said = project.call("try").stdout
    assert "3 lines matched" in said and '"match": "max"' in said


def test_a_coarse_timer_widens_the_interval_and_decides_nothing(project):
    rule = {"kernel": {"regex": "(.*)"}}
    times = {"slow": "0.02", "fast": "0.01", "tenfold": "0.20"}
    project.configure(
        repeats=10, variants=[printing(name, text, metrics=rule) for name, text in times.items()]
    )
    project.call("run")
    fast = project.by_variant()["fast"]
    assert float(fast["kernel_speedup_lo"]) < 15.1 / 14.9 < float(fast["kernel_speedup_hi"])
    assert (fast["kernel_s_lo"], fast["kernel_s_hi"]) == ("0.005", "0.02")
    assert "coarse-timer" in fast["flags"]
    assert "timer too coarse" in project.call("compare", "--variants", "fast,slow").stdout
    assert "1 slower" in project.call("compare", "--variants", "fast,tenfold", status=1).stdout


def test_the_last_line_is_read_under_a_file_size_limit(project):
    script = "echo elapsed 0.000100; seq 300000; echo elapsed 0.000900; seq 50000"
    project.configure(
        repeats=1, variants=[shell("a", script, metrics={"kernel": {"regex": "elapsed (.*)"}})]
    )
    project.call(
        "run", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20,) * 2)
    )
    (row,) = project.summary()
    assert row["kernel_s"] == "0.0009" and "output-cut" in row["flags"]


def test_the_end_of_a_very_long_log_is_read(project):
    rule = {"regex": "^time (.*)", "from": "log"}
    script = "(echo time 0.000500; seq 1300000; echo time 0.001000) >log"
    project.configure(repeats=1, variants=[shell("a", script, metrics={"kernel": rule})])
    project.call("run")
    (row,) = project.summary()
    assert row["kernel_s"] == "0.001" and "output-cut" in row["flags"]


def test_a_checksum_of_a_stream_is_of_all_its_bytes(project):
    rule = {"checksum": {"from": "stdout"}}
    long = "head -c 5000000 /dev/zero; printf '{}'; head -c 5000000 /dev/zero"
    scripts = {"good": r"\310\311", "same": r"\310\311", "black": r"\0\0", "white": r"\377\377"}
    for form in ("printf '{}'", long):
        variants = [shell(name, form.format(text), metrics=rule) for name, text in scripts.items()]
        project.configure(repeats=1, variants=variants)
        project.call("run", status=1)
        assert [row["status"] for row in project.summary()] == ["ok", "ok", "wrong", "wrong"]


def test_samples_of_the_first_release_are_read_again(project):
    shutil.copytree(REPO / "tests/cli/format-1-misread", project.results)
    project.call("report", str(project.results))
    rows = project.by_variant()
    assert rows["exponent"]["kernel_s"] == "1.2"
    # Too little of this one's output was kept to read it again, so its stored number stands.
    assert (rows["chatty"]["kernel_s"], rows["chatty"]["samples"]) == ("0.25", "1")
    # Both images were stored as the same replacement characters, which proves nothing.
    assert rows["black"]["verified"] == "unchecked"
    stored = [json.loads(line) for line in (project.results / "record.jsonl").open()]
    assert 6e-6 in [line.get("kernel_s") for line in stored]


@pytest.mark.parametrize(
    "first, second, is_mixed",
    [
        ("1.600 s", "800.0 ms", True),
        ("1.600 s", "0.500 s\nt: 300.0 ms", True),
        ("1.600 s", "0.800 seconds", False),
    ],
)
def test_a_metric_without_a_unit_must_be_printed_in_one(project, first, second, is_mixed):
    rule = {"regex": r"t: (\S+)", "better": "lower", "match": "sum"}
    texts = [f"t: {first}", f"t: {second}"]
    read_all(project, [(text, rule) for text in texts], name="t")
    assert ("printed in both s and ms" in project.call("table").stdout) == is_mixed
    assert [flags_of(row) >= {"ambiguous-number"} for row in project.summary()] == [is_mixed] * 2
    assert ("ambiguous-number" in project.call("export", "--format", "best").stderr) == is_mixed

    read_all(project, [(text, rule | {"unit": "s"}) for text in texts], name="t")
    assert len(project.samples()) == 2
    assert not any("ambiguous-number" in row["flags"] for row in project.summary())
    assert float(project.summary()[1]["t_speedup"]) == pytest.approx(2)


def test_a_pattern_of_digits_does_not_pass_over_a_number_that_is_not_finite(project):
    rows = [
        ("r = 0.5\nr = nan\n", "r = ([0-9.]+)"),
        ("r = 0.5 ok\nr = -nan ok\n", r"r = (\d+\.\d+) ok"),
        ("r 5.0e-01\nr Infinity\n", r"r (\d\.\d+e[-+]\d+)"),
        ("r\n0.5\nr\nnan\n", r"r\s+([0-9.]+)"),
        ("r\n--\nnan\nr\n--\n0.5\n", {"regex": r"r\n-+\n([0-9.]+)", "match": "max"}),
        ("r 0.5 0.5\nr nan nan\n", "r ([0-9.]+) [0-9.]+"),
        ("inf norm 0.5\ninf norm nan\n", "inf norm ([0-9.]+)"),
        ("r NaN\nr 0.5\n", {"regex": "r ([0-9.]+)", "match": "max"}),
    ]
    for row in read_all(project, rows, name="value", status=1):
        assert row["status"] == "failed" and "is not a finite number" in row["reason"]


def test_a_pattern_does_not_pass_over_a_line_for_how_its_number_is_printed(project):
    in_ms, digits = "took ([0-9.]+)ms", r"r = +(\d+\.\d+)"
    rows = [
        ("step 9 took 950.5ms\nstep 10 took 1.2s\n", in_ms),
        ("rank 0 took 1m2.5s\nrank 1 took 3.5ms\n", {"regex": in_ms, "match": "max"}),
        ("took 2ms\nother\ntook 870µs\ntook 2ms\n", {"regex": in_ms, "match": "sum"}),
        ("read took 2ms\nsolve took 1.2s\n", {"regex": in_ms, "match": "sum"}),
        ("read mesh: 950ms\nsolve: 1.2s\n", {"regex": r"^[\w ]+: ([0-9.]+)ms", "match": "sum"}),
        ("950ms conv1\n1.2s pool\n", {"regex": "([0-9.]+)ms", "match": "sum"}),
        ("950ms\n1.2s\n", "([0-9.]+)ms"),
        ("0 on ash took 9ms\n1 on elm took 1.2s\n", {"regex": r"on \w+ " + in_ms, "match": "max"}),
        ("Mul,10,8178.68\nTriad,10,9317\n", {"regex": r"^\w+,10,(\d+\.\d+)", "match": "max"}),
        ("took 1.2s\ntook 950ms\n", {"regex": in_ms, "match": "first"}),
        ("r = 0.5 MB/s\nr = 1.5 GB/s\n", r"r = (\S+) MB/s"),
        *((f"r =   0.5 ok\nr = {last} ok\n", digits) for last in ("9e-05", "-7.5", "0", "*****")),
    ]
    for row in read_all(project, rows, name="value", status=1):
        assert row["status"] == "failed" and "is missed by the pattern" in row["reason"]


def test_a_pattern_still_chooses_among_lines(project):
    in_ms = r"took (\S+) ms"
    rows = [
        ("step 1 took 1.2 s\nstep 2 took 2.5 ms\n", in_ms),
        ("took 2.5 ms\ntook 1.2 s\n", {"regex": in_ms, "match": "first"}),
        ("kernel took 2.5 ms\nall took 1.2 s\n", in_ms),
        ("took 2.5 ms\ntook 1.2 s in all\ntook 7 steps\ntook 3 MB\ntook 4\n", in_ms),
        ("took 2.5 ms/step\ntook 1.2 s\n", in_ms + "/step"),
        ("took 2.5 ms/step\ntook 7 us/cell\n", in_ms + "/step"),
        ("lap took 2.5 ms\nall took 1.2 s\n", {"regex": "lap " + in_ms, "match": "sum"}),
        ("threads: 2\nsolve: 0.0025\n", {"regex": r"^\w+: (\d+\.\d+)", "match": "sum"}),
        ("runs for 5 s\nlap: 2.5 ms\nsize: 3 MB\n", {"regex": r"(\S+) ms", "match": "sum"}),
        ("rank 0 took 2.5 ms\nrank 1 took 1.2 s\n", "rank 0 " + in_ms),
        ("GPU\ntook 2.5 ms\nCPU\ntook 1.2 s\n", r"GPU\n" + in_ms),
        ("gemm,1,0.0025\ngemm,2,300.5\n", "gemm,1,([0-9.]+)"),
        ("0.0025\n100\n", r"^(\d+\.\d+)$"),
    ]
    for row in read_all(project, rows):
        assert float(row["kernel_s"]) == pytest.approx(0.0025)


@pytest.mark.parametrize("match", [{}, {"match": "last"}])
@pytest.mark.parametrize(
    ("good", "bad", "regex"),
    [
        ("r 0.5\n", "r nan\n", "r ([0-9.]+)"),
        ("r\n0.5\n", "r\n-nan\n", r"r\s+([0-9.]+)"),
        ("r 0.5 0.7\n", "r 0.5 inf\n", "r ([0-9.]+) ([0-9.]+)"),
        ("r 0.5 0.7\n", "r nan nan\n", "r ([0-9.]+) ([0-9.]+)"),
    ],
)
def test_a_checksum_does_not_pass_over_a_number_that_is_not_finite(
    project, good, bad, regex, match
):
    rows = [(text, {"regex": regex, **match}) for text in (good * 2, good * 2, good + bad)]
    statuses = [row["status"] for row in read_all(project, rows, name="checksum", status=1)]
    assert statuses == ["ok", "ok", "wrong"]


def test_a_unit_that_may_be_something_else_is_flagged_and_not_converted(project):
    texts = ["took 12.5 13.1 ms", "[NS] took 12.5", "took 12.5 for MS", "took 12.5 NS 4"]
    for row in read_all(project, [(text, r"took (\S+)") for text in texts]):
        assert "ambiguous-number" in flags_of(row) and float(row["kernel_s"]) == 12.5


def test_a_clock_after_days_must_show_its_hours(project):
    (row,) = read_all(project, [("up 3 days, 2:03", r"up (\d+)")], status=1)
    assert row["status"] == "failed" and "3 days, 2:03" in row["reason"]
