//! A clap argument, as the JSON help and the MCP schema describe it.

use std::any::TypeId;
use std::time::Duration;

use clap::{Arg, ArgAction, Command};
use serde::Serialize;
use serde_json::Value;

use super::args;

#[derive(Serialize)]
pub struct Parameter {
    /// `--flag`, or the bare name of a positional parameter.
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    short: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    positional: bool,
    /// The JSON type of one value.
    pub r#type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'static str>,
    pub required: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeatable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub r#enum: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    pub description: String,
}

impl Parameter {
    /// The parameters that `command` itself declares. For the root, those are the global flags.
    pub fn all(command: &Command) -> Vec<Self> {
        let mut shown: Vec<_> = command.get_arguments().filter(|arg| !arg.is_hide_set()).collect();
        shown.sort_by_key(|arg| (!arg.is_positional(), arg.get_display_order()));
        shown.into_iter().map(|arg| Self::new(command, arg)).collect()
    }

    fn new(command: &Command, arg: &Arg) -> Self {
        let kind = json_type(arg);
        // Of a group in which one member is needed, the first is the usual way.
        let leads_group =
            |group: &clap::ArgGroup| group.is_required_set() && group.get_args().next() == Some(arg.get_id());
        let choices = if kind == "string" { arg.get_possible_values() } else { Vec::new() };
        Self {
            name: arg.get_long().map_or_else(|| arg.get_id().to_string(), |long| format!("--{long}")),
            short: arg.get_short().map(|short| format!("-{short}")),
            positional: arg.is_positional(),
            r#type: kind,
            format: args::is_path(arg).then_some("path"),
            required: arg.is_required_set() || command.get_groups().any(leads_group),
            repeatable: matches!(arg.get_action(), ArgAction::Append),
            r#enum: choices.iter().map(|choice| choice.get_name().to_owned()).collect(),
            default: default(arg, kind),
            description: arg.get_help().map(ToString::to_string).unwrap_or_default(),
        }
    }
}

fn json_type(arg: &Arg) -> &'static str {
    let parsed = arg.get_value_parser().type_id();
    if !arg.get_action().takes_values() {
        "boolean"
    } else if parsed == TypeId::of::<u8>() || parsed == TypeId::of::<u16>() {
        "integer"
    } else if parsed == TypeId::of::<Duration>() {
        "number"
    } else {
        "string"
    }
}

fn default(arg: &Arg, kind: &str) -> Option<Value> {
    if kind == "boolean" {
        // The opposite of a switch holds until that switch is given.
        return Some(matches!(arg.get_action(), ArgAction::SetFalse).into());
    }
    let text = arg.get_default_values().first()?.to_str()?;
    if kind == "string" { Some(text.into()) } else { text.parse().ok() }
}
