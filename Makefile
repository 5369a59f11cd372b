PYTHON ?= python3
COURSE ?= .
BIN := $(CURDIR)/.venv/bin
VERSION := $(shell cat .python-version)
VENV := .venv/python-$(VERSION)
INSTALLED := .venv/installed
IS_NEW_ENOUGH := import sys; sys.exit(sys.version_info < tuple(map(int, "$(VERSION)".split("."))))
# Only the standard library's types differ between systems, and the rest take half a minute to read.
STDLIB_ONLY := --config-file= --no-site-packages --ignore-missing-imports --cache-dir=/dev/null autograder
USERS_PATH := $(PATH)
export PATH := $(BIN):$(PATH)

.PHONY: install demo lab slides assignments lint test bench

install: $(INSTALLED)

# With .venv first on the path, python3 would be the very one that is to be replaced.
$(VENV): PATH := $(USERS_PATH)
$(VENV):
	@"$(BIN)/python" -c 'import pip; $(IS_NEW_ENOUGH)' 2>/dev/null || { \
	    $(PYTHON) -c '$(IS_NEW_ENOUGH)' || { \
	        echo "Holdout needs Python $(VERSION) or later, and $(PYTHON) is not that." \
	            "Install it, and run: make install PYTHON=python$(VERSION)" >&2; \
	        exit 1; \
	    }; \
	    echo "Building a new .venv with $$($(PYTHON) --version)."; \
	    $(PYTHON) -m venv --clear .venv; \
	}
	@touch $@

$(INSTALLED): pyproject.toml $(VENV)
	"$(BIN)/python" -m pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	"$(BIN)/holdout" demo demo

# `make lab COURSE=demo` opens the made-up class in the formgrader.
lab: install
	cd "$(COURSE)" && "$(BIN)/holdout" lab -- $(LAB_OPTIONS)

slides: install
	"$(BIN)/holdout" slides

assignments: install
	"$(BIN)/holdout" release

# Node.js only checks the scripts of the marking page and the slides. Nothing is built with it.
node_modules: package-lock.json
	npm ci --no-audit --no-fund
	touch $@

lint: install node_modules
	npm run --silent lint
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/mypy" --platform darwin $(STDLIB_ONLY)
	"$(BIN)/mypy" --platform win32 $(STDLIB_ONLY)
	"$(BIN)/lint-imports" --no-cache

test: lint
	"$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

bench: install
	"$(BIN)/python" -m benchmarks $(BENCH_OPTIONS)
