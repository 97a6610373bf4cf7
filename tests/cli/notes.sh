#!/bin/sh
# A tool of two commands, small enough to change with one replacement. `list` ignores unknown flags.
fail() {
  printf '{"error": true, "code": "%s", "message": "bad call", "suggestion": "See --help"}\n' "$1" >&2
  exit 2
}

case " $* " in
*" --help "*)
  echo '{"help": "Notes", "commands": [
    {"name": "list", "description": "List the notes", "parameters": []},
    {"name": "stats", "description": "Count the notes", "parameters": []}]}'
  ;;
" --version ") echo 1.0.0 ;;
" list "*) echo '{"result": [{"title": "One"}]}' ;;
" stats ") echo '{"result": {"total": 1}}' ;;
" stats "* | " -"*) fail UNKNOWN_FLAG ;;
*) fail UNKNOWN_COMMAND ;;
esac
