#!/usr/bin/env bash
# Usage: VERSION=... [BUILD=...] scripts/deb.sh
# Packs the built tree as $BUILD/sweepbench_VERSION_ARCHITECTURE.deb. Needs no root.
set -euo pipefail
umask 022
BUILD=${BUILD:-build}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tree=$work/debian/sweepbench
docs=$tree/usr/share/doc/sweepbench

DESTDIR=$tree PREFIX=/usr scripts/install.sh install >/dev/null
# Only dpkg may remove these files, so `make uninstall` must not find its list.
rm "$tree/usr/lib/sweepbench/installed-files"
mv "$docs/LICENSE" "$docs/copyright"
gzip -9n "$tree/usr/share/man/man1/sweepbench.1"
mkdir "$tree/DEBIAN"

# Read from the programs, since the libraries' package names differ between releases. The gpu
# tracer is left out: its CUPTI belongs to the CUDA toolkit, and all else works without it.
library_packages() (
    cd "$work"
    : >debian/control
    find "$tree/usr/lib/sweepbench" -type f -executable ! -path '*/deps/bin/*' ! -name gpu.so \
        -exec dpkg-shlibdeps -O --warnings=0 -l"$tree/usr/lib/sweepbench/deps/gnuplot/lib" {} + |
        sed 's/^shlibs:Depends=//'
)

depends=$(library_packages)
architecture=$(dpkg --print-architecture)
cat - packaging/deb-control >"$tree/DEBIAN/control" <<END
Package: sweepbench
Version: $VERSION
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: $depends
END

package=$BUILD/sweepbench_${VERSION}_$architecture.deb
dpkg-deb --root-owner-group --build "$tree" "$package" >/dev/null
echo "Wrote $package"
