PYTHON ?= python3.15
BIN := .venv/bin
OPERON := .venv-operon

.PHONY: run test test-slow benchmark error-rates replication

run: .venv/has-app
	@$(BIN)/gptui $(SESSION)

test: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: .venv/has-dev
	$(BIN)/pytest -m slow

benchmark: .venv/has-benchmarks $(OPERON)/has-operon
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.regression $(OPERON)/bin/python
	$(BIN)/python -m benchmarks.accuracy $(OPERON)/bin/python $(TABLES)
	$(BIN)/python -m benchmarks.variety
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.ranking
	$(BIN)/python -m benchmarks.screen
	$(BIN)/python -m benchmarks.memory
	$(BIN)/python -m benchmarks.survival
	$(BIN)/python -m benchmarks.damage
	$(BIN)/python -m benchmarks.walk

error-rates: .venv/has-app
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.verdicts
	$(BIN)/python -m benchmarks.pools
	$(BIN)/python -m benchmarks.paired
	$(BIN)/python -m benchmarks.studies

replication: .venv/has-dev
	$(BIN)/python -m benchmarks.replication replication

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml | $(BIN)/pip
	@echo "Installing gptui into .venv"
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@ .venv/has-app

# pyoperon has no build for Python 3.15.
$(OPERON)/has-operon:
	micromamba create --yes --quiet --prefix ./$(OPERON) --channel conda-forge python=3.14 pip
	$(OPERON)/bin/pip install --quiet pyoperon scikit-learn
	@touch $@
