# h5py and pi-heif have no builds for Python 3.15 yet.
VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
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

# --clear starts afresh, since what is there may be from another Python or a try that failed.
.venv/app: requirements.txt .python-version
	@$(PYTHON) -c 'import sys; sys.exit(not sys.version.startswith("$(VERSION)."))' || { \
	  echo "eigencore needs Python $(VERSION). Install it, or name it: make run PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv --clear .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/test .venv/lint .venv/bench: .venv/app pyproject.toml
	$(BIN)/python -m pip install --quiet --group $(@F)
	touch $@
