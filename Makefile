PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint benchmark

demo: .venv/.product
	.ci/system-packages offscreen
	$(BIN)/cubelab demo

test: .venv/.test
	.ci/system-packages tests
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

benchmark: .venv/.test
	.ci/system-packages tests
	$(BIN)/python benchmarks/all.py $(wildcard ../shared/data)

$(BIN)/python:
	$(PYTHON) -c "import ensurepip" 2>/dev/null || .ci/system-packages venv
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/.test .venv/.lint: .venv/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable ".[$*]"
	touch $@
