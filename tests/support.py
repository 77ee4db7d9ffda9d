"""Drives the built harness as a user would, in a folder of the test's own."""

import csv
import json
import os
import shutil
import struct
import subprocess
from array import array
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SWEEPBENCH_BUILD", REPO / "build")).resolve()
SWEEPBENCH = BUILD / "sweepbench"


# For a variant whose files stand for the machine, or whose every process is counted.
UNTRACED = {"ignore": "**"}


def shell(name, script, *arguments, **settings):
    """A variant that runs a shell script, with `arguments` as $1, $2 and so on."""
    literal = script.replace("{", "{{").replace("}", "}}")
    return {"name": name, "command": ["sh", "-c", literal, "sh", *arguments], **settings}


def library_path(*folders):
    """These come first. The harness's own libraries may be in those that are there already."""
    return ":".join([*map(str, folders), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])])


def read_csv(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_bin(path):
    """The header (width, height, iterations) and the counts."""
    data = path.read_bytes()
    header = struct.unpack_from("<3i", data)
    return header, list(array("I" if header[2] > 65535 else "H", data[12:]))


class Project:
    """A folder with a sweep.json in it."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results" / "sweep"
        self.reports = folder / "reports" / "sweep"
        # Drawing is most of a small run's time, so only tests that ask for charts get them.
        self.env = {**os.environ, "SWEEPBENCH_GNUPLOT": "gnuplot-is-switched-off"}

    def with_charts(self):
        if not shutil.which("gnuplot") and not (BUILD / "deps/bin/gnuplot").exists():
            pytest.skip("gnuplot is not installed")
        del self.env["SWEEPBENCH_GNUPLOT"]
        return self

    def configure(self, **config):
        self.write("sweep.json", json.dumps({"repeats": 2, "warmups": 0, **config}, indent=1))

    def write(self, name, text, executable=False):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        if executable:
            path.chmod(0o755)
        return path

    def start(self, *arguments, **popen):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [SWEEPBENCH, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, **{**pipes, **popen})

    def call(self, *arguments, status=0, **popen):
        """Runs a command and checks its exit status."""
        process = self.start(*arguments, **popen)
        try:
            stdout, stderr = process.communicate(timeout=120)
        finally:
            process.kill()
        assert process.returncode == status, f"{stdout}\n{stderr}"
        return subprocess.CompletedProcess(arguments, status, stdout, stderr)

    def samples(self):
        return read_csv(self.results / "samples.csv")

    def summary(self):
        return read_csv(self.reports / "summary.csv")

    def by_variant(self):
        return {row["variant"]: row for row in self.summary()}
