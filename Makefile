PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
RUNNER ?= $(BIN)/python
PYTEST = $(RUNNER) -m pytest --numprocesses auto --maxprocesses 8 --dist worksteal

.PHONY: install run quick test coverage lint proto api benchmarks

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt $(wildcard data/* proto/ppi/v1/*)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q ppi solvers benchmarks
	touch $@

run: install
	$(BIN)/ppi serve --example $(ARGS)

quick: install
	$(PYTEST) -m "not slow" $(ARGS)

test: install
	$(PYTEST) $(ARGS)

coverage: install
	$(BIN)/coverage erase
	$(MAKE) test RUNNER="$(BIN)/coverage run"
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report --format=total
	$(BIN)/python -m tests.unrun

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint
	$(BIN)/mkdocs build --strict

proto: install
	$(BIN)/python -m grpc_tools.protoc --proto_path=proto --python_out=. --pyi_out=. proto/ppi/v1/*.proto

api: install
	$(BIN)/python -m ppi.codegen
	$(MAKE) proto

benchmarks: install
	$(BIN)/python -m benchmarks $(ARGS)
