PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test emulated-pi lint install

demo: install
	$(BIN)/island demo

test: install
	$(BIN)/pytest -q

emulated-pi: install
	$(BIN)/pytest --verbose --exitfirst --durations=0 tests/emulated_pi/owner_steps.py

lint: install node_modules/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	npm run --silent lint

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	$(BIN)/python -m compileall -q calibration companion
	touch $@

node_modules/installed: package-lock.json
	npm ci --silent
	touch $@
