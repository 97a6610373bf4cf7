#!/usr/bin/env python3
"""Draw docs/report.svg: the `--human` report of the `notes` fixture, with one fault on."""

import html
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# The report shows the tool's path, so a random folder would change the picture each time.
PROJECT = Path("/tmp/notes")
FAULT = "not-found-exit-0"
ARGUMENTS = ["bin/notes", "--human"]

COLUMNS = 80
CELL_WIDTH, LINE_HEIGHT, MARGIN = 8.4, 19, 18
GATE_FAILED = 30
STYLES = {
    "1": "font-weight:bold",
    "2": "fill:#8b949e",
    "4": "text-decoration:underline",
    "31": "fill:#ff7b72",
    "32": "fill:#56d364",
    "33": "fill:#e3b341",
    "36": "fill:#76e3ea",
    "94": "fill:#79c0ff",
}


def audit() -> str:
    """The report, with the styles that a terminal would get."""
    build = ["cargo", "build", "--bin", "cli-audit", "--example", "notes", "--target-dir", "target"]
    subprocess.run(build, cwd=ROOT, check=True)
    if PROJECT.exists():
        sys.exit(f"{PROJECT} is in the way: move it, then run this again.")
    try:
        shutil.copytree(ROOT / "fixtures/notes", PROJECT)
        (PROJECT / "bin").mkdir()
        shutil.copy(ROOT / "target/debug/examples/notes", PROJECT / "bin")
        (PROJECT / "faults").write_text(FAULT)
        run = subprocess.run(
            [str(ROOT / "target/debug/cli-audit"), *ARGUMENTS],
            cwd=PROJECT,
            env={**os.environ, "CLICOLOR_FORCE": "1", "NO_COLOR": ""},
            capture_output=True,
            text=True,
            check=False,
        )
    finally:
        shutil.rmtree(PROJECT)
    if run.returncode != GATE_FAILED:
        sys.exit(f"The gate should have failed, but the status is {run.returncode}.\n{run.stderr}")
    return run.stdout


def spans(line: str, baseline: int) -> Iterator[str]:
    """Each stretch is pinned to its columns, so that the viewer's font cannot shift it."""
    codes: list[str] = []
    column = 0
    for index, part in enumerate(re.split(r"\x1b\[([0-9]*)m", line)):
        if index % 2:
            codes = [] if part == "0" else [*codes, part]
            continue
        if text := part.strip():
            left = MARGIN + (column + part.index(text)) * CELL_WIDTH
            style = ";".join(STYLES[code] for code in codes)
            yield (
                f'<text x="{left:.1f}" y="{baseline}" textLength="{len(text) * CELL_WIDTH:.1f}" '
                f'style="{style}">{html.escape(text, quote=False)}</text>'
            )
        column += len(part)


def draw(lines: list[str]) -> Iterator[str]:
    width = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN
    height = len(lines) * LINE_HEIGHT + 2 * MARGIN
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">'
    yield "<title>A report of cli-audit in a terminal</title>"
    yield "<style>text{white-space:pre}</style>"
    yield '<rect width="100%" height="100%" rx="8" fill="#0d1117"/>'
    fonts = "Menlo,Consolas,DejaVu Sans Mono,monospace"
    yield f'<g fill="#e6edf3" font-family="{fonts}" font-size="14" xml:space="preserve">'
    for row, line in enumerate(lines, start=1):
        yield from spans(line, MARGIN + row * LINE_HEIGHT - 5)
    yield "</g></svg>"


def main() -> None:
    prompt = f"\x1b[2m$\x1b[0m cli-audit {' '.join(ARGUMENTS)}"
    picture = draw([prompt, *audit().splitlines()])
    (ROOT / "docs/report.svg").write_text("\n".join(picture) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
