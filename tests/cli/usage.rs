use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::workspace::{Reply, Workspace, assert_holds, commands};

#[test]
fn a_wrong_call_exits_2_and_says_what_to_type() {
    let workspace = Workspace::new();
    for (line, code, advice) in [
        ("", "MISSING_COMMAND", "check, discover"),
        ("issue", "MISSING_COMMAND", "create, list"),
        ("chek", "UNKNOWN_COMMAND", "Did you mean `check`?"),
        ("chek --help", "UNKNOWN_COMMAND", "Did you mean `check`?"),
        ("issue lst", "UNKNOWN_COMMAND", "Did you mean `list`?"),
        ("--reqire none ./tool", "UNKNOWN_FLAG", "Did you mean `--require`?"),
        ("skills --hunam", "UNKNOWN_FLAG", "Did you mean `--human`?"),
        ("check python3 -m tool", "UNKNOWN_FLAG", "after `--`"),
        ("skills ci-gate extra", "UNEXPECTED_ARGUMENT", "`extra`"),
        ("snapshot ./tool", "MISSING_REQUIRED", "--output"),
        ("issue create --type bug", "MISSING_REQUIRED", "--message"),
        ("check --jobs", "MISSING_VALUE", "--jobs"),
        ("check --jobs 0", "INVALID_VALUE", "1..=1024"),
        ("check --timeout -1", "INVALID_VALUE", "seconds"),
        ("check --timeout NaN", "INVALID_VALUE", "seconds"),
        ("check --timeout 1e300", "INVALID_VALUE", "seconds"),
        ("check --env =x", "INVALID_VALUE", "NAME=VALUE"),
        ("check --require agent-redy", "INVALID_VALUE", "Did you mean `agent-ready`?"),
        ("skills --fields nme", "UNKNOWN_FIELD", "Did you mean `name`?"),
        ("check --fields gate.pased", "UNKNOWN_FIELD", "Did you mean `passed`?"),
    ] {
        assert_holds(&workspace.call(line).refusal(2, code), advice);
    }
}

#[test]
fn every_command_refuses_an_unknown_flag() {
    let workspace = Workspace::new();
    for command in commands() {
        workspace.call(&format!("{} --bogus", command["name"].as_str().unwrap())).refusal(2, "UNKNOWN_FLAG");
    }
}

#[test]
fn with_human_an_error_is_a_message() {
    let reply = Workspace::new().call("skills --bogus --human");
    assert_eq!((reply.status, reply.stdout.as_str()), (2, ""));
    assert!(reply.stderr.starts_with("error[UNKNOWN_FLAG]: unknown flag `--bogus`\nhelp: "), "{reply:?}");
}

#[test]
fn an_argument_that_is_not_utf8_is_a_usage_error() {
    let arguments = [OsStr::new("check"), OsStr::from_bytes(b"a\xffb")];
    Reply::from(Workspace::new().command(arguments).output().unwrap()).refusal(2, "NOT_UTF8");
}
