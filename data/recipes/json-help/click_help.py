"""JSON help with click, generated from the commands."""

import json
from typing import Any

import click

TYPES = {"Int": "integer", "Float": "number", "Bool": "boolean"}
TYPES |= {"Path": "path", "File": "path"}
TOP = {"version": "1.0.0", "rules": [], "skills": []}
TOP["issue"] = "Run mytool issue create"
# What the parser cannot know, by command.
FACTS: dict[Any, dict[str, Any]] = {
    "greet": {"destructive": False, "permission": "read"},
    "delete": {"destructive": True, "permission": "write"},
}
FACTS["greet"]["output_schema"] = {"type": "object", "required": ["name"]}
FACTS["delete"]["output_schema"] = {"type": "object", "required": ["file"]}


def parameter(param: click.Parameter) -> dict[str, Any]:
    info = param.to_info_dict()
    kind = info["type"]["param_type"].removesuffix("Range")
    facts = {
        "name": max(info["opts"], key=len),
        "description": info.get("help"),
        "type": "array" if info["multiple"] else TYPES.get(kind, "string"),
        "required": info["required"],
        "enum": info["type"].get("choices"),
        "default": info["default"],
    }
    return {key: fact for key, fact in facts.items() if fact is not None}


def describe(command: click.Command) -> dict[str, Any]:
    children = getattr(command, "commands", {}).values()
    return {
        "name": command.name,
        "description": command.help,
        "parameters": [parameter(param) for param in command.params],
        "commands": [describe(child) for child in children],
        **FACTS.get(command.name, {}),
    }


class Command(click.Command):
    def get_help(self, ctx: click.Context) -> str:
        page = describe(self)
        if ctx.parent is None:  # without subcommands, it lists itself
            commands = page["commands"] or [page]
            page = page | TOP | {"help": self.help, "commands": commands}
        return json.dumps(page, default=str)


class Group(Command, click.Group):
    command_class = Command
    group_class = type  # nested groups get this class too


cli = Group("mytool", help="Greets people")


@cli.command(help="Greet someone")
@click.option("--name", required=True, help="Who to greet")
@click.option("--times", default=1, help="How often")
@click.option("--tone", type=click.Choice(["warm", "dry"]))
def greet(**options: object) -> None:
    print(json.dumps({"result": options}))


@cli.command(help="Delete a card")
@click.option("--file", type=click.Path(), required=True, help="The card")
@click.option("--yes", is_flag=True, help="Confirm")
def delete(**options: object) -> None:
    print(json.dumps({"result": options}))


cli()
