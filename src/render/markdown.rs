//! GitHub-flavoured Markdown, for a job summary or a comment: the verdict first, the evidence folded.

use super::causes::{self, Agenda, Cause};
use super::escape::{inert, inert_line};
use super::{shell, wording};
use crate::report::{Evidence, Report};
use crate::terms::Status;

pub const MARK: &str = "<!-- cli-audit report -->";

pub fn render(report: &Report) -> String {
    blocks(report).join("\n\n") + "\n"
}

/// The document in pieces, each of which closes what it opens.
pub fn blocks(report: &Report) -> Vec<String> {
    let sign = if report.gate.passed { "✅" } else { "❌" };
    let mut blocks = vec![
        MARK.to_owned(),
        format!("## {sign} {}: {}", escape(&inert_line(&wording::subject(report))), wording::level(report)),
        format!("**The {}:** {}", wording::gate(report), prose(&report.gate.reason)),
    ];
    blocks.extend(wording::distance(report).map(|distance| distance + "."));
    blocks.push(layers(report));
    if let Some(changes) = &report.baseline {
        blocks.push(format!("### Against the baseline\n\n{}.", wording::changes(changes)));
        let listed =
            |label, findings| wording::findings(findings).into_iter().map(move |line| item(label, &line));
        let breaks = wording::breaks(report).into_iter().map(|line| item("Breaks callers", &line));
        let fix = changes.breaks.first().map(|_| item("Fix", wording::BREAK_FIX));
        let findings = listed("New", &changes.new_failures).chain(listed("Fixed", &changes.fixed));
        blocks.push(findings.chain(breaks).chain(fix).collect());
    }
    let agenda = Agenda::of(report);
    if !agenda.urgent.is_empty() {
        blocks.push(format!("### {}", agenda.heading));
        blocks.extend(agenda.urgent.iter().map(|urgent| cause(report, urgent)));
    }
    let later: Vec<_> = agenda.later.iter().map(|later| cause(report, later)).collect();
    blocks
        .push(folded(&format!("Later: {}", wording::count(later.len(), "more cause")), &later.join("\n\n")));

    let waived = report.rules().filter(|rule| rule.status == Status::Waived);
    blocks.push(folded("Waived rules", &waived.map(|rule| item(&rule.id, &rule.detail)).collect::<String>()));
    let coverage = &report.coverage;
    let idle = coverage.not_exercised.iter().map(|command| item(&command.command, &command.reason));
    let more = wording::unlisted(coverage, idle.len()).map(|more| format!("- {more}\n"));
    blocks.push(folded("Commands not exercised", &idle.chain(more).collect::<String>()));
    blocks.push(report.notes.iter().map(|note| item("Note", note)).collect());
    let effort = prose(&wording::effort(report));
    blocks.push(format!("<sub>Agent-Friendly CLI Spec {}; {effort}</sub>", report.spec_version));
    blocks.iter().filter(|block| !block.is_empty()).map(|block| block.trim_end().to_owned()).collect()
}

fn layers(report: &Report) -> String {
    let head = "| Layer | Passed | Failed | Unverified | Waived | Skipped |\n|---|--:|--:|--:|--:|--:|\n";
    let rows = report.layers.iter().filter(|layer| layer.summary.total > 0).map(|layer| {
        let of = &layer.summary;
        let counts =
            [of.passed, of.failed, of.unverified, of.waived, of.skipped].map(|count| count.to_string());
        format!("| {} | {} |\n", layer.name, counts.join(" | "))
    });
    head.to_owned() + &rows.collect::<String>()
}

fn cause(report: &Report, cause: &Cause) -> String {
    let rule = cause.rule;
    let facts = [
        item(if rule.status == Status::Fail { "Found" } else { "Unverified" }, &rule.detail),
        item("Fix", cause.fix),
        item("Also", &wording::ids(cause.followers.iter().copied())),
    ];
    let evidence = causes::witness(report, rule).map(evidence).unwrap_or_default();
    format!(
        "#### {}: {}\n\n{}\n{}",
        prose(&rule.id),
        prose(&rule.name),
        facts.concat(),
        folded("Evidence", &evidence)
    )
}

fn evidence(evidence: &Evidence) -> String {
    let mut parts = Vec::new();
    if !evidence.reproduce.is_empty() {
        parts.push(fenced("sh", &shell::lines(&evidence.reproduce, 0, 100).join("\n")));
    }
    parts.push(item("Expected", &evidence.expected) + &item("Actual", &evidence.actual));
    parts.extend(
        wording::streams(evidence).map(|(name, text)| format!("{name}:\n\n{}", fenced("text", &inert(text)))),
    );
    parts.join("\n")
}

/// A line of a list, or nothing when there is no text. Text of several lines keeps them, as it may be code.
fn item(label: &str, text: &str) -> String {
    let label = escape(&inert_line(&format!("{label}:")));
    match text.trim().split_once('\n') {
        _ if text.is_empty() => String::new(),
        None => format!("- **{label}** {}\n", prose(text)),
        Some((first, rest)) => {
            format!(
                "- **{label}** {}\n{}",
                prose(first),
                textwrap::indent(&fenced("text", &inert(rest)), "  ")
            )
        }
    }
}

fn folded(title: &str, body: &str) -> String {
    match body.trim_end() {
        "" => String::new(),
        body => format!("<details><summary>{title}</summary>\n\n{body}\n\n</details>"),
    }
}

/// The fence is longer than any run of backticks inside, so the text cannot close it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

/// One line in which plain pairs of backticks mark code, and nothing else has a meaning.
fn prose(text: &str) -> String {
    let text = inert_line(text);
    if text.contains("``") || text.matches('`').count() % 2 == 1 {
        return escape(&text);
    }
    let parts = text.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { format!("`{part}`") } else { escape(part) }).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            // GitHub finds mentions after rendering, where a backslash is gone and a comment is not.
            '@' => escaped.push_str("@<!---->"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    // Bare addresses would become links.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
