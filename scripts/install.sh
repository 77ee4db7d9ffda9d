#!/usr/bin/env bash
# Usage: PREFIX=... [DESTDIR=...] [BUILD=...] scripts/install.sh install|uninstall
# An installation lists its own files, so that removing it never touches a user's.
set -euo pipefail
umask 022
BUILD=${BUILD:-build}
MANIFEST=lib/sweepbench/installed-files

fail() {
    echo "$*" >&2
    exit 1
}

# The harness looks for the launcher, kernels, tracers and what was fetched beside its own file.
stage_programs() {
    local home=$1/lib/sweepbench part
    mkdir -p "$home" "$1/bin"
    cp -R "$BUILD"/{sweepbench,sweep-launcher,sweep-cuda,kernels,tracers} "$home/"
    ln -s ../lib/sweepbench/sweepbench "$1/bin/sweepbench"
    for part in bin lib gnuplot; do
        [[ -d $BUILD/deps/$part ]] || continue
        mkdir -p "$home/deps"
        cp -R "$BUILD/deps/$part" "$home/deps/"
    done
    rm -f "$home"/deps/lib/libcmocka*
}

stage_data() {
    local share=$1/share
    mkdir -p "$share"/{sweepbench,doc/sweepbench,man/man1}
    cp -R configs "$share/sweepbench/"
    cp -R README.md CHANGELOG.md LICENSE docs "$share/doc/sweepbench/"
    # The manual shows these pictures and links to these tables.
    cp --parents reports/headline/{scaling.png,lost-efficiency-2.png} \
        reports/{headline,example-h100}/speedup.md "$share/doc/sweepbench/"
    cp "$BUILD/sweepbench.1" "$share/man/man1/"
    install -D -m 644 include/sweepbench.h "$1/include/sweepbench.h"
    install -D -m 644 packaging/completion.bash "$share/bash-completion/completions/sweepbench"
}

remove_listed() {
    local file
    while IFS= read -r file; do
        rm -f "$root/$file"
        # Folders such as bin/ and share/man/ are not ours, even when empty.
        while file=${file%/*} && [[ $file == */sweepbench* ]]; do
            rmdir "$root/$file" 2>/dev/null || break
        done
    done <"$root/$MANIFEST"
}

install_all() {
    stage=$(mktemp -d)
    trap 'rm -rf "$stage"' EXIT
    stage_programs "$stage"
    stage_data "$stage"
    : >"$stage/$MANIFEST"
    find "$stage" ! -type d -printf '%P\n' | LC_ALL=C sort -o "$stage/$MANIFEST"
    chmod -R u=rwX,go=rX "$stage"

    if ! mkdir -p "$root"/{bin,lib} 2>/dev/null || [[ ! -w $root/bin || ! -w $root/lib ]]; then
        fail "Cannot write to $root. Without root, try: make install PREFIX=~/.local"
    fi
    [[ ! -f $root/$MANIFEST ]] || remove_listed
    (cd "$stage" && xargs -d '\n' cp -P --parents --remove-destination -t "$root" <"$MANIFEST")
    echo "Installed $root/bin/sweepbench"
}

uninstall_all() {
    [[ -f $root/$MANIFEST ]] || fail "sweepbench is not installed under $root: check PREFIX."
    remove_listed
    echo "Removed sweepbench from $root"
}

[[ -n ${PREFIX-} ]] || fail "PREFIX is empty: name a folder, such as /usr/local."
# Not every shell expands the ~ in `make PREFIX=~/x`.
root=$(realpath -ms -- "${DESTDIR:+$DESTDIR/}${PREFIX/#\~\//${HOME-}/}")

case ${1-} in
install) install_all ;;
uninstall) uninstall_all ;;
*) fail "Usage: $0 install|uninstall" ;;
esac
