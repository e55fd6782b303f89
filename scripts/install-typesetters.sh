#!/usr/bin/env bash
# Installs the programs with which the tests prove that a fixed manuscript still compiles.
set -u
cd "$(dirname "$0")/.." || exit 1
. scripts/installing.sh

has_tex() { command -v pdflatex && command -v bibtex && command -v biber && kpsewhich biblatex.sty soul.sty; }

from_conda_forge "$PWD/.tools/typesetters" "pandoc>=3" typst
has_tex >/dev/null || from_debian "TeX Live" texlive-latex-base texlive-latex-recommended \
    texlive-bibtex-extra texlive-plain-generic biber
exit 0
