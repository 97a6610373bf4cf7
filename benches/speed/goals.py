"""The speed goals. Each function measures one, and yields its lines of the table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import targets
from bench import Bench
from measure import Run, bare_starts, duration, run, side_by_side
from targets import Target

# Starts of a millisecond need many more rounds than audits do.
START_ROUNDS = 100
# `anc` exits 1 for warnings and 2 for failures.
ANC_STATUSES = (0, 1, 2)


@dataclass
class Line:
    work: str
    ours: str
    beside: str
    figure: str
    goal: str
    met: bool


def at_most(limit: float, work: str, ours: Run, other: Run, other_name: str) -> Line:
    ratio = ours.seconds / other.seconds
    beside = f"{other_name}: {duration(other.seconds)}"
    return Line(work, duration(ours.seconds), beside, f"{ratio:.2f}×", f"≤ {limit:g}×", ratio <= limit)


def full_audit(bench: Bench, target: Target, limit: float) -> Iterator[Line]:
    audit = partial(bench.cli_audit, "check", target.program)
    count = audit().starts()
    starts = partial(bare_starts, target.program, target.typical_call, count)
    ours, bare = side_by_side(bench.rounds, audit, starts)
    yield at_most(limit, f"Full audit of {target.label}", ours, bare, f"{count} bare starts")


def probes(bench: Bench) -> Iterator[Line]:
    """The goal is for 16 commands with 26 parameters, which is `notes` less one command."""
    limit, spare = 500, "notebook use"
    config = bench.scratch / "sixteen.toml"
    config.write_text(f'[commands."{spare}"]\nexclude = "The goal has one command fewer."\n')
    listed = bench.cli_audit("discover", bench.native.program).json()["result"]["commands"]
    commands = [each for each in listed if each["name"] != spare]
    size = f"{len(commands)} commands, {sum(len(each['parameters']) for each in commands)} parameters"
    count = bench.cli_audit("check", bench.native.program, "--config", config).starts()
    work = f"Probes for {bench.native.label}, without `{spare}`"
    yield Line(work, f"{count} starts", size, str(count), f"≤ {limit}", count <= limit)


def quick(bench: Bench, target: Target) -> Iterator[Line]:
    least = 2
    ours, anc = side_by_side(
        bench.rounds,
        partial(bench.cli_audit, "check", target.program, "--depth", "quick"),
        partial(bench.peer, "anc", "audit", target.program, "--output", "json", statuses=ANC_STATUSES),
    )
    decided = sum(ours.json()["result"]["summary"][status] for status in ("passed", "failed"))
    # A warning is its verdict on a lesser rule that is broken.
    anc_decided = sum(anc.json()["summary"][status] for status in ("pass", "warn", "fail"))
    ratio = (decided / ours.seconds) / (anc_decided / anc.seconds)
    yield Line(
        f"Rules decided per second, `--depth quick`, {target.label}",
        f"{decided} in {duration(ours.seconds)}",
        f"`anc`: {anc_decided} in {duration(anc.seconds)}",
        f"{ratio:.2f}×",
        f"≥ {least}×",
        ratio >= least,
    )


def beside_cliare(bench: Bench, action: str, name: str, limit: float) -> Iterator[Line]:
    program = targets.real(name)
    cliare = bench.cliare(program)
    (ours,) = side_by_side(bench.rounds, partial(bench.cli_audit, action, program))
    yield at_most(limit, f"`{action} {name}`", ours, cliare, "`cliare measure`")


def one_rule(bench: Bench) -> Iterator[Line]:
    """Its plan holds nothing else, and it starts the target less often than one command's share."""
    rule, command = "G1", "note list"
    audit = partial(bench.cli_audit, "check", bench.native.program)
    narrowed = partial(audit, "--rule", rule, "--command", command)
    plan = narrowed("--dry-run").json()["result"]["probes"]
    strays = [each for each in plan if each["rules"] != [rule] or each["command"] not in (command, "")]
    ours, full = side_by_side(bench.rounds, narrowed, audit)
    share = full.starts() // full.json()["result"]["coverage"]["commands"]
    yield Line(
        f'`--rule {rule} --command "{command}"`',
        f"{ours.starts()} starts in {duration(ours.seconds)}",
        f"full audit: {full.starts()} starts",
        f"{ours.starts()} starts, {len(strays)} stray probes",
        f"≤ {share} starts, no stray",
        ours.starts() <= share and not strays,
    )


def scale(bench: Bench) -> Iterator[Line]:
    growth_limit, megabytes_limit = 1.25, 100
    counts = (10, 100, 1000)
    audits = (partial(bench.cli_audit, "check", bench.wide(count).program) for count in counts)
    runs = side_by_side(bench.rounds, *audits)
    costs = [done.seconds / count for count, done in zip(counts, runs)]
    for count, done, cost, cost_before in zip(counts, runs, costs, [costs[0], *costs]):
        growth = cost / cost_before
        yield Line(
            f"Full audit of {bench.wide(count).label}",
            f"{done.starts():,} starts in {duration(done.seconds)}",
            f"{duration(cost)} a command",
            f"{growth:.2f}×, {done.megabytes:.0f} MB",
            f"≤ {growth_limit}×, < {megabytes_limit} MB",
            growth <= growth_limit and done.megabytes < megabytes_limit,
        )


def startup(bench: Bench) -> Iterator[Line]:
    questions = ("--version", "--help", "rules")
    calls = (partial(bench.cli_audit, question) for question in questions)
    bare, *answers = side_by_side(bench.rounds * START_ROUNDS, partial(run, ["/bin/true"]), *calls)
    for question, answer in zip(questions, answers):
        yield at_most(3, f"`{question}`", answer, bare, "`/bin/true`")


GOALS: dict[str, Callable[[Bench], Iterator[Line]]] = {
    "full-python": lambda bench: full_audit(bench, bench.python, 1.2),
    "full-node": lambda bench: full_audit(bench, bench.node, 1.2),
    "full-native": lambda bench: full_audit(bench, bench.native, 2),
    "probes": probes,
    "quick-native": lambda bench: quick(bench, bench.native),
    "quick-python": lambda bench: quick(bench, bench.python),
    "quick-node": lambda bench: quick(bench, bench.node),
    "discover-git": lambda bench: beside_cliare(bench, "discover", "git", 0.5),
    "discover-cargo": lambda bench: beside_cliare(bench, "discover", "cargo", 0.5),
    "discover-pip": lambda bench: beside_cliare(bench, "discover", "pip", 0.5),
    "full-git": lambda bench: beside_cliare(bench, "check", "git", 0.1),
    "one-rule": one_rule,
    "scale": scale,
    "startup": startup,
}
