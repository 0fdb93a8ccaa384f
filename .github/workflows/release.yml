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
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: macos-arm64, runner: macos-latest }
          - { name: windows-x86_64, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      BUNDLE: mouthpiece-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: scripts/install-packages
      - run: rustup update stable
      - run: cargo install --locked --path . --root "$BUNDLE" --no-track
      - name: Check that it hears the demo line
        run: |
          "$BUNDLE/bin/mouthpiece" analyze assets/demo/line.ogg -o heard.tsv
          grep --quiet PP heard.tsv
      - name: Pack
        run: |
          cp -R README.md CHANGELOG.md LICENSE-* docs integrations assets/desktop "$BUNDLE"
          cp training/README.md "$BUNDLE/MODEL.md"
          mkdir "$BUNDLE/completions"
          for shell in bash zsh fish powershell; do
            "$BUNDLE/bin/mouthpiece" completions "$shell" > "$BUNDLE/completions/mouthpiece.$shell"
          done
          tar czf "$BUNDLE.tar.gz" "$BUNDLE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.BUNDLE }}
          path: ${{ env.BUNDLE }}.tar.gz

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --generate-notes ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
