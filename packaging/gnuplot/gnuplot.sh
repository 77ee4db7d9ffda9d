#!/bin/sh
# Starts the gnuplot that was fetched into deps/, with its own libraries and fonts.
home=$(dirname "$(readlink -f "$0")")/../gnuplot
export LD_LIBRARY_PATH="$home/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export FONTCONFIG_FILE="$home/fonts.conf"
exec "$home/bin/gnuplot" "$@"
