#!/usr/bin/env bash
# Installs the released binary of this checkout, where there is one.
# Outputs: `prefix` (the binary is bin/cli-audit under it), `key` (names this source, for the cache) and `ready`.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"
# shellcheck source=action/common.sh
source action/common.sh

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) triple=x86_64-unknown-linux-musl ;;
  Linux-ARM64) triple=aarch64-unknown-linux-musl ;;
  macOS-X64) triple=x86_64-apple-darwin ;;
  macOS-ARM64) triple=aarch64-apple-darwin ;;
  Linux-*) triple=$RUNNER_ARCH-linux ;;
  *) fail 1 "cli-audit runs on Linux and macOS, and this runner is $RUNNER_OS." ;;
esac

source_hash() {
  local file
  find Cargo.toml Cargo.lock build.rs src agent data rules -type f | LC_ALL=C sort |
    while IFS= read -r file; do printf '%s\n' "$file" && cat "$file"; done | sha256 - | cut -c1-16
}

# Succeeds with the binary in place, or fails when this checkout was not released.
download() {
  local archive=cli-audit-$triple.tar.gz release folder file
  [[ -n ${ACTION_REPOSITORY:-} ]] || return 1
  release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$(version)
  folder=$(mktemp -d "$RUNNER_TEMP/download.XXXXXX") || return 1
  for file in "$archive.sha256" "$archive"; do
    curl --fail --silent --location --retry 3 --max-time 120 --output "$folder/$file" "$release/$file" || return 1
  done
  [[ $(sha256 - <"$folder/$archive" | cut -c1-64) == "$(cut -c1-64 "$folder/$archive.sha256")" ]] ||
    fail 1 "$release/$archive does not match its checksum."
  tar -xzf "$folder/$archive" -C "$folder" || return 1
  # A branch or a later commit has the version of the last release, but not its code.
  [[ $ACTION_REF =~ ^v[0-9] || $ACTION_REF == "$(<"$folder/COMMIT")" ]] || return 1
  mkdir -p "$prefix/bin" && mv "$folder/cli-audit" "$prefix/bin/"
}

# A build links to its image's C library, so the image is part of the key.
key=cli-audit-$triple-${ImageOS:-any}-$(source_hash)
prefix=$RUNNER_TEMP/$key
ready=false
if [[ -x $prefix/bin/cli-audit ]] || download; then ready=true; fi
printf 'prefix=%s\nkey=%s\nready=%s\n' "$prefix" "$key" "$ready" >>"$GITHUB_OUTPUT"
