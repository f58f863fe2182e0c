# Relative, so that the checkout's own path may hold spaces.
BIN := .venv/bin
DVC ?= $(BIN)/dvc
SETUP ?= .venv/.installed
# The stages call `python`.
export PATH := $(CURDIR)/$(BIN):$(PATH)
set_profile = sed -i.bak 's/^profile: .*/profile: $(1)/' params.yaml && rm params.yaml.bak

.PHONY: run setup test check fresh compare reports gpu gpu-jobs

run: $(SETUP) ## Run the pipeline. PROFILE=cpu or PROFILE=full first sets that profile in params.yaml.
ifdef PROFILE
	$(call set_profile,$(PROFILE))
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
	@python stages/compare.py

reports: $(SETUP) ## Render every report from the ledger, with no data and no training.
	$(DVC) repro --single-item describe
	python stages/render.py

gpu: export PYTHONPATH := src
gpu: $(SETUP) ## The CUDA tests and benchmark, in ten minutes at most. The benchmark runs even if a test fails.
	$(BIN)/python -c 'from advtopics.nn.cuda import choose_device as c; d = c("auto"); print(d); exit(d.name == "cpu")'
	timeout 240 $(BIN)/python -m pytest tests/test_cuda.py; tests=$$?; \
	timeout 330 $(BIN)/python benchmarks/gpu.py && exit $$tests

gpu-jobs: $(SETUP) ## Set the full profile, and write the headline fits that need a GPU to build/gpu-jobs.zip.
	$(call set_profile,full)
	$(DVC) repro plan
	advtopics jobs export --headline --neural -o build/gpu-jobs.zip

.venv/.installed: requirements.lock pyproject.toml
	@sh tools/install.sh

# A choice on the command line may differ from the one that was installed.
ifneq ($(filter command line,$(origin PYTHON) $(origin GPU)),)
.PHONY: .venv/.installed
endif
