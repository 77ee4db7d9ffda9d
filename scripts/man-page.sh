#!/usr/bin/env bash
# Usage: scripts/man-page.sh [EMULATOR...] SWEEPBENCH
# Prints the man page. It is made from the program's own help, so that the two cannot differ.
set -euo pipefail

to_roff() { awk -v command="$1" -f packaging/help-to-roff.awk; }

overview=$("$@" --help)
version=$("$@" --version | cut -d' ' -f2)

echo ".TH SWEEPBENCH 1 \"\" \"sweepbench $version\" \"User Commands\""
echo '.SH NAME'
echo 'sweepbench \- benchmark sweeps with verified speedup tables and charts'
to_roff '' <<<"$overview"
echo '.SH THE COMMANDS IN DETAIL'
sed -n 's/^  \([a-z][a-z]*\) .*/\1/p' <<<"$overview" | while read -r command; do
    "$@" "$command" --help | to_roff "$command"
done
cat packaging/man-tail.roff
