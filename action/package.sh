#!/usr/bin/env bash
# Packs a binary as fetch.sh expects to find it in a release.
# Usage, from the project root: action/package.sh BINARY TRIPLE COMMIT FOLDER
set -euo pipefail
# shellcheck source=action/common.sh
source action/common.sh

binary=$1 archive=cli-audit-$2.tar.gz commit=$3 folder=$4
content=$(mktemp -d)
trap 'rm -r "$content"' EXIT

cp "$binary" "$content/cli-audit"
cp LICENSE "$content/"
echo "$commit" >"$content/COMMIT"
mkdir -p "$folder"
tar -czf "$folder/$archive" -C "$content" cli-audit LICENSE COMMIT
cd "$folder"
sha256 "$archive" >"$archive.sha256"
