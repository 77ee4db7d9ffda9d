#!/bin/sh
# seed.sh BUILD CORPUS: gives each fuzz target some valid inputs to start from.
set -eu
build=$1
corpus=$2
mkdir -p "$corpus/config" "$corpus/expression" "$corpus/record" "$corpus/result_line"

cp configs/quick.json configs/classic.json configs/saxpy.json configs/examples/*.json \
    tests/fuzz/every-key.json "$corpus/config/"
printf 'took 2D-3\nsweepbench: kernel_s=0.5 excluded_s=1e-3 checksum=9f value=-2 threads=8\n' \
    >"$corpus/result_line/line"

echo 'round(n / cbrt(8)) + min(3, 1e-2, twice) // 2' >"$corpus/expression/arithmetic"
echo "job .. job.steps == 'cg' && !(width << 1 != 4) or resolution == 8" >"$corpus/expression/logic"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Exit status 1 is expected: one of the variants fails on purpose.
"$build/sweepbench" run tests/fuzz/every-key.json --dir "$scratch" --quiet >/dev/null 2>&1 ||
    [ $? -eq 1 ]
cp "$scratch"/results/*/*.jsonl "$corpus/record/"
