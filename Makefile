PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint docs wheel floors benchmarks

demo: .venv/.product
	$(BIN)/evenhand demo

test: .venv/.development
	$(BIN)/pytest -n auto --dist loadgroup --no-loadscope-reorder $(TESTS)

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.documentation
	$(BIN)/python -m sphinx --quiet --fail-on-warning --fresh-env --conf-dir docs . site
	@echo "Open site/docs/index.html"

wheel:
	PYTHON=$(PYTHON) .ci/check-install

floors:
	PYTHON=$(PYTHON) .ci/check-floors

benchmarks: .venv-benchmarks/.ready
	.venv-benchmarks/bin/python -m benchmarks $(ONLY)

.venv/.product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade "pip>=25.1"
	$(BIN)/python -m pip install --quiet --no-compile --editable .
	touch $@

.venv/.development: .venv/.product
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[spark]" --group test --group lint
	touch $@

.venv/.documentation: .venv/.development
	$(BIN)/python -m pip install --quiet --no-compile --group docs
	touch $@

# The peers pin versions that exclude one another, so they go in without their pins.
.venv-benchmarks/.ready: pyproject.toml
	$(PYTHON) -m venv .venv-benchmarks
	.venv-benchmarks/bin/python -m pip install --quiet --upgrade "pip>=25.1"
	.venv-benchmarks/bin/python -m pip install --quiet --editable . --group peer-needs
	.venv-benchmarks/bin/python -m pip install --quiet --no-deps --group peers
	touch $@
