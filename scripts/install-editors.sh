#!/usr/bin/env bash
# Installs what the tests of the editors and of the HTML report, and their linters, need.
set -u
cd "$(dirname "$0")/.." || exit 1
. scripts/installing.sh
prefix=$PWD/.tools/editors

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

from_conda_forge "$prefix" "nvim>=0.11" "code-server>=4.100" selene stylua
from_conda_forge "$PWD/.tools/helix" "hx:helix>=25"
from_conda_forge "$PWD/.tools/emacs" "emacs>=30"
command -v chromium >/dev/null || from_debian Chromium chromium fonts-dejavu-core fonts-liberation
command -v WebKitWebDriver >/dev/null || from_debian WebKit webkit2gtk-driver xvfb
install_npm_packages
exit 0
