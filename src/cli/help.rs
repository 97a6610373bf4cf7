//! The answers to `--help`, `--version`, `--brief` and `--mcp-schema`.

use clap::Command;
use serde::Serialize;
use serde_json::{Map, Value, json};
use textwrap::{WordSeparator, WordSplitter};

use super::agent::{self, Guidance};
use super::console::{Console, WIDTH};
use super::parameter::Parameter;
use super::parse::command_at;
use super::traits::{self, Permission, Traits};
use super::{NAME, VERSION, args, usage};
use crate::error::Result;

const EXIT_CODES: [(u8, &str); 6] = [
    (0, "Done, and the gate holds"),
    (1, "The audit could not be done"),
    (2, "Bad usage, config, rule file or snapshot"),
    (11, "The target or a file may not be run or read"),
    (20, "The target, a file or a record is absent"),
    (30, "The gate does not hold, a change is breaking, or a file is in the way"),
];

/// The global flags that mean something in a call through MCP.
const MCP_GLOBALS: [&str; 4] = ["--fields", "--dry-run", "--yes", "--sanitize"];

/// The help of the root, or of a group of commands.
#[derive(Serialize)]
struct GroupHelp {
    name: String,
    version: &'static str,
    help: String,
    commands: Vec<CommandHelp>,
    global_flags: Vec<Parameter>,
    exit_codes: Map<String, Value>,
    #[serde(flatten)]
    guidance: Guidance,
}

#[derive(Serialize)]
struct CommandHelp {
    name: &'static str,
    description: String,
    permission: Permission,
    destructive: bool,
    parameters: Vec<Parameter>,
    output: &'static str,
}

/// A command's own help: its entry in the root's, and what is too long for that.
#[derive(Serialize)]
struct FullCommandHelp {
    #[serde(flatten)]
    entry: CommandHelp,
    examples: Vec<String>,
    global_flags: Vec<Parameter>,
    output_schema: Value,
}

/// Answers the question that a global flag asks about the command at `words`.
pub fn answer(words: &[String], console: &Console) -> Result<()> {
    let flags = console.flags;
    if flags.help && flags.human {
        console.text(&page(words))
    } else if flags.help {
        help(words, console)
    } else if flags.version {
        console.document(&format!("{NAME} {VERSION}"), &json!({"name": NAME, "version": VERSION}))
    } else if flags.brief {
        console.document(agent::brief(), &json!({"brief": agent::brief()}))
    } else {
        let root = args::definition();
        let tools = leaves(command_at(&root, words), words).into_iter().map(|leaf| mcp_tool(&root, leaf));
        console.json(&json!({"tools": tools.collect::<Vec<_>>()}))
    }
}

fn help(words: &[String], console: &Console) -> Result<()> {
    let root = args::definition();
    let command = command_at(&root, words);
    let global_flags = Parameter::all(&root);
    if let Some(traits) = traits::of(words) {
        let (entry, examples) = (entry((command, traits)), examples(traits));
        return console.json(&FullCommandHelp {
            entry,
            examples,
            global_flags,
            output_schema: (traits.schema)(),
        });
    }
    let name = usage::spelled(words);
    console.json(&GroupHelp {
        help: format!(
            "{}. `{name} COMMAND --help` adds examples and the schema of the result.",
            about(command)
        ),
        name,
        version: VERSION,
        commands: leaves(command, words).into_iter().map(entry).collect(),
        global_flags,
        exit_codes: EXIT_CODES
            .iter()
            .map(|&(status, meaning)| (status.to_string(), meaning.into()))
            .collect(),
        guidance: agent::guidance(),
    })
}

/// The help page for people.
fn page(words: &[String]) -> String {
    let mut root = args::definition();
    root.build();
    let command = command_at(&root, words);
    let heading = *command.get_styles().get_header();
    let section =
        |title: &str, lines: Vec<String>| format!("{heading}{title}:{heading:#}\n  {}", lines.join("\n  "));
    let firsts = || {
        leaves(command, words).iter().flat_map(|(_, traits)| examples(traits).into_iter().take(1)).collect()
    };
    let mut closing = section("Examples", traits::of(words).map_or_else(firsts, examples));
    if words.is_empty() {
        let statuses = EXIT_CODES.iter().map(|(status, meaning)| format!("{status:>2}  {meaning}"));
        closing = format!("{closing}\n\n{}", section("Exit status", statuses.collect()));
    }
    let page = command.clone().render_help().ansi().to_string();
    format!("{}\n{closing}", page.lines().map(fit).collect::<String>())
}

/// Wraps a row of the help page, so that its description stays in its own column.
fn fit(row: &str) -> String {
    let (term, description) = row.split_at(row.rfind("  ").map_or(0, |gap| gap + 2));
    let margin = " ".repeat(textwrap::core::display_width(term));
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(term)
        .subsequent_indent(&margin)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(description, options) + "\n"
}

type Leaf<'a> = (&'a Command, &'static Traits);

fn leaves<'a>(command: &'a Command, words: &[String]) -> Vec<Leaf<'a>> {
    let below = command
        .get_subcommands()
        .flat_map(|inner| leaves(inner, &[words, &[inner.get_name().to_owned()]].concat()));
    traits::of(words).map(|traits| (command, traits)).into_iter().chain(below).collect()
}

fn entry((command, traits): Leaf) -> CommandHelp {
    CommandHelp {
        name: traits.name,
        description: about(command),
        permission: traits.permission,
        destructive: traits.destructive,
        parameters: Parameter::all(command),
        output: traits.output,
    }
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

fn examples(traits: &Traits) -> Vec<String> {
    traits.examples.iter().map(|arguments| format!("{NAME} {} {arguments}", traits.name)).collect()
}

fn mcp_tool(root: &Command, (command, traits): Leaf) -> Value {
    let globals = Parameter::all(root).into_iter().filter(|flag| MCP_GLOBALS.contains(&flag.name.as_str()));
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for parameter in Parameter::all(command).into_iter().chain(globals) {
        let name = parameter.name.trim_start_matches('-').to_owned();
        let mut schema = json!({"type": parameter.r#type});
        if !parameter.r#enum.is_empty() {
            schema["enum"] = parameter.r#enum.into();
        }
        if parameter.repeatable {
            schema = json!({"type": "array", "items": schema});
        }
        if let Some(default) = parameter.default {
            schema["default"] = default;
        }
        schema["description"] = parameter.description.into();
        required.extend(parameter.required.then(|| name.clone()));
        properties.insert(name, schema);
    }
    json!({
        "name": traits.name.replace(' ', "_"),
        "description": format!("{}. Result: {}.", about(command), traits.output),
        "inputSchema": {"type": "object", "properties": properties, "required": required, "additionalProperties": false},
        "annotations": {
            "readOnlyHint": traits.permission == Permission::Read,
            "destructiveHint": traits.destructive,
            "openWorldHint": traits.permission == Permission::Execute,
        },
    })
}
