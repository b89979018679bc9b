PYTHON ?= python3
VENV ?= .venv
PIP_FLAGS ?=
BIN = $(VENV)/bin
BIOME = $(VENV)/node_modules/.bin/biome

.PHONY: demo gpu test lint check-wheel

demo: $(VENV)/installed
	$(BIN)/cldfbench fevet.predict examples/polynesian --output demo-output --force \
		--table demo-output.tsv
	@cut -f 2-5 demo-output.tsv | head -n 12

test: $(VENV)/installed
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --dist loadfile

gpu: $(VENV)/installed
	@test -d "$(FEVET_DATA)/benchmark" || { echo "Set FEVET_DATA to a folder with benchmark/."; exit 1; }
	$(BIN)/python -c "from fevet.models.transformer.devices import resolve_device; resolve_device('cuda')"
	FEVET_GPU=1 $(BIN)/python -m pytest tests/models/test_devices.py
	$(BIN)/python scripts/speed.py "$(FEVET_DATA)/benchmark" --device cuda
	$(BIN)/python scripts/speed.py "$(FEVET_DATA)/benchmark" --device cuda --compile

lint: $(VENV)/installed $(BIOME)
	$(BIOME) ci --error-on-warnings
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

check-wheel: $(VENV)/installed
	$(BIN)/python scripts/check_install.py wheel

$(VENV)/installed: setup.cfg constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet $(PIP_FLAGS) --constraint constraints.txt \
		--editable ".[test,lint]"
	@$(BIN)/python -c "import lingpy" 2> /dev/null  # Its first import logs thousands of lines.
	@touch $@

# Biome checks the workbench's JavaScript.
$(BIOME): | $(VENV)/installed
	npm install --silent --no-save --prefix $(VENV) @biomejs/biome@2.6.12
