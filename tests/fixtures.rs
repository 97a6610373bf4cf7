//! The clean fixtures earn their levels with no config, and programs that do nothing earn nothing.

mod common;

use std::process::Command;

use cli_audit::options::Options;
use cli_audit::report::Report;
use cli_audit::terms::{Layer, Level, Status};
use common::{assert_none, audit, fixture, notes, script, with_status};

/// Audits a Python fixture through the real interpreter, since a version manager's shim is slow.
fn python(project: &str, program: &str) -> Report {
    let found = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    let interpreter = String::from_utf8(found.stdout).unwrap().trim().to_owned();
    let program = fixture(project).join(program).display().to_string();
    audit(&Options {
        target: vec![interpreter, program],
        project_root: Some(fixture(project)),
        ..Options::default()
    })
}

fn unverified(report: &Report, layers: &[Layer]) -> Vec<String> {
    let rules = with_status(report, Status::Unverified).filter(|rule| layers.contains(&rule.layer));
    rules.map(|rule| format!("{}: {}", rule.id, rule.detail)).collect()
}

#[test]
fn a_tool_that_makes_the_other_choices_is_agent_native_too() {
    let report = python("pantry", "bin/pantry");
    assert_none(
        with_status(&report, Status::Fail).map(|rule| format!("{}: {}", rule.id, rule.detail)).collect(),
    );
    assert_none(unverified(&report, Layer::ALL));
    assert_eq!(report.certification.level, Some(Level::AgentNative));
}

#[test]
fn a_tool_with_prose_help_is_agent_friendly_and_its_help_is_one_step() {
    let report = python("timers", "timers");
    assert_none(unverified(&report, &[Layer::Core]));
    assert_eq!(report.certification.level, Some(Level::AgentFriendly));
    let step = report.next_steps.iter().find(|step| step.rules[0] == "D1").unwrap();
    for follower in ["D2", "D3", "D4", "D7", "D8", "D11", "G4", "S6"] {
        assert!(step.rules.iter().any(|id| id == follower), "{follower} is not in {:?}", step.rules);
    }
}

#[test]
fn a_program_that_only_exits_or_crashes_earns_no_core_rule_but_one_for_not_prompting() {
    for body in ["exit 0", "exit 2", "kill -SEGV $$"] {
        let report = audit(&script(body).options());
        let earned = report
            .rules()
            .filter(|rule| rule.layer == Layer::Core && matches!(rule.status, Status::Pass | Status::Skip));
        assert_none(
            earned.filter(|rule| rule.id != "E7").map(|rule| format!("`{body}` earns {}", rule.id)).collect(),
        );
    }
}

#[test]
fn a_report_does_not_depend_on_the_number_of_jobs() {
    let tool = notes(&["prose-help", "prose-not-found", "refusal-still-deletes", "crash-on-absent-record"]);
    let without_run = |jobs| {
        let mut report = serde_json::json!(audit(&Options { jobs: Some(jobs), ..tool.options() }));
        report["run"].take();
        report
    };
    assert_eq!(without_run(1), without_run(8));
}

#[test]
fn the_engine_knows_no_rule_by_its_id() {
    fn sources(folder: &std::path::Path) -> Vec<std::path::PathBuf> {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
    }
    let mut mentions = Vec::new();
    for path in sources(&fixture("../src")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text
            .split("#[cfg(test)]")
            .next()
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"));
        let words = code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let ids = words.filter(|word| cli_audit::rules::index().iter().any(|rule| rule.id == *word));
        mentions.extend(ids.map(|id| format!("{id} in {}", path.display())));
    }
    assert_none(mentions);
}
