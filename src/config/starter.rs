//! The commented config that `init` writes.

use crate::render::inert;
use crate::report::discovery::{DiscoveredCommand, DiscoveredParameter, Discovery};

const SETTINGS: &str = r#"
# The level that the gate needs: none, agent-friendly, agent-ready or agent-native.
# require = "agent-friendly"

# The edition of the spec: 0.1, 0.1-strict or 0.2.
# spec = "0.1"

# A folder of your own rules.
# rules_dir = "house-rules"

# Calls of the tool that come before every other, such as a login.
# setup = [["login", "--user", "test"]]

# Files that each probe finds in its working folder, or under ~/ in its home.
# [files]
# "input.csv" = "name\nexample\n"

# Variables for every probe. Use test values: this file is meant to be committed.
# [env]
# MYTOOL_MODE = "offline"
"#;

const CLOSING: &str = r#"
# A call that provokes an error which the audit cannot provoke alone. The kinds are
# general, usage, auth, permission, not-found and conflict.
# [[error]]
# kind = "auth"
# args = ["login", "--user", "nobody"]

# A waiver opens the gate for one rule, and never awards a level.
# [[waiver]]
# rule = "RULE-ID"
# command = "only this command"
# reason = "Why this is acceptable for now."
"#;

/// A config for `target` that changes no verdict until it is edited.
pub fn starter(target: &[String], discovery: &Discovery) -> String {
    let mut text = comment(&format!("How cli-audit audits {}. Only `target` is needed.", discovery.tool));
    text += "\n# The words that start the tool. A path is relative to this file.\n";
    text += &format!("target = {}\n{SETTINGS}", list(target));

    let (working, stuck): (Vec<_>, Vec<_>) =
        discovery.commands.iter().partition(|command| command.call.is_some());
    text.extend(stuck.into_iter().map(stub));
    if !working.is_empty() {
        text += "\n# These commands work as they are. To call one another way, give it a table.\n";
    }
    for command in working {
        let call = list(command.call.as_deref().unwrap_or_default());
        text += &format!("#\n# {}\n# args = {call}\n", heading(command));
        text.extend(command.stdin.iter().map(|input| format!("# stdin = {}\n", quote(input))));
        if !command.setup.is_empty() {
            let steps: Vec<_> = command.setup.iter().map(|step| list(step)).collect();
            text += &format!("# setup = [{}]\n", steps.join(", "));
        }
    }
    text + CLOSING
}

/// An empty table for a command with no working call, with what is known and what to fill in.
fn stub(command: &DiscoveredCommand) -> String {
    let problem = command.problem.as_deref().unwrap_or("none was tried");
    let mut text = format!("\n{}", comment(&format!("No working call was found: {problem}")));
    if !command.parameters.is_empty() {
        let parameters: Vec<_> = command.parameters.iter().map(synopsis).collect();
        text += &comment(&format!("It takes: {}", parameters.join(" ")));
    }
    text + &format!(
        "{}\n# args = {}\n# setup = []\n# exclude = \"Why it cannot run in an audit.\"\n",
        heading(command),
        list(&command.attempt)
    )
}

fn synopsis(parameter: &DiscoveredParameter) -> String {
    let name = parameter.flag.clone().unwrap_or_else(|| format!("<{}>", parameter.name));
    if parameter.required { name } else { format!("[{name}]") }
}

fn heading(command: &DiscoveredCommand) -> String {
    format!("[commands.{}]", quote(&command.name))
}

fn list(words: &[String]) -> String {
    format!("[{}]", words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(", "))
}

/// A TOML string on one line, so that it cannot break out of a comment. JSON's escapes are TOML's too.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}

fn comment(text: &str) -> String {
    let options = textwrap::Options::new(88).initial_indent("# ").subsequent_indent("# ");
    textwrap::fill(&inert(text), options.word_splitter(textwrap::WordSplitter::NoHyphenation)) + "\n"
}
