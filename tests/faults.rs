//! The fault table: an audit catches each fault where it sits, and blames no innocent rule.
//!
//! `FAULT=name,name cargo test --test faults` runs a part of it. A rule's id stands for all its faults.
//!
//! To save time, a fault outside the core that sits on one command is first tried with an audit of
//! that command. `FAULT=all`, which CI sets, and any other `FAULT` give every fault a whole audit.

mod common;

use std::collections::BTreeSet;

use cli_audit::options::{Options, Selection};
use cli_audit::report::{Evidence, Report, RuleResult};
use cli_audit::terms::{Layer, Level, Status};
use common::table::{Fault, TABLE};
use common::{assert_none, audit, notes, with_status};
use rayon::prelude::*;

#[test]
fn the_clean_fixture_is_agent_native_and_every_rule_applies_to_it() {
    let report = audit(&notes(&[]).options());
    let others = report.rules().filter(|rule| rule.status != Status::Pass);
    assert_none(others.map(describe).collect());
    assert_eq!(report.certification.level, Some(Level::AgentNative));
}

#[test]
fn every_rule_has_a_fault_and_the_table_names_no_other() {
    let index = cli_audit::rules::index();
    let rules: BTreeSet<_> = index.iter().map(|rule| rule.id.to_string()).collect();
    let covered: BTreeSet<_> = TABLE.faults.values().map(|fault| fault.rule.clone()).collect();
    assert_none(rules.difference(&covered).map(|id| format!("{id} has no fault")).collect());

    let of_default_edition = TABLE.faults.values().filter(|fault| fault.spec.is_none());
    let named = of_default_edition.flat_map(|fault| fault.also().chain([&fault.rule]));
    assert_none(named.filter(|id| !rules.contains(*id)).map(|id| format!("{id} is no rule")).collect());
}

#[test]
fn each_fault_fails_its_rule_and_no_innocent_one() {
    let wanted = std::env::var("FAULT").unwrap_or_default();
    let is_wanted = |name: &str, fault: &Fault| {
        wanted.split(',').any(|word| ["", "all", name, &fault.rule].contains(&word))
    };
    let faults: Vec<_> = TABLE.faults.iter().filter(|(name, fault)| is_wanted(name, fault)).collect();
    assert!(!faults.is_empty(), "FAULT={wanted} names no fault");

    let run = |(name, fault): (&String, &Fault)| {
        let switches: Vec<_> = fault.with.iter().chain([name]).map(String::as_str).collect();
        let tool = notes(&switches);
        let judge =
            |selection| mismatches(fault, &audit(&Options { spec: fault.spec, selection, ..tool.options() }));
        if wanted.is_empty() && own_command(fault).is_some_and(|selection| judge(selection).is_empty()) {
            return Vec::new();
        }
        judge(Selection::default()).iter().map(|mismatch| format!("{name}: {mismatch}")).collect()
    };
    assert_none(faults.into_par_iter().with_max_len(1).flat_map_iter(run).collect());
}

/// Every rule, on the command that a fault outside the core sits on.
fn own_command(fault: &Fault) -> Option<Selection> {
    let index = cli_audit::rules::index();
    let is_beyond_core = index.iter().any(|rule| rule.id == fault.rule && rule.layer != Layer::Core);
    let command =
        fault.command.clone().filter(|name| !name.is_empty() && is_beyond_core && fault.spec.is_none())?;
    let rules = index.iter().map(|rule| rule.id.to_string()).collect();
    Some(Selection { rules, commands: vec![command], ..Selection::default() })
}

fn mismatches(fault: &Fault, report: &Report) -> Vec<String> {
    let mut mismatches = match report.rule(&fault.rule) {
        Some(rule) if rule.status == Status::Fail => misplaced(fault, rule).into_iter().collect(),
        Some(rule) => vec![format!("missed: {}", describe(rule))],
        None => vec![format!("missed: the report has no {}", fault.rule)],
    };
    let is_innocent = |rule: &&RuleResult| rule.id != fault.rule && !fault.also().any(|id| *id == rule.id);
    let blamed = with_status(report, Status::Fail).filter(is_innocent);
    mismatches.extend(blamed.map(|rule| format!("innocent: {}", describe(rule))));
    mismatches
}

fn misplaced(fault: &Fault, rule: &RuleResult) -> Option<String> {
    let on_command = |evidence: &Evidence| fault.command.as_ref().is_none_or(|it| *it == evidence.command);
    let on_parameter = |evidence: &Evidence| {
        let found = evidence.parameter.as_deref().map(without_dashes);
        fault.parameter.as_deref().is_none_or(|it| found == Some(without_dashes(it)))
    };
    let is_in_place = rule.evidence.iter().all(on_command) && rule.evidence.iter().any(on_parameter);
    let places: Vec<_> = rule.evidence.iter().map(|it| (&it.command, &it.parameter)).collect();
    let expected = (&fault.command, &fault.parameter);
    (!is_in_place).then(|| format!("misplaced: {} has evidence on {places:?}, not {expected:?}", rule.id))
}

fn without_dashes(parameter: &str) -> &str {
    parameter.trim_start_matches('-')
}

fn describe(rule: &RuleResult) -> String {
    format!("{} is {}: {}", rule.id, rule.status, rule.detail)
}
