use std::process::Stdio;

use serde_json::json;

use crate::workspace::{Workspace, assert_holds, column};

const STORE: &str = "../../.local/share/cli-audit/issues";

#[test]
fn an_issue_is_stored_listed_and_moved_through_its_statuses() {
    let workspace = Workspace::new();
    let issue = workspace.call("issue create --type bad-output --message wrong --exit-code 30").result();
    assert_eq!((&issue["status"], &issue["context"]["exit_code"]), (&json!("open"), &json!(30)));
    assert_eq!(workspace.call("issue show 1").result(), issue);
    assert_eq!(workspace.call("issue list").result(), json!([issue]));

    workspace.call("issue create --type bug --message other").result();
    assert_eq!(workspace.call("issue transition 1 --status in-progress").result()["status"], "in-progress");
    assert_eq!(workspace.call("issue close 2").result()["status"], "closed");
    assert_eq!(column(&workspace.call("issue list --status in-progress").result(), "id"), ["1"]);
    assert_eq!(column(&workspace.call("issue list --type bug").result(), "id"), ["2"]);
}

#[test]
fn what_is_absent_exits_20_and_a_message_that_is_empty_or_too_long_is_refused() {
    let workspace = Workspace::new();
    for line in ["issue show 7", "issue close ../x", "issue transition nothing --status open"] {
        workspace.call(line).refusal(20, "ISSUE_NOT_FOUND");
    }
    workspace.call("issue create --type bug --message-file absent").refusal(20, "FILE_NOT_FOUND");
    workspace.call("issue create --type bug --message-file .").refusal(2, "NOT_A_FILE");
    workspace.call("issue create --type bug --message-file /dev/zero").refusal(2, "FILE_TOO_LARGE");
    workspace.write("long", &"a".repeat(2 << 20));
    workspace.call("issue create --type bug --message-file long").refusal(2, "MESSAGE_TOO_LONG");
    workspace.call("issue create --type bug --message ' '").refusal(2, "MISSING_VALUE");
}

#[test]
fn a_dry_run_answers_and_stores_nothing() {
    let workspace = Workspace::new();
    assert_eq!(workspace.call("issue create --type bug --message one --dry-run").result()["dry_run"], true);
    assert!(!workspace.home().join(".local").exists());
    workspace.call("issue create --type bug --message one").result();
    assert_eq!(workspace.call("issue close 1 --dry-run").result()["status"], "closed");
    assert_eq!(workspace.call("issue show 1").result()["status"], "open");
}

#[test]
fn writers_at_once_each_get_an_issue_of_their_own() {
    let workspace = Workspace::new();
    let messages: Vec<_> = ('a'..='p').map(String::from).collect();
    let start = |message: &String| {
        workspace
            .command(["issue", "create", "--type", "bug", "--message", message])
            .stdout(Stdio::null())
            .spawn()
    };
    for writer in messages.iter().map(start).collect::<Vec<_>>() {
        assert!(writer.unwrap().wait().unwrap().success());
    }
    let mut stored = column(&workspace.call("issue list").result(), "message");
    stored.sort();
    assert_eq!(stored, messages);
}

#[test]
fn neither_a_killed_writers_draft_nor_a_damaged_file_hides_the_other_issues() {
    let workspace = Workspace::new();
    workspace.write(&format!("{STORE}/.tmpAbC123"), "{\"id\": \"1\", \"ty");
    workspace.write(&format!("{STORE}/1.json"), "{");
    assert_eq!(workspace.call("issue create --type bug --message one").result()["id"], "2");

    let listed = workspace.call("issue list");
    assert_eq!(column(&listed.json(0)["result"], "id"), ["2"]);
    assert_holds(&listed.stderr, "1.json is damaged");
    assert_eq!(workspace.call("issue list --quiet").stderr, "");
    workspace.call("issue close 1").refusal(1, "DAMAGED_ISSUE");
    assert_eq!(workspace.read(&format!("{STORE}/1.json")), "{");
}
