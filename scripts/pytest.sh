#!/usr/bin/env bash
# Usage: scripts/pytest.sh [PYTEST ARGUMENT]...
# Tests $BUILD under the first Python that has the tests' packages, or else gets them.
# Files run side by side on up to eight CPUs, unless some are named. TEST_JOBS=1 turns that off.
set -euo pipefail
BUILD=${BUILD:-build}

is_ready() {
    "$1" -c 'import sys, jsonschema, pytest
sys.exit(sys.version_info < (3, 10) or pytest.version_tuple < (7,))' 2>/dev/null
}

python=$(realpath -m "$BUILD")/venv/bin/python3
if [[ -n ${PYTHON-} ]]; then
    python=$PYTHON
elif ! is_ready "$python"; then
    if is_ready python3; then python=python3; else scripts/python-env.sh tests/requirements.txt; fi
fi

SWEEPBENCH_BUILD=$(realpath "${SWEEPBENCH_BUILD:-$BUILD}")
export SWEEPBENCH_BUILD
# Some tests call gnuplot themselves, and some call make, which must not take itself for a sub-make.
PATH+=:$SWEEPBENCH_BUILD/deps/bin
unset MAKEFLAGS MFLAGS MAKELEVEL
jobs=${TEST_JOBS:-$(($(nproc) < 8 ? $(nproc) : 8))}
for word; do
    [[ $word == -* || $word != *.py* ]] || jobs=1
done
if ((jobs > 1)) && "$python" -c 'import xdist' 2>/dev/null; then
    set -- --numprocesses="$jobs" --dist=loadfile "$@"
fi
exec "$python" -m pytest -q "$@"
