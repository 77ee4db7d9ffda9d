"""Fixtures for every test, the rule for skips, and the closing line that counts the results."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from support import Project, library_path


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def fake_driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("driver")
    source = Path(__file__).parent / "cli" / "fake_two_cards.c"
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", folder / "libcuda.so.1"], check=True)
    (folder / "libnvidia-ml.so.1").symlink_to("libcuda.so.1")
    return folder


@pytest.fixture
def two_cards(project, fake_driver):
    project.env["LD_LIBRARY_PATH"] = library_path(fake_driver)
    for name in "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER":
        project.env.pop(name, None)


def fail_unless_allowed_to_skip(report):
    """Where SWEEPBENCH_ALLOWED_SKIPS is set, a skip whose reason it does not match is a failure."""
    allowed = os.environ.get("SWEEPBENCH_ALLOWED_SKIPS")
    if allowed is None or not report.skipped or hasattr(report, "wasxfail"):
        return
    reason = report.longrepr[2]
    if not any(re.search(pattern, reason) for pattern in allowed.splitlines() if pattern):
        report.outcome = "failed"
        report.longrepr = f"This test has to run here. {reason}"


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    fail_unless_allowed_to_skip((yield).get_result())


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    fail_unless_allowed_to_skip((yield).get_result())


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return

    def count(*kinds):
        return sum(len(reporter.stats.get(kind, [])) for kind in kinds)

    reporter.write_line(
        f"{count('passed')} passed, {count('failed', 'error')} failed, {count('skipped')} skipped"
    )
