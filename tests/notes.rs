//! The fixture itself: the other tests lean on it, so it is checked without the auditor.

mod common;

use assert_cmd::Command;
use common::table::TABLE;
use common::{Tool, notes, script};
use serde_json::Value;

/// The exit status, and the JSON on stdout or else on stderr.
fn call(tool: &Tool, arguments: &str) -> (i32, Value) {
    let output =
        Command::new(tool.path()).args(arguments.split(' ')).env("HOME", tool.root()).output().unwrap();
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), serde_json::from_slice(&text).unwrap())
}

#[test]
fn a_note_lives_until_its_deletion_is_confirmed() {
    let tool = notes(&[]);
    assert_eq!(call(&tool, "note create --title Milk").1["result"]["id"], "n1");
    assert_eq!(call(&tool, "note delete --id n1").0, 30);
    assert_eq!(call(&tool, "note show --id n1").1["result"]["title"], "Milk");
    assert_eq!(call(&tool, "note delete --id n1 --yes").0, 0);
    assert_eq!(call(&tool, "note show --id n1").0, 20);
}

#[test]
fn a_fault_shows_on_its_own_parameter_only() {
    let tool = notes(&["semicolon-in-body"]);
    assert_eq!(call(&tool, "note create --title a;b").1["code"], "UNSAFE_INPUT");
    assert_eq!(call(&tool, "note create --title a --body a|b").1["code"], "UNSAFE_INPUT");
    assert_eq!(call(&tool, "note create --title a --body a;b").0, 0);
}

#[test]
fn every_name_in_the_table_is_a_switch_or_an_edit() {
    let names: Vec<_> = TABLE.faults.keys().chain(TABLE.changes.keys()).map(String::as_str).collect();
    let (edits, switches): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| {
        TABLE.faults.get(*name).is_some_and(|fault| fault.remove.is_some() || fault.write.is_some())
    });
    assert_eq!(call(&notes(&switches), "--mcp-schema").0, 0);
    assert!(!notes(&edits).root().join("AGENTS.md").exists());
}

#[test]
fn a_script_is_a_tool() {
    assert_eq!(call(&script(r#"echo "[$1]""#), "7"), (0, serde_json::json!([7])));
}
