# Builds, tries and packs vpt for each platform. Publishing the tarballs is a step for a maintainer.
name: release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # musl, so that one binary runs on every distribution.
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      VPT: ${{ github.workspace }}/target/${{ matrix.target }}/release/vpt${{ startsWith(matrix.platform, 'win32') && '.exe' || '' }}
      # So that Windows needs no Visual C++ runtime.
      RUSTFLAGS: ${{ startsWith(matrix.platform, 'win32') && '-C target-feature=+crt-static' || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - if: startsWith(matrix.platform, 'linux')
        run: sudo apt-get update && sudo apt-get install -y musl-tools && echo CC=musl-gcc >> "$GITHUB_ENV"
      - run: rustup toolchain install 1.95 --profile minimal --target ${{ matrix.target }} && rustup default 1.95
      - run: cargo build --release --locked --target ${{ matrix.target }}
      - run: npm test -- repository/example projects/bundlers safety/in-place safety/out-directory plugins/npm-package
      - run: node npm/pack.mjs --binary "$VPT" --platform ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/npm/*.tgz
