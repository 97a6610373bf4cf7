"""Error objects and exit 2 with argparse."""

import argparse
import json
import signal
import sys
from typing import NoReturn


def fail(status: int, code: str, message: str, hint: str) -> NoReturn:
    error = {"code": code, "message": message, "suggestion": hint}
    print(json.dumps({"error": True, **error}), file=sys.stderr)
    sys.exit(status)


class Parser(argparse.ArgumentParser):
    # Subparsers take their parent's class, so this covers them too.
    def error(self, message: str) -> NoReturn:
        fail(2, "USAGE", message, f"Run {self.prog} --help")


parser = Parser(prog="mytool", description="Greets people")
commands = parser.add_subparsers(dest="command", required=True)
greet = commands.add_parser("greet", help="Greet someone")
greet.add_argument("--name", required=True, help="Who to greet")
greet.add_argument("--times", type=int, default=1, help="How often")

# End quietly when the reader closes the pipe.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
args = parser.parse_args()
try:
    print(json.dumps({"result": {"name": args.name, "times": args.times}}))
except PermissionError as error:
    fail(11, "PERMISSION_DENIED", str(error), "Check the permissions")
except FileNotFoundError as error:
    fail(20, "NOT_FOUND", str(error), "Check the path")
except Exception as error:  # noqa: BLE001 (no traceback may escape)
    fail(1, "INTERNAL", repr(error), "Report this as a bug")
