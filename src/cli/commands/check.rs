//! `check` and `discover`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::launch::{gate_failed, launch};
use crate::audit;
use crate::cli::args::{CheckArgs, DiscoverArgs, ReportArgs};
use crate::cli::console::Console;
use crate::cli::usage;
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::options::{Options, Selection};
use crate::render::human::{self, HumanOptions};
use crate::render::{BREAK_FIX, Context, Format, github};
use crate::report::Report;

pub fn check(args: CheckArgs, console: &Console) -> Result<()> {
    let options = Options {
        require: args.require,
        baseline: args.baseline,
        depth: args.depth,
        selection: Selection {
            layers: args.filter.layer,
            priorities: args.filter.priority,
            dimensions: args.filter.dimension,
            rules: args.rule,
            commands: args.command,
        },
        ..args.probe.options(Some(args.catalogue), console)
    };
    let report_files = claim_report_files(args.reports)?;
    if console.flags.dry_run {
        return plan(options, console);
    }

    let audit = launch(audit::run, options, console)?;
    let report = &audit.report;
    let on_github = std::env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true");
    if on_github || !report_files.is_empty() {
        let found = Context::find(report, audit.project_root.as_deref(), &audit.target.argv);
        let context = Context { reasons: audit.reasons, ..found };
        for (format, path) in &report_files {
            files::write_atomically(path, format.render(report, &context))?;
        }
        if on_github {
            tell_github(report, &context, console);
        }
    }
    console.respond(report, || human::report(report, &HumanOptions { verbose: args.verbose }))?;
    match (report.gate.passed, console.flags.human && console.flags.fields.is_empty()) {
        (true, _) => Ok(()),
        // The report has just ended on the verdict. Only a reader who may not see it is told again.
        (false, true) if io::stdout().is_terminal() && io::stderr().is_terminal() => Err(gate_failed("", "")),
        (false, true) => Err(gate_failed("the gate does not hold", "")),
        (false, false) => Err(gate_failed(&report.gate.reason, first_step(report))),
    }
}

pub fn discover(args: DiscoverArgs, console: &Console) -> Result<()> {
    let find = if args.try_calls && !console.flags.dry_run { audit::find_calls } else { audit::discover };
    let discovery = launch(find, args.probe.options(None, console), console)?;
    console.respond(&discovery, || human::discovery(&discovery))
}

/// Lists the probes of an audit, in place of running it.
pub fn plan(options: Options, console: &Console) -> Result<()> {
    let plan = launch(audit::plan, options, console)?;
    console.respond(&plan, || human::plan(&plan))
}

/// The report files that were asked for. One that may not be written is refused before the audit.
fn claim_report_files(args: ReportArgs) -> Result<Vec<(Format, PathBuf)>> {
    let badge = args.badge.as_deref().map_or(Ok(Format::BadgeSvg), badge_format)?;
    let asked = [
        (Format::Sarif, args.sarif),
        (Format::Junit, args.junit),
        (Format::Markdown, args.markdown),
        (badge, args.badge),
    ];

    let mut claimed: Vec<(Format, PathBuf)> = Vec::new();
    for (format, path) in asked.into_iter().filter_map(|(format, path)| Some((format, path?))) {
        if path == Path::new("-") || path.starts_with("/dev") && !path.starts_with("/dev/shm") {
            let message = format!("a report cannot be written to {}", path.display());
            return Err(usage::error("INVALID_VALUE", message, "Name a file. stdout holds the JSON report."));
        }
        if claimed.iter().any(|(_, other)| files::resolve(other) == files::resolve(&path)) {
            let message = format!("two reports would both be written to {}", path.display());
            return Err(usage::error("INVALID_USAGE", message, "Give each report a file of its own."));
        }
        if files::is_occupied(&path)? && !holds_report(&path, format)? {
            let message =
                format!("{} is not an earlier report of this kind, and is left alone", path.display());
            return Err(usage::error(
                "NOT_A_REPORT",
                message,
                "Name another file, or remove this one first.",
            ));
        }
        claimed.push((format, path));
    }
    Ok(claimed)
}

fn badge_format(path: &Path) -> Result<Format> {
    match path.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("json") => Ok(Format::BadgeJson),
        Some("svg") | None => Ok(Format::BadgeSvg),
        Some(other) => Err(usage::error(
            "INVALID_VALUE",
            format!("a badge cannot be written as .{other}"),
            "End its name in .svg for a picture, or in .json for shields.io.",
        )),
    }
}

/// An empty file counts, because scripts make one with `mktemp` and it has nothing to lose.
fn holds_report(path: &Path, format: Format) -> Result<bool> {
    match files::read_text(path) {
        Ok(text) => Ok(text.is_empty() || format.recognises(&text)),
        Err(not_text) if not_text.kind == ErrorKind::Usage => Ok(false),
        Err(error) => Err(error),
    }
}

fn tell_github(report: &Report, context: &Context, console: &Console) {
    console.log(&github::annotations(report, context));
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else { return };
    let summary = std::fs::File::options().create(true).append(true).open(&path);
    // The verdict stands without its summary.
    if let Err(cause) = summary.and_then(|mut file| file.write_all(github::summary(report).as_bytes())) {
        console.warn(&Error::file("write", path.as_ref(), &cause).message);
    }
}

/// What to do first about a closed gate.
fn first_step(report: &Report) -> String {
    let blocking = &report.gate.blocking;
    let step = report.next_steps.iter().find(|step| step.rules.iter().any(|id| blocking.contains(id)));
    match (report.baseline.as_ref().and_then(|changes| changes.new_failures.first()), step) {
        (Some(failure), _) => {
            format!("Fix what is new since the baseline: `cli-audit rules {}` says how.", failure.rule)
        }
        (None, Some(step)) => format!("Start here: {}", step.fix),
        (None, None) if blocking.is_empty() => BREAK_FIX.to_owned(),
        (None, None) => "The report says, for each unverified rule, what would settle it.".to_owned(),
    }
}
