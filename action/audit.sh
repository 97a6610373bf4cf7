#!/usr/bin/env bash
# Runs the audit that the INPUT_* variables ask for, sets the step's outputs, and exits as cli-audit did.
# cli-audit itself writes the annotations and the job summary.
set -euo pipefail
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

folder=$(mktemp -d "$RUNNER_TEMP/cli-audit.XXXXXX")
report=$folder/report.json
call=("$CLI_AUDIT" check)

# Adds the words of an input. xargs honours quotes and backslashes and, unlike a shell, expands nothing.
add_words() {
  local word
  [[ $2 == *[![:space:]]* ]] || return 0
  xargs printf '%s\0' <<<"$2" >"$folder/words" 2>/dev/null ||
    fail 2 "The input '$1' has a quote that is not closed: $2"
  while IFS= read -r -d '' word; do call+=("$word"); done <"$folder/words"
}

add_flag() {
  [[ -z $2 ]] || call+=("$1=$2")
}

cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>/dev/null ||
  fail 20 "The working directory does not exist: $INPUT_WORKING_DIRECTORY"
command -v jq >/dev/null || fail 1 "This action needs jq on the runner."

add_flag --require "${INPUT_REQUIRE:-}"
add_flag --spec "${INPUT_SPEC:-}"
add_flag --baseline "${INPUT_BASELINE:-}"
add_flag --config "${INPUT_CONFIG:-}"
add_words args "${INPUT_ARGS:-}"
# The outputs are read from JSON, whatever `args` asked for.
call+=(--agent --)
if [[ -f ${INPUT_TARGET:-} ]]; then
  call+=("$INPUT_TARGET")
else
  add_words target "${INPUT_TARGET:-}"
fi

status=0
"${call[@]}" >"$report" 2>"$folder/stderr" || status=$?
cat "$folder/stderr" >&2

if [[ ! -s $report ]]; then
  reason=$(tail -n 1 "$folder/stderr" | jq -er '"\(.message)\n\(.suggestion)"' 2>/dev/null) ||
    reason="cli-audit ended with status $status, and no report."
  fail "$((status ? status : 1))" "$reason"
fi

jq -r --arg report "$report" '
  .result
  | {level: .certification.level, gate: {"true": "passed", "false": "failed"}[.gate.passed | tostring], report: $report}
    + (.summary | {passed, failed, unverified, skipped, waived})
  | to_entries[]
  | "\(.key)=\(.value // "")"
' "$report" >>"$GITHUB_OUTPUT"
exit "$status"
