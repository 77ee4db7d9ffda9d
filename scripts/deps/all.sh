# shellcheck shell=bash
# Loads the files beside it, for the scripts that fetch things. They run in the checkout's root.

BUILD=${BUILD:-build}
DOWNLOADS=$(realpath -m "$BUILD/downloads")
trap 'rm -rf "$DOWNLOADS"' EXIT

source scripts/deps/needs.sh
source scripts/deps/system.sh
source scripts/deps/conda.sh
source scripts/deps/unpack.sh
source scripts/deps/bundle.sh

# The ways to get something, in the order tried.
read -ra ROUTES <<<"${FETCH:-system conda unpack}"
for route in "${ROUTES[@]}"; do
    if [[ ! $route =~ ^(system|conda|unpack|none)$ ]]; then
        say "FETCH: expected some of system, conda and unpack, or none, not '$route'"
        exit 2
    fi
done

can_fetch_none() { false; }
