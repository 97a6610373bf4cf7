"""Reads tools.toml, and installs its tools into a folder outside the project."""

import shutil
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Tool:
    """One table of tools.toml."""

    name: str
    source: str
    dialect: str
    commands: str = ""
    package: str = ""
    version: str = ""
    first_word_is_data: bool = False


def read_tools(path: Path) -> list[Tool]:
    tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    return [Tool(name=name, **table) for name, table in tables.items()]


def steps(tool: Tool, home: Path) -> list[list[str]]:
    """The commands that install a tool into `home`."""
    package = tool.package or tool.name
    pip = [sys.executable, "-m", "pip", "--python", str(home / "bin/python")]
    npm = ["npm", "install", "--global", "--ignore-scripts", "--prefix", str(home)]
    micromamba = ["micromamba", "create", "-y", "-c", "conda-forge", "-p", str(home)]
    return {
        "pypi": [
            [sys.executable, "-m", "venv", "--without-pip", str(home)],
            [*pip, "install", "--prefer-binary", f"{package}=={tool.version}"],
        ],
        "npm": [[*npm, f"{package}@{tool.version}"]],
        "conda-forge": [[*micromamba, f"{package}={tool.version}"]],
        "apt": [["apt-get", "install", "-y", "--no-install-recommends", package]],
        "system": [],
    }[tool.source]


def program(tool: Tool, folder: Path) -> str | None:
    on_path = tool.source in ("apt", "system")
    return shutil.which(tool.name, path=None if on_path else folder / tool.name / "bin")


def install(tool: Tool, folder: Path) -> str:
    """The path of the tool's program, installed first if it is absent."""
    if not program(tool, folder):
        for step in steps(tool, folder / tool.name):
            done = subprocess.run(step, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                raise OSError(f"{step[0]} failed: {done.stderr.strip()[-300:]}")
    path = program(tool, folder)
    if not path:
        raise OSError(f"there is no program called {tool.name}")
    return path
