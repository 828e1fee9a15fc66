# Tests on Linux, Windows and macOS. A tag such as v0.2.0 also makes a release, with a program for each.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The same as rust-version in Cargo.toml, so that a newer clippy cannot fail an unchanged commit.
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: cargo test --locked

  build:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      matrix:
        include:
          # A program that is built on an old glibc runs on the newer ones too. The container decides
          # which that is, so the runner's system may change. It has rustup and a C compiler.
          - os: ubuntu-latest
            container: rust:1.95-bullseye
            target: x86_64-unknown-linux-gnu
          # With the C runtime linked in, nothing else has to be installed.
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            rustflags: -C target-feature=+crt-static
          - os: macos-latest
            target: aarch64-apple-darwin
          - os: macos-latest
            target: x86_64-apple-darwin
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET"
      - run: cargo install --locked --path . --target "$TARGET" --root package
      - name: Check that the program needs no later glibc than docs/installing.md says
        if: runner.os == 'Linux'
        run: |
          needed=$(objdump -T package/bin/cellog | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1)
          echo "The program needs $needed."
          printf '%s\n' "$needed" GLIBC_2.31 | sort --check --version-sort
      - name: Pack the program with its manual
        run: |
          cp -R README.md CHANGELOG.md docs sessions package/bin
          mkdir archives
          cd package/bin
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../../archives/cellog-$TARGET.zip" ./*
          else
            tar -czf "../../archives/cellog-$TARGET.tar.gz" ./*
          fi
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: archives/*
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum cellog-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes cellog-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
