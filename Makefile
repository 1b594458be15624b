PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
UV := $(shell command -v uv)
PEER := .venv-peer

.PHONY: run test test-slow lint bench

run: $(VENV)/.run  ## make run FILES="a.ris b.bib" ARGS="--port 8000"
	$(BIN)/abstracts serve --sample $(FILES) $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

test-slow: $(VENV)/.dev
	$(BIN)/pytest -m slow $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.run $(PEER)/.ready  ## make bench FILES=abstracts.jsonl
	$(BIN)/abstracts bench $(FILES) --peer-python $(PEER)/bin/python $(ARGS)

$(BIN)/python:
	$(if $(UV),uv venv --python '>=3.11' $(VENV),$(PYTHON) -m venv $(VENV))

install = $(if $(UV),uv pip install --compile-bytecode --python $(BIN)/python,$(BIN)/python -m ensurepip >/dev/null && $(BIN)/python -m pip install)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(install) -e .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(install) -e '.[dev]'
	touch $@ $(VENV)/.run

# The peer needs torch, so it lives apart.
$(PEER)/.ready:
	$(PYTHON) -m venv $(PEER)
	$(PEER)/bin/pip install sentence-transformers langchain-huggingface langchain-chroma langchain-text-splitters
	touch $@
