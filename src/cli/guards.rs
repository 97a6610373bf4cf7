//! Refuses the arguments that an agent should never send, and says how to get the job done.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use clap::{ArgMatches, Command};

use super::{args, usage};
use crate::error::{Error, Result};

const MAX_ARGUMENT_BYTES: usize = 8192;
const SHELL_SYNTAX: [&str; 5] = [";", "|", "&&", "$(", "`"];
const SECRET_ENDINGS: [&str; 3] = [".env", ".key", ".pem"];

/// Well-known prefixes of keys, each with the fewest characters that follow it in a real one.
const KEY_SHAPES: [(&str, usize); 13] = [
    ("sk-", 20),
    ("sk_live_", 20),
    ("ghp_", 30),
    ("gho_", 30),
    ("ghr_", 30),
    ("ghs_", 30),
    ("ghu_", 30),
    ("github_pat_", 30),
    ("glpat-", 20),
    ("xoxb-", 20),
    ("xoxp-", 20),
    ("AKIA", 16),
    ("AIza", 35),
];

const OTHER_WAYS: &str = "Put a target's words in `target` of cli-audit.toml, pass a variable by name with \
                          `--env NAME`, and give an issue's text with `--message-file`.";

/// The checks that hold for every argument. They come before parsing, so that no error quotes a key.
pub fn check_argument(argument: &OsStr) -> Result<String> {
    let refuse = |code, problem: &str| Err(usage::error(code, format!("an argument {problem}"), OTHER_WAYS));
    let Some(text) = argument.to_str() else {
        let suggestion =
            "Pass text as UTF-8. A file with such a name can be reached through a symbolic link.";
        return Err(usage::error("NOT_UTF8", "an argument is not valid UTF-8", suggestion));
    };
    if let Some(prefix) = key_prefix(text) {
        return refuse("SECRET_IN_ARGUMENT", &format!("holds what looks like a key or token ({prefix}...)"));
    }
    if let Some(syntax) = SHELL_SYNTAX.iter().find(|syntax| text.contains(*syntax)) {
        return refuse("SHELL_CHARACTERS", &format!("holds the shell syntax \"{syntax}\""));
    }
    check_controls(text, true)?;
    if text.len() > MAX_ARGUMENT_BYTES {
        return refuse("ARGUMENT_TOO_LONG", &format!("is longer than {MAX_ARGUMENT_BYTES} bytes"));
    }
    Ok(text.to_owned())
}

/// The checks that depend on which parameter a value is for.
pub fn check_values(command: &Command, matches: &ArgMatches) -> Result<()> {
    for arg in command.get_arguments() {
        for value in matches.get_raw(arg.get_id().as_str()).into_iter().flatten() {
            check_controls(&value.to_string_lossy(), args::is_prose(arg))?;
            if args::is_path(arg) {
                check_path(Path::new(value))?;
            }
        }
    }
    Ok(())
}

fn check_controls(text: &str, is_prose: bool) -> Result<()> {
    let is_layout = |character| is_prose && matches!(character, '\n' | '\t');
    match text
        .replace("\r\n", "\n")
        .chars()
        .find(|&character| character.is_control() && !is_layout(character))
    {
        Some(control) => {
            let message = format!("an argument holds the control character U+{:04X}", u32::from(control));
            Err(usage::error("CONTROL_CHARACTER", message, format!("Remove it. {OTHER_WAYS}")))
        }
        None => Ok(()),
    }
}

fn key_prefix(text: &str) -> Option<&'static str> {
    let is_key_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_".contains(byte);
    let found = KEY_SHAPES.iter().find(|&&(prefix, length)| {
        text.match_indices(prefix).any(|(start, _)| {
            // A prefix inside a word, as in "task-", starts no key.
            let starts_word = !text[..start].ends_with(|character: char| character.is_ascii_alphanumeric());
            let body = text.as_bytes()[start + prefix.len()..].get(..length);
            starts_word && body.is_some_and(|body| body.iter().all(is_key_byte))
        })
    });
    found.map(|&(prefix, _)| prefix)
}

fn check_path(path: &Path) -> Result<()> {
    let parts: Vec<_> = path.components().collect();
    if parts.windows(2).any(|pair| pair == [Component::ParentDir; 2]) {
        return Err(usage::error(
            "PATH_TRAVERSAL",
            format!("the path {} climbs more than one folder", path.display()),
            format!("If you mean it, give its absolute form: {}", absolute(path).display()),
        ));
    }
    // A link with a harmless name reads the same secret.
    let leads_to_one = path.canonicalize().is_ok_and(|real| has_secret_name(&real) && !real.is_dir());
    if leads_to_one || has_secret_name(path) && !path.to_string_lossy().ends_with('/') {
        return Err(secret_file(path));
    }
    Ok(())
}

fn has_secret_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.starts_with(".env.") || SECRET_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn secret_file(path: &Path) -> Error {
    usage::error(
        "SENSITIVE_PATH",
        format!("{} is named like a file of secrets (*.env, *.key, *.pem)", path.display()),
        "Use a file with another name, or end a folder's name in /. If the target needs this file, name it in \
         `target` of cli-audit.toml.",
    )
}

/// `path` from the root and without `..`, whether it exists or not.
fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    whole.components().fold(PathBuf::new(), |mut reached, part| {
        if part == Component::ParentDir {
            // `..` leaves the folder that a link points at, not the one that holds the link.
            reached = reached.canonicalize().unwrap_or(reached);
            reached.pop();
        } else {
            reached.push(part);
        }
        reached
    })
}
