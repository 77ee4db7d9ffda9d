# shellcheck shell=bash
# What sweepbench can need: its package names, how to tell that it is here, and advice if not.
# Only -dev packages are named for apt, since run-time ones are renamed between releases (t64).

declare -A PACKAGES=(
    # need      apt | dnf | conda-forge
    [compiler]='gcc libc6-dev|gcc|c-compiler binutils'
    [cjson]='libcjson-dev|cjson-devel|'
    [hwloc]='libhwloc-dev|hwloc-devel|libhwloc'
    [lua]='liblua5.4-dev|lua-devel|lua'
    [pcre2-8]='libpcre2-dev|pcre2-devel|pcre2'
    [utf8proc]='libutf8proc-dev|utf8proc-devel|libutf8proc'
    [xxhash]='libxxhash-dev|xxhash-devel|xxhash'
    [png]='libpng-dev|libpng-devel|libpng'
    [cmocka]='libcmocka-dev|libcmocka-devel|cmocka'
    [gnuplot]='gnuplot-nox fonts-dejavu-core|gnuplot|gnuplot fonts-conda-forge'
    [python]='python3-venv|python3|python pip'
    [slurm]='slurm-wlm munge libopenmpi-dev iproute2|slurm slurm-slurmctld slurm-slurmd munge openmpi-devel iproute|'
    [openmpi5]='||openmpi=5 mpi4py'
    [mpich]='||mpich mpi4py'
    [aarch64]='gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user||'
    [dpkg]='dpkg-dev|dpkg-dev|'
)
declare -A COLUMN=([apt]=1 [dnf]=2 [conda]=3)

# The libraries, each linked as -lNEED: a header, and a function that it declares.
declare -A LIBRARIES=(
    [cjson]='cjson/cJSON.h cJSON_ParseWithLengthOpts'
    [hwloc]='hwloc.h hwloc_topology_init'
    [lua]='lauxlib.h luaL_loadbufferx'
    [pcre2-8]='pcre2.h pcre2_compile_8'
    [utf8proc]='utf8proc.h utf8proc_charwidth'
    [xxhash]='xxhash.h XXH3_64bits'
    [png]='png.h png_create_write_struct'
    [cmocka]='cmocka.h _cmocka_run_group_tests'
)

say() { echo "$*" >&2; }
have() { command -v "$1" >/dev/null; }
is_library() { [[ -v LIBRARIES[$1] ]]; }

# packages MANAGER NEED...: their names, on one line.
packages() {
    local column=${COLUMN[$1]} need
    for need in "${@:2}"; do cut -d'|' -f"$column" <<<"${PACKAGES[$need]}"; done | xargs
}

# The compiler that make will use: as in deps.mk, a fetched one stands in for the default.
compiler() {
    if [[ ${CC:-cc} == cc && -x $BUILD/toolchain/bin/cc ]]; then
        "$BUILD/toolchain/bin/cc" "$@"
    else
        # shellcheck disable=SC2086  # CC may hold arguments
        ${CC:-cc} "$@"
    fi
}

# links HEADER FUNCTION FLAG...: whether a program that refers to the function can be built.
links() {
    local program status=0
    program=$(mktemp)
    # shellcheck disable=SC2086  # the flags are lists of words
    {
        echo '#define PCRE2_CODE_UNIT_WIDTH 8' # pcre2.h refuses to be included without it
        printf '#include <%s>\n' setjmp.h stdarg.h stddef.h stdint.h "$1"
        printf 'int main(void) { void *volatile used = (void *)%s; return !used; }\n' "$2"
    } | compiler -isystem "$BUILD/deps/include" ${CPPFLAGS-} -x c - -L"$BUILD/deps/lib" \
        -Wl,-rpath-link,"$BUILD/deps/lib" ${LDFLAGS-} "${@:3}" -o "$program" 2>/dev/null || status=$?
    rm -f "$program"
    return $status
}

# shellcheck disable=SC2086  # the table's entries and PNG_LIBS are lists of words
is_present() {
    case $1 in
    compiler) links omp.h omp_get_num_threads -fopenmp ;;
    png) links ${LIBRARIES[png]} ${PNG_LIBS:--lpng} ;;
    lua) links lua5.4/${LIBRARIES[lua]} -llua5.4 || links ${LIBRARIES[lua]} -llua ;;
    gnuplot) have "${SWEEPBENCH_GNUPLOT:-gnuplot}" || [[ -x $BUILD/deps/bin/gnuplot ]] ;;
    slurm) PATH=$PATH:/usr/sbin hash slurmctld slurmd sbatch munged mpicc mpirun ip 2>/dev/null ;;
    aarch64) have qemu-aarch64 && CC=aarch64-linux-gnu-gcc is_present compiler ;;
    dpkg) have dpkg-shlibdeps ;;
    *) links ${LIBRARIES[$1]} "-l$1" ;;
    esac
}

# missing NEED...: those that are not here, one a line.
missing() {
    local need
    for need; do is_present "$need" || echo "$need"; done
}

# Clang's OpenMP is a package of its own, which installing gcc would not bring.
if [[ ${CC-} == *clang* ]]; then
    PACKAGES[compiler]='clang libomp-dev|clang libomp-devel|clang llvm-openmp'
fi

advise() {
    local apt dnf conda list
    apt=$(packages apt "$@") dnf=$(packages dnf "$@") conda=$(packages conda "$@")
    printf -v list '%s, ' "${@/#compiler/a C compiler with OpenMP (${CC:-cc})}"
    say "Missing: ${list%, }. The packages are:"
    say "    sudo apt-get install $apt"
    [[ -z $dnf ]] || say "    sudo dnf install $dnf"
    [[ -z $conda ]] || say "    conda install -c conda-forge $conda"
    if [[ " $* " == *" cjson "* ]]; then
        say "For conda, add cJSON by building its source and installing it into $BUILD/deps."
    fi
}
