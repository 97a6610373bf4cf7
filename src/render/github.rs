//! What GitHub Actions shows on a run's page: annotations and the job summary.

use super::causes::{self, Agenda, Cause};
use super::escape::{cut, inert_line};
use super::{AUDITOR, Context, markdown, wording};
use crate::report::Report;

/// A step shows ten errors. The verdict takes one, and the runner's line about the exit status another.
const CAUSE_LIMIT: usize = 8;
const MESSAGE_LIMIT: usize = 4096;
/// The runner drops a step's summary above 1 MiB. Half leaves room for what else the step writes.
const SUMMARY_LIMIT: usize = 512 * 1024;

/// Workflow commands, a line each: the verdict, then an error for each cause that closed the gate.
pub fn annotations(report: &Report, context: &Context) -> String {
    let title = format!("{AUDITOR}: {}: {}", wording::subject(report), wording::level(report));
    let mut verdict = format!("The {}: {}", wording::gate(report), inert_line(&report.gate.reason));
    verdict.extend(wording::distance(report).map(|distance| format!("\n{distance}.")));
    let verdict =
        command(if report.gate.passed { "notice" } else { "error" }, &[("title", &title)], &verdict);

    let agenda = Agenda::of(report);
    let open = agenda.urgent.iter().chain(&agenda.later);
    let closing = open.filter(|cause| cause.rules().any(|rule| causes::closes_gate(report, rule)));
    let breaks =
        wording::plain_breaks(report).map(|text| command("error", &[("title", wording::BREAK_NAME)], &text));
    let errors = breaks.into_iter().chain(closing.map(|cause| annotation(report, cause, context)));
    verdict + &errors.take(CAUSE_LIMIT).collect::<String>()
}

/// The Markdown report, short enough for `GITHUB_STEP_SUMMARY`.
pub fn summary(report: &Report) -> String {
    let mut summary = String::new();
    for block in markdown::blocks(report) {
        if summary.len() + block.len() > SUMMARY_LIMIT {
            return summary + "The rest is too long for this page. The JSON report has all of it.\n\n";
        }
        summary += &block;
        summary += "\n\n";
    }
    summary
}

fn annotation(report: &Report, cause: &Cause, context: &Context) -> String {
    let title = format!("{}: {}", cause.rule.id, cause.rule.name);
    let mut message = wording::plain(cause.rule, causes::witness(report, cause.rule), cause.fix);
    if !cause.followers.is_empty() {
        message += &format!("\nAlso: {}", inert_line(&wording::ids(cause.followers.iter().copied())));
    }
    // The project may lie below the repository's root. The runner makes an absolute path relative to that.
    let file = context.file_for(cause.rule).map(|file| context.root.join(file).display().to_string());
    match file {
        Some(file) => command("error", &[("title", &title), ("file", &file), ("line", "1")], &message),
        None => command("error", &[("title", &title)], &message),
    }
}

fn command(level: &str, properties: &[(&str, &str)], message: &str) -> String {
    let escape = |text: &str| cut(text, MESSAGE_LIMIT).replace('%', "%25").replace('\n', "%0A");
    let properties = properties.iter().map(|(name, value)| {
        format!("{name}={}", escape(&inert_line(value)).replace(':', "%3A").replace(',', "%2C"))
    });
    format!("::{level} {}::{}\n", properties.collect::<Vec<_>>().join(","), escape(message))
}
