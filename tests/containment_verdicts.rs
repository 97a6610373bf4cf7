//! What the machine's sandbox can do changes no verdict on a tool that keeps to its home.
#![cfg(target_os = "linux")]

mod common;

use std::process::Command;

use cli_audit::run::Ceiling;
use common::Tool;
use serde_json::Value;

const CLI_AUDIT: &str = env!("CARGO_BIN_EXE_cli-audit");

/// The report without its `run`, and what that said of the sandbox.
fn report(mut command: Command, tool: &Tool) -> (Value, String) {
    let output = command.args(["check", &tool.target(), "--require", "none"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let mut result = serde_json::from_slice::<Value>(&output.stdout).unwrap()["result"].take();
    let sandbox = result["run"].take()["sandbox"].to_string();
    (result, sandbox)
}

#[test]
fn the_verdicts_are_the_same_without_namespaces_and_on_an_old_landlock() {
    let tool = common::notes(&[]);
    let (expected, _) = report(Command::new(CLI_AUDIT), &tool);

    let mut old_kernel = Command::new(CLI_AUDIT);
    old_kernel.env(Ceiling::VARIABLE, "landlock=4,no-namespaces");
    for machine in [old_kernel, common::as_on_a_runner(CLI_AUDIT)] {
        let (seen, sandbox) = report(machine, &tool);
        assert!(sandbox.contains("read-only project"), "{sandbox}");
        assert_eq!(seen, expected, "under {sandbox}");
    }
}
