#!/usr/bin/env bash
# Usage: kernels/try-nvcc.sh MEMO NVCC [FLAG]...
# Finds out whether this nvcc can compile with these flags. It accepts only some versions of the
# host compiler, so if it refuses the default, each g++-N on PATH is tried, the newest first.
# Prints "works" and any flag that has to be added; or prints nothing, and explains on stderr.
# A success is kept in the file MEMO, so that later builds with the same tools skip the trial.
set -uo pipefail
memo=$1 nvcc=$2
shift 2

mapfile -t others < <(compgen -c g++- | grep -E '^g\+\+-[0-9]+$' | sort -Vru)
# The user's own choice of host compiler stands.
if [[ " $* " =~ \ (-ccbin|--compiler-bindir)[\ =] || -n ${NVCC_CCBIN:-} ]]; then others=(); fi

tools=$({ "$nvcc" --version; gcc --version; echo "$* ${NVCC_CCBIN:-} ${others[*]}"; } 2>&1 | cksum)
if [[ -f $memo && $(head -n 1 "$memo") == "$tools" ]]; then
    tail -n 1 "$memo"
    exit
fi

mkdir -p "$(dirname "$memo")"
complaint=
for added in '' "${others[@]/#/-ccbin=}"; do
    if said=$("$nvcc" "$@" ${added:+"$added"} -c -x cu /dev/null -o "$memo.o" 2>&1); then
        rm -f "$memo.o"
        printf '%s\n' "$tools" "works $added" | tee "$memo" | tail -n 1
        exit
    fi
    complaint=${complaint:-$(grep -m 1 -E 'error|fatal' <<<"$said" || echo "$said")}
done

if [[ $complaint == *'Unsupported gpu architecture'* ]]; then
    remedy="Choose CUDA_ARCH among $("$nvcc" --list-gpu-code | sed 's/sm_//' | sort -n | xargs), or name another CUDA's compiler with NVCC=PATH."
elif [[ $complaint =~ gcc\ versions\ later\ than\ ([0-9]+) ]]; then
    remedy="Install g++-${BASH_REMATCH[1]}, or name a g++ no newer than that with NVCCFLAGS=-ccbin=PATH, and run make again."
else
    remedy="Name a C++ compiler that suits it with NVCCFLAGS=-ccbin=PATH, or another CUDA's compiler with NVCC=PATH."
fi
printf '%s\n' "The CUDA variants are left out, because $nvcc cannot compile here:" "  $complaint" "$remedy" >&2
