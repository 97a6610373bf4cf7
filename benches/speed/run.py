#!/usr/bin/env python3
"""Measures cli-audit against its speed goals, and prints the tables of docs/speed.md.

Exits 1 when a goal is missed, or a row could not be measured.
"""

import argparse
import fnmatch
import os
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import targets
from bench import Bench
from goals import GOALS
from measure import CORES, Run, Unavailable, duration, run, side_by_side

COMMANDS_ROW = "commands"
ROWS = [*GOALS, COMMANDS_ROW]
# In order: `diff` reads what `snapshot` wrote.
COMMANDS = [
    "discover",
    "init --yes --output config.toml",
    "snapshot --yes --output snapshot.json",
    "diff --baseline snapshot.json",
    "check --dry-run",
    "check --depth quick",
    "check",
    "check --human",
    "check --sarif report.sarif",
    "check --junit report.xml",
    "check --markdown report.md",
    "check --badge badge.svg",
]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_goals(bench: Bench, names: list[str]) -> bool:
    print_heading("Row", "Work", "cli-audit", "Beside", "Figure", "Goal", "Met")
    all_met = True
    for name in names:
        try:
            for line in GOALS[name](bench):
                verdict = "yes" if line.met else "**no**"
                print_row(f"`{name}`", line.work, line.ours, line.beside, line.figure, line.goal, verdict)
                all_met &= line.met
        except Unavailable as cause:
            print(f"{name}: {cause}", file=sys.stderr)
            print_row(f"`{name}`", "Not measured", "", "", "", "", "")
            all_met = False
    return all_met


def print_commands(bench: Bench) -> None:
    tools = [bench.native, bench.wide(100)]
    columns = []
    for tool in tools:
        # The files that the commands write land here, and in no target's project.
        os.chdir(tempfile.mkdtemp(dir=bench.scratch))
        calls = (partial(bench.cli_audit, *command.split(), tool.program) for command in COMMANDS)
        columns.append(side_by_side(bench.rounds, *calls))
    print_heading("Command", *(tool.label for tool in tools))
    for command, runs in zip(COMMANDS, zip(*columns)):
        print_row(f"`{command}`", *(f"{duration(each.seconds)}, {each.megabytes:.0f} MB" for each in runs))


def versions(bench: Bench) -> Iterator[str]:
    askers: dict[str, Callable[[str], Run]] = {
        "cli-audit": bench.cli_audit,
        "rustc": lambda flag: run(["rustc", flag]),
        "Python": lambda flag: run([sys.executable, flag]),
        "Node": lambda flag: run(["node", flag]),
        "git": lambda flag: run([targets.real("git"), flag]),
        "cargo": lambda flag: run([targets.real("cargo"), flag]),
        "pip": lambda flag: run([targets.real("pip"), flag]),
        "anc": partial(bench.peer, "anc"),
        "cliare": partial(bench.peer, "cliare"),
    }
    for name, ask in askers.items():
        try:
            number = re.search(r"\d+(\.\d+)+", ask("--version").stdout.decode())
        except Unavailable:
            continue
        if number:
            yield f"{name} {number[0]}"


def print_setting(bench: Bench) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    kernel = platform.release().partition("-")[0]
    print(f"- Hardware: {CORES} cores of {model[1] if model else platform.machine()}, {gigabytes:.0f} GiB.")
    print(
        f"- System: Linux {kernel}, {' '.join(platform.libc_ver())}; load {os.getloadavg()[0]:.1f} at the start."
    )
    print(f"- Versions: {', '.join(versions(bench))}.")
    print(f"- Rounds: {bench.rounds}.")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Rows: {', '.join(ROWS)}.")
    parser.add_argument("rows", nargs="*", default=ROWS, help="names, or patterns such as 'quick-*'")
    parser.add_argument("--rounds", type=int, default=5, help="how often each time is taken (default: 5)")
    parser.add_argument(
        "--peers", type=Path, metavar="DIR", help="the folder of anc and cliare (default: PATH)"
    )
    parser.add_argument(
        "--built",
        type=Path,
        metavar="DIR",
        help="use this folder's cli-audit and examples/notes, and build neither",
    )
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    for pattern in options.rows:
        if not fnmatch.filter(ROWS, pattern):
            parser.error(f"no row is named {pattern}; the rows are {', '.join(ROWS)}")
    return options


def build() -> Path:
    target = targets.ROOT / "target"
    command = ["cargo", "build", "--release", "--bin=cli-audit", "--example=notes", f"--target-dir={target}"]
    if subprocess.run(command, cwd=targets.ROOT, check=False).returncode:
        raise Unavailable("the release build failed")
    return target / "release"


def main() -> int:
    options = parse_options()
    rows = [row for row in ROWS if any(fnmatch.fnmatch(row, pattern) for pattern in options.rows)]
    built = options.built.resolve() if options.built else build()
    peers = options.peers.resolve() if options.peers else None
    with tempfile.TemporaryDirectory(prefix="speed-") as scratch:
        # Away from the caller's cli-audit.toml, which would change the work.
        os.chdir(scratch)
        bench = Bench(built / "cli-audit", built / "examples/notes", peers, options.rounds, Path(scratch))
        print_setting(bench)
        goals = [row for row in rows if row in GOALS]
        all_met = not goals or print_goals(bench, goals)
        if COMMANDS_ROW in rows:
            print_commands(bench)
    return 0 if all_met else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Unavailable as cause:
        sys.exit(str(cause))
