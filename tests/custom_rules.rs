//! A team's own rules. The examples and the mistakes are read out of the manual.

mod common;

use cli_audit::options::{Options, Selection};
use cli_audit::report::{Report, RuleResult};
use cli_audit::rules::Catalogue;
use cli_audit::terms::{Edition, Level, Status};
use common::{Tool, audit, fixture, notes, script};
use serde_json::Value;

const MANUAL: &str = include_str!("../docs/custom-rules.md");

fn example(index: usize) -> &'static str {
    MANUAL.split("```toml\n").nth(index + 1).and_then(|rest| rest.split("```").next()).unwrap()
}

/// A tool whose `list --limit 0` prints `at_zero`, and whose plain `list` prints `plain`.
fn lister(plain: &str, at_zero: &str) -> Tool {
    script(&format!(
        r#"case "$*" in
  *--help) echo '{{"commands": [{{"name": "list", "parameters": [{{"name": "--limit", "type": "integer"}}]}}]}}' ;;
  "list --limit 0") echo '{at_zero}' ;;
  list*) echo '{plain}' ;;
  *) echo 'unknown command' >&2; exit 2 ;;
esac"#
    ))
}

fn with_rule(tool: &Tool, rule: &str) -> Options {
    let path = tool.write("house-rules/limit.toml", rule);
    Options { rules_dir: Some(path.parent().unwrap().to_owned()), ..tool.options() }
}

fn only(id: &str, options: Options) -> RuleResult {
    let selection = Selection { rules: vec![id.to_owned()], ..Selection::default() };
    audit(&Options { selection, ..options }).rule(id).unwrap().clone()
}

fn timers() -> Vec<String> {
    vec![fixture("timers/timers").display().to_string()]
}

#[test]
fn the_first_example_finds_each_list_command_without_a_limit() {
    let tool = lister("[1]", "[]");
    assert_eq!(only("HOUSE1", with_rule(&tool, example(0))).status, Status::Pass);

    let failed = only("HOUSE1", Options { target: timers(), ..with_rule(&tool, example(0)) });
    assert_eq!(failed.status, Status::Fail);
    assert!(failed.evidence.iter().all(|evidence| evidence.command.ends_with("list")), "{failed:?}");
    assert_eq!(failed.evidence[0].expected, "the flag --limit");

    let listless = script("echo 'Usage: tool [--loud] NAME'");
    assert_eq!(only("HOUSE1", with_rule(&listless, example(0))).detail, "There is no list command.");
}

#[test]
fn the_second_example_runs_its_own_probe() {
    let verdict = |plain, at_zero| only("HOUSE2", with_rule(&lister(plain, at_zero), example(1)));
    let records = r#"[{"id": 1}]"#;
    assert_eq!(verdict(records, "[]").status, Status::Pass);
    assert_eq!(verdict(records, records).evidence[0].argv, ["list", "--limit", "0"]);
    assert_eq!(verdict("[]", "[]").status, Status::Unverified);
}

#[test]
fn a_failed_rule_closes_the_gate_and_leaves_the_level() {
    let tool = notes(&[]);
    let rules_dir = with_rule(&tool, &example(0).replace("--limit", "--at-most")).rules_dir.unwrap();
    let sarif = tool.root().join("report.sarif");
    let mut command = assert_cmd::cargo::cargo_bin_cmd!();
    command.arg(tool.path()).arg("--rules-dir").arg(rules_dir).arg("--sarif").arg(&sarif);
    let output: Value = serde_json::from_slice(&command.assert().code(30).get_output().stdout).unwrap();
    let report: Report = serde_json::from_value(output["result"].clone()).unwrap();
    assert_eq!(report.certification.level, Some(Level::AgentNative));
    assert_eq!(report.gate.blocking, ["HOUSE1"]);

    let log: Value = serde_json::from_slice(&std::fs::read(sarif).unwrap()).unwrap();
    let why = &log["runs"][0]["tool"]["driver"]["rules"][0]["fullDescription"]["text"];
    assert_eq!(why, "An unbounded list can fill an agent's context.");
}

fn load(rule: &str) -> cli_audit::Result<Catalogue> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("limit.toml"), rule).unwrap();
    Catalogue::load(Edition::V0_1, Some(folder.path()))
}

fn as_saved_on_windows(text: &str) -> String {
    format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"))
}

#[test]
fn each_mistake_in_the_manual_gets_the_error_that_it_shows() {
    let rows = MANUAL.split_once("## Mistakes").unwrap().1.lines().filter_map(|row| row.strip_prefix("| `"));
    let mistakes: Vec<_> =
        rows.map(|row| row.trim_end_matches("`` |").split_once("` | ``").unwrap()).collect();
    assert!(!mistakes.is_empty());
    for (wrong_line, message) in mistakes {
        let key = |line: &'static str| line.split(' ').next();
        let lines =
            example(0).lines().map(|line| if key(line) == key(wrong_line) { wrong_line } else { line });
        let rule = lines.collect::<Vec<_>>().join("\n");
        for rule in [as_saved_on_windows(&rule), rule] {
            let error = load(&rule).unwrap_err();
            assert_eq!((error.code, error.exit_status()), ("INVALID_RULE", 2));
            assert!(error.message.contains(message), "{} is not {message}", error.message);
        }
    }
}

#[test]
fn crlf_a_bom_and_blank_lines_change_nothing() {
    let explained = |rule: &str| serde_json::json!(load(rule).unwrap().explain("HOUSE2").unwrap());
    assert_eq!(explained(&as_saved_on_windows(&format!("\n{}", example(1)))), explained(example(1)));
}

#[test]
fn every_condition_in_the_manual_is_accepted() {
    let section = MANUAL.split("## ").find(|section| section.starts_with("Conditions")).unwrap();
    let entries = section.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    let check =
        |entry| format!("[[check]]\non = ['optional-value']\nexpect = {{ {entry} }}\nexpected = 'x'\n");
    let checks: String = entries.map(check).collect();
    assert!(!checks.is_empty());
    load(&format!("{}{checks}", example(0))).unwrap();
}
