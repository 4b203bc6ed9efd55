PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

# The lanes that carry their own cases, and so a committed report.
LANES = math_bounded_grammar/v1 everyday_english/v1 fresh_word_problems/v1 chainmath/v1 derivative/v1

# Only what is imported gets compiled, which makes installing much quicker.
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench run test test-engine test-rest lint lanes wheel reports fuzz

run: $(VENV)/.installed
	$(BIN)/python -m core.evals.run math_bounded_grammar/v1

test: $(VENV)/.installed-dev
	$(MAKE) --jobs 2 test-rest test-engine

# Two halves, each collected only once. Parallel workers would each collect every test.
test-engine: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -q tests/engine core

test-rest: $(VENV)/.installed-dev
	$(BIN)/python -m pytest -q tests --ignore tests/engine

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lanes: $(VENV)/.installed-dev
	for lane in $(LANES); do $(BIN)/python -m core.evals.run $$lane --check || exit; done

wheel: $(VENV)/.installed-dev
	.ci/wheel $(BIN)/python

bench: $(VENV)/.installed
	$(PIP) --editable '.[bench]'
	$(BIN)/python -m benchmarks.speed

# A failed gate still writes its report, so every lane is refreshed before this fails.
reports: $(VENV)/.installed
	status=0; for lane in $(LANES); do \
		$(BIN)/python -m core.evals.run $$lane --out evals/$$lane --force || status=$$?; \
	done; exit $$status

# Ten minutes a target. `make fuzz FUZZ=fuzz/files.py` runs one.
FUZZ ?= $(filter-out fuzz/harness.py,$(wildcard fuzz/*.py))
fuzz: $(VENV)/.installed
	$(PIP) --editable '.[fuzz]'
	for target in $(FUZZ); do $(BIN)/python $$target -max_total_time=600 || exit; done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(PIP) --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(PIP) --editable '.[dev]'
	touch $@ $(VENV)/.installed
