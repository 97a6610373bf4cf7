//! JSON help with clap and serde_json, generated from the commands.

use clap::{Arg, ArgAction, Command, arg, value_parser};
use serde_json::{Value, json};
use std::{any::TypeId, path::PathBuf};

fn parameter(arg: &Arg) -> Value {
    let parsed = arg.get_value_parser().type_id();
    let kind = match arg.get_action() {
        ArgAction::Append => "array",
        action if !action.takes_values() => "boolean",
        // Add an arm for each other type that your arguments have.
        _ if parsed == TypeId::of::<u32>() => "integer",
        _ if parsed == TypeId::of::<PathBuf>() => "path",
        _ => "string",
    };
    let long = arg.get_long().map(|long| format!("--{long}"));
    let mut facts = json!({
        "name": long.unwrap_or(arg.get_id().to_string()),
        "description": arg.get_help().map(ToString::to_string),
        "type": kind, "required": arg.is_required_set(),
    });
    let values = arg.get_possible_values();
    if kind != "boolean" && !values.is_empty() {
        facts["enum"] = values.iter().map(|v| v.get_name()).collect();
    }
    if let [default] = arg.get_default_values() {
        let text = default.to_string_lossy();
        let number = text.parse().ok().filter(|_| kind == "integer");
        facts["default"] = number.unwrap_or(json!(text));
    }
    facts
}

fn describe(cmd: &Command) -> Value {
    // What the parser cannot know, by command.
    let (destructive, permission, schema) = match cmd.get_name() {
        "delete" => (true, "write", json!({"type": "string"})),
        _ => (false, "read", json!({"type": "string"})),
    };
    json!({
        "name": cmd.get_name(),
        "description": cmd.get_about().map(ToString::to_string),
        "parameters": Value::from_iter(cmd.get_arguments().map(parameter)),
        "commands": Value::from_iter(cmd.get_subcommands().map(describe)),
        "destructive": destructive, "permission": permission,
        "output_schema": schema,
    })
}

fn command_help(cmd: Command) -> Command {
    let help = describe(&cmd).to_string();
    cmd.override_help(help).mut_subcommands(command_help)
}

fn json_help(cmd: Command) -> Command {
    let mut help = describe(&cmd);
    if !cmd.has_subcommands() {
        help["commands"] = json!([help]);
    }
    help["help"] = help["description"].clone();
    help["version"] = json!(env!("CARGO_PKG_VERSION"));
    (help["rules"], help["skills"]) = (json!([]), json!([]));
    help["issue"] = json!("Run mytool issue create");
    command_help(cmd).override_help(help.to_string())
}

fn main() {
    let number = value_parser!(u32);
    let greet = Command::new("greet").about("Greet someone").args([
        arg!(--name <TEXT> "Who to greet").required(true),
        arg!(--times <N>).value_parser(number).default_value("1"),
        arg!(--tone <TONE>).value_parser(["warm", "dry"]),
    ]);
    let path = value_parser!(PathBuf);
    let delete = Command::new("delete").about("Delete a card").args([
        arg!(--file <PATH> "The card").value_parser(path).required(true),
        arg!(--yes "Confirm that the card is to be deleted for good"),
    ]);
    // With the derive API, pass Cli::command() to json_help instead.
    let cli = Command::new("mytool").about("Greets people");
    let matches = json_help(cli.subcommands([greet, delete])).get_matches();
    println!("{}", json!({"result": matches.subcommand_name()}));
}
