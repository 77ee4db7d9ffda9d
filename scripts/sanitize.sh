#!/usr/bin/env bash
# Usage: [BUILD=...] scripts/sanitize.sh [PYTEST ARGUMENT]...
# Runs the harness's tests with the harness under ASan and UBSan. The kernels, which must be built
# already, are used as they are.
set -euo pipefail
BUILD=${BUILD:-build}
sanitized=$BUILD/sanitize
flags='-O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all'

# Clang, because gcc's UBSan ignores log_path when linked beside ASan.
make --no-print-directory --silent -j"$(nproc)" BUILD="$sanitized" CC=clang CFLAGS="$flags" \
    harness unit-tests
rm -rf "$sanitized/kernels"
cp -R "$BUILD/kernels" "$sanitized/"

# Reports go to files, so that one fails the run even where a test expects the harness to fail.
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT
chmod 1777 "$reports"
export ASAN_OPTIONS=log_path=$reports/asan UBSAN_OPTIONS=log_path=$reports/ubsan:print_stacktrace=1

# test_rank_places.py preloads a library into the harness, under which ASan cannot start.
(($#)) || set -- --ignore=tests/{kernels,python,install,slurm,cli/test_rank_places.py}
export SWEEPBENCH_TEST_MPIS=${SWEEPBENCH_TEST_MPIS:-$(realpath -m "$BUILD/mpi")}
status=0
SWEEPBENCH_BUILD=$sanitized SWEEPBENCH_SANITIZED=1 scripts/pytest.sh "$@" || status=$?
if grep -rqsE 'ERROR: |runtime error: ' "$reports"; then
    head -n 40 "$reports"/* >&2
    echo "The sanitizers reported errors." >&2
    status=1
fi
exit $status
