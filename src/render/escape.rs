//! Keeps a target's text from acting on a terminal or on a CI runner that reads the log.

use serde::Serialize;

/// Runners obey these anywhere in a line: GitHub's the first, Azure's the second.
const LOG_COMMANDS: [&str; 2] = ["##[", "##vso["];

/// Compact JSON on one line. It parses to the same value, but nothing in it can act when printed.
pub fn json(value: &impl Serialize) -> String {
    let plain =
        serde_json::to_string(value).expect("our types have string keys and cannot fail to serialise");
    let mut text = String::with_capacity(plain.len());
    for character in plain.chars() {
        if acts(character) {
            text.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            text.push(character);
        }
    }
    replace_command_brackets(text, "\\u005b")
}

/// Text that is safe to show. Lines are kept; whatever would act is spelt out with a backslash.
pub fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' => shown.push('\n'),
            '\t' => shown.push_str("    "),
            _ if acts(character) => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    let lines: Vec<_> = shown.split('\n').map(guard_line_start).collect();
    replace_command_brackets(lines.join("\n"), "\\[")
}

/// [`inert`], for a place that holds one line.
pub(super) fn inert_line(text: &str) -> String {
    inert(text.trim()).replace('\n', " ")
}

/// GitHub's runner obeys a line that starts with `::`, after any white space.
pub(super) fn guard_line_start(line: &str) -> String {
    if line.trim_start().starts_with("::") { line.replacen("::", "\\::", 1) } else { line.to_owned() }
}

/// Whether a `[` after `text` would open a runner's command.
pub(super) fn awaits_command_bracket(text: &str) -> bool {
    LOG_COMMANDS.iter().any(|command| text.ends_with(command.trim_end_matches('[')))
}

fn replace_command_brackets(text: String, bracket: &str) -> String {
    LOG_COMMANDS.iter().fold(text, |text, command| text.replace(command, &command.replace('[', bracket)))
}

/// Controls, characters that reorder or hide text, and those that XML forbids.
pub(super) fn acts(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
            | '\u{feff}' | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e007f}')
}

/// At most `limit` characters, the last an ellipsis if any were dropped.
pub(super) fn cut(text: &str, limit: usize) -> String {
    match text.chars().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}
