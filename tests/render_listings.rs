//! What `discover`, `--dry-run` and `rules` show to people.

mod common;

use assert_cmd::Command;

/// Lines with their runs of spaces collapsed, once the whole is known to fit a terminal.
fn shown(arguments: &[&str]) -> Vec<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cli-audit"));
    let run = command.args(arguments).arg("--human").env_remove("CLICOLOR_FORCE").assert().success();
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(!text.contains('\u{1b}'), "a pipe got styles");
    assert_eq!(text.lines().find(|line| line.chars().count() > 80), None);
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[track_caller]
fn assert_has(lines: &[String], starts: &[&str]) {
    for start in starts {
        assert!(lines.iter().any(|line| line.starts_with(start)), "no {start:?} in:\n{}", lines.join("\n"));
    }
}

#[test]
fn discovery_shows_how_each_command_is_called() {
    let tool = common::notes(&[]);
    let expected = [
        "global: [--agent] [--human]",
        "note delete (destructive): ",
        "takes: --title=<text> [--body=<text>] [--priority=<low|normal|high>]",
        "set-up: notes note create --title",
        "call: notes note delete --id",
    ];
    assert_has(&shown(&["discover", "--try-calls", &tool.target()]), &expected);
}

#[test]
fn a_plan_names_the_rules_that_each_probe_serves() {
    let tool = common::notes(&[]);
    assert_has(
        &shown(&[&tool.target(), "--dry-run", "--rule", "M2"]),
        &["mcp-schema for M2", "notes --mcp-schema"],
    );
}

#[test]
fn rules_are_listed_by_dimension_and_explained_with_examples() {
    assert_has(&shown(&["rules"]), &["Exit Code", "X3 P0 core ", "98 rules;"]);
    assert_has(
        &shown(&["rules", "S1"]),
        &["S1: ", "Safety; core layer; priority P1", "Fix", "Wrong", "Right"],
    );
}
