#!/usr/bin/env bash
# Usage: scripts/deps.sh check|get NEED...
# `check` fails with advice if something is missing; `get` first tries to fetch it.
set -euo pipefail
source scripts/deps/all.sh

action=${1-}
if [[ ! $action =~ ^(check|get)$ ]]; then
    say "Usage: $0 check|get NEED..."
    exit 2
fi
mapfile -t lacking < <(missing "${@:2}")

if [[ $action == get ]]; then
    for route in "${ROUTES[@]}"; do
        if ((${#lacking[@]} == 0)) || ! "can_fetch_$route"; then continue; fi
        "fetch_$route" "${lacking[@]}" || say "That failed."
        mapfile -t lacking < <(missing "${lacking[@]}")
    done
fi
((${#lacking[@]})) || exit 0

advise "${lacking[@]}"
if [[ ${lacking[*]} == gnuplot ]]; then
    say "Going on without it: everything but the charts works."
    exit 0
fi
[[ $action == get ]] || say "Or run 'make deps', which fetches what is missing, also without root."
exit 1
