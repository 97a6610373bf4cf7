name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

jobs:
  build:
    name: Build ${{ matrix.triple }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      matrix:
        include:
          # musl links statically, so one binary serves every distribution.
          - { triple: x86_64-unknown-linux-musl, runner: ubuntu-24.04 }
          - { triple: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm }
          - { triple: x86_64-apple-darwin, runner: macos-15-intel }
          - { triple: aarch64-apple-darwin, runner: macos-15 }
    env:
      TRIPLE: ${{ matrix.triple }}
      BINARY: target/${{ matrix.triple }}/release/cli-audit
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - name: Check the tag against the crate's version
        run: |
          source action/common.sh
          [[ $GITHUB_REF_NAME == "v$(version)" ]] || fail 1 "The tag is $GITHUB_REF_NAME, but Cargo.toml says $(version)."
      - run: rustup target add "$TRIPLE"
      - run: cargo build --locked --release --target "$TRIPLE"
      - name: Check that the binary starts
        run: '"$BINARY" --version'
      - name: Audit the binary with itself
        if: runner.os == 'Linux'
        run: '"$BINARY" "$BINARY" --require agent-native --human'
      - run: action/package.sh "$BINARY" "$TRIPLE" "$(git rev-parse HEAD)" dist
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: ${{ matrix.triple }}
          path: dist/
          if-no-files-found: error

  publish:
    name: Publish
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write # to create the release
    steps:
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          path: dist
          merge-multiple: true
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
