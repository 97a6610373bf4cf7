//! Everything that is printed goes through here.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use serde_json::{Value, json};

use super::agent::{self, Guidance};
use super::args::Globals;
use super::fields;
use crate::error::{Error, Result};
use crate::render;

/// The columns that text for people may fill.
pub const WIDTH: usize = 80;

/// Prints in the form that the global flags ask for.
pub struct Console<'a> {
    pub flags: &'a Globals,
}

#[derive(Serialize)]
struct Envelope<T> {
    result: T,
    #[serde(flatten)]
    guidance: Guidance,
}

impl Console<'_> {
    /// Prints a command's result: in the spec's envelope, or as `text` for people.
    pub fn respond(&self, result: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match (self.flags.fields.as_slice(), self.flags.human) {
            ([], true) => self.text(&text()),
            ([], false) => self.json(&Envelope { result, guidance: agent::guidance() }),
            (names, true) => self.text(&outline(&fields::keep(&json!(result), names))),
            (names, false) => self
                .json(&Envelope { result: fields::keep(&json!(result), names), guidance: agent::guidance() }),
        }
    }

    /// Prints a document that is plain text unless `--agent` asks for JSON.
    pub fn document(&self, text: &str, as_json: &impl Serialize) -> Result<()> {
        if self.flags.agent { self.json(as_json) } else { self.text(text) }
    }

    pub fn json(&self, value: &impl Serialize) -> Result<()> {
        print(io::stdout().lock(), &render::json(value))
    }

    /// Styles reach a terminal only, and not under `NO_COLOR`.
    pub fn text(&self, text: &str) -> Result<()> {
        print(anstream::stdout().lock(), text)
    }

    /// Writes lines that are no error to stderr, unless `--quiet` is given.
    pub fn log(&self, lines: &str) {
        if !self.flags.quiet {
            complain(lines);
        }
    }

    pub fn warn(&self, message: &str) {
        self.log(&format!("{}: {}", styled(AnsiColor::Yellow, "warning"), render::inert(message)));
    }
}

/// Writes the spec's error object to stderr, or a message for people unless that is empty.
pub fn report_error(error: &Error, as_text: bool) {
    let Error { code, message, suggestion, .. } = error;
    if as_text && message.is_empty() {
        return;
    }
    complain(&if as_text {
        let (message, suggestion) = (render::inert(message), render::inert(suggestion));
        let label = styled(AnsiColor::Red, &format!("error[{code}]"));
        match suggestion.as_str() {
            "" => format!("{label}: {message}"),
            _ => format!("{label}: {message}\n{}: {suggestion}", styled(AnsiColor::Cyan, "help")),
        }
    } else {
        render::json(&json!({"error": true, "code": code, "message": message, "suggestion": suggestion}))
    });
}

pub fn styled(colour: AnsiColor, text: &str) -> String {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    format!("{style}{text}{style:#}")
}

/// Any JSON value as indented `key: value` lines.
pub fn outline(value: &Value) -> String {
    fn lines(value: &Value) -> Vec<String> {
        let indented = |lines: Vec<String>| lines.into_iter().map(|line| format!("  {line}"));
        match value {
            Value::Object(members) if !members.is_empty() => {
                let member = |(key, member): (&String, &Value)| match lines(member) {
                    inner if inner.len() == 1 && !member.is_object() && !member.is_array() => {
                        vec![format!("{key}: {}", inner[0])]
                    }
                    inner => [format!("{key}:")].into_iter().chain(indented(inner)).collect(),
                };
                members.iter().flat_map(member).collect()
            }
            Value::Array(items) if !items.is_empty() => {
                let item = |item| {
                    let mut block: Vec<_> = indented(lines(item)).collect();
                    block[0].replace_range(..1, "-");
                    block
                };
                items.iter().flat_map(item).collect()
            }
            Value::String(text) => text.split('\n').map(str::to_owned).collect(),
            Value::Null | Value::Object(_) | Value::Array(_) => vec!["(none)".to_owned()],
            other => vec![other.to_string()],
        }
    }
    render::inert(&lines(value).join("\n"))
}

fn print(mut stream: impl Write, text: &str) -> Result<()> {
    let line = format!("{}\n", text.trim_end_matches('\n'));
    match stream.write_all(line.as_bytes()).and_then(|()| stream.flush()) {
        // A reader that has left wants nothing more, and the exit status still tells the result.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::file("write", "stdout".as_ref(), &cause))
        }
        _ => Ok(()),
    }
}

fn complain(text: &str) {
    // There is no stream left on which to say that stderr failed.
    let _ = print(anstream::stderr().lock(), text);
}
