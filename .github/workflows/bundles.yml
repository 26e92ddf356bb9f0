name: Bundles

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: ["packaging/**", "pyproject.toml", ".github/workflows/bundles.yml"]

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle runs on systems no older than the one that built it.
        os: [ubuntu-22.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the system's libraries
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" -B packaging/launch.py --system-only --test
      - run: python packaging/build_bundle.py
      - name: Install it, and run the demo
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} python packaging/check_install.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: bundle-${{ matrix.os }}
          path: dist/*
          if-no-files-found: error
