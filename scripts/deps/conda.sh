# shellcheck shell=bash
# Fetches from conda-forge into the build folder, without root.

conda_program() {
    local program
    for program in "${MAMBA_EXE-}" micromamba mamba "${CONDA_EXE-}" conda; do
        command -v "$program" && return
    done
}

can_fetch_conda() { conda_program >/dev/null && is_native; }

# conda_create FOLDER NEED...
conda_create() {
    local names
    read -ra names < <(packages conda "${@:2}")
    say "Fetching from conda-forge into $BUILD: ${names[*]}"
    mkdir -p "$BUILD"
    quietly "$(conda_program)" create --yes --quiet --prefix "$(realpath -m "$1")" \
        --override-channels --channel conda-forge "${names[@]}"
}

fetch_conda_compiler() {
    if [[ $(realpath -m "$BUILD") == *[[:space:]]* ]]; then
        say "conda-forge's compiler does not work under a path with spaces, as this one has."
        return 1
    fi
    conda_create "$BUILD/toolchain" compiler || return
    # An installed kernel cannot count on the toolchain's folder for its run-time libraries.
    copy_with_dependencies "$BUILD/toolchain" "$BUILD/deps/lib" libgomp.so.1
}

fetch_conda() {
    local need wanted=()
    for need; do
        if [[ $need == compiler && ${CC:-cc} == cc ]]; then
            fetch_conda_compiler || return
        elif can_bundle "$need" && [[ -n $(packages conda "$need") ]]; then
            wanted+=("$need")
        fi
    done
    ((${#wanted[@]})) || return 0
    conda_create "$DOWNLOADS/conda" "${wanted[@]}" && bundle "$DOWNLOADS/conda" "${wanted[@]}"
}
