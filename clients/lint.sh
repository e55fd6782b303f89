#!/usr/bin/env bash
# Lints and type-checks both clients with the tools from scripts/install-editors.sh.
set -eu
cd "$(dirname "$0")"
PATH=$PWD/vscode/node_modules/.bin:$PATH:$PWD/../.tools/editors/bin

lint() {
    local folder=$1 tool=$2
    shift
    if command -v "$tool" >/dev/null; then
        (cd "$folder" && "$@")
    else
        echo "$folder: $tool is not installed; scripts/install-editors.sh says why" >&2
        [ "${CI:-}" != true ]
    fi
}

lint vscode tsc
lint vscode biome ci --error-on-warnings
lint neovim selene . ../../tests/clients/neovim
lint neovim stylua --check --config-path stylua.toml . ../../tests/clients/neovim
