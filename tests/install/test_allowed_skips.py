"""CI names the reasons for which a test may be skipped. Any other skip fails it."""

import os
import shutil
import subprocess
import sys

import pytest
from support import REPO

SKIPS = {
    "in a test": "def test_a():\n    pytest.skip('no browser')",
    "by a mark": "@pytest.mark.skip(reason='no browser')\ndef test_a():\n    pass",
    "of a file": "pytest.skip('no browser', allow_module_level=True)",
}


@pytest.mark.parametrize("skip", SKIPS)
def test_only_a_listed_reason_lets_a_test_be_skipped(tmp_path, skip):
    for name in "conftest.py", "support.py":
        shutil.copy(REPO / "tests" / name, tmp_path)
    (tmp_path / "test_a.py").write_text(f"import pytest\n{SKIPS[skip]}\n")

    def last_line(allowed):
        env = {**os.environ, "SWEEPBENCH_ALLOWED_SKIPS": allowed}
        env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        command = [sys.executable, "-m", "pytest"]
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        return done.stdout.splitlines()[-1]

    assert last_line("no card\nno browser") == "0 passed, 0 failed, 1 skipped"
    assert last_line("no card\n") == "0 passed, 1 failed, 0 skipped"
