PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# Each worker needs about 4 GB. tests/support/scheduling.py has the groups and their order.
WORKERS ?= logical
PYTEST := $(BIN)/pytest --numprocesses $(WORKERS) --maxprocesses 4 --dist loadgroup \
	--no-loadscope-reorder --durations 25
ESLINT := node_modules/.bin/eslint

.PHONY: setup demo test-taggers test test-quick test-faults lint lint-scripts

setup: $(READY)

# torch goes first: left to the resolver, it may be replaced by a larger build.
# TORCH_INDEX gives torch alone, since it may lack the pinned versions of what torch needs.
$(READY): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else "Python 3.11 to 3.13 is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
ifdef TORCH_INDEX
	$(BIN)/pip install --quiet --constraint constraints.txt --no-deps --index-url $(TORCH_INDEX) torch
endif
	$(BIN)/pip install --quiet --constraint constraints.txt torch
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m lexrel_dist.cli.install
	$(BIN)/python -m compileall -q jobs lexrel_dist
	touch $@

demo: setup
	$(BIN)/lexrel score_pairs pairs=examples/pairs_en.tsv out=out/demo/pairs
	$(BIN)/lexrel translate_mwe source=examples/solar.tmx language=pt patterns=terms out=out/demo/glossary
	$(BIN)/lexrel check_terms source=examples/eolica.tmx termbase=examples/eolica_termbase.csv \
		language=pt target_language=en out=out/demo/check
	$(BIN)/lexrel build_taxonomy corpus=examples/market_en.txt root=food out=out/demo/taxonomy

# The tests also use the taggers that nobody gets unasked.
test-taggers: setup
	$(BIN)/lexrel install de es fr nl

test: test-taggers
	$(PYTEST)

test-quick: test-taggers
	$(PYTEST) -m 'not slow and not faults'

# In namespaces of their own: Ray's daemons can then reach nothing, and a test can mount a small disk.
test-faults: setup
	$(BIN)/python -m lexrel_dist.cli.install minio-server
	unshare --map-root-user --net --mount $(BIN)/python -m tests.support.isolated -m faults $(ONLY)

lint: setup lint-scripts
	$(BIN)/ruff check .
	$(BIN)/ruff check --preview --select PLC2701 benchmarks training
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/hadolint infra/Dockerfile
	$(BIN)/check-jsonschema --builtin-schema vendor.compose-spec infra/compose.yaml

lint-scripts: $(ESLINT)
	$(ESLINT) --max-warnings 0 lexrel_dist

$(ESLINT): package.json package-lock.json
	@command -v npm > /dev/null || { echo "Linting the reports' scripts needs Node.js 20.19 or later, with npm." >&2; exit 1; }
	npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier
	touch $@
