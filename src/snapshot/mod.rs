//! A tool's contract and failures on one day, meant to be committed.

mod diff;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::report::Finding;
use crate::terms::Edition;

pub use diff::{Change, ChangeKind, diff};

pub const SNAPSHOT_VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub snapshot_version: u32,
    pub tool: String,
    pub version: Option<String>,
    pub spec_version: Edition,
    /// By the command's words. `""` holds the root's flags and errors.
    pub commands: BTreeMap<String, Contract>,
    pub failures: BTreeSet<Finding>,
    /// Where a rule could not be exercised.
    pub unverified: BTreeSet<Finding>,
}

/// What callers of one command rely on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contract {
    /// By flag, or by `<name>` for a positional parameter.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, ParameterContract>,
    /// Its working call has a confirmation, such as `--yes`. `None` without a working call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_yes: Option<bool>,
    /// The JSON type at each place in the payload, such as `"/items/*/id": "number"`; `""` is the
    /// payload itself. `null` and an empty array fit any type. `None` without a JSON working call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<BTreeMap<String, String>>,
    /// By the wrong call that provokes it, such as `missing-argument --title`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub errors: BTreeMap<String, ErrorContract>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ParameterContract {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// The place of a positional parameter, from 0. Its name is no part of the contract.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<usize>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub choices: BTreeSet<String>,
    /// `None` where a flag may stand with or without a value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#type: Option<ParameterType>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeatable: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// As for a command, where this flag is a job of its own, such as `--delete`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs_yes: Option<bool>,
}

/// What the help says that a parameter takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ParameterType {
    Switch,
    /// A value of a type that the help does not state.
    Value,
    Text,
    Integer,
    Number,
    File,
    Folder,
    Json,
}

impl ParameterType {
    /// A call that suited `old` may be refused now.
    fn is_stricter_than(self, old: Self) -> bool {
        use ParameterType::*;
        match (old, self) {
            _ if old == self => false,
            (Switch, _) | (_, Switch) => true,
            (Value, _) | (Integer, Number) | (Integer | Number, Json) => false,
            (_, new) => matches!(new, Integer | Number | Json),
        }
    }

    fn phrase(self) -> &'static str {
        match self {
            Self::Switch => "no value",
            Self::Value => "a value",
            Self::Text => "text",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::File => "a file",
            Self::Folder => "a folder",
            Self::Json => "JSON",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ErrorContract {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    pub exit: i32,
}

impl Snapshot {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path)?, path)
    }

    /// Reads the text of the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            snapshot_version: u64,
        }

        let invalid = |cause: serde_json::Error| {
            let problem = if cause.is_eof() { "is cut short" } else { "is not a snapshot" };
            Error::new(
                ErrorKind::Usage,
                "INVALID_SNAPSHOT",
                format!("{} {problem}: {cause}", path.display()),
                "Restore it from version control, or record a new one with `cli-audit snapshot`.",
            )
        };
        // The version comes first, because a newer format may differ in everything else.
        let Header { snapshot_version } = serde_json::from_str(text).map_err(invalid)?;
        if snapshot_version != u64::from(SNAPSHOT_VERSION) {
            return Err(Error::new(
                ErrorKind::Usage,
                "UNSUPPORTED_SNAPSHOT",
                format!(
                    "{} has snapshot format version {snapshot_version}, and this cli-audit reads version \
                     {SNAPSHOT_VERSION}",
                    path.display()
                ),
                "Upgrade cli-audit to the release that wrote it, or a newer one.",
            ));
        }
        serde_json::from_str(text).map_err(invalid)
    }
}
