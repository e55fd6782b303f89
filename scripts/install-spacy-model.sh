#!/usr/bin/env bash
# Installs spaCy's English model, which the paper's heuristics need, for the given Python.
# It is not on PyPI: it comes from conda-forge where micromamba is at hand, else from spaCy's own releases.
set -euo pipefail
python=$1

if "$python" -c 'import importlib.util, sys; sys.exit(not importlib.util.find_spec("en_core_web_sm"))'; then
  exit 0
fi
if command -v micromamba >/dev/null; then
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  if micromamba create --yes --quiet --prefix "$scratch/env" --channel conda-forge --no-deps spacy-model-en_core_web_sm; then
    packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
    find "$scratch/env" -type d -name 'en_core_web_sm*' -prune -exec cp -RL {} "$packages" \;
    exit 0
  fi
fi
"$python" -m spacy download en_core_web_sm
