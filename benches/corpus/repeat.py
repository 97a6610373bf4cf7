#!/usr/bin/env python3
"""Repeats the evidence of the reports that `run.py --audit` saved, inside bubblewrap.

Prints each `reproduce` line whose exit status differs from its `exit_code`, and exits 1 if one does.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SUFFIX = ".check.json"
HANG_SECONDS = 30
# A read-only machine, a private /tmp, no network, and a plain user.
SANDBOX = """
bwrap --ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --tmpfs /run --unshare-all --unshare-user
--uid 1000 --gid 1000 --cap-drop ALL --die-with-parent --new-session --chdir /tmp --clearenv
--setenv HOME /tmp"""


def claims(report: Path) -> Iterator[tuple[str, str, int]]:
    """The rule, line and exit status of each piece of evidence whose run exited by itself."""
    for dimension in json.loads(report.read_bytes())["result"]["dimensions"]:
        for rule in dimension["rules"]:
            for evidence in rule.get("evidence", []):
                if evidence["reproduce"] and evidence["exit_code"] is not None:
                    yield rule["id"], evidence["reproduce"], evidence["exit_code"]


def exit_status(line: str, folder: Path) -> int | None:
    """None when the line hangs."""
    # The tools may be installed under /tmp, which the sandbox replaces.
    tools = ["--ro-bind", str(folder), str(folder)]
    path = ["--setenv", "PATH", os.environ["PATH"]]
    try:
        return subprocess.run(
            [*SANDBOX.split(), *tools, *path, "bash", "-c", line],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=HANG_SECONDS,
            check=False,
        ).returncode
    except subprocess.TimeoutExpired:
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder given to run.py")
    parser.add_argument("names", nargs="*", help="the tools to repeat (default: all)")
    options = parser.parse_args()
    folder = options.folder.resolve()
    saved = sorted((folder / "reports").glob(f"*{SUFFIX}"))
    reports = {path.name.removesuffix(SUFFIX): path for path in saved}
    if not reports:
        parser.error(f"{folder} holds no report; run `run.py --audit` first")
    if unknown := set(options.names) - set(reports):
        parser.error(f"there is no report on {', '.join(sorted(unknown))}")
    if not shutil.which("bwrap") or exit_status("true", folder) != 0:
        parser.error("bubblewrap is absent or cannot start")

    statuses: dict[str, int | None] = {}
    total = differing = 0
    for name in options.names or reports:
        for rule, line, claimed in claims(reports[name]):
            if line not in statuses:
                statuses[line] = exit_status(line, folder)
            status = statuses[line]
            total += 1
            if status != claimed:
                differing += 1
                seen = "hangs" if status is None else f"exits {status}"
                print(f"{name} {rule}: {seen}, reported {claimed}", flush=True)
                print(f"  {line}", flush=True)
    print(f"{total - differing} of {total} repeat")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
