//! Awards the level, and decides whether the gate holds.

use std::collections::BTreeSet;

use crate::report::{BaselineChanges, Finding, Gate, RuleResult};
use crate::snapshot::{self, Change, Snapshot};
use crate::terms::{Layer, Level, Status};

/// How much of the audit was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Narrowed,
    Quick,
}

/// Every rule of the layer is `pass` or `skip`. A waiver awards nothing.
pub fn complies(results: &[RuleResult], layer: Layer) -> bool {
    let mut own = results.iter().filter(|result| result.layer == layer).peekable();
    own.peek().is_some() && own.all(|result| matches!(result.status, Status::Pass | Status::Skip))
}

pub fn level(results: &[RuleResult]) -> Level {
    let is_earned = |level: &Level| level.layers().iter().all(|&layer| complies(results, layer));
    Level::ALL.iter().copied().rfind(is_earned).unwrap_or(Level::None)
}

/// What got worse and what got better since a snapshot. `covers` tells whether a finding lies
/// within what this audit tried.
pub fn compare(
    old: &Snapshot,
    new: &Snapshot,
    extent: Extent,
    covers: impl Fn(&Finding) -> bool,
) -> BaselineChanges {
    // A failure that an earlier fault had hidden is no worse than the doubt that stood there.
    let was_open = |finding: &Finding| {
        let at = |command: &str| Finding {
            command: command.to_owned(),
            parameter: String::new(),
            ..finding.clone()
        };
        [finding.clone(), at(&finding.command), at("")].iter().any(|place| old.unverified.contains(place))
    };
    let failed_there = |finding: &Finding| {
        old.failures.iter().any(|old| {
            old.rule == finding.rule && (old.command == finding.command || finding.command.is_empty())
        })
    };
    let failures =
        new.failures.iter().filter(|finding| !old.failures.contains(finding) && !was_open(finding));
    let doubts = new
        .unverified
        .iter()
        .filter(|finding| extent != Extent::Quick && !was_open(finding) && !failed_there(finding));
    let is_fixed = |finding: &&Finding| {
        !new.failures.contains(finding)
            && covers(finding)
            && !new.unverified.iter().any(|open| open.rule == finding.rule && open.command == finding.command)
    };
    let fixed: Vec<Finding> = old.failures.iter().filter(is_fixed).cloned().collect();
    let mended: BTreeSet<&str> = fixed.iter().map(|finding| finding.command.as_str()).collect();
    let is_unexplained = |change: &Change| {
        change.breaking
            && !mended.contains("")
            && !mended.contains(change.command.as_str())
            && (mended.is_empty() || !change.command.is_empty())
    };
    let mut breaks = if extent == Extent::Whole && old.version == new.version {
        snapshot::diff(old, new)
    } else {
        Vec::new()
    };
    breaks.retain(is_unexplained);
    let known_failures = new.failures.len() - failures.clone().count();
    BaselineChanges { new_failures: failures.chain(doubts).cloned().collect(), fixed, known_failures, breaks }
}

/// `asked` is the level from a flag or the config.
pub fn decide(
    results: &[RuleResult],
    extent: Extent,
    asked: Option<Level>,
    baseline: Option<&BaselineChanges>,
) -> Gate {
    let require = asked.unwrap_or(if baseline.is_some() { Level::None } else { Level::AgentFriendly });
    let counts = |result: &&RuleResult| match result.layer {
        _ if baseline.is_some() && (asked.is_none() || result.layer == Layer::Custom) => false,
        Layer::Custom => true,
        layer => extent == Extent::Narrowed || require.layers().contains(&layer),
    };
    let with = |status| {
        results
            .iter()
            .filter(counts)
            .filter(|result| result.status == status)
            .map(|result| result.id.as_str())
            .collect::<Vec<_>>()
    };
    let unverified = if extent == Extent::Quick { Vec::new() } else { with(Status::Unverified) };
    let failed = with(Status::Fail);
    let worse: BTreeSet<&str> = baseline
        .iter()
        .flat_map(|changes| &changes.new_failures)
        .map(|finding| finding.rule.as_str())
        .collect();
    let worse = Vec::from_iter(worse);
    let breaks = baseline.map(|changes| changes.breaks.len()).filter(|&breaks| breaks > 0);
    let problems = [
        listed(&failed, "failed"),
        listed(&unverified, "could not be verified"),
        listed(&worse, "got worse since the baseline"),
        breaks.map(|breaks| {
            format!("{breaks} of the changes since the baseline would break callers of this version")
        }),
    ];
    let problems: Vec<String> = problems.into_iter().flatten().collect();
    let blocks = |id: &&str| [&failed, &unverified, &worse].iter().any(|ids| ids.contains(id));
    let blocking =
        results.iter().map(|result| result.id.as_str()).filter(blocks).map(str::to_owned).collect();
    let waived =
        listed(&with(Status::Waived), "waived").map(|text| format!(", with {text}")).unwrap_or_default();
    let reason = match (extent, baseline, asked) {
        _ if !problems.is_empty() => problems.join("; "),
        (_, Some(_), None) => "Nothing got worse since the baseline".to_owned(),
        (Extent::Narrowed, ..) => format!("No selected rule fails or is unverified{waived}"),
        (Extent::Quick, ..) => format!("Nothing failed in the required layers{waived}"),
        _ if require == Level::None => "No level is required".to_owned(),
        _ => format!("The rules of {} hold{waived}", require.title()),
    };
    Gate { require, passed: problems.is_empty(), reason: format!("{reason}."), blocking }
}

fn listed(ids: &[&str], what: &str) -> Option<String> {
    const NAMED: usize = 8;
    let more = if ids.len() > NAMED { format!(" and {} more", ids.len() - NAMED) } else { String::new() };
    (!ids.is_empty()).then(|| format!("{}{more} {what}", ids[..ids.len().min(NAMED)].join(", ")))
}
