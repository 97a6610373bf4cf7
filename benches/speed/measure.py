"""Starts programs, and times them side by side."""

import json
import os
import shlex
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CORES = len(os.sched_getaffinity(0))
Words = Sequence[str | Path]


class Unavailable(Exception):
    """A program that a measurement needs is absent, or did not do its job."""


@dataclass
class Run:
    seconds: float
    megabytes: float
    stdout: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.stdout)
        except ValueError as cause:
            raise Unavailable(f"a program printed no JSON: {cause}") from cause

    def starts(self) -> int:
        """How often this audit started its target."""
        return int(self.json()["result"]["run"]["probes"])


def find(name: str | Path) -> Path:
    path = shutil.which(name)
    if path is None:
        raise Unavailable(f"{name} was not found")
    return Path(path).absolute()


def run(words: Words, statuses: Sequence[int] = (0,)) -> Run:
    """Uses posix_spawn and plain files, so that the launcher adds next to nothing."""
    program = find(words[0])
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, stdout.fileno(), 1),
            (os.POSIX_SPAWN_DUP2, stderr.fileno(), 2),
        ]
        environment = dict(os.environb)
        began = time.perf_counter()
        process = os.posix_spawn(program, tuple(words), environment, file_actions=streams)
        _, ending, usage = os.wait4(process, 0)
        seconds = time.perf_counter() - began
        stdout.seek(0)
        stderr.seek(0)
        if (status := os.waitstatus_to_exitcode(ending)) not in statuses:
            complaint = stderr.read(400).decode(errors="replace").strip()
            raise Unavailable(f"{shlex.join(map(str, words))} exited {status}: {complaint}")
        return Run(seconds, usage.ru_maxrss * 1024 / 1e6, stdout.read())


def side_by_side(rounds: int, *contenders: Callable[[], Run]) -> list[Run]:
    """Each contender's median run. They take turns, so that a busy moment slows them all."""
    turns = [[contender() for contender in contenders] for _ in range(rounds)]
    return [median(runs) for runs in zip(*turns)]


def median(runs: Sequence[Run]) -> Run:
    middle = statistics.median_low(each.seconds for each in runs)
    return next(each for each in runs if each.seconds == middle)


def bare_starts(program: Path, call: Sequence[str], count: int) -> Run:
    """`count` starts of one of our own targets, one on each core at a time, with no sandbox."""
    with tempfile.TemporaryDirectory() as home:
        calls = Path(home, "calls")
        calls.write_text("\0".join([*call] * count))
        launcher = ["xargs", "-0", f"-a{calls}", f"-P{CORES}", f"-n{len(call)}"]
        return run(["env", "-i", "-C", home, f"HOME={home}", *launcher, program])


def contained(words: Words, visible: Words, statuses: Sequence[int] = (0,)) -> Run:
    """Runs a peer, which has no sandbox and calls commands that write and download.

    It gets no network, a throw-away home and working folder, and a read-only view of the rest.
    `visible` stays in view even under /tmp. The time of an empty container is taken off.
    """
    container: list[str | Path] = ["unshare", "--map-root-user", "--net", "bwrap"]
    container += shlex.split(
        "--ro-bind / / --dev /dev --proc /proc --tmpfs /run --tmpfs /tmp"
        " --unshare-pid --unshare-ipc --new-session --die-with-parent --cap-drop ALL"
        " --dir /tmp/home --dir /tmp/work --chdir /tmp/work"
        " --clearenv --setenv HOME /tmp/home --setenv PATH /usr/bin:/bin"
    )
    for path in visible:
        container += ["--ro-bind", path, path]
    empty = min(run([*container, "/bin/true"]).seconds for _ in range(3))
    done = run([*container, *words], statuses)
    done.seconds -= empty
    return done


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
