#!/usr/bin/env bash
# Installs what the editor tests and their linters need. What is there already is left alone. What cannot be
# installed is named, and is no error here: the tests that need it skip, or fail in CI.
set -u
cd "$(dirname "$0")/.." || exit 1
prefix=$PWD/.tools/editors

cannot() { echo "install-editors: cannot install $1: $2" >&2; }

install_from_conda_forge() {
    # Each package is named like its program.
    local package conda action missing=()
    for package in "nvim>=0.11" "code-server>=4.100" selene stylua; do
        [ -x "$prefix/bin/${package%%>*}" ] || missing+=("$package")
    done
    [ ${#missing[@]} -eq 0 ] && return
    conda=$(command -v micromamba || command -v mamba || command -v conda) ||
        { cannot "${missing[*]}" "none of micromamba, mamba and conda is on PATH"; return; }
    # One at a time, so that a package that this platform lacks does not take the others with it.
    for package in "${missing[@]}"; do
        echo "install-editors: $package"
        if [ -d "$prefix/conda-meta" ]; then action=install; else action=create; fi
        "$conda" "$action" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$package" >/dev/null ||
            cannot "$package" "$(basename "$conda") failed, see above"
    done
}

install_chromium() {
    command -v chromium >/dev/null && return
    command -v apt-get >/dev/null || { cannot Chromium "there is no apt-get; put a 'chromium' on PATH"; return; }
    [ "$(id -u)" -eq 0 ] || { cannot Chromium "it takes root; run 'sudo apt-get install chromium'"; return; }
    echo "install-editors: chromium"
    { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
        chromium fonts-dejavu-core fonts-liberation; } >/dev/null || cannot Chromium "apt-get failed, see above"
}

install_npm_packages() {
    local lock=clients/vscode/package-lock.json installed=clients/vscode/node_modules/.installed-lock.json
    cmp -s "$lock" "$installed" && return
    # code-server brings a Node.js, which serves where the machine has none.
    local PATH=$PATH:$prefix/bin
    command -v npm >/dev/null || { cannot "the extension's packages" "npm is not on PATH"; return; }
    echo "install-editors: npm ci"
    if npm --prefix clients/vscode ci --ignore-scripts --no-audit --no-fund --loglevel=error; then
        cp "$lock" "$installed"
    else
        cannot "the extension's packages" "npm ci failed, see above"
    fi
}

install_from_conda_forge
install_chromium
install_npm_packages
exit 0
