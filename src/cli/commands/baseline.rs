//! `snapshot` and `diff`.

use anstyle::AnsiColor;
use schemars::JsonSchema;
use serde::Serialize;

use super::launch::{Destination, gate_failed, launch};
use crate::audit;
use crate::cli::args::{CatalogueArgs, DiffArgs, ProbeArgs, SnapshotArgs};
use crate::cli::console::{Console, WIDTH, styled};
use crate::error::Result;
use crate::files;
use crate::options::Options;
use crate::render::inert;
use crate::snapshot::{self, Change, Snapshot};
use crate::terms::{Depth, Level};

const NO_CHANGE: &str = "No change since the snapshot in commands, parameters, confirmations, response \
    fields or errors. For how the tool behaves, run `cli-audit check --baseline`.";

/// What `snapshot` did.
#[derive(Serialize, JsonSchema)]
pub struct Recorded {
    file: String,
    /// A file of that name was there before.
    replaced: bool,
    /// Nothing was written, and nothing counted.
    dry_run: bool,
    tool: String,
    commands: Option<usize>,
    /// Counted by rule, command and parameter. `check --baseline` lets these through.
    failures: Option<usize>,
    unverified: Option<usize>,
}

/// What changed since a snapshot.
#[derive(Serialize, JsonSchema)]
pub struct Comparison {
    tool: String,
    /// The tool's version in the snapshot.
    old_version: Option<String>,
    new_version: Option<String>,
    /// Some change breaks callers.
    breaking: bool,
    changes: Vec<Change>,
}

pub fn snapshot(args: SnapshotArgs, console: &Console) -> Result<()> {
    let destination = Destination::claim(&args.output, console)?;
    let options = recording(args.probe, args.catalogue, console);
    let (tool, snapshot) = if console.flags.dry_run {
        (launch(audit::plan, options, console)?.tool, None)
    } else {
        let snapshot = launch(audit::run, options, console)?.snapshot;
        destination.write(&files::json_text(&snapshot))?;
        (snapshot.tool.clone(), Some(snapshot))
    };
    let count = |part: fn(&Snapshot) -> usize| snapshot.as_ref().map(part);
    let recorded = Recorded {
        file: args.output.display().to_string(),
        replaced: destination.exists,
        dry_run: console.flags.dry_run,
        tool,
        // The root has an entry beside its commands, and is the one command of a tool that has none.
        commands: count(|snapshot| snapshot.commands.keys().filter(|name| !name.is_empty()).count().max(1)),
        failures: count(|snapshot| snapshot.failures.len()),
        unverified: count(|snapshot| snapshot.unverified.len()),
    };
    console.respond(&recorded, || {
        let counts = recorded.commands.zip(recorded.failures).map(|(commands, failures)| {
            format!(" Commands: {commands}. Failures that `check --baseline` lets through: {failures}.")
        });
        inert(&textwrap::fill(&format!("{}.{}", destination.deed(), counts.unwrap_or_default()), WIDTH))
    })
}

pub fn diff(args: DiffArgs, console: &Console) -> Result<()> {
    let old = Snapshot::load(&args.baseline)?;
    let options = recording(args.probe, args.catalogue, console);
    if console.flags.dry_run {
        return super::check::plan(options, console);
    }
    let new = launch(audit::run, options, console)?.snapshot;
    let changes = snapshot::diff(&old, &new);
    let breaking = changes.iter().filter(|change| change.breaking).count();
    let comparison = Comparison {
        tool: new.tool,
        old_version: old.version,
        new_version: new.version,
        breaking: breaking > 0,
        changes,
    };
    console.respond(&comparison, || listing(&comparison.changes, breaking))?;
    if breaking == 0 {
        return Ok(());
    }
    Err(gate_failed(
        format!("changes since {} that break callers: {breaking}", args.baseline.display()),
        "Restore what callers rely on, or announce the break and record it with `cli-audit snapshot --yes`.",
    ))
}

/// Two snapshots compare only if neither audit stopped early.
fn recording(probe: ProbeArgs, catalogue: CatalogueArgs, console: &Console) -> Options {
    Options {
        depth: Some(Depth::Exhaustive),
        require: Some(Level::None),
        ..probe.options(Some(catalogue), console)
    }
}

fn listing(changes: &[Change], breaking: usize) -> String {
    if changes.is_empty() {
        return textwrap::fill(NO_CHANGE, WIDTH);
    }
    let line = |change: &Change| {
        let place = if change.command.is_empty() { String::new() } else { format!("{}: ", change.command) };
        let text = textwrap::fill(&inert(&(place + &change.detail)), WIDTH - "breaking  ".len());
        let label = if change.breaking {
            styled(AnsiColor::Red, "breaking")
        } else {
            styled(AnsiColor::Green, "harmless")
        };
        // Wrapping can bring the target's `::` to the start of a line.
        format!("{label}  {}\n", inert(&text).replace('\n', "\n          "))
    };
    let lines: String = changes.iter().map(line).collect();
    // Otherwise the error that follows gives the verdict.
    if breaking == 0 { lines + "\nNo change breaks callers." } else { lines }
}
