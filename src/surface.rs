//! What a tool offers: its commands and their parameters, as discovery found them.

use serde_json::{Map, Value};

#[derive(Debug, Clone, Default)]
pub struct Surface {
    /// The leaves, in the help's order. A tool without subcommands has one, with no words.
    pub commands: Vec<Command>,
    /// The root's flags, which apply to every command. Empty for a tool without subcommands.
    pub global_parameters: Vec<Parameter>,
    /// An unknown first word is an operand (`rg`, `mkdir`), and so no usage error.
    pub first_word_is_data: bool,
    /// Some help was read, so a feature that is not listed is really absent.
    pub known: bool,
    /// The arguments that showed the root's help.
    pub help_args: Vec<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Command {
    pub words: Vec<String>,
    pub description: String,
    /// Positional parameters stand in their order.
    pub parameters: Vec<Parameter>,
    /// Calls that its help shows, as the arguments after its words.
    pub examples: Vec<Vec<String>>,
    /// Its entry in the JSON of `--help`, joined with its own JSON help. `None` for prose.
    pub declared: Option<Map<String, Value>>,
    /// The arguments that showed its own help, if any did.
    pub help_args: Vec<String>,
    /// `--command` left its help unread, so it may be a group and its parameters may be incomplete.
    pub unread_group: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Parameter {
    /// Without dashes or brackets, as the help spells it.
    pub name: String,
    /// The flag to type, long where there is one. `None` for a positional parameter.
    pub flag: Option<String>,
    /// Every other spelling, such as `-o` or the `--no-x` of `--[no-]x`.
    pub aliases: Vec<String>,
    /// JSON help gave a bare name, so `flag` is a guess: it may be positional, or spelled with dashes.
    pub form_guessed: bool,
    pub kind: ValueKind,
    /// The placeholder for its value in prose help, such as `FILE`.
    pub placeholder: String,
    /// Every usage form needs it.
    pub required: bool,
    pub repeated: bool,
    /// The value may be left out, as in `--color[=WHEN]`.
    pub value_optional: bool,
    /// The value must be joined with `=`.
    pub joined: bool,
    /// What the value must open with, such as the `@` of `@<id>`.
    pub sigil: Option<char>,
    /// It belongs to the root or to a group, and stands before the command's word at this place.
    pub before_word: Option<usize>,
    /// Its closed set of values, from a declaration or from its description.
    pub choices: Vec<String>,
    /// Its default, from a declaration or from its description.
    pub default: Option<String>,
    pub description: String,
    /// What the JSON of `--help` says of it. `None` for prose, and for one that only an error named.
    /// Synonyms are folded into `type`, `required` (a boolean), `enum` and `default`.
    pub declared: Option<Map<String, Value>>,
}

/// The type of a value, as far as the help states it. Names are not guessed from here.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ValueKind {
    #[default]
    Text,
    /// A flag that takes no value.
    Switch,
    Integer,
    Number,
    File,
    Folder,
    Json,
}

impl Command {
    /// Its words, joined by spaces.
    pub fn name(&self) -> String {
        self.words.join(" ")
    }
}
