"""Builds that differ only in the numbers of -D flags share one trace, if that can miss no file."""

import pytest
from harness_helpers import kernel_times_by

MAIN = """
#include <stdio.h>
int main(void) { printf("sweepbench: kernel_s=%d.0e-6\\n", COST); }
"""


def configure(project, top, *flags):
    project.write("main.c", top + MAIN)
    variant = {
        "name": "v",
        "build": ["cc", "-DT={T}", *flags, "{config_dir}/main.c", "-o", "p"],
        "command": ["{build_dir}/p"],
    }
    project.configure(tuning={"T": [1, 2, 3]}, repeats=1, variants=[variant])


def costs(project):
    project.call("run", "--jobs", "1")
    times = kernel_times_by(project, "T")
    return [round(times[T,] * 1e6) for T in "123"]


def test_only_the_first_is_traced_and_all_follow_an_edit(project):
    """The compiler runs its steps through a shell, which notes who traces it."""
    project.write("cost.h", "#define COST T\n")
    tell = "-wrapper", 'sh,-c,grep TracerPid /proc/self/status >tracer; exec "$@",sh'
    configure(project, '#include "cost.h"', *tell)
    assert costs(project) == [1, 2, 3]
    tracers = [path.read_text().split()[1] for path in project.folder.glob("**/.builds/*/tracer")]
    assert (len(tracers), tracers.count("0")) == (3, 2)
    project.write("cost.h", "#define COST 10 * T\n")
    assert costs(project) == [10, 20, 30]


@pytest.mark.parametrize(
    "top",
    [
        '#if T == 1\n#include "1.h"\n#elif T == 2\n#include "2.h"\n#else\n#include "3.h"\n#endif',
        "#define TEXT(x) #x\n#define NAME(x) TEXT(x.h)\n#include NAME(T)",
    ],
    ids=["condition", "macro"],
)
def test_a_number_that_chooses_a_header_has_its_own_trace(project, top):
    configure(project, top)
    for factor in 1, 10:
        for T in 1, 2, 3:
            project.write(f"{T}.h", f"#define COST {factor * T}\n")
            if factor > 1:
                assert costs(project)[T - 1] == factor * T
        assert costs(project) == [factor, 2 * factor, 3 * factor]
