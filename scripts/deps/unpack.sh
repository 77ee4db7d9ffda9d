# shellcheck shell=bash
# Unpacks the distribution's packages into the build folder, without root.

can_fetch_unpack() { have apt-get && have dpkg-deb; }

# unpack_packages FOLDER PACKAGE...: these, and whatever they depend on that is not installed.
unpack_packages() {
    local state=$DOWNLOADS/apt package
    mkdir -p "$state"/{lists,archives}/partial "$1"
    # Private lists, because the machine's may be empty or stale and only root can renew them.
    local apt=(apt-get -qq -o "Dir::State::lists=$state/lists" -o "Dir::Cache=$state"
        -o Debug::NoLocking=true -o "APT::Sandbox::User=$(id -un)")
    if ! is_native; then
        apt+=(-o "APT::Architecture=$(target_architecture)" -o Dir::State::status=/dev/null
            -o "APT::Architectures=$(target_architecture)")
    fi
    say "Unpacking into $BUILD: ${*:2}"
    quietly "${apt[@]}" update || true
    quietly "${apt[@]}" install -y --download-only --reinstall --no-install-recommends "${@:2}" ||
        return
    for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$1" || return; done
}

fetch_unpack() {
    local need names wanted=()
    # Nothing unpacked here would be of use without a compiler.
    is_present compiler || return 0
    for need; do
        if can_bundle "$need"; then wanted+=("$need"); fi
    done
    ((${#wanted[@]})) || return 0
    read -ra names < <(packages apt "${wanted[@]}")
    unpack_packages "$DOWNLOADS/unpacked" "${names[@]}" &&
        bundle "$DOWNLOADS/unpacked" "${wanted[@]}"
}
