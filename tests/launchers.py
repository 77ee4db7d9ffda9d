"""The real MPI implementations: the system's Open MPI 4, and those that scripts/test-mpis.sh
fetches."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BUILD

FETCHED = Path(os.environ.get("SWEEPBENCH_TEST_MPIS", BUILD / "mpi"))
IMPLEMENTATIONS = ["openmpi4", "openmpi5", "mpich"]
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
# Looking for networks takes most of a short run, and ranks must not spin on a busy machine.
QUICK_START = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_coll": "^ucc,hcoll",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


class Mpi:
    """One implementation. Making it skips the test if it is not here."""

    def __init__(self, name):
        self.name = name
        self.prefix = FETCHED / name
        if name == "openmpi4":
            if not shutil.which("orterun"):
                pytest.skip("Open MPI 4 is not installed")
            self.prefix = Path(shutil.which("orterun")).parent.parent
        elif not (self.prefix / "bin/mpirun").exists():
            pytest.skip(f"{name} has not been fetched, which takes micromamba or conda")
        self.mpirun = self.program("mpirun")

    def program(self, name):
        if not (self.prefix / "bin" / name).exists():
            pytest.skip(f"{self.name} has no {name}")
        return str(self.prefix / "bin" / name)

    def compile(self, source, output, *flags):
        """conda-forge's wrappers are made to use the system's compilers."""
        wrapper = self.program("mpicc" if source.suffix == ".c" else "mpif90")
        compilers = {"CC": "gcc", "FC": "gfortran"}
        env = {f"{mpi}_{key}": it for mpi in ("OMPI", "MPICH") for key, it in compilers.items()}
        command = [wrapper, source, *flags, f"-Wl,-rpath,{self.prefix}/lib", "-o", output]
        subprocess.run(command, env={**os.environ, **env}, cwd=output.parent, check=True)
        return str(output)


def own_account(output):
    """The mpi observer's figures, from each rank's "account USEFUL_S SPAN_S"."""
    accounts = re.findall(r"account +(\S+) +(\S+)", output)
    useful, spans = [float(it[0]) for it in accounts], [float(it[1]) for it in accounts]
    mean_useful = sum(useful) / len(useful)
    return {
        "mpi_s": sum(spans) / len(spans) - mean_useful,
        "rank_balance": mean_useful / max(useful),
        "comm_efficiency": max(useful) / max(spans),
    }
