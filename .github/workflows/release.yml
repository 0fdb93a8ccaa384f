name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program runs on no older C library than it was built with, so Linux builds on Debian 12.
          - { name: linux, runner: ubuntu-24.04, container: "rust:1-bookworm" }
          - { name: macos, runner: macos-latest, container: "" }
          - { name: windows, runner: windows-latest, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - if: runner.os == 'Linux'
        run: scripts/install-packages python3-venv
      - if: runner.os != 'Linux'
        run: rustup update stable
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: scripts/package
      - name: Check that it hears the demo line
        run: |
          target/release/mouthpiece analyze assets/demo/line.ogg -o heard.tsv
          grep -q PP heard.tsv
      - name: Build the hosts' packages
        run: |
          rustup target add wasm32-unknown-unknown
          # The tools that scripts/package installed gather these packages' licences too.
          PATH=$PWD/target/tools/bin:$PWD/target/tools/Scripts:$PATH PYTHON=python integrations/package target/packages
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.name }}
          path: target/packages

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
