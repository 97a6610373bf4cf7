#!/usr/bin/env python3
"""Audits each misbehaving fixture at default settings, and prints the time and memory that it takes.

Usage: benches/misbehaving.py [--binary target/release/cli-audit] [MODE...]

Exits 1 if an audit passes a limit, leaves a process or a folder, or ends with neither a report nor an error object.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXTURE = ROOT / "fixtures/careless/unruly"
MAX_SECONDS = 15
MAX_MEGABYTES = 200


def result_of(stdout: bytes, stderr: bytes) -> str | None:
    """Names what the audit ended in."""
    try:
        if stdout:
            return f"report, {json.loads(stdout)['result']['run']['probes']} probes"
        error = json.loads(stderr)
        return str((error["error"] if isinstance(error["error"], dict) else error)["code"])
    except (ValueError, KeyError):
        return None


def has_process_in(folder: str) -> bool:
    """Every probe has its scratch folder in its variables."""
    for variables in Path("/proc").glob("[0-9]*/environ"):
        try:
            if folder.encode() in variables.read_bytes():
                return True
        except OSError:
            continue
    return False


def measure(binary: str, mode: str) -> bool:
    """Prints one row, and returns whether it is within the limits."""
    with tempfile.TemporaryDirectory() as temp, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        # The fixture gets a folder of its own, away from this project's config and agent/.
        work = Path(temp, "work")
        work.mkdir()
        script = work / FIXTURE.name
        script.write_text(f'#!/bin/sh\nexec "{FIXTURE}" {mode} "$@"\n')
        script.chmod(0o755)
        start = time.monotonic()
        audit = subprocess.Popen([binary, str(script)], stdout=out, stderr=err, env={**os.environ, "TMPDIR": temp})
        # This is the peak of the largest process, which may be the target's.
        megabytes = os.wait4(audit.pid, 0)[2].ru_maxrss / 1024
        seconds = time.monotonic() - start
        is_clean = not has_process_in(temp) and os.listdir(temp) == [work.name]
        out.seek(0)
        err.seek(0)
        result = result_of(out.read(), err.read())
    left = "nothing" if is_clean else "SOMETHING"
    print(f"| {mode} | {result or 'NEITHER'} | {seconds:.1f} | {megabytes:.0f} | {left} |", flush=True)
    return result is not None and is_clean and seconds <= MAX_SECONDS and megabytes <= MAX_MEGABYTES


def main() -> int:
    modes = re.findall(r"^([a-z0-9-]+)\)", FIXTURE.read_text(), re.MULTILINE)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--binary", default=str(ROOT / "target/release/cli-audit"))
    parser.add_argument("modes", nargs="*", default=modes, metavar="MODE")
    arguments = parser.parse_args()
    print("| Target | Ends in | Seconds | Peak MB | Left behind |\n|---|---|---|---|---|")
    missed = [mode for mode in arguments.modes if not measure(arguments.binary, mode)]
    if missed:
        print(f"Past a limit: {', '.join(missed)}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
