PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test setup lint requirements

run: setup
	$(BIN)/mbcore app $(ARGS)

test: .venv/.dev
	$(BIN)/python -m mbcore.warmup
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

setup: .venv/.app

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

# Pins the app's packages for every platform, after a change to pyproject.toml.
requirements: .venv/.dev
	$(BIN)/uv pip compile pyproject.toml --universal --python-version 3.11 --quiet \
		--no-annotate --custom-compile-command "make requirements" --output-file requirements.txt

.venv/.app: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	$(BIN)/python -m mbcore.warmup
	touch $@

.venv/.dev: .venv/.app
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt -e '.[dev,dask]'
	command -v chromium || command -v chromium-browser || $(BIN)/playwright install chromium \
		|| echo "No Chromium: the browser tests will be skipped."
	touch $@
