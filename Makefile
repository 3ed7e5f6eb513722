PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: demo test lint speech-models text-models

demo: .venv/installed
	@exec $(BIN)/python manage.py demo --port $(PORT)

speech-models: .venv/installed-dev
	$(BIN)/python -m assessment.engine.install
	$(BIN)/python -m assessment.voice

text-models: .venv/installed-dev
	$(BIN)/python -m assessment.language.install
	$(BIN)/python -m assessment.open_answer.install

test: speech-models text-models
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Each stamp is written last, so an interrupted step runs again. pip writes a package's INSTALLER
# file after its code: a package without one is only half there, and is forgotten so that it is
# installed again.
define install
	@$(BIN)/python -m pip --version >/dev/null 2>&1 || { echo "Creating .venv"; $(PYTHON) -m venv --clear .venv; }
	@for p in .venv/lib/*/site-packages/*.dist-info; do [ -f "$$p/INSTALLER" ] || rm -rf "$$p"; done
	$(BIN)/python -m pip install $(1)
	@touch $@
endef

.venv/installed: pyproject.toml requirements.txt
	$(call install,--editable .)

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(call install,--requirement requirements-dev.txt)
