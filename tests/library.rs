//! `assert_level`, as a maintainer's own test calls it.

mod common;

use std::panic::catch_unwind;
use std::path::Path;

use cli_audit::{Level, assert_level};
use common::notes;

fn panic_message(program: &Path, level: Level) -> String {
    *catch_unwind(|| assert_level(program, level)).expect_err("it should panic").downcast().unwrap()
}

#[test]
fn a_tool_passes_at_its_own_level_and_not_above_it() {
    let tool = notes(&[]);
    assert_level(tool.path(), Level::AgentNative);

    std::fs::remove_file(tool.root().join("CHANGELOG.md")).unwrap();
    assert_level(tool.path(), Level::AgentReady);
    assert!(panic_message(&tool.path(), Level::AgentNative).contains("fail[M3]"));
}

#[test]
fn a_miss_panics_with_the_readable_report() {
    let message = panic_message(&notes(&["unknown-flag-ignored"]).path(), Level::AgentFriendly);
    for part in ["no level", "To reach Agent-Friendly", "run: ", "expected: ", "fix: ", "gate failed: "] {
        assert!(message.contains(part), "{part:?} is not in:{message}");
    }
    assert!(!message.contains('\u{1b}'), "{message:?}");
}

#[test]
fn an_absent_program_panics_with_its_path() {
    let folder = tempfile::tempdir().unwrap();
    let message = panic_message(&folder.path().join("absent-tool"), Level::None);
    assert!(message.contains("absent-tool"), "{message}");
}
