//! What the integration tests share: tools to audit, laid out in temporary folders.

#![allow(dead_code, reason = "each test file uses a part of this module")]

pub mod table;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use cli_audit::options::Options;
use cli_audit::report::{Report, RuleResult};
use cli_audit::run::Ceiling;
use cli_audit::terms::Status;
use tempfile::TempDir;

/// A program at `bin/NAME` in a project folder of its own, which goes when this is dropped.
pub struct Tool {
    root: TempDir,
    name: &'static str,
}

impl Tool {
    fn new(name: &'static str) -> Self {
        let root = TempDir::new().unwrap();
        fs::create_dir(root.path().join("bin")).unwrap();
        Self { root, name }
    }

    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn path(&self) -> PathBuf {
        self.root().join("bin").join(self.name)
    }

    /// The path, as an argument.
    pub fn target(&self) -> String {
        self.path().to_str().unwrap().to_owned()
    }

    /// One job, because tests already run side by side.
    pub fn options(&self) -> Options {
        Options { target: vec![self.target()], jobs: Some(1), ..Options::default() }
    }

    /// Writes a file of the project, and gives its path.
    pub fn write(&self, file: &str, text: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Replaces the faults and switches of `notes`, as a new release would. Edits to files stay.
    pub fn set_faults(&self, names: &[&str]) {
        for name in names {
            match table::TABLE.faults.get(*name) {
                Some(table::Fault { remove: Some(file), .. }) => {
                    fs::remove_file(self.root().join(file)).unwrap()
                }
                Some(table::Fault { write: Some((file, text)), .. }) => drop(self.write(file, text)),
                _ => assert!(NOTES_SOURCE.contains(&format!("\"{name}\"")), "notes has no switch {name}"),
            }
        }
        self.write("faults", names.join("\n"));
    }
}

/// The path of something under `fixtures/`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

/// The conforming fixture, with these faults and switches on.
pub fn notes(faults: &[&str]) -> Tool {
    let tool = Tool::new("notes");
    let project = ["agent", "AGENTS.md", "CHANGELOG.md"].map(|file| fixture("notes").join(file));
    succeed(Command::new("cp").arg("-R").args(project).arg(tool.root()));
    if fs::hard_link(&*NOTES_PROGRAM, tool.path()).is_err() {
        install(&NOTES_PROGRAM, &tool);
    }
    tool.set_faults(faults);
    tool
}

/// A tool named `tool` that runs this `sh` script.
pub fn script(body: &str) -> Tool {
    let tool = Tool::new("tool");
    let source = tool.write("source", format!("#!/bin/sh\n{body}\n"));
    install(&source, &tool);
    fs::remove_file(source).unwrap();
    tool
}

/// The report of an audit that must not end in an error.
pub fn audit(options: &Options) -> Report {
    cli_audit::audit::run(options).unwrap().report
}

pub fn with_status(report: &Report, status: Status) -> impl Iterator<Item = &RuleResult> {
    report.rules().filter(move |rule| rule.status == status)
}

/// Fails with every problem at once, one a line.
#[track_caller]
pub fn assert_none(problems: Vec<String>) {
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems.join("\n"));
}

/// Copies in a child process. Had we the file open for writing while another test forks, it could
/// not be started: "Text file busy".
fn install(program: &Path, tool: &Tool) {
    succeed(Command::new("install").arg(program).arg(tool.path()));
}

fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Built here as well, because `cargo test --test NAME` builds no example.
static NOTES_PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let (profile, folder) = if cfg!(debug_assertions) { ("dev", "debug") } else { ("release", "release") };
    let build = ["build", "--offline", "--example", "notes", "--profile", profile, "--target-dir"];
    succeed(Command::new(env!("CARGO")).args(build).arg(target).current_dir(env!("CARGO_MANIFEST_DIR")));
    target.join(folder).join("examples/notes")
});

pub static NOTES_SOURCE: LazyLock<String> = LazyLock::new(|| {
    let files = fs::read_dir(fixture("notes/src")).unwrap();
    files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect()
});

/// Starts a program as a GitHub runner would: with no privileges and no user namespaces.
/// Where bubblewrap is missing or cannot run, cli-audit is told to do without namespaces.
pub fn as_on_a_runner(program: impl AsRef<OsStr>) -> Command {
    let bwrap = |program: &OsStr| {
        let mut command = Command::new("bwrap");
        command.args("--dev-bind / / --unshare-user --disable-userns --cap-drop ALL --uid 1000".split(' '));
        command.arg(program);
        command
    };
    if bwrap("true".as_ref()).output().is_ok_and(|output| output.status.success()) {
        return bwrap(program.as_ref());
    }
    let mut command = Command::new(program);
    command.env(Ceiling::VARIABLE, "no-namespaces");
    command
}
