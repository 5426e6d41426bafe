name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.command }}, ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { command: lint, os: ubuntu-latest, python: "3.11" }
          - { command: test, os: ubuntu-latest, python: "3.11" }
          - { command: test, os: macos-latest, python: "3.13" }
          - { command: test, os: windows-latest, python: "3.13" }
          - { command: test-oldest, os: ubuntu-latest, python: "3.11" }
          - { command: test-newest, os: ubuntu-latest, python: "3.x" }
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python build_tools/dev.py ${{ matrix.command }}
        env:
          PYTHONUTF8: "1" # the tests read the project's own files without naming an encoding
