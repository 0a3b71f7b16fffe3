name: wheel

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  wheel:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo xtask wheel
      - run: python3 -m venv "$RUNNER_TEMP/clean" && "$RUNNER_TEMP/clean/bin/pip" install dist/*.whl
      - run: '"$RUNNER_TEMP/clean/bin/python" -c "import hive_reader"'
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist/*.whl

  # xtask needs Linux, so these call maturin themselves.
  laptop-wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: macos-15, protoc: brew install protobuf }
          - { runner: windows-2025, protoc: choco install protoc --no-progress }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    env:
      # The runner for Windows has no assembler for aws-lc.
      AWS_LC_SYS_PREBUILT_NASM: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: ${{ matrix.protoc }}
      - run: pip install maturin==1.16.0 && maturin build --release --out dist
      - run: pip install dist/*.whl
      - run: python -c "import hive_reader" && hive-reader --version
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist/*.whl
