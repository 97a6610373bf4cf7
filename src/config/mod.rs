//! `cli-audit.toml`: what a maintainer knows and the audit cannot guess.

mod file;
mod starter;

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::terms::{Edition, Level};

pub use file::ConfigFile;
pub use starter::starter;

/// The name that a config has at a project's root.
pub const FILE_NAME: &str = "cli-audit.toml";

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "cli-audit.toml")]
pub struct Config {
    /// The program, or the words that start it. A path is relative to this file.
    #[serde(deserialize_with = "words")]
    #[schemars(with = "Words")]
    pub target: Vec<String>,
    /// The edition of the spec.
    pub spec: Option<Edition>,
    /// The level that the gate needs.
    pub require: Option<Level>,
    /// A folder of custom rules, relative to this file.
    pub rules_dir: Option<PathBuf>,
    /// Calls of the tool to run first, in order, such as `[["login", "--user", "test"]]`.
    pub setup: Vec<Vec<String>>,
    /// Files to plant, by path: relative to the working folder, or starting with `~/`.
    pub files: BTreeMap<String, String>,
    /// Variables with fixed values for every probe. The caller's own need `--env`.
    pub env: BTreeMap<String, String>,
    /// By the command's words; `""` is a tool without subcommands.
    pub commands: BTreeMap<String, CommandConfig>,
    #[serde(rename = "error")]
    pub errors: Vec<ProvokedError>,
    #[serde(rename = "waiver")]
    pub waivers: Vec<Waiver>,
}

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CommandConfig {
    /// A working call: the arguments after the command's words. `{id}` stands for the id of the
    /// record that the last set-up step made.
    pub args: Option<Vec<String>>,
    /// Calls of the tool to run before this command.
    pub setup: Vec<Vec<String>>,
    /// What the working call reads on stdin.
    pub stdin: Option<String>,
    /// Whether it deletes, drops or overwrites.
    pub destructive: Option<bool>,
    /// Whether it prints one JSON value a line.
    pub streaming: Option<bool>,
    /// The reason not to run this command.
    pub exclude: Option<String>,
}

/// A call that provokes a kind of error that the audit cannot provoke alone.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProvokedError {
    pub kind: ErrorClass,
    /// The whole call, with the command's words.
    pub args: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorClass {
    General,
    Usage,
    Auth,
    Permission,
    NotFound,
    Conflict,
}

/// Opens the gate for a failing or unverified rule. It never awards a level.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub rule: String,
    /// Without it, the waiver covers every command.
    pub command: Option<String>,
    pub reason: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
enum Words {
    /// One word, even with spaces in it: no shell ever splits it.
    One(String),
    Several(Vec<String>),
}

fn words<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(match Words::deserialize(deserializer)? {
        Words::One(word) => vec![word],
        Words::Several(words) => words,
    })
}
