# Sourced by the install scripts, from the repository's root. What is there already is left alone. What cannot be
# installed is named, and is no error here: the tests that need it skip, or fail in CI.
installer=$(basename "$0" .sh)

cannot() { echo "$installer: cannot install $1: $2" >&2; }

# from_conda_forge PREFIX PACKAGE...: PROGRAM:PACKAGE for one that is not named like its program.
from_conda_forge() {
    local prefix=$1 package conda action missing=()
    for package in "${@:2}"; do
        [ -x "$prefix/bin/${package%%[:>]*}" ] || missing+=("${package#*:}")
    done
    [ ${#missing[@]} -eq 0 ] && return
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        { cannot "${missing[*]}" "none of micromamba, mamba and conda is on PATH"; return; }
    # One at a time, so that a package that this platform lacks does not take the others with it.
    for package in "${missing[@]}"; do
        echo "$installer: $package"
        if [ -d "$prefix/conda-meta" ]; then action=install; else action=create; fi
        "$conda" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >/dev/null ||
            cannot "$package" "$(basename "$conda") failed, see above"
    done
}

# from_debian WHAT PACKAGE...
from_debian() {
    command -v apt-get >/dev/null || { cannot "$1" "there is no apt-get; put it on PATH"; return; }
    [ "$(id -u)" -eq 0 ] || { cannot "$1" "it takes root; run 'sudo apt-get install ${*:2}'"; return; }
    echo "$installer: $1"
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${@:2}"; } \
        >/dev/null || cannot "$1" "apt-get failed, see above"
}
