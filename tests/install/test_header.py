"""include/sweepbench.h, compiled into a user's program."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BUILD, REPO

SOURCE = Path(__file__).with_name("header_user.c")
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", f"-I{REPO}/include"]


def compile_user(folder, compiler, *flags):
    found = shutil.which(compiler) or shutil.which(BUILD / "toolchain" / "bin" / compiler)
    if not found:
        pytest.skip(f"{compiler} is not installed")
    subprocess.run([found, *STRICT, *flags, SOURCE, "-o", folder / "user"], check=True)
    return folder / "user"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_user(tmp_path_factory.mktemp("header"), "cc", "-std=c11")


def run_and_check(program, **env):
    done = subprocess.run([program], capture_output=True, text=True, env={**os.environ, **env})
    assert done.returncode == 0
    label, *pairs = done.stdout.split()
    fields = dict(pair.split("=") for pair in pairs)
    assert label == "sweepbench:"
    assert list(fields) == ["setup_s", "kernel_s", "value", "flops", "checksum"]
    assert float(fields["kernel_s"]) > 0
    assert float(fields["value"]) == -1.2345678901234567e-20
    assert (fields["flops"], fields["checksum"]) == ("6000000000000", "0000000000000abc")
    return done


def test_as_c11(program):
    run_and_check(program)


def test_as_cplusplus(tmp_path):
    run_and_check(compile_user(tmp_path, "c++", "-std=c++11", "-x", "c++"))


@pytest.mark.parametrize(
    ("locale", "charset", "half"), [("de_DE", "ISO-8859-1", "0,5"), ("ps_AF", "UTF-8", "0\u066b5")]
)
def test_decimal_point_in_any_locale(program, tmp_path, locale, charset, half):
    if not Path("/usr/share/i18n/locales", locale).exists():
        pytest.skip("the locale sources are not installed (Debian: locales)")
    subprocess.run(["localedef", "-i", locale, "-f", charset, tmp_path / "ours"], check=True)
    done = run_and_check(program, LOCPATH=str(tmp_path), LC_ALL="ours")
    assert done.stderr.strip() == half


def test_too_many_keys_fail_instead_of_being_dropped(program):
    done = subprocess.run([program, "overflow"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "at most 16 keys" in done.stderr


def test_failure_to_print_is_returned(program):
    with open("/dev/full", "w") as full:
        assert subprocess.run([program], stdout=full, stderr=subprocess.DEVNULL).returncode == 1


def test_the_harness_reads_its_line(program, project):
    project.configure(variants=[{"name": "user", "command": [str(program)]}])
    project.call("run")
    for sample in project.samples():
        assert (sample["status"], sample["checksum"]) == ("ok", "0000000000000abc")
        assert float(sample["kernel_s"]) > 0
    assert len(project.samples()) == 2
