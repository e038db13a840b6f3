PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test install lint wheel

run: install
	$(BIN)/courtspace app

test: install
	$(BIN)/pytest --numprocesses 2 --dist worksteal

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: install
	PYTHONPATH=tests $(BIN)/python .ci/check_wheel.py

install: .venv/.installed

.venv/.installed: requirements.txt requirements-dev.txt pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --requirement requirements-dev.txt --editable .
	touch $@
