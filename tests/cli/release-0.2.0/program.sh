#!/bin/sh
# Its bytes are in the stored keys, so no file in this folder may ever be edited.
# Usage: program.sh MILLISECONDS WORKERS. PERCENT, if exported, is the machine's slowness.
echo "took $(($1 * ${PERCENT:-100} * 10 / $2)) ns"
echo "answer 42"
