//! Each difference between the editions, shown on one tool that they judge differently.

mod common;

use cli_audit::options::{Options, Selection};
use cli_audit::report::Report;
use cli_audit::terms::{Edition, Layer, Level, Priority, Status};
use common::{Tool, assert_none, audit, notes, with_status};
use rayon::prelude::*;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    differences: Vec<Difference>,
}

/// `fixtures/notes/editions.toml` explains these.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Difference {
    rule: String,
    switches: Vec<String>,
    holds: Option<Edition>,
    fails: Option<Edition>,
    absent: Option<Edition>,
}

fn audit_under(tool: &Tool, edition: Edition, rules: &[&str]) -> Report {
    let selection = Selection { rules: rules.iter().map(|&id| id.into()).collect(), ..Selection::default() };
    // Several jobs, because `long-call` sleeps in each probe.
    audit(&Options { spec: Some(edition), selection, jobs: Some(8), ..tool.options() })
}

/// Edition 0.2 has a tool store feedback in its project, which stays unverified without namespaces.
fn could_not_store_feedback(report: &Report) -> bool {
    report.spec_version == Edition::V0_2 && report.run.sandbox.contains("read-only project")
}

fn mismatches(difference: &Difference) -> Vec<String> {
    let Difference { rule, switches, holds, fails, absent } = difference;
    let tool = notes(&switches.iter().map(String::as_str).collect::<Vec<_>>());
    let expectations: [(_, &[_]); 3] = [
        (holds, &[Some(Status::Pass), Some(Status::Skip)]),
        (fails, &[Some(Status::Fail)]),
        (absent, &[None]),
    ];
    let check = |(edition, expected): (&Option<Edition>, &[Option<Status>])| {
        let edition = (*edition)?;
        // A rule that the edition lacks cannot be selected.
        let selected: &[&str] = if Some(edition) == *absent { &[] } else { &[rule] };
        let report = audit_under(&tool, edition, selected);
        let stores_feedback = switches.iter().any(|switch| switch == "feedback-in-project");
        let withheld = stores_feedback && could_not_store_feedback(&report);
        let expected = if withheld { &[Some(Status::Unverified)] } else { expected };
        let status = report.rule(rule).map(|result| result.status);
        let mismatch = format!("{rule} with {switches:?} under {edition} is {status:?}, not {expected:?}");
        (!expected.contains(&status)).then_some(mismatch)
    };
    expectations.into_iter().filter_map(check).collect()
}

#[test]
fn each_difference_holds_under_one_edition_and_fails_under_the_other() {
    let table: Table = toml::from_str(include_str!("../fixtures/notes/editions.toml")).unwrap();
    assert_none(table.differences.par_iter().flat_map_iter(mismatches).collect());
}

#[test]
fn a_tool_written_for_an_edition_is_agent_native_under_it() {
    for (switch, edition) in [("edition-strict", Edition::V0_1Strict), ("edition-0.2", Edition::V0_2)] {
        let report = audit_under(&notes(&[switch]), edition, &[]);
        let named = |status| {
            with_status(&report, status).map(|rule| format!("{} under {edition}: {}", rule.id, rule.detail))
        };
        assert_none(named(Status::Fail).collect());
        if !could_not_store_feedback(&report) {
            assert_none(named(Status::Unverified).collect());
            assert_eq!(report.certification.level, Some(Level::AgentNative));
        }
    }
}

#[test]
fn a_tool_written_for_another_edition_is_pointed_out_and_not_switched_to() {
    let report = audit(&notes(&["no-human-mode", "feedback-command", "feedback-in-project"]).options());
    assert_eq!(report.spec_version, Edition::V0_1);
    assert!(report.notes.iter().any(|note| note.contains("0.2")), "{:?}", report.notes);
}

#[test]
fn the_strict_edition_moves_rules_into_the_core() {
    let moved = ["O5", "O6", "E2", "E6", "X2", "X4", "X5", "X6", "X7", "S2", "S3", "C4", "N4", "N6"];
    let tool = notes(&["edition-strict", "absent-file-exit-1"]);
    for (edition, layer, level) in [
        (Edition::V0_1, Layer::Recommended, Level::AgentFriendly),
        (Edition::V0_1Strict, Layer::Core, Level::None),
    ] {
        let report = audit_under(&tool, edition, &[]);
        assert_eq!(moved.map(|id| report.rule(id).unwrap().layer), moved.map(|_| layer));
        assert_eq!(report.certification.level, Some(level));
    }
}

#[test]
fn the_later_edition_raises_the_priority_of_feedback() {
    let raised = ["F1", "F2", "F3", "F4", "F5"];
    for (edition, priority) in [(Edition::V0_1, Priority::P2), (Edition::V0_2, Priority::P1)] {
        let report = audit_under(&notes(&[]), edition, &raised);
        assert_eq!(raised.map(|id| report.rule(id).unwrap().priority), raised.map(|_| priority));
    }
}
