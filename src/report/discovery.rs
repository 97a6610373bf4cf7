//! What `discover` and `--dry-run` print.

use schemars::JsonSchema;
use serde::Serialize;

/// The commands that were found, and how each is called.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Discovery {
    pub tool: String,
    /// The calls were run. Otherwise each is worked out from the help, and has no set-up.
    pub calls_tried: bool,
    /// An unknown first word is an operand, not a command.
    pub first_word_is_data: bool,
    pub global_parameters: Vec<DiscoveredParameter>,
    pub commands: Vec<DiscoveredCommand>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DiscoveredCommand {
    /// Its words, joined by spaces. Empty for a tool without subcommands.
    pub name: String,
    pub description: String,
    /// What it seems to do, such as `create`, `list` or `delete`.
    pub kind: String,
    pub destructive: bool,
    pub parameters: Vec<DiscoveredParameter>,
    /// The arguments after its words with which it did its job, or should.
    pub call: Option<Vec<String>>,
    /// What that call is given on stdin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<String>,
    /// The calls that came before that one.
    pub setup: Vec<Vec<String>>,
    /// Why there is no working call.
    pub problem: Option<String>,
    /// The arguments of the call that came closest.
    pub attempt: Vec<String>,
    /// That call as it is typed after the tool's name, with the command's words in their place.
    pub argv: Vec<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DiscoveredParameter {
    pub name: String,
    /// `null` for a positional parameter.
    pub flag: Option<String>,
    pub r#type: String,
    pub required: bool,
    pub repeated: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
}

/// The probes that an audit would start with. Records and repairs learned on the way add more.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Plan {
    pub tool: String,
    pub probes: Vec<PlannedProbe>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PlannedProbe {
    /// The name of its family.
    pub probe: String,
    pub command: String,
    pub argv: Vec<String>,
    /// The rules that read it.
    pub rules: Vec<String>,
}
