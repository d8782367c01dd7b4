PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo gallery reference test test-oldest lint bench

demo: .venv/installed
	$(BIN)/python examples/demo.py demo.png

gallery: .venv/installed
	$(BIN)/python docs/make_gallery.py

reference: .venv/installed
	$(BIN)/python docs/make_reference.py

test: .venv/installed node_modules/.package-lock.json
	$(BIN)/python -m pytest -n auto

# With each dependency at the oldest release that pyproject.toml allows.
test-oldest: node_modules/.package-lock.json
	$(PYTHON) -m venv --clear .venv-oldest
	grep -oE '"[^" ]+>=[^"]+"' pyproject.toml | sed -E 's/"|\[.*\]//g; s/>=/==/' > .venv-oldest/pins
	.venv-oldest/bin/python -m pip install --quiet --constraint .venv-oldest/pins -e ".[dev]"
	.venv-oldest/bin/python -m pytest -n auto

lint: .venv/installed node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx eslint
	npx prettier --check --log-level warn src/limner/container/js "src/limner/**/web/**/*.{js,css}"

# The peers pin versions of our own dependencies, so they get an environment to themselves.
bench: .venv-bench/pyrender .mesa-bench
	.venv-bench/bin/python -m bench

# It pins a PyOpenGL that is too old for us, and works with ours.
.venv-bench/pyrender: .venv-bench/installed
	.venv-bench/bin/python -m pip install --quiet --no-deps pyrender==0.1.45
	touch $@

# A newer llvmpipe, to compare with the faster of the two. Without micromamba there is only the system's.
.mesa-bench:
	-micromamba create --quiet --yes --prefix ./$@ --channel conda-forge mesalib libegl libopengl

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund

.venv/installed: EXTRA := dev
.venv-bench/installed: EXTRA := bench
%/installed: pyproject.toml
	$(PYTHON) -m venv $*
	$*/bin/python -m pip install --quiet -e ".[$(EXTRA)]"
	touch $@
