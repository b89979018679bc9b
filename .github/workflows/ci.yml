name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  # PyPI's build of PyTorch for Linux brings several GB of CUDA libraries.
  PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # Without these, the tests of exported rules and of LaTeX documents skip.
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq --no-install-recommends foma texlive-xetex fonts-dejavu-core lmodern
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
        exclude:
          - { os: ubuntu-latest, python: "3.11" }  # The job "check" runs these tests.
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      OMP_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable ".[test]"
      - run: python -c "import lingpy"  # Its first import fills a cache.
      - run: python -m pytest --numprocesses auto --dist loadfile

  without-torch:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15-intel, windows-11-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install .
      - run: cldfbench fevet.predict examples/polynesian --output out --report predictions.html
