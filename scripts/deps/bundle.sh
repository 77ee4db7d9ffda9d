# shellcheck shell=bash
# Copies what is used from a fetched tree into $BUILD/deps. That folder holds no absolute path, so
# it can be installed and moved, and no other library, so it hides none of the system's.

declare -A HEADERS=([cjson]='cjson' [hwloc]='hwloc*' [xxhash]='xxh*.h' [png]='png*.h'
    [pcre2-8]='pcre2.h' [utf8proc]='utf8proc.h' [cmocka]='cmocka*.h' [lua]='l[au][au]*')

can_bundle() { is_library "$1" || [[ $1 == gnuplot ]]; }

# In Debian's words. Without a compiler, the machine's own.
target_architecture() {
    local target
    target=$(compiler -dumpmachine 2>/dev/null || uname -m)
    case ${target%%-*} in
    x86_64) echo amd64 ;;
    aarch64) echo arm64 ;;
    powerpc64le | ppc64le) echo ppc64el ;;
    *) echo "${target%%-*}" ;;
    esac
}

is_native() { [[ $(target_architecture) == "$(CC=false target_architecture)" ]]; }

# dynamic_entries FILE TAG: the values of an ELF file's NEEDED or SONAME entries.
dynamic_entries() {
    PATH+=":$BUILD/toolchain/bin" LC_ALL=C readelf -d "$1" | sed -n "s/.*($2).*\[\(.*\)\]/\1/p"
}

# find_library TREE NAME: the file behind that name in the tree.
find_library() {
    local tree link target
    tree=$(realpath "$1")
    for link in "$tree"/{usr/,}lib/{*-linux-gnu*/,}"$2"; do
        [[ -e $link || -L $link ]] || continue
        # A -dev package's link may lead to a run-time library that the machine already has.
        target=$(realpath -m "$link")
        [[ -e $target ]] || target=${target#"$tree"}
        echo "$target"
        return
    done
    return 1
}

# copy_with_dependencies TREE FOLDER SONAME...: those of the libraries that the tree has.
copy_with_dependencies() {
    local tree=$1 folder=$2 name file needed
    mkdir -p "$folder"
    for name in "${@:3}"; do
        # glibc has to match the loader, so it is always the machine's.
        [[ $name =~ ^(ld-linux|lib(c|m|dl|rt|pthread)\.so) || -e $folder/$name ]] && continue
        file=$(find_library "$tree" "$name") || continue
        cp "$file" "$folder/$name" || return
        mapfile -t needed < <(dynamic_entries "$file" NEEDED)
        copy_with_dependencies "$tree" "$folder" "${needed[@]}" || return
    done
}

bundle_library() {
    local tree=$1 need=$2 deps=$BUILD/deps header file soname needed
    mkdir -p "$deps"/{include,lib}
    # shellcheck disable=SC2231  # the entries are globs
    for header in "$tree"/{usr/,}include/{*-linux-gnu*/,}${HEADERS[$need]}; do
        [[ ! -e $header ]] || cp -RL "$header" "$deps/include/" || return
    done
    [[ $need != lua || ! -d $tree/usr/include/lua5.4 ]] || need=lua5.4 # as Debian names it
    file=$(find_library "$tree" "lib$need.so") || return
    soname=$(dynamic_entries "$file" SONAME)
    [[ -n $soname ]] || return
    mapfile -t needed < <(dynamic_entries "$file" NEEDED)
    cp "$file" "$deps/lib/$soname" && ln -sf "$soname" "$deps/lib/lib$need.so" &&
        copy_with_dependencies "$tree" "$deps/lib" "${needed[@]}"
}

bundle_gnuplot() {
    local tree=$1 home=$BUILD/deps/gnuplot program=$1/bin/gnuplot needed
    [[ -e $program ]] || program=$tree/usr/bin/gnuplot-nox
    mapfile -t needed < <(dynamic_entries "$program" NEEDED)
    copy_with_dependencies "$tree" "$home/lib" "${needed[@]}" &&
        install -D "$program" "$home/bin/gnuplot" &&
        install -D -m 644 packaging/gnuplot/fonts.conf "$home/fonts.conf" &&
        find "$tree" -type f -name 'DejaVuSans*.ttf' -exec install -D -m 644 -t "$home/fonts" {} + &&
        install -D packaging/gnuplot/gnuplot.sh "$BUILD/deps/bin/gnuplot" || return
    quietly "$BUILD/deps/bin/gnuplot" --version || {
        rm -rf "$home" "$BUILD/deps/bin/gnuplot"
        return 1
    }
}

# bundle TREE NEED...
bundle() {
    local need
    for need in "${@:2}"; do
        if [[ $need == gnuplot ]]; then bundle_gnuplot "$1"; else bundle_library "$1" "$need"; fi ||
            say "Could not use the $need that was fetched."
    done
}
