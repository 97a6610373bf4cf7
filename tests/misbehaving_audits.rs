//! Whole audits of targets that misbehave, through the binary.
#![cfg(target_os = "linux")]

mod probing;

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use probing::{fixture, is_running, text, write_program};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

/// A tool that misbehaves in one way, and a `TMPDIR` for its audits alone.
struct Unruly {
    project: TempDir,
    temp: TempDir,
}

impl Unruly {
    fn new(mode: &str) -> Self {
        let (project, temp) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let script = project.path().join("unruly");
        write_program(&script, &fs::read_to_string(fixture("unruly")).unwrap());
        write_program(
            &project.path().join("tool"),
            &format!("#!/bin/sh\nexec '{}' {mode} \"$@\"\n", script.display()),
        );
        Self { project, temp }
    }

    fn audit(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cli-audit"));
        command.args(["check", "./tool"]).current_dir(&self.project).env("TMPDIR", self.temp.path());
        command
    }

    fn is_running(&self) -> bool {
        is_running(self.project.path().join("unruly").to_str().unwrap())
    }

    fn has_scratch_folder(&self) -> bool {
        fs::read_dir(&self.temp).unwrap().next().is_some()
    }

    /// Starts an audit, and sends it `signal` once a probe runs.
    fn interrupt(&self, signal: Signal) -> Output {
        let audit = self.audit().stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until(|| self.is_running());
        kill_process(Pid::from_child(&audit), signal).unwrap();
        audit.wait_with_output().unwrap()
    }
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    assert!((0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(5));
        condition()
    }));
}

#[test]
fn ctrl_c_and_sigterm_end_all_probes_and_remove_the_scratch_folders() {
    for signal in [Signal::INT, Signal::TERM] {
        let tool = Unruly::new("ignore-term");
        let output = tool.interrupt(signal);
        assert_eq!((output.status.signal(), text(&output.stdout)), (Some(signal.as_raw()), String::new()));
        assert!(!tool.is_running() && !tool.has_scratch_folder());
    }
}

#[test]
fn probes_end_even_when_the_auditor_is_killed() {
    let tool = Unruly::new("ignore-term");
    tool.interrupt(Signal::KILL);
    wait_until(|| !tool.is_running());
}

#[test]
fn each_audit_ends_in_a_report_or_an_error_and_leaves_nothing() {
    for mode in ["hang", "stop", "daemon", "invalid-utf8", "deep-json", "schema-ref"] {
        let tool = Unruly::new(mode);
        let output = tool.audit().args(["--timeout", "1"]).output().unwrap();
        let answer = match output.status.code() {
            Some(30) => &output.stdout,
            Some(1) => &output.stderr,
            _ => panic!("{mode}: {output:?}"),
        };
        assert!(serde_json::from_slice::<Value>(answer).unwrap().is_object(), "{mode}");
        assert!(!text(&output.stderr).contains("INTERNAL"), "{mode}: {output:?}");
        assert!(!tool.is_running() && !tool.has_scratch_folder(), "{mode}");
    }
}

#[test]
fn a_targets_text_never_acts() {
    let tool = Unruly::new("escapes");
    for format in ["--agent", "--human"] {
        let output = tool.audit().arg(format).output().unwrap();
        let printed = text(&output.stdout) + &text(&output.stderr);
        assert!(printed.contains("planted"), "the evidence quotes the target");
        assert!(!printed.contains(['\x1b', '\x07']) && !printed.contains("##["), "{printed}");
        assert!(!printed.lines().any(|line| line.trim_start().starts_with("::")), "{printed}");
    }
}
