PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
DVC ?= $(BIN)/dvc
SETUP ?= .venv/.installed
# The stages call `python`.
export PATH := $(BIN):$(PATH)

.PHONY: run setup test check compare reports gpu

run: $(SETUP) ## Run the pipeline. PROFILE=cpu or PROFILE=full first sets that profile in params.yaml.
ifdef PROFILE
	sed -i.bak 's/^profile: .*/profile: $(PROFILE)/' params.yaml && rm params.yaml.bak
endif
	$(DVC) repro

setup: $(SETUP)

test: $(SETUP)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

check: $(SETUP)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

compare: $(SETUP) ## Experiments side by side: only the metrics and parameters that differ.
	$(DVC) exp show --only-changed --no-pager --drop '^(Created|(build|data|results|src|stages)/)'

reports: $(SETUP) ## Render every report from the ledger, with no data and no training.
	$(DVC) repro --single-item --force render

gpu: $(SETUP) ## The CUDA tests and benchmark.
	$(BIN)/python -c 'import torch, sys; sys.exit(0 if torch.cuda.is_available() else "PyTorch finds no GPU.")'
	$(BIN)/pytest -m cuda
	$(BIN)/python benchmarks/training.py cuda

.venv/.installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@
