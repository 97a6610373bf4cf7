//! The sentences that every format shares. They are not yet escaped.

use super::causes::{self, Cause};
use super::escape::inert_line;
use crate::report::{
    BaselineChanges, Coverage, Evidence, Finding, LISTED_FINDINGS, Report, RuleResult, Summary,
};
use crate::snapshot::Change;
use crate::terms::Status;

/// What a break of the baseline's contract offends against, in the place of a rule's name.
pub const BREAK_NAME: &str = "No change since the baseline breaks callers";
pub const BREAK_FIX: &str = "Undo the breaking change, raise the tool's version, or record a new snapshot.";

/// "1 rule", "2 rules".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The tool and its version.
pub fn subject(report: &Report) -> String {
    report
        .version
        .as_ref()
        .map_or_else(|| report.tool.clone(), |version| format!("{} {version}", report.tool))
}

/// The level, and what it does not cover.
pub fn level(report: &Report) -> String {
    let title = report.certification.level.map_or("partial audit", |level| level.title());
    match report.certification.withheld_commands {
        0 => title.to_owned(),
        withheld => format!("{title} ({} withheld)", count(withheld, "command")),
    }
}

/// What stands between the tool and the next level, if there is one.
pub fn distance(report: &Report) -> Option<String> {
    let next = report.certification.level?.next()?;
    let needed = |rule: &RuleResult| next.layers().contains(&rule.layer);
    let rules = |status| report.rules().filter(|rule| rule.status == status && needed(rule)).count();
    let (fixes, doubts): (Vec<_>, Vec<_>) = causes::open(report)
        .into_iter()
        .partition(|cause| cause.rules().any(|rule| rule.status == Status::Fail && needed(rule)));
    // A doubt that follows from a failure goes with its fix.
    let doubts = doubts.iter().flat_map(Cause::rules).filter(|rule| needed(rule)).count();
    let needs = [
        (
            fixes.len(),
            format!("{} fixed ({})", count(fixes.len(), "cause"), count(rules(Status::Fail), "rule")),
        ),
        (doubts, format!("{} verified", count(doubts, "rule"))),
        (rules(Status::Waived), format!("{} lifted", count(rules(Status::Waived), "waiver"))),
    ];
    let needs: Vec<_> = needs.into_iter().filter(|(number, _)| *number > 0).map(|(_, need)| need).collect();
    (!needs.is_empty()).then(|| format!("{} needs {}", next.title(), needs.join(" and ")))
}

/// The counts that are not zero.
pub fn tally(summary: &Summary) -> String {
    let counts = [
        (summary.passed, "passed"),
        (summary.failed, "failed"),
        (summary.unverified, "unverified"),
        (summary.waived, "waived"),
        (summary.skipped, "skipped"),
    ];
    let said =
        counts.iter().filter(|(number, _)| *number > 0).map(|(number, word)| format!("{number} {word}"));
    said.collect::<Vec<_>>().join(", ")
}

pub fn effort(report: &Report) -> String {
    format!(
        "{} of {} exercised; {} in {:.1} s; sandbox: {}",
        report.coverage.exercised,
        count(report.coverage.commands, "command"),
        count(report.run.probes, "probe"),
        report.run.duration_ms as f64 / 1000.0,
        report.run.sandbox,
    )
}

pub fn gate(report: &Report) -> &'static str {
    if report.gate.passed { "gate passed" } else { "gate failed" }
}

pub fn changes(changes: &BaselineChanges) -> String {
    let (new, fixed) = (changes.new_failures.len(), changes.fixed.len());
    let cut = |listed: usize| if listed < LISTED_FINDINGS { "" } else { "at least " };
    format!(
        "{}{}, {}{fixed} fixed, {} known",
        cut(new),
        count(new, "new failure"),
        cut(fixed),
        changes.known_failures
    )
}

/// One line for each change since the baseline that breaks callers.
pub fn breaks(report: &Report) -> Vec<String> {
    let line = |change: &Change| match change.command.as_str() {
        "" => change.detail.clone(),
        command => format!("`{command}`: {}", change.detail),
    };
    report.baseline.iter().flat_map(|changes| &changes.breaks).map(line).collect()
}

/// All those changes and their fix as inert lines, if there are any.
pub fn plain_breaks(report: &Report) -> Option<String> {
    let lines: String = breaks(report).iter().map(|line| format!("Breaks: {}\n", inert_line(line))).collect();
    (!lines.is_empty()).then(|| format!("{lines}Fix: {BREAK_FIX}"))
}

/// One line for each rule, naming the places where it was found.
pub fn findings(findings: &[Finding]) -> Vec<String> {
    let line = |same: &[Finding]| {
        let places = same.iter().map(|finding| format!("{} {}", finding.command, finding.parameter));
        let places = places.filter(|place| place != " ").map(|place| format!("`{}`", place.trim()));
        match places.collect::<Vec<_>>().join(", ") {
            places if places.is_empty() => same[0].rule.clone(),
            places => format!("{} on {places}", same[0].rule),
        }
    };
    findings.chunk_by(|one, other| one.rule == other.rule).map(line).collect()
}

pub fn ids<'a>(rules: impl IntoIterator<Item = &'a RuleResult>) -> String {
    rules.into_iter().map(|rule| rule.id.as_str()).collect::<Vec<_>>().join(", ")
}

/// What the target printed, by stream.
pub fn streams(evidence: &Evidence) -> impl Iterator<Item = (&'static str, &str)> {
    let both = [("stdout", evidence.stdout.trim_end()), ("stderr", evidence.stderr.trim_end())];
    both.into_iter().filter(|(_, text)| !text.is_empty())
}

/// A verdict as inert, labelled lines, for readers that show plain text.
pub fn plain<'a>(rule: &RuleResult, evidence: impl IntoIterator<Item = &'a Evidence>, fix: &str) -> String {
    let labelled = |label: &str, text: &str| {
        (!text.is_empty()).then(|| format!("{label}: {}", super::inert(text).replace('\n', "\n  ")))
    };
    let mut lines = vec![super::inert(&rule.detail)];
    for evidence in evidence {
        lines.extend(labelled("Run", &super::shell::inert(&evidence.reproduce)));
        lines.extend(labelled("Expected", &evidence.expected));
        lines.extend(labelled("Actual", &evidence.actual));
        lines.extend(streams(evidence).filter_map(|(name, text)| labelled(name, text)));
    }
    lines.extend(labelled("Fix", fix));
    lines.join("\n")
}

/// Ends a list that shows only some of the commands that were not exercised.
pub fn unlisted(coverage: &Coverage, shown: usize) -> Option<String> {
    let more = coverage.commands.saturating_sub(coverage.exercised + shown);
    (more > 0).then(|| format!("and {more} more"))
}
