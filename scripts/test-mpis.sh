#!/usr/bin/env bash
# Fetches Open MPI 5 and MPICH, each with mpi4py, from conda-forge into $BUILD/mpi. The tests that
# need them are skipped without them.
set -euo pipefail
source scripts/deps/all.sh

if ! can_fetch_conda; then
    say "Without micromamba or conda, the tests of Open MPI 5 and MPICH are skipped."
    exit 0
fi
for need in openmpi5 mpich; do
    [[ -x $BUILD/mpi/$need/bin/mpirun ]] || conda_create "$BUILD/mpi/$need" "$need"
done
