#!/bin/sh
# seed.sh BUILD CORPUS: gives each fuzz target some valid inputs to start from.
set -eu
sweepbench=$(realpath "$1")/sweepbench
corpus=$(realpath -m "$2")
for target in config expression record result_line time_command watched; do
    mkdir -p "$corpus/$target"
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Writes the lines as a seed of the target, which is named by their checksum.
seed() {
    target=$1
    shift
    printf '%s\n' "$@" >"$corpus/$target/$(echo "$@" | cksum | cut -d' ' -f1)"
}

cp configs/quick.json configs/classic.json configs/saxpy.json configs/examples/*.json \
    tests/fuzz/every-key.json "$corpus/config/"

seed result_line 'took 2D-3' \
    'sweepbench: kernel_s=0.5 excluded_s=1e-3 checksum=9f value=-2 threads=8'
seed result_line 'clat (nsec): avg=50000' 'took 1m0.5s' 'BW=1.5GiB/s'
seed result_line 'took 0:01.50' 'time = 120.5 µs' 'rate 1,234.5 Mbytes/sec'
seed result_line 'time in seconds = 1 h 2 min' 'took 19.0k' '3.5 MB per second, 2 GFLOPS'

seed expression 'round(n / cbrt(8)) + min(3, 1e-2, twice) // 2'
seed expression "job .. job.steps == 'cg' && !(width << 1 != 4) or resolution == 8"

seed time_command "sleep '0.{n}' \"a b\" c\\ d" 'echo {threads} {1..3} | wc' '-sn=1,2' \
    '-sthreads=1,2' '-ktime: (.*)' '-stimeout=1s' '-sderive={"m": "n * 2"}'
repository='true
false
.git

'
seed time_command ./solver -bmake -srevisions=v1..main,. -- "$repository" -- "$repository" \
    -- a1 -- a1 -- b2 -- b2 -- a1 -- 'a1,,First' -- 'b2,a1,Second, with a comma' -- b2

seed watched 11gcc 01a/../b.h 02. 51out.o 00__pycache__/m.cpython-311.pyc 21m.py -- \
    'libm.so.6 => /bin/false (0x1)' 'HYDRA Version: 4'
# A tracer's file is its number in watched.c, and then positions of words and their values.
for file in '0 10 2 11 900 12 700 15 5 16 6 18 2 20 1 21 9 22 5 23 20 24 30 25 5' \
    '1 10 1 12 1 14 1 15 9 16 5 36914 1 36915 5 36916 107' '2 1 2 10 1000 12 3 13 200 14 77'; do
    seed watched '' -- '' -- '' -- "$file" -- "$file"
done
echo 'int main(void) { return 0; }' |
    "${CC:-cc}" -g -xc - -shared -nostdlib -Wl,-z,noseparate-code,-z,norelro -o "$scratch/program"
main=$((0x$(nm "$scratch/program" | awk '$3 == "main" {print $1}') + 1))
profile="3 12 0x200000002 1038 1 1039 1 1040 500000001 1041 500000001 2038 1 2039 900000000
2040 0x10000000001 2041 $((main << 32)) 2054 5 2055 5000000 2056 0x20300000002"
seed watched '' -- 0x1 f a.c:1 0x1 'void ns::operator()<int>(int) const [clone .cold]' \
    '/a.c:3 (discriminator 2)' '' -- '' -- "$profile"
printf '\n--\n\n--\n' | cat - "$scratch/program" >"$corpus/watched/symbols"
printf '\n--\n%s' "$profile" >>"$corpus/watched/symbols"

# Exit status 1 is expected: a variant fails on purpose, or a commit is slower.
measure() {
    SWEEPBENCH_GNUPLOT=none "$sweepbench" "$@" --dir "$scratch" --quiet >/dev/null 2>&1 ||
        [ $? -eq 1 ]
}

measure run tests/fuzz/every-key.json
cd "$scratch"
echo '{"resolutions": 700, "threads": [1, 2], "variants": ["openmp"], "repeats": 1,
       "observe": ["openmp", "profile", "mpi", "energy"]}' >observed.json
measure run observed.json
echo '{"tuning": {"k": [1, 2, 3]}, "repeats": 2, "warmups": 0,
       "variants": [{"name": "a", "command": ["echo", "sweepbench: kernel_s={k}e-5"]}]}' >tuned.json
measure tune tuned.json
echo '{"axes": {"file": ["cost", "tuned.json"]}, "repeats": 2, "warmups": 0, "paired": true,
       "variants": [{"name": "a", "command": ["cat", "cost", "{file}"], "cwd": "."}]}' >edited.json
echo '{"revisions": "HEAD~2..", "repeats": 2, "warmups": 0,
       "variants": [{"name": "a", "command": ["cat", "{source_dir}/cost"]}]}' >history.json
git init -q
for cost in 1.00000 1.01000 2.00000; do
    echo "sweepbench: kernel_s=${cost}e-5" >cost
    measure run edited.json
    git add cost
    git -c user.name=fuzz -c user.email=fuzz@localhost commit -qm "Cost $cost"
done
measure bisect history.json
for folder in results/*; do
    cat "$folder"/*.jsonl >"$corpus/record/${folder##*/}"
done
