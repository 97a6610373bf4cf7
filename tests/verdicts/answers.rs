//! What an answer counts as: a success, an error, data or nothing.

use std::time::Duration;

use cli_audit::audit::find_calls;
use cli_audit::options::Options;
use cli_audit::terms::Status;

use super::{assert_status, calls, command, declared, keeper, listing, narrowed, prose, script};

#[test]
fn a_list_that_wants_an_index_first_was_not_seen_empty() {
    let advising = |advice| {
        let list =
            format!("ls) [ -f ~/x ] || fail 20 NOT_FOUND 'not found; run tool {advice}'; echo '[1]';;");
        let commands = [command("ls", "List", &[]), command("scan", "Scan", &[]), command("add", "Add", &[])];
        declared(&commands.join(","), &format!("{list} scan|add) echo 1 > ~/x; echo '{{}}';;"))
    };
    assert_status(&advising("scan"), "O5", Status::Unverified);
    assert_status(&advising("add"), "O5", Status::Fail);
}

#[test]
fn what_a_tool_says_to_any_flag_is_no_brief() {
    assert_status(&prose("Usage: tool", "--*) echo 'Try tool help for more.';;"), "D15", Status::Fail);
}

#[test]
fn an_unknown_command_that_is_reported_on_stdout_is_an_error() {
    let cases =
        r#"ring|hush) echo done;; zz*) printf 'Unknown subcommand: %s\n\nUse ring or hush.\n' "$1";;"#;
    let tool = prose(&listing(&["ring  Ring it", "hush  Stop it"]), cases);
    assert_status(&tool, "X9", Status::Fail);
    assert_status(&tool, "E2", Status::Fail);
}

#[test]
fn a_finding_on_stdout_is_data() {
    let cases = r#"*\;*) echo "$1.md:3:1: too long"; exit 1;; [a-z]*) echo done;;"#;
    assert_status(&prose("Usage: tool <word>", cases), "E2", Status::Pass);
}

#[test]
fn a_full_screen_program_has_no_error_on_a_terminal() {
    let tool = prose("Usage: tool", "'') [ -t 0 ] || no 'inappropriate ioctl for device'; read -r key;;");
    assert_status(&tool, "E7", Status::Unverified);
}

#[test]
fn a_report_that_denies_success_is_no_working_call() {
    let tool = declared(&command("bake", "Bake", &[]), r#"bake) echo '{"ok":false,"steps":[]}'; exit 1;;"#);
    assert_eq!(calls(&tool), ["-"]);
}

#[test]
fn a_missing_step_is_not_blamed_on_the_id() {
    let commands = [command("show", "Show one", &["--id"]), command("bake", "Bake it", &[])];
    let advising = |advice| {
        keeper(&commands, &format!("'show --id '*) fail 20 NOT_FOUND 'not found; run tool {advice}';;"))
    };
    assert_status(&advising("list"), "C5", Status::Fail);
    assert_status(&advising("bake"), "C5", Status::Unverified);
}

#[test]
fn a_version_may_stand_on_a_line_of_the_help() {
    assert_status(&prose("Usage: tool\nVersion: 1.3-r106", "'') echo done;;"), "D10", Status::Pass);
    assert_status(&prose("Usage: tool", "--version) echo 'tool 2';;"), "D10", Status::Pass);
    assert_status(&prose("Usage: tool", "'') echo done;;"), "D10", Status::Fail);
}

#[test]
fn a_list_that_prints_words_with_and_without_records_keeps_the_rule_open() {
    let tool = prose(
        &listing(&["list    List all", "search  Search them"]),
        "list) echo '[]';; search) echo none;;",
    );
    assert_status(&tool, "O5", Status::Unverified);
}

#[test]
fn usage_that_comes_with_a_refusal_of_help_need_not_exit_0() {
    let tool = |complaint| {
        script(&format!(
            r#"[ "$1" ] || {{ echo done; exit; }}; {complaint}; echo 'Usage: tool [-v]'; exit 1"#
        ))
    };
    assert_status(&tool("echo 'Unknown option ignored'"), "X1", Status::Pass);
    assert_status(&tool("echo 'tool: illegal option' >&2"), "X1", Status::Pass);
    assert_status(&tool(":"), "X1", Status::Fail);
}

#[test]
fn an_id_that_is_guessed_from_prose_blames_no_command() {
    let cases = r#"'add '[a-z]*) echo "$2" > "$store"; echo 'Made it with id 0 spare';;
'show '*) grep -qsx -- "$2" "$store" || no 'stat error'; echo found;;"#;
    assert_status(
        &prose(&listing(&["add <name>   Add one", "show <name>  Show one"]), cases),
        "C5",
        Status::Unverified,
    );
}

#[test]
fn a_logged_error_with_no_output_is_reported_and_a_schema_of_errors_is_not() {
    let answering = |answer| declared(&command("bake", "Bake", &[]), &format!("bake) {answer};;"));
    assert_status(&answering("echo '2031/01/15 10:00:00 [ERROR] no oven' >&2"), "X9", Status::Fail);
    assert_status(&answering("echo '{}'; printf 'logger:\\n  error: [Function]\\n' >&2"), "X9", Status::Pass);
    assert_status(&answering(r##"echo '{"error":{"$ref":"#/failure"}}'"##), "X9", Status::Pass);
}

#[test]
fn a_comment_in_a_document_is_no_log_line() {
    assert_status(
        &prose("Usage: tool", r"'') printf '# Warning: keys are left out\nsize = 1\n';;"),
        "C2",
        Status::Unverified,
    );
}

#[test]
fn a_call_that_only_prints_the_usage_has_accepted_nothing() {
    let tool = prose("Usage: tool <word>", "''|[a-z]*) echo 'Usage of tool:';;");
    assert_status(&tool, "G8", Status::Unverified);
}

#[test]
fn a_refusal_or_a_silence_with_exit_0_is_no_working_call() {
    assert_eq!(
        calls(&prose("Usage: tool", "'') echo '[X] Session ID required'; echo '  Use list';;")),
        ["-"]
    );
    assert_eq!(calls(&prose("Usage: tool <file>", r#"[a-z]*) [ ! -f "$1" ] || no 'no lock';;"#)), ["-"]);
}

#[test]
fn a_panic_is_no_usage_error() {
    let tool = prose(
        "Usage: tool",
        r"'') echo done;; --zz*) printf 'panic: no\n\ngoroutine 1 [running]:\n' >&2; exit 2;;",
    );
    assert_status(&tool, "X2", Status::Fail);
}

#[test]
fn the_coverage_quotes_the_cause_below_a_label() {
    let report = narrowed(
        &prose("Usage: tool", r"'') printf 'Error: \n   0: the oven is cold\n' >&2; exit 1;;"),
        &["O1"],
    );
    assert!(report.coverage.not_exercised[0].reason.ends_with("the oven is cold"));
}

#[test]
fn a_crash_that_needs_a_record_is_not_avoided() {
    let cases = r#"stats) [ ! -f "$store" ] || { echo 'Traceback (most recent call last):' >&2; exit 1; }; echo '{}';;"#;
    assert_status(&keeper(&[command("stats", "Count", &[])], cases), "E1", Status::Fail);
}

#[test]
fn commands_that_hang_take_no_time_from_one_that_is_slow() {
    let mut rows = Vec::from_iter(["one", "two", "three", "four"].map(|name| format!("add-{name}  Add one")));
    rows.push("stats  Count".to_owned());
    let help = listing(&Vec::from_iter(rows.iter().map(String::as_str)));
    let tool = prose(&help, "add-*) exec sleep 60;; stats) sleep 1; echo 1;;");
    let options = Options { timeout: Some(Duration::from_secs(3)), ..tool.options() };
    assert_eq!(find_calls(&options).unwrap().commands[4].call, Some(Vec::new()));
}
