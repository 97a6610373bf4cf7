"""JSON help with argparse, generated from the parser."""

import argparse
import json
from pathlib import Path
from typing import Any

TYPES: dict[Any, str] = {int: "integer", float: "number", Path: "path"}
TOP = {"version": "1.0.0", "rules": [], "skills": []}
TOP["issue"] = "Run mytool issue create"
# What the parser cannot know, by command.
FACTS: dict[Any, dict[str, Any]] = {
    "greet": {"destructive": False, "permission": "read"},
    "delete": {"destructive": True, "permission": "write"},
}
FACTS["greet"]["output_schema"] = {"type": "object", "required": ["name"]}
FACTS["delete"]["output_schema"] = {"type": "object", "required": ["file"]}


def parameter(action: argparse.Action) -> dict[str, Any]:
    kind = TYPES.get(action.type, "string")
    repeated = isinstance(action, argparse._AppendAction)
    if repeated or action.nargs in ("*", "+"):
        kind = "array"
    facts = {
        "name": max(action.option_strings, key=len, default=action.dest),
        "description": action.help,
        "type": "boolean" if action.nargs == 0 else kind,
        "required": action.required,
        "enum": list(action.choices) if action.choices else None,
        "default": action.default,
    }
    absent = (None, argparse.SUPPRESS)
    return {key: fact for key, fact in facts.items() if fact not in absent}


def describe(parser: argparse.ArgumentParser) -> dict[str, Any]:
    commands, parameters = [], []
    for action in parser._actions:  # argparse has no public list
        if isinstance(action, argparse._SubParsersAction):
            commands += [describe(p) for p in action.choices.values()]
        elif action.dest != "help":
            parameters.append(parameter(action))
    name = parser.prog.split()[-1]
    about = {"name": name, "description": parser.description}
    about |= FACTS.get(name, {})
    return about | {"parameters": parameters, "commands": commands}


class Parser(argparse.ArgumentParser):
    # Subparsers take their parent's class, so this covers them too.
    def format_help(self) -> str:
        page = describe(self)
        if self is cli:  # without subcommands, it lists itself
            commands = page["commands"] or [page]
            page = page | TOP | {"help": self.description}
            page["commands"] = commands
        return json.dumps(page, default=str) + "\n"


cli = Parser(prog="mytool", description="Greets people")
subparsers = cli.add_subparsers(dest="command", required=True)
# Pass description=, because help= does not reach the subparser.
greet = subparsers.add_parser("greet", description="Greet someone")
greet.add_argument("--name", required=True, help="Who to greet")
greet.add_argument("--times", type=int, default=1, help="How often")
greet.add_argument("--tone", choices=["warm", "dry"], help="In what way")
delete = subparsers.add_parser("delete", description="Delete a card")
delete.add_argument("--file", type=Path, required=True, help="The card")
delete.add_argument("--yes", action="store_true", help="Confirm")
print(json.dumps({"result": vars(cli.parse_args())}, default=str))
