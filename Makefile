PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install run test lint proto api benchmarks

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml constraints.txt $(wildcard data/*)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m compileall -q ppi solvers benchmarks
	touch $@

run: install
	$(BIN)/ppi serve --example $(ARGS)

test: install
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(ARGS)

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint

proto: install
	$(BIN)/python -m grpc_tools.protoc --proto_path=proto --python_out=. --pyi_out=. proto/ppi/v1/*.proto

api: install
	$(BIN)/python -m ppi.codegen

benchmarks: install
	$(BIN)/python -m benchmarks $(ARGS)
