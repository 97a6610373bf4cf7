//! Usage errors: each says what was wrong, and what to type instead.

use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind as ClapKind};

use super::NAME;
use crate::error::{Error, ErrorKind};
use crate::files::{did_you_mean, nearest};

pub fn error(code: &'static str, message: impl Into<String>, suggestion: impl Into<String>) -> Error {
    Error::new(ErrorKind::Usage, code, message, suggestion)
}

/// `word` is no command of `group`, whose own words are `words`.
pub fn unknown_command(word: &str, group: &Command, words: &[String]) -> Error {
    let mut known = command_names(group);
    let mut advice = list_commands(group, words);
    let mut message = format!("unknown command `{word}`");
    if words.is_empty() {
        known.push("--version");
        message += ", and no program of that name is on PATH";
        advice += " To audit a program, give its path, as in `cli-audit ./mytool`.";
    }
    error("UNKNOWN_COMMAND", message, did_you_mean(nearest(word, known), &advice))
}

/// Puts clap's complaint about a call of `command` into our own form.
pub fn explain(cause: &clap::Error, command: &Command, words: &[String]) -> Error {
    let context = |kind| match cause.get(kind) {
        Some(ContextValue::Strings(values)) => values.clone(),
        Some(value) => vec![value.to_string()],
        None => Vec::new(),
    };
    let argument = context(ContextKind::InvalidArg).join(", ");
    let value = context(ContextKind::InvalidValue).concat();
    let choices = context(ContextKind::ValidValue);
    let help = format!("`{} --help` lists the parameters.", spelled(words));
    let advice =
        if choices.is_empty() { help.clone() } else { format!("Use one of: {}.", choices.join(", ")) };

    match cause.kind() {
        ClapKind::MissingSubcommand => {
            error("MISSING_COMMAND", "a command is needed", list_commands(command, words))
        }
        ClapKind::UnknownArgument if argument.starts_with('-') => {
            let longs = command.get_arguments().filter_map(clap::Arg::get_long);
            let meant = nearest(argument.trim_start_matches('-'), longs).map(|long| format!("--{long}"));
            let mut advice = did_you_mean(meant.as_deref(), &help);
            if meant.is_none() && command.get_positionals().any(super::args::is_path) {
                advice += " A target with flags of its own goes after `--`.";
            }
            error("UNKNOWN_FLAG", format!("unknown flag `{argument}`"), advice)
        }
        ClapKind::UnknownArgument | ClapKind::InvalidSubcommand => {
            let word = argument + &context(ContextKind::InvalidSubcommand).concat();
            error("UNEXPECTED_ARGUMENT", format!("unexpected argument `{word}`"), help)
        }
        ClapKind::MissingRequiredArgument => {
            error("MISSING_REQUIRED", format!("missing required argument: {argument}"), help)
        }
        ClapKind::InvalidValue if value.is_empty() => {
            error("MISSING_VALUE", format!("{argument} needs a value"), advice)
        }
        ClapKind::InvalidValue | ClapKind::ValueValidation => {
            let reason =
                std::error::Error::source(cause).map(|reason| format!(": {reason}")).unwrap_or_default();
            let message = format!("invalid value `{value}` for {argument}{reason}");
            error("INVALID_VALUE", message, did_you_mean(nearest(&value, &choices), &advice))
        }
        _ => {
            let text = cause.to_string();
            error(
                "INVALID_USAGE",
                text.lines().next().unwrap_or_default().trim_start_matches("error: "),
                help,
            )
        }
    }
}

/// A command as it is typed.
pub fn spelled(words: &[String]) -> String {
    words.iter().fold(NAME.to_owned(), |line, word| line + " " + word)
}

fn command_names(group: &Command) -> Vec<&str> {
    group.get_subcommands().map(Command::get_name).collect()
}

fn list_commands(group: &Command, words: &[String]) -> String {
    format!("The commands of `{}` are: {}.", spelled(words), command_names(group).join(", "))
}
