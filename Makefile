# On Linux without a GPU, `make demo TORCH_INDEX=https://download.pytorch.org/whl/cpu` spares gigabytes of CUDA.
PYTHON ?= python3
TORCH_INDEX ?=
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint vsix model

demo: .venv/installed
	@# Status 1 means that it found something, which the example is written to bring about.
	$(BIN)/citelsp check examples/paper.tex || [ $$? -eq 1 ]

test: lint .venv/spacy-model
	scripts/install-typesetters.sh
	$(BIN)/pytest

lint: .venv/installed-dev
	scripts/install-editors.sh
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=. $(BIN)/lint-imports
	clients/lint.sh

vsix: .venv/installed
	npm --prefix clients/vscode ci
	npm --prefix clients/vscode run package

# The shipped model, from public data: see docs/model-card.md. It goes on from the step at which it was stopped.
CORPORA := arxiv-ml arxiv-physics elife langsci plos more/arxiv-physics more/langsci more/plos
DATA ?= data
RUNS ?= runs

model: $(RUNS)/default/chosen.jsonl
	$(BIN)/python -m training.default dataset $(RUNS)/papers $(RUNS)/dataset --pairs 9000
	$(BIN)/python -m training.default tune $(RUNS)/dataset $(RUNS)/default
	$(BIN)/python -m training.default finish $(RUNS)/papers $(RUNS)/dataset $(RUNS)/default \
		server/citelsp/predict/weights/default.safetensors

$(RUNS)/default/chosen.jsonl: $(RUNS)/papers/complete
	$(BIN)/python -m training.default phrases $(RUNS)/papers $(RUNS)/default

$(RUNS)/papers/complete: $(CORPORA:%=$(DATA)/corpora/%.tar.xz) | .venv/installed-dev
	$(BIN)/python -m training.corpora $(DATA) $(RUNS)/papers
	@touch $@

$(DATA)/corpora/%.tar.xz: | .venv/installed-dev
	$(BIN)/python -m training.download $(DATA) $*

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("citelsp needs Python 3.11 or newer: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	@echo "Installing citelsp and torch into .venv; the first time takes a few minutes."
	@# Torch alone: Debian 12's pip refuses that index's copies of its dependencies, which the next step takes from PyPI.
	$(if $(TORCH_INDEX),$(INSTALL) --no-deps --index-url $(TORCH_INDEX) torch)
	$(INSTALL) --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable '.[dev]'
	@touch $@

.venv/spacy-model: .venv/installed-dev
	scripts/install-spacy-model.sh $(BIN)/python
	@touch $@
