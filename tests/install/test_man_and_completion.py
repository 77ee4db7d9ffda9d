"""The man page and bash completion, held against what --help says."""

import re
import shutil
import subprocess

import pytest
from support import REPO, SWEEPBENCH

COMPLETE = """
source packaging/completion.bash
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_sweepbench "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""


def output(*command, **options):
    return subprocess.check_output(command, cwd=REPO, text=True, **options)


def complete(*words):
    return output("bash", "-c", COMPLETE, "bash", SWEEPBENCH, *words).split()


@pytest.fixture(scope="module")
def helps():
    commands = re.findall(r"^  ([a-z]+) ", output(SWEEPBENCH, "--help"), re.MULTILINE)
    assert {"run", "table", "doctor"} <= set(commands)
    return {command: output(SWEEPBENCH, command, "--help") for command in commands}


def test_the_man_page_renders_every_line_of_every_help(helps):
    if not shutil.which("groff"):
        pytest.skip("groff is not installed")
    roff = output("scripts/man-page.sh", SWEEPBENCH)
    groff = ["groff", "-man", "-Tascii", "-ww", "-rHY=0", "-rLL=500n", "-P-cbou"]
    done = subprocess.run(groff, input=roff, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")

    page = " ".join(done.stdout.split())
    for line in "".join(helps.values()).splitlines():
        words = re.sub(r"^(Usage:|Options:|Exit status:)|`", "", line).split()
        assert " ".join(words) in page
    assert r"\&\-\-machines all\fR" in roff


def test_the_man_page_and_the_manual_name_the_same_variables():
    section = (REPO / "docs" / "commands.md").read_text().partition("## Environment")[2]
    roff = (REPO / "packaging" / "man-tail.roff").read_text()
    assert set(re.findall(r"^\.B ([A-Z_]+)$", roff, re.M)) == set(
        re.findall(r"`([A-Z_]+)`", section)
    )


def test_commands_complete(helps):
    assert complete("") == [*helps, "--help", "--version"]
    assert complete("ru") == ["run"]


def test_each_command_completes_its_own_options(helps):
    for command, text in helps.items():
        assert complete(command, "-") == re.findall(r"^  (--\S+)", text, re.MULTILINE)
    assert complete("run", "sweep.json", "--ret") == ["--retry-failed", "--retry-flagged"]


@pytest.mark.parametrize("command", ["table", "compare", "export"])
def test_the_formats_offered_are_in_the_help(helps, command):
    formats = complete(command, "--format", "")
    assert formats
    assert set(formats) <= set(re.findall(r"\w+", helps[command].partition("Formats:")[2]))


def test_file_names_are_left_to_the_shell():
    assert complete("run", "") == []
    assert complete("init", "--", "./prog", "--") == []
