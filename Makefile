PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/installed
	$(BIN)/dsearch --home .demo import examples/widgets.mbox examples/releases.mbox
	$(BIN)/dsearch --home .demo "ImportError: cannot import name 'make_gearbox' from 'widgets.gears'"

test: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m compileall -q crawler indexer search
	$(BIN)/pytest --numprocesses auto --dist loadfile

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev,web,opensearch]' \
		--config-settings editable_mode=compat  # the default's import hook adds 14 ms to each command
	touch $@
