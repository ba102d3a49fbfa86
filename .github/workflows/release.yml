# A tag such as v1.2.3 makes a draft release. Started by hand, this only tests and builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  UV_PYTHON: "3.13"

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - if: runner.os == 'Linux'
        run: sh .ci/run
      # The other tests of the window measure text in Debian's fonts.
      - if: runner.os != 'Linux'
        run: >-
          sh scripts/test.sh tests/engine tests/api tests/gui/state tests/gui/widgets tests/test_main.py
          tests/product/test_surroundings.py tests/product/test_released_files.py

  wheel:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - run: uv run --no-project python -m scripts.wheels
      - run: uv build
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test -f "dist/neuronscope-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v5
        with: { name: wheel, path: dist, if-no-files-found: error }

  installer:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v6
      - uses: astral-sh/setup-uv@v7
      - run: sh scripts/windows/build.sh
      - uses: actions/upload-artifact@v5
        with: { name: installer, path: dist, if-no-files-found: error }
      - run: sh scripts/windows/check.sh
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v5
        with: { name: screenshots, path: build/windows/screenshots }

  installer-on-windows:
    needs: installer
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v6
        with: { name: installer }
      - name: Install, train, and draw a PDF with Qt
        shell: pwsh
        run: |
          $setup = Start-Process (Get-Item Neuronscope-*-setup.exe).FullName /S -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          $env:Path = "$env:LOCALAPPDATA\Programs\Neuronscope\neuronscope-python;$env:Path"
          neuronscope train digits --model network
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          neuronscope worksheet --output sheets.pdf

  draft:
    if: github.ref_type == 'tag'
    needs: [tests, wheel, installer-on-windows]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with: { name: wheel }
      - uses: actions/download-artifact@v6
        with: { name: installer }
      - run: gh release create "$GITHUB_REF_NAME" --draft --notes "See CHANGELOG.md." ./*.whl ./*.tar.gz ./*.exe
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
