#!/bin/sh
# Stands for a compiler. Usage: compile.sh SOURCE
while IFS= read -r line; do printf '%s\n' "$line"; done <"$1" >built
/bin/chmod +x built
