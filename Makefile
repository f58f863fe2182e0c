# Relative, so that the checkout's own path may hold spaces.
BIN := .venv/bin
DVC ?= $(BIN)/dvc
SETUP ?= .venv/.installed
# The stages call `python`.
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run setup test check fresh compare reports gpu

run: $(SETUP) ## Run the pipeline. PROFILE=cpu or PROFILE=full first sets that profile in params.yaml.
ifdef PROFILE
	sed -i.bak 's/^profile: .*/profile: $(PROFILE)/' params.yaml && rm params.yaml.bak
endif
	$(DVC) repro
	@python stages/headline.py

setup: $(SETUP) ## Install into .venv. PYTHON=python3.12 names the interpreter, and GPU=yes asks for CUDA.

test: $(SETUP)
	$(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m 'not fresh'

check: $(SETUP)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

fresh: $(SETUP) ## Check that the committed dvc.lock, recipes and reports are those of this code.
	$(BIN)/pytest -m fresh tests/test_fresh.py tests/test_recipes.py

compare: $(SETUP) ## Experiments side by side: only the metrics and parameters that differ.
	$(DVC) exp show --only-changed --no-pager --drop '^(Created|stages|params.yaml$$|requirements.lock|(build|data|results|src)/)'

reports: $(SETUP) ## Render every report from the ledger, with no data and no training.
	$(DVC) repro --single-item describe
	$(DVC) repro --single-item --force render

gpu: $(SETUP) ## The CUDA tests and benchmark.
	$(BIN)/python -c 'import torch, sys; sys.exit(0 if torch.cuda.is_available() else "PyTorch finds no GPU. If there is one, run: make setup GPU=yes")'
	$(BIN)/pytest -m cuda
	$(BIN)/python benchmarks/training.py cuda

.venv/.installed: requirements.lock pyproject.toml
	@sh tools/install.sh

# A choice on the command line may differ from the one that was installed.
ifneq ($(filter command line,$(origin PYTHON) $(origin GPU)),)
.PHONY: .venv/.installed
endif
