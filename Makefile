PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: install demo test drills lint bench lowest wheels

install: $(VENV)/.base

demo: $(VENV)/.base
	$(BIN)/connote demo

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m 'not drill'

# The slow tests: crashes, outages, fuzzing, several processes, and the public data.
drills: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m drill

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	store=$$(mktemp -d) && export CONNOTE_STORE=sqlite:///$$store/check.db && \
		$(BIN)/alembic upgrade head && $(BIN)/alembic check && rm -r $$store

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks

# The quick tests that need neither torch nor a browser, with each dependency at its lower bound.
LOWEST := build/lowest
LOWEST_TESTS ?= tests/reading tests/corpus tests/store tests/export tests/cli tests/api/test_queries.py tests/api/test_guards.py
lowest: $(VENV)/.test
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --only-binary :all: \
		--extra postgres pyproject.toml --output-file $(LOWEST)/versions.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --requirements $(LOWEST)/versions.txt --editable . \
		gensim httpx hypothesis openai openpyxl pandas psutil pytest
	$(LOWEST)/bin/pytest -m 'not drill' $(LOWEST_TESTS)

# Fails unless `make install` finds a wheel of everything on each of these platforms.
PLATFORMS := aarch64-apple-darwin x86_64-apple-darwin aarch64-manylinux_2_28 x86_64-manylinux_2_28
wheels: $(VENV)/.test
	for platform in $(PLATFORMS); do \
		MACOSX_DEPLOYMENT_TARGET=14.0 $(BIN)/uv pip compile --quiet --python-platform $$platform --only-binary :all: \
			--constraints constraints.txt --extra postgres pyproject.toml >/dev/null || exit; \
	done

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(VENV)/.test $(VENV)/.bench: $(VENV)/.%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	touch $@ $(VENV)/.base
