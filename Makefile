PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/app
	$(BIN)/python -m eigencore $(ARGS)

test: .venv/test
	$(BIN)/python -m pytest

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# These two variables pin OpenBLAS to slower kernels on some machines.
bench: .venv/bench
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(ARGS)

# --clear starts afresh after a try that failed, as with another Python.
.venv/app: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
	  echo "eigencore needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12"; exit 1; }
	test -e $@ || $(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet "pip>=25.1"
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/test .venv/lint .venv/bench: .venv/app pyproject.toml
	$(BIN)/python -m pip install --quiet --group $(@F)
	touch $@
