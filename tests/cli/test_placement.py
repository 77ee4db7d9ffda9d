"""Where threads run, and how many the machine has room for."""

from harness_helpers import (
    on_one_cpu,
    record_lines,
)
from support import shell


def test_inherited_openmp_settings_are_replaced(project):
    project.env.update(OMP_THREAD_LIMIT="1", GOMP_CPU_AFFINITY="0", OMP_PROC_BIND="true")
    project.env["HWLOC_SYNTHETIC"] = "core:4 pu:1"
    show = "echo $(env | grep OMP_ | sort)"
    project.configure(
        threads=3,
        repeats=1,
        variants=[
            shell("serial", show),
            shell("default", show, "{threads}"),
            shell("close", show, "{threads}", placement="close", env={"OMP_PLACES": "threads"}),
            shell("free", show, "{threads}", placement="none"),
        ],
    )
    project.call("run")
    assert {line["stdout"].strip() for line in record_lines(project, "sample")} == {
        "",
        "OMP_NUM_THREADS=3 OMP_PLACES=threads OMP_PROC_BIND=close",
        "OMP_NUM_THREADS=3",
    }


def test_max_follows_the_affinity_mask_and_more_threads_are_flagged(project):
    project.configure(threads=["max", "cores", 2], variants=[shell("a", "true", "{threads}")])
    table = project.call("run", preexec_fn=on_one_cpu).stdout
    marked = {row["threads"]: "oversubscribed" in row["flags"] for row in project.summary()}
    assert marked == {"1": False, "2": True} and "oversubscribed" in table
