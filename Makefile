PYTHON ?= python3
BIN := .venv/bin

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

benchmark: .venv/has-benchmarks
	$(BIN)/python -m benchmarks.engine
	$(BIN)/python -m benchmarks.regression
	$(BIN)/python -m benchmarks.variety
	$(BIN)/python -m benchmarks.tables
	$(BIN)/python -m benchmarks.screen
	$(BIN)/python -m benchmarks.memory
	$(BIN)/python -m benchmarks.survival

error-rates: .venv/has-app
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.verdicts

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
