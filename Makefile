# Needs only Python 3.11 or later. If uv is not installed, a private copy goes into .tools.
PYTHON ?= python3
UV := $(or $(shell command -v uv 2>/dev/null),.tools/uv/bin/uv)
RUN := $(UV) run --frozen
# Checks load the settings, which would otherwise make the real data folder.
SCRATCH := SENNIGHT_DATA_DIR=.tools/data DATABASE_URL=

.PHONY: run test lint lowest bench soak

run: $(UV)  ## make run ARGS="--lan --port 8080"
	@echo 'To use the sennight command in another terminal, first run: source "$(CURDIR)/.venv/bin/activate"'
	@$(RUN) --no-dev sennight serve $(ARGS)

test: $(UV)  ## everything on SQLite, then whatever uses a database on PostgreSQL
	$(RUN) pytest $(ARGS)
	TEST_DATABASE=postgresql $(RUN) pytest $(ARGS)

lint: $(UV)
	$(UV) lock --check
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(SCRATCH) $(RUN) mypy
	$(RUN) djlint templates --lint
	$(RUN) lint-imports
	$(SCRATCH) $(RUN) sennight makemigrations --check --dry-run

lowest: export TEST_PYTHON = $(CURDIR)/.tools/lowest/bin/python
lowest: $(UV)  ## the app on the oldest Python and libraries that pyproject.toml allows
	$(UV) venv --quiet --clear --python 3.11 .tools/lowest
	$(UV) pip install --quiet --python .tools/lowest --resolution lowest-direct --requirements pyproject.toml
	$(MAKE) test ARGS=tests/test_libraries.py

bench: $(UV)
	$(RUN) python bench/run.py $(ARGS)

soak: $(UV)  ## the tests marked `soak`, at full length
	TEST_SOAK=1 $(MAKE) test ARGS="-m soak -s -o faulthandler_timeout=0 $(ARGS)"

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet uv
