//! From the words of a call to a request.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, Command, FromArgMatches};

use super::args::{self, Action, DEFAULT_COMMAND, Globals, QUESTIONS};
use super::{guards, usage};
use crate::error::Result;

pub struct Request {
    /// The command's words. Empty at the root.
    pub words: Vec<String>,
    pub globals: Globals,
    /// `None` when a flag such as `--help` asks about the program.
    pub action: Option<Action>,
}

/// Whether the call asks for text. A call that does not parse gets its error in that form too.
pub fn wants_text(arguments: &[OsString]) -> bool {
    let flags = arguments.iter().take_while(|argument| *argument != "--");
    flags.filter(|flag| *flag == "--human" || *flag == "--agent").last().is_some_and(|flag| flag == "--human")
}

pub fn parse(arguments: &[OsString]) -> Result<Request> {
    let arguments: Vec<_> =
        arguments.iter().map(|argument| guards::check_argument(argument)).collect::<Result<_>>()?;
    if let Some(globals) = question_for_root(&arguments) {
        return Ok(Request { words: Vec::new(), globals, action: None });
    }
    let root = args::definition();
    let (words, rest) = split_command(&root, arguments)?;
    let is_question = has_question(&root, &rest);

    let mut parser = for_parsing(root, &words, is_question);
    let line = [super::NAME].into_iter().chain(words.iter().chain(&rest).map(String::as_str));
    let parsed = parser.try_get_matches_from_mut(line);
    let command = command_at(&parser, &words);
    let explain = |cause: clap::Error| usage::explain(&cause, command, &words);
    let matches = parsed.map_err(explain)?;
    let own_matches =
        words.iter().fold(&matches, |outer, word| outer.subcommand_matches(word).unwrap_or(outer));
    guards::check_values(command, own_matches)?;

    let globals = Globals::from_arg_matches(&matches).map_err(explain)?;
    let action = (!is_question).then(|| Action::from_arg_matches(&matches)).transpose().map_err(explain)?;
    Ok(Request { words, globals, action })
}

/// Reads a call such as `--version` without the command tree. Any other call, and any mistake, is
/// left to the full parser.
fn question_for_root(arguments: &[String]) -> Option<Globals> {
    arguments.first().filter(|word| word.starts_with('-'))?;
    let mut parser = args::without_commands().no_binary_name(true);
    let matches = parser.try_get_matches_from_mut(arguments).ok()?;
    guards::check_values(&parser, &matches).ok()?;
    let globals = Globals::from_arg_matches(&matches).ok()?;
    has_question(&parser, arguments).then_some(globals)
}

fn has_question(root: &Command, arguments: &[String]) -> bool {
    let flags = arguments.iter().take_while(|word| *word != "--");
    flags.filter_map(|word| flag(root, word)?.get_long()).any(|long| QUESTIONS.contains(&long))
}

pub fn command_at<'a>(root: &'a Command, words: &[String]) -> &'a Command {
    words.iter().fold(root, |group, word| group.find_subcommand(word).unwrap_or(group))
}

/// Takes the command's words out of the arguments. With them in front, a flag means the same
/// wherever it was typed, and a repeated one keeps the values from both sides of the command.
fn split_command(root: &Command, mut rest: Vec<String>) -> Result<(Vec<String>, Vec<String>)> {
    let default = command_at(root, &[DEFAULT_COMMAND.to_owned()]);
    let mut words: Vec<String> = Vec::new();
    let mut index = 0;
    while let Some(word) = rest.get(index) {
        let group = command_at(root, &words);
        if !group.has_subcommands() {
            break;
        } else if group.find_subcommand(word).is_some() {
            words.push(rest.remove(index));
        } else if word == "help" && words.is_empty() {
            rest[index] = "--help".to_owned();
        } else if word.starts_with('-') {
            let Some(known) = flag(root, word).or_else(|| flag(default, word)) else { break };
            index += if known.get_action().takes_values() && !word.contains('=') { 2 } else { 1 };
        } else if words.is_empty() && names_program(word) {
            return Ok((vec![DEFAULT_COMMAND.to_owned()], rest));
        } else {
            return Err(usage::unknown_command(word, group, &words));
        }
    }
    let is_for_default = |word: &String| word.starts_with('-') && flag(root, word).is_none();
    if words.is_empty() && rest.iter().any(is_for_default) {
        words.push(DEFAULT_COMMAND.to_owned());
    }
    Ok((words, rest))
}

/// The flag of `command` that `word` spells, as `--name`, `--name=value` or `-n`.
fn flag<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let name = word.split('=').next()?.strip_prefix('-')?;
    command.get_arguments().find(|arg| match name.strip_prefix('-') {
        Some(long) => arg.get_long() == Some(long),
        None => arg.get_short().is_some_and(|short| name.chars().eq([short])),
    })
}

fn names_program(word: &str) -> bool {
    word.contains('/') || Path::new(word).is_file() || which::which(word).is_ok()
}

/// Drops the defaults, which the config outranks and the engine applies. A question needs no
/// command and none of its arguments. Only the commands that `words` lead through are changed.
fn for_parsing(command: Command, words: &[String], is_question: bool) -> Command {
    let adjust = |arg: Arg| {
        let required = arg.is_required_set() && !is_question;
        if arg.get_action().takes_values() { arg.default_value(None).required(required) } else { arg }
    };
    let mut command = command.mut_args(adjust).arg_required_else_help(false);
    if is_question {
        let groups: Vec<_> = command.get_groups().map(|group| group.get_id().clone()).collect();
        command =
            groups.iter().fold(command, |command, id| command.mut_group(id, |group| group.required(false)));
        command = command.subcommand_required(false);
    }
    command.mut_subcommands(|inner| match words {
        [word, below @ ..] if word == inner.get_name() => for_parsing(inner, below, is_question),
        _ => inner,
    })
}
