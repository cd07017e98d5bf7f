# Needs only Python 3.11 or later. If uv is not installed, a private copy goes into .tools.
PYTHON ?= python3
UV := $(or $(shell command -v uv 2>/dev/null),.tools/uv/bin/uv)
RUN := $(UV) run --frozen
# The tests start many processes, and without bytecode each would compile Django afresh.
PYTEST := PYTHONDONTWRITEBYTECODE= $(RUN) pytest --quiet --numprocesses=auto
# Checks load the settings, which would otherwise make the real data folder.
SCRATCH := SENNIGHT_DATA_DIR=.tools/data DATABASE_URL=

.PHONY: run test test-sqlite test-postgresql test-rules lint lowest bench soak

run: $(UV)  ## make run ARGS="--lan --port 8080"
	@echo 'To use the sennight command in another terminal, first run: source "$(CURDIR)/.venv/bin/activate"'
	@$(RUN) --no-dev sennight serve $(ARGS)

test: $(UV)  ## everything on SQLite and, side by side, whatever uses a database on PostgreSQL
	@$(MAKE) --no-print-directory --jobs=2 test-sqlite test-postgresql

test-sqlite test-postgresql: test-%: $(UV)
	TEST_DATABASE=$* $(PYTEST) $(ARGS)

test-rules: $(UV)  ## the rules alone, with no Django, database or browser
	$(PYTEST) --confcutdir=tests/rules -o DJANGO_SETTINGS_MODULE= -o testpaths=tests/rules -p no:playwright $(ARGS)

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
	$(MAKE) test ARGS="--numprocesses=0 tests/test_libraries.py"

bench: $(UV)
	$(RUN) python bench/run.py $(ARGS)

soak: $(UV)  ## the tests marked `soak`, at full length and one at a time, with the figures that they print
	TEST_SOAK=1 $(MAKE) --jobs=1 test-sqlite test-postgresql ARGS="--numprocesses=0 -m soak -s -o faulthandler_timeout=0 $(ARGS)"

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet uv
