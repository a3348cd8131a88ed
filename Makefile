PYTHON ?= python3
# Two processes of one thread each.
PYTEST := -m pytest -n 2 --dist worksteal
LIGHT := .venv/bin
FULL := .venv-full/bin

.PHONY: demo test check

# Analyse the example photo story and video, and solve the example mystery.
demo: .venv/ready
	$(LIGHT)/castlist analyze examples/launch-day examples/countdown.mp4 --out out
	$(LIGHT)/castlist whodunit examples/last-ferry.fountain --out out

# Every test that needs no PyTorch.
test: .venv/tests-ready
	OMP_NUM_THREADS=1 $(LIGHT)/python $(PYTEST) -m "not extras"

# Lint, types, import direction, and the tests of the published method and the training recipes.
check: .venv-full/ready
	$(FULL)/ruff check .
	$(FULL)/ruff format --check .
	$(FULL)/mypy
	$(FULL)/lint-imports
	OMP_NUM_THREADS=1 $(FULL)/python $(PYTEST) -m extras

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(LIGHT)/pip install --quiet --editable .
	touch $@

.venv/tests-ready: .venv/ready
	$(LIGHT)/pip install --quiet --editable ".[test]"
	touch $@

.venv-full/ready: pyproject.toml
	$(PYTHON) -m venv .venv-full
	$(FULL)/pip install --quiet --editable ".[paper,ray,recipes,speech,test,lint]"
	touch $@
