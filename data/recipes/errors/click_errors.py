"""Error objects and exit 2 with click."""

import json
import signal
import sys
from typing import NoReturn

import click


def fail(status: int, code: str, message: str, hint: str) -> NoReturn:
    error = {"code": code, "message": message, "suggestion": hint}
    print(json.dumps({"error": True, **error}), file=sys.stderr)
    sys.exit(status)


# A bare call is then a short usage error, not a page of help.
@click.group(help="Greets people", no_args_is_help=False)
def cli() -> None:
    pass


@cli.command(help="Greet someone")
@click.option("--name", required=True, help="Who to greet")
@click.option("--times", default=1, help="How often")
def greet(name: str, times: int) -> None:
    print(json.dumps({"result": {"name": name, "times": times}}))


# End quietly when the reader closes the pipe.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
try:
    # Outside standalone mode, click raises errors instead of printing.
    sys.exit(cli(prog_name="mytool", standalone_mode=False))
except click.UsageError as error:
    command = error.ctx.command_path if error.ctx else "mytool"
    fail(2, "USAGE", error.format_message(), f"Run {command} --help")
except PermissionError as error:
    fail(11, "PERMISSION_DENIED", str(error), "Check the permissions")
except FileNotFoundError as error:
    fail(20, "NOT_FOUND", str(error), "Check the path")
except Exception as error:  # noqa: BLE001 (no traceback may escape)
    fail(1, "INTERNAL", repr(error), "Report this as a bug")
