#!/usr/bin/env bash
# Usage: scripts/python-env.sh REQUIREMENTS
# Installs a requirements file into $BUILD/venv, which it creates if need be.
set -euo pipefail
source scripts/deps/all.sh

venv=$BUILD/venv
requirements=$1

is_recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null; }

# Debian ships ensurepip in a package of its own.
venv_with() { is_recent "$1" && "$1" -c 'import ensurepip' 2>/dev/null && "$1" -m venv "$venv"; }

venv_by_system() { fetch_system python && venv_with /usr/bin/python3; }

venv_by_conda() { conda_create "$venv" python; }

venv_by_unpack() {
    is_recent python3 && python3 -m venv --without-pip "$venv" &&
        unpack_packages "$DOWNLOADS/pip" python3-pip-whl || return
    local wheels=("$DOWNLOADS"/pip/usr/share/python-wheels/pip-*.whl)
    quietly "$venv/bin/python3" "${wheels[0]}/pip" install --no-index "${wheels[0]}"
}

create_venv() {
    rm -rf "$venv"
    venv_with python3 && return
    for route in "${ROUTES[@]}"; do
        rm -rf "$venv"
        "can_fetch_$route" && "venv_by_$route" && return
    done
    rm -rf "$venv"
    advise python
    say "The tests need Python 3.10 or later."
    return 1
}

listed=$(sed '/^[#-]/d' "$requirements" | xargs)
if [[ ${ROUTES[*]} == none ]]; then
    say "Missing Python packages: pip install $listed"
    exit 1
fi
"$venv/bin/python3" -m pip --version >/dev/null 2>&1 || create_venv
say "Installing with pip into $venv: $listed"
quietly "$venv/bin/python3" -m pip install --quiet --requirement "$requirements" || {
    say "That failed. One of these installs what the tests need:"
    say "    sudo apt-get install python3-pytest python3-jsonschema"
    say "    sudo dnf install python3-pytest python3-jsonschema"
    say "    conda install -c conda-forge pytest jsonschema"
    exit 1
}
