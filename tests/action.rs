//! The action's scripts, run as a GitHub runner runs them: its variables, its files and no privileges.

#![cfg(target_os = "linux")]

mod common;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// Answers in JSON, but ignores a flag that it does not know.
const LAX_TOOL: &str = "#!/bin/sh\necho '{\"result\": []}'\n";
const PROSE_TOOL: &str = "#!/bin/sh\necho 'all is well'\n";
const HOSTILE_TOOL: &str = r#"#!/bin/sh
case $1 in --help) printf '%s\n' '{"commands": [{"name": "<b>`|]]>##[error]x"}, {"name": "list"}]}'; exit ;; esac
printf '::error::forged\n##[error]forged <img src=x> ``` | ]]> \033[2J\a\n' | tee /dev/stderr
exit 1
"#;

struct Runner(TempDir);

struct Step {
    status: Option<i32>,
    log: String,
    outputs: BTreeMap<String, String>,
    summary: String,
}

impl Step {
    fn annotations(&self) -> Vec<&str> {
        self.log.lines().filter(|line| line.trim_start().starts_with("::") || line.contains("##[")).collect()
    }
}

impl Runner {
    fn new() -> Self {
        let runner = Self(TempDir::new().unwrap());
        fs::create_dir(runner.path("temp")).unwrap();
        runner.write("workspace/AGENTS.md", "A project.");
        runner
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn step(&self, script: &str, variables: &[(&str, &str)]) -> Step {
        ["output", "summary"].iter().for_each(|file| self.write(file, ""));
        let output = common::as_on_a_runner(Path::new(ROOT).join("action").join(script))
            .current_dir(self.path("workspace"))
            .envs([("GITHUB_ACTIONS", "true"), ("GITHUB_ACTION_PATH", ROOT)])
            .envs([
                ("RUNNER_OS", "Linux"),
                ("RUNNER_ARCH", "X64"),
                ("CLI_AUDIT", env!("CARGO_BIN_EXE_cli-audit")),
            ])
            .env("GITHUB_SERVER_URL", format!("file://{}", self.path("server").display()))
            .env("GITHUB_OUTPUT", self.path("output"))
            .env("GITHUB_STEP_SUMMARY", self.path("summary"))
            .env("RUNNER_TEMP", self.path("temp"))
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        let read = |name| fs::read_to_string(self.path(name)).unwrap();
        let pair = |line: &str| line.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
        Step {
            status: output.status.code(),
            log: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            outputs: read("output").lines().filter_map(pair).collect(),
            summary: read("summary"),
        }
    }

    fn audit(&self, inputs: &[(&str, &str)]) -> Step {
        self.step("audit.sh", inputs)
    }

    /// Publishes a release as the release workflow does, and returns its archive.
    fn release(&self) -> PathBuf {
        let folder = self.path(concat!("server/owner/repo/releases/download/v", env!("CARGO_PKG_VERSION")));
        let triple = "x86_64-unknown-linux-musl";
        self.write("binary", "released");
        let mut package = Command::new(Path::new(ROOT).join("action/package.sh"));
        package.current_dir(ROOT).arg(self.path("binary")).args([triple, COMMIT]).arg(&folder);
        assert!(package.status().unwrap().success());
        folder.join(format!("cli-audit-{triple}.tar.gz"))
    }

    fn fetch(&self, reference: &str) -> Step {
        self.step("fetch.sh", &[("ACTION_REPOSITORY", "owner/repo"), ("ACTION_REF", reference)])
    }
}

#[test]
fn a_passing_tool_sets_the_outputs_and_the_summary() {
    let (runner, tool) = (Runner::new(), common::notes(&[]));
    let folder = tool.root().to_str().unwrap();
    let step = runner.audit(&[("INPUT_WORKING_DIRECTORY", folder), ("INPUT_TARGET", "bin/notes")]);
    assert_eq!(step.status, Some(0), "{}", step.log);
    assert_eq!([&step.outputs["level"], &step.outputs["gate"]], ["agent-native", "passed"]);
    let report: Value = serde_json::from_str(&fs::read_to_string(&step.outputs["report"]).unwrap()).unwrap();
    for count in ["passed", "failed", "unverified", "skipped", "waived"] {
        assert_eq!(step.outputs[count], report["result"]["summary"][count].to_string());
    }
    assert!(matches!(step.annotations()[..], [only] if only.starts_with("::notice ")), "{}", step.log);
    assert!(step.summary.contains(": Agent-Native (1 command withheld)\n"), "{}", step.summary);
}

#[test]
fn a_failing_tool_fails_the_step_and_says_why_whatever_its_path() {
    let runner = Runner::new();
    runner.write("workspace/it's my \"tool\"", PROSE_TOOL);
    let step = runner
        .audit(&[("INPUT_TARGET", "./it's my \"tool\""), ("INPUT_ARGS", "--human\n--junit 'a $b.xml'")]);
    assert_eq!(step.status, Some(30), "{}", step.log);
    assert_eq!([&step.outputs["level"], &step.outputs["gate"]], ["none", "failed"]);
    let on_the_tool =
        |line: &&str| line.starts_with("::error title=O1") && line.contains("/it's my \"tool\",line=1::");
    assert!(step.annotations().iter().any(on_the_tool), "{}", step.log);
    assert!(step.summary.contains("### To reach Agent-Friendly"));
    assert!(runner.path("workspace/a $b.xml").is_file());
}

#[test]
fn a_baseline_lets_old_failures_through_and_stops_new_ones() {
    let runner = Runner::new();
    runner.write("workspace/tool", LAX_TOOL);
    let mut snapshot = Command::new(env!("CARGO_BIN_EXE_cli-audit"));
    snapshot
        .current_dir(runner.path("workspace"))
        .args(["snapshot", "--output", "old.json", "--", "sh", "./tool"]);
    assert!(snapshot.env_remove("GITHUB_ACTIONS").output().unwrap().status.success());
    let inputs = [("INPUT_TARGET", "sh ./tool"), ("INPUT_BASELINE", "old.json")];

    let unchanged = runner.audit(&inputs);
    assert_eq!(unchanged.status, Some(0), "{}", unchanged.log);
    assert!(unchanged.summary.contains("0 new failures"), "{}", unchanged.summary);

    runner.write("workspace/tool", PROSE_TOOL);
    let worse = runner.audit(&inputs);
    assert_eq!(worse.status, Some(30), "{}", worse.log);
    assert!(worse.summary.contains("- **New:** O1"), "{}", worse.summary);
    assert!(
        worse.log.contains("::error title=O1") && !worse.log.contains("::error title=G1"),
        "{}",
        worse.log
    );
}

#[test]
fn bad_input_gives_one_annotation_that_names_the_cause() {
    let cases = [
        ("INPUT_TARGET", "./absent", 20, "absent"),
        ("INPUT_WORKING_DIRECTORY", "no\n::error::100%", 20, "no%0A::error::100%25"),
        ("INPUT_ARGS", "--junit 'open", 2, "not closed"),
        ("INPUT_REQUIRE", "perfect", 2, "perfect"),
    ];
    for (input, value, status, cause) in cases {
        let step = Runner::new().audit(&[(input, value)]);
        assert_eq!(step.status, Some(status), "{}", step.log);
        assert!(matches!(step.annotations()[..], [only] if only.contains(cause)), "{}", step.log);
        assert!(step.outputs.is_empty() && step.summary.is_empty());
    }
}

#[test]
fn a_target_cannot_issue_workflow_commands() {
    let runner = Runner::new();
    runner.write("workspace/tool", HOSTILE_TOOL);
    let step = runner.audit(&[("INPUT_TARGET", "./tool")]);
    assert!(step.log.contains("forged"), "{}", step.log);
    assert!(step.annotations().iter().all(|line| line.starts_with("::error title=")), "{}", step.log);
    assert!(!step.log.contains("##[") && !(step.log + &step.summary).contains(['\u{1b}', '\u{7}']));
}

#[test]
fn the_released_binary_serves_its_tag_and_its_commit_and_any_other_checkout_is_built() {
    for (reference, ready) in [("v0", true), (COMMIT, true), ("main", false)] {
        let runner = Runner::new();
        runner.release();
        let step = runner.fetch(reference);
        assert_eq!((step.status, &step.outputs["ready"]), (Some(0), &ready.to_string()), "{}", step.log);
        let binary = fs::read_to_string(Path::new(&step.outputs["prefix"]).join("bin/cli-audit"));
        assert_eq!(binary.ok().as_deref(), ready.then_some("released"));
    }
    assert_eq!(Runner::new().fetch("v0").outputs["ready"], "false");
}

#[test]
fn a_download_that_does_not_match_its_checksum_fails_the_step() {
    let runner = Runner::new();
    fs::write(runner.release(), "damaged").unwrap();
    let step = runner.fetch("v0");
    assert!(step.status == Some(1) && step.log.contains("does not match its checksum"), "{}", step.log);
}
