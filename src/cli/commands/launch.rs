//! What the commands that start a target share: the engine's options, progress, and their output file.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::args::{CatalogueArgs, LaunchArgs, ProbeArgs};
use crate::cli::console::Console;
use crate::error::{Error, ErrorKind, Result};
use crate::files;
use crate::options::Options;
use crate::run::{self, Containment};

impl LaunchArgs {
    pub fn options(self, target: Vec<String>, console: &Console) -> Options {
        Options {
            target,
            project_root: self.project_root,
            jobs: self.jobs.map(usize::from),
            timeout: self.timeout,
            containment: Containment { env: self.env, network: self.network, no_sandbox: self.no_sandbox },
            // Outside the sandbox, a probe that writes would break the promise of a dry run.
            yes: console.flags.yes && !console.flags.dry_run,
            sanitize: console.flags.sanitize,
            ..Options::default()
        }
    }
}

impl ProbeArgs {
    pub fn options(self, catalogue: Option<CatalogueArgs>, console: &Console) -> Options {
        let (spec, rules_dir) =
            catalogue.map(|catalogue| (catalogue.spec, catalogue.rules_dir)).unwrap_or_default();
        Options { config: self.config, spec, rules_dir, ..self.launch.options(self.target, console) }
    }
}

/// Runs a job of the engine, which Ctrl-C ends cleanly and a terminal shows the progress of.
pub fn launch<T>(job: fn(&Options) -> Result<T>, mut options: Options, console: &Console) -> Result<T> {
    run::end_on_signals().map_err(|cause| {
        let message = format!("cannot watch for Ctrl-C: {cause}");
        Error::new(ErrorKind::General, "IO_ERROR", message, "Check the limits on open files and threads.")
    })?;
    if console.flags.quiet || !std::io::stderr().is_terminal() {
        return job(&options);
    }
    let style = ProgressStyle::with_template("[{bar:30}] {msg}");
    let bar =
        ProgressBar::no_length().with_style(style.expect("the template is valid").progress_chars("=> "));
    let shown = bar.clone();
    options.progress = Some(Arc::new(move |stage, done, total| {
        shown.update(|state| {
            // A stage of unknown size has a total of 0, which would draw a full bar.
            state.set_len(total.max(1) as u64);
            state.set_pos(done as u64);
        });
        shown.set_message(if total == 0 { stage.to_owned() } else { format!("{stage}: {done}/{total}") });
    }));
    let outcome = job(&options);
    bar.finish_and_clear();
    outcome
}

/// The error that follows a result on stdout, when that result must stop a pipeline.
pub fn gate_failed(message: impl Into<String>, suggestion: impl Into<String>) -> Error {
    Error::new(ErrorKind::Conflict, "GATE_FAILED", message, suggestion)
}

/// The file that `init` or `snapshot` writes, which replaces another only with `--yes`.
pub struct Destination<'a> {
    path: &'a Path,
    console: &'a Console<'a>,
    pub exists: bool,
}

impl<'a> Destination<'a> {
    /// Refuses now what would be refused after the work.
    pub fn claim(path: &'a Path, console: &'a Console) -> Result<Self> {
        let exists = files::is_occupied(path)?;
        if exists && !console.flags.yes && !console.flags.dry_run {
            return Err(Error::new(
                ErrorKind::Usage,
                "CONFIRMATION_REQUIRED",
                format!("{} already exists, and is replaced only with --yes", path.display()),
                "Add --yes to replace it, or name another file with --output.",
            ));
        }
        Ok(Self { path, console, exists })
    }

    pub fn write(&self, content: &str) -> Result<()> {
        match (self.console.flags.dry_run, self.console.flags.yes) {
            (true, _) => Ok(()),
            (false, true) => files::write_atomically(self.path, content),
            // A file may have appeared while the target was probed.
            (false, false) => files::write_new(self.path, content),
        }
    }

    /// What was done to the file, as the start of a sentence.
    pub fn deed(&self) -> String {
        let verb = match (self.console.flags.dry_run, self.exists) {
            (true, true) => "Would replace",
            (true, false) => "Would write",
            (false, true) => "Replaced",
            (false, false) => "Wrote",
        };
        format!("{verb} {}", self.path.display())
    }
}
