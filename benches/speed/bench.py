"""What the measurements of one run share: the programs, the targets and the slow results."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import targets
from measure import Run, contained, find, run
from targets import Target

GATE_FAILED = 30


@dataclass
class Bench:
    binary: Path
    notes: Path
    peers: Path | None
    rounds: int
    scratch: Path
    wide_tools: dict[int, Target] = field(default_factory=dict)
    cliare_runs: dict[Path, Run] = field(default_factory=dict)

    @cached_property
    def native(self) -> Target:
        return targets.native(self.scratch, self.notes)

    @cached_property
    def python(self) -> Target:
        return targets.python(self.scratch)

    @cached_property
    def node(self) -> Target:
        return targets.node(self.scratch)

    def wide(self, commands: int) -> Target:
        if commands not in self.wide_tools:
            self.wide_tools[commands] = targets.wide(self.scratch, commands)
        return self.wide_tools[commands]

    def cli_audit(self, *arguments: str | Path) -> Run:
        return run([self.binary, *arguments], (0, GATE_FAILED))

    def peer(self, name: str, *arguments: str | Path, statuses: tuple[int, ...] = (0,)) -> Run:
        program = find(self.peers / name if self.peers else name)
        return contained([program, *arguments], [program, self.scratch], statuses)

    def cliare(self, program: Path) -> Run:
        """Measured once for each program, because it takes up to a minute."""
        if program not in self.cliare_runs:
            self.cliare_runs[program] = self.peer("cliare", "measure", program)
        return self.cliare_runs[program]
