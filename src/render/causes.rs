//! Decides what a reader sees first, so that every format agrees on it.

use std::collections::HashSet;

use crate::report::{Evidence, Finding, Report, RuleResult};
use crate::terms::{Layer, Status};

const FEW: usize = 8;

/// One thing to do, and the rules that wait for it.
pub struct Cause<'a> {
    /// The rule through which the cause is shown.
    pub rule: &'a RuleResult,
    pub followers: Vec<&'a RuleResult>,
    /// Empty where the rule's detail already says what to do.
    pub fix: &'a str,
}

impl<'a> Cause<'a> {
    fn alone(rule: &'a RuleResult) -> Self {
        Self { rule, followers: Vec::new(), fix: rule.suggestion.as_deref().unwrap_or_default() }
    }

    pub fn rules(&self) -> impl Iterator<Item = &'a RuleResult> {
        std::iter::once(self.rule).chain(self.followers.iter().copied())
    }
}

/// Every open cause, in the order of work.
pub struct Agenda<'a> {
    /// What the urgent causes stand in the way of.
    pub heading: String,
    pub urgent: Vec<Cause<'a>>,
    pub later: Vec<Cause<'a>>,
}

impl<'a> Agenda<'a> {
    pub fn of(report: &'a Report) -> Self {
        let open = open(report);
        let nearest = open.iter().flat_map(Cause::rules).map(|rule| rule.layer).min();
        let required = report.gate.require.layers().last().copied().filter(|_| !report.certification.partial);
        // Whoever narrows an audit to a few rules wants to read about all of them.
        let all_fit = report.certification.partial && open.len() <= FEW;
        let regressed = report.baseline.as_ref().is_some_and(|changes| !changes.new_failures.is_empty());
        let is_urgent = |rule: &RuleResult| {
            if regressed {
                is_new(report, rule)
            } else {
                all_fit || Some(rule.layer) <= nearest.max(required) || rule.layer == Layer::Custom
            }
        };
        let (urgent, later) = open.into_iter().partition(|cause| cause.rules().any(is_urgent));
        let next = report.certification.level.and_then(|level| level.next());
        let heading = match next.map(|next| next.max(report.gate.require)) {
            _ if regressed => "New since the baseline".to_owned(),
            Some(next) if nearest.is_some_and(|layer| next.layers().contains(&layer)) => {
                format!("To reach {}", next.title())
            }
            _ => "To fix".to_owned(),
        };
        Self { heading, urgent, later }
    }
}

/// The failed and unverified rules, grouped as the report's next steps group them.
pub fn open(report: &Report) -> Vec<Cause<'_>> {
    let mut causes = Vec::new();
    for step in &report.next_steps {
        let mut rules: Vec<_> =
            step.rules.iter().filter_map(|id| report.rule(id)).filter(|rule| is_open(rule)).collect();
        // A regression is shown through a rule that regressed.
        rules.sort_by_key(|rule| !is_new(report, rule));
        if let Some((&rule, followers)) = rules.split_first() {
            let fix = if rule.id == step.rules[0] { &step.fix } else { Cause::alone(rule).fix };
            let fix = if rule.detail.contains(fix) { "" } else { fix };
            causes.push(Cause { rule, followers: followers.to_vec(), fix });
        }
    }
    let grouped: HashSet<_> = report.next_steps.iter().flat_map(|step| &step.rules).collect();
    causes.extend(
        report
            .rules()
            .filter(|rule| is_open(rule))
            .filter(|rule| !grouped.contains(&rule.id))
            .map(Cause::alone),
    );
    causes
}

fn is_open(rule: &RuleResult) -> bool {
    matches!(rule.status, Status::Fail | Status::Unverified)
}

/// The counterexample to show: one that is new since the baseline, or else the first.
pub fn witness<'a>(report: &Report, rule: &'a RuleResult) -> Option<&'a Evidence> {
    let is_new = |evidence: &&Evidence| {
        new_failures(report, rule).any(|finding| {
            finding.command == evidence.command
                && finding.parameter == evidence.parameter.as_deref().unwrap_or_default()
        })
    };
    rule.evidence.iter().find(is_new).or(rule.evidence.first())
}

pub fn is_new(report: &Report, rule: &RuleResult) -> bool {
    new_failures(report, rule).next().is_some()
}

fn new_failures<'a>(report: &'a Report, rule: &'a RuleResult) -> impl Iterator<Item = &'a Finding> {
    report.baseline.iter().flat_map(|changes| &changes.new_failures).filter(|finding| finding.rule == rule.id)
}

/// Whether this rule is among the reasons that the gate failed.
pub fn closes_gate(report: &Report, rule: &RuleResult) -> bool {
    report.gate.blocking.contains(&rule.id)
}
