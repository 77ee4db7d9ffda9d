#!/bin/sh
# Its bytes are in the stored keys, so it must never be edited.
[ "$1" != broken ] || exit 3
echo "took $((12 / $2)) ms"
echo "sweepbench: checksum=$(cat size)"
