# shellcheck shell=bash
# Shared by the action's scripts. They keep to bash 3.2, which macOS has.

# Ends the step with an annotation. The message is escaped, so it cannot issue a command of its own.
fail() {
  local message=${2//'%'/%25}
  message=${message//$'\r'/%0D}
  printf '::error title=cli-audit::%s\n' "${message//$'\n'/%0A}" >&2
  exit "$1"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# The crate's version, from the checkout in the current folder.
version() {
  sed -n '/^version = /{s/.*"\(.*\)".*/\1/p;q;}' Cargo.toml
}
