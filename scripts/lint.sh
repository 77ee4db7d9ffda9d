#!/usr/bin/env bash
# Usage: scripts/lint.sh [format|tidy|shell|python]...
# Runs the linters named, or all. Each runs even if an earlier one fails.
set -uo pipefail

# sources PATTERN...: the project's files, committed or not.
sources() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

# tidy FLAG... <FILES
tidy() {
    # The analyser gets a third of its default steps a function, to keep CI within its time.
    local flags=(-std=c11 -D_GNU_SOURCE -Xclang -analyzer-config -Xclang max-nodes=75000 "$@")
    xargs -0 -r -P "$(nproc)" -I{} clang-tidy --quiet {} -- "${flags[@]}" 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

lint_format() { sources '*.c' '*.h' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror; }

lint_tidy() {
    local status=0 kernel=(-Ikernels -fopenmp -DISA_SUFFIX=portable)
    local needs_mpi=(':!tests/observers/ranks.c' ':!tests/bench/mpi_call_cost.c')
    sources '*.c' ':!kernels' ':!tracers/gpu/cupti.c' "${needs_mpi[@]}" |
        tidy -Iharness -Iinclude -Itracers -fopenmp || status=1
    sources 'kernels/*.c' | tidy "${kernel[@]}" || status=1
    local cuda=${CUDA_HOME:-/usr/local/cuda}/include
    [[ ! -f $cuda/cupti.h ]] || sources tracers/gpu/cupti.c | tidy -Itracers -isystem "$cuda" || status=1
    return $status
}

lint_shell() { sources '*.sh' '*.bash' .ci/run | xargs -0 shellcheck --external-sources; }

lint_python() {
    local status=0
    ruff check --quiet --no-cache || status=1
    ruff format --quiet --no-cache --check || status=1
    sources '*.py' ':!tests' | xargs -0 mypy --no-error-summary || status=1
    return $status
}

(($#)) || set -- format shell python tidy
failed=()
for linter; do "lint_$linter" || failed+=("$linter"); done
if ((${#failed[@]})); then
    echo "Lint failed: ${failed[*]}" >&2
    exit 1
fi
