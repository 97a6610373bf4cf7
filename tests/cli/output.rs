use serde_json::json;

use crate::workspace::{Reply, Workspace, assert_holds};

#[test]
fn global_flags_mean_the_same_before_between_and_after_the_commands_words() {
    let workspace = Workspace::new();
    workspace.call("issue create --type bug --message one").result();
    for flags in
        ["--human", "--agent", "--quiet", "--sanitize", "--no-sanitize", "--fields id", "--dry-run", "--yes"]
    {
        let after = workspace.call(&format!("issue show 1 {flags}"));
        assert_eq!(after.status, 0);
        assert_eq!(workspace.call(&format!("{flags} issue show 1")).stdout, after.stdout);
        assert_eq!(workspace.call(&format!("issue {flags} show 1")).stdout, after.stdout);
    }
}

#[test]
fn of_human_and_agent_the_last_counts() {
    let workspace = Workspace::new();
    assert_eq!(workspace.call("--human issue list --agent").result(), json!([]));
    assert_eq!(workspace.call("--agent issue list --human").stdout, "There are no issues.\n");
}

#[test]
fn fields_pick_from_records_and_add_up() {
    let workspace = Workspace::new();
    workspace.call("issue create --type bug --message one --exit-code 3").result();
    let picked = workspace.call("--fields id issue list --fields status,context.exit_code").result();
    assert_eq!(picked, json!([{"id": "1", "status": "open", "context": {"exit_code": 3}}]));
    assert_eq!(workspace.call("issue list --fields id,type --human").stdout, "- id: 1\n  type: bug\n");
}

#[test]
fn a_reader_that_has_left_causes_no_complaint() {
    let workspace = Workspace::new();
    for line in [&["--help"][..], &["skills", "--human"], &["completions", "bash"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let reply = Reply::from(workspace.command(line).stdout(writer).output().unwrap());
        assert_eq!((reply.status, reply.stderr.as_str()), (0, ""));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_behind_stdout_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let reply = Reply::from(Workspace::new().command(["skills"]).stdout(full).output().unwrap());
    assert_holds(&reply.refusal(1, "IO_ERROR"), "stdout");
}

#[test]
fn stored_text_cannot_act_on_a_terminal_or_a_ci_log() {
    let workspace = Workspace::new();
    workspace.write("note", "\u{1b}[2J ##[error]x\n::error::y");
    for line in ["issue create --type bug --message-file note", "issue show 1 --human", "issue list --human"]
    {
        let shown = workspace.call(line).stdout;
        assert_holds(&shown, "[2J");
        assert!(!shown.contains('\u{1b}') && !shown.contains("##["), "{shown}");
        assert!(shown.lines().all(|line| !line.trim_start().starts_with("::")), "{shown}");
    }
}
