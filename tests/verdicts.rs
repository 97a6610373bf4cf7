//! Verdicts on small tools that behave as real ones do.

mod common;

use std::process::Command;

use cli_audit::options::{Options, Selection};
use cli_audit::report::{Report, RuleResult};
use cli_audit::terms::{Depth, Status};
use common::{Tool, audit, notes, script};

/// What the scripts below share: `fail STATUS CODE MESSAGE`, and a store of one record a line.
const PRELUDE: &str = r#"
fail() { printf '{"error":true,"code":"%s","message":"%s"}\n' "$2" "$3" >&2; exit "$1"; }
store=$HOME/records
list() { printf '['; [ -f "$store" ] && sed 's/.*/{"id":"&"}/' "$store" | paste -sd, - | tr -d '\n'; echo ']'; }
"#;

fn tool(body: &str) -> Tool {
    script(&format!("{PRELUDE}{body}"))
}

fn narrowed(tool: &Tool, rules: &[&str]) -> Report {
    let rules = rules.iter().map(|id| id.to_string()).collect();
    audit(&Options { selection: Selection { rules, ..Selection::default() }, ..tool.options() })
}

fn verdict(tool: &Tool, id: &str) -> RuleResult {
    narrowed(tool, &[id]).rule(id).unwrap().clone()
}

#[track_caller]
fn assert_status(tool: &Tool, id: &str, status: Status) {
    let rule = verdict(tool, id);
    assert_eq!(rule.status, status, "{id}: {} {:?}", rule.detail, rule.evidence);
}

fn with_modes(guard: &str) -> Tool {
    tool(&format!(
        r#"case "$1" in
--help) printf 'Usage: tool [options]\n\nOptions:\n  --add <name>     add a trip\n  --delete <name>  delete a trip\n  --yes            confirm\n';;
'') list;;
--add) echo "$2" >> "$store"; echo "{{\"id\":\"$2\"}}";;
--delete) {guard}; grep -qxF "$2" "$store" || fail 20 NOT_FOUND 'no such trip'; : > "$store"; echo '{{}}';;
*) fail 2 USAGE 'unknown option';;
esac"#
    ))
}

#[test]
fn a_flag_that_deletes_needs_a_confirmation_as_a_command_does() {
    assert_eq!(verdict(&with_modes(":"), "S1").evidence[0].argv[0], "--delete");
    assert_status(
        &with_modes(r#"[ "$3" = --yes ] || fail 30 CONFIRMATION_REQUIRED 'add --yes'"#),
        "S1",
        Status::Pass,
    );
}

#[test]
fn a_command_that_destroys_only_by_overwriting_may_write_a_new_file() {
    let tool = tool(
        r#"case "$1" in
--help) echo '{"commands":[{"name":"export","destructive":true,"parameters":[{"name":"--output","type":"path","required":true}]}]}';;
export) [ "$2" = --output ] || fail 2 USAGE 'missing --output'
  [ -e "$3" ] && [ "$4" != --yes ] && fail 30 CONFIRMATION_REQUIRED 'add --yes'; echo data > "$3"; echo '{}';;
*) fail 2 USAGE 'unknown command';;
esac"#,
    );
    assert_status(&tool, "S1", Status::Pass);
}

#[test]
fn an_empty_store_that_any_call_sets_up_is_no_change() {
    let tool = tool(
        r#"[ -f "$HOME/db.json" ] || echo '{"items":[],"next":1}' > "$HOME/db.json"
case "$*" in
--help) printf 'Usage: tool COMMAND\n\nCommands:\n  add <name>  Add one\n  list        List all\n';;
*--dry-run) echo '{}';;
'add '[a-z]*) echo "$2" >> "$store"; echo "{\"id\":\"$2\"}";;
list) list;;
*) fail 2 USAGE 'unknown command';;
esac"#,
    );
    assert_status(&tool, "S3", Status::Skip);
}

#[test]
fn a_filter_that_echoes_json_does_not_print_json() {
    let tool = script(r#"[ "$1" = --help ] && { echo 'Usage: tool [FILE]...'; exit; }; exec cat "$@""#);
    assert_status(&tool, "O1", Status::Fail);
    assert_status(&tool, "C6", Status::Skip);
}

#[test]
fn a_value_that_gets_as_far_as_the_network_was_not_refused() {
    let tool = script(
        r#"[ "$1" = --help ] && { echo 'Usage: tool <query>'; exit; }; echo "network error for $1" >&2; exit 1"#,
    );
    assert_status(&tool, "G2", Status::Unverified);
    assert_status(&tool, "E1", Status::Unverified);
}

#[test]
fn not_found_does_not_pose_as_a_guard() {
    let tool = tool(
        r#"case "$1" in
--help) printf 'Usage: tool COMMAND\n\nCommands:\n  list       List all\n  show <id>  Show one\n';;
list) echo '[{"id":"one"}]';;
show) [ "$2" = one ] || fail 20 NOT_FOUND 'no such record'; echo '{"id":"one"}';;
*) fail 2 USAGE 'unknown command';;
esac"#,
    );
    assert_status(&tool, "G8", Status::Unverified);
    assert_status(&tool, "X6", Status::Pass);
}

#[test]
fn a_call_is_learned_from_what_its_errors_say() {
    let tool = tool(
        r#"case "$*" in
--help) echo '{"commands":[{"name":"book","description":"Book a seat"}]}';;
'book --seat B12 --class first') [ -f .git/HEAD ] || fail 1 NO_REPO 'not a git repository'; echo '{}';;
'book --seat B12 --class '*) fail 2 INVALID "--class must be one of: first, second";;
'book --seat B12') fail 2 MISSING 'missing required flag --class';;
'book --seat '*) fail 2 INVALID "bad seat $3, e.g. B12";;
book) fail 2 MISSING 'missing required flag --seat';;
*) fail 2 USAGE 'unknown command';;
esac"#,
    );
    let found = cli_audit::audit::find_calls(&tool.options()).unwrap();
    assert_eq!(found.commands[0].call.as_ref().unwrap().join(" "), "--seat B12 --class first");
    assert_status(&tool, "D4", Status::Fail);
}

#[test]
fn a_tool_may_take_its_global_flags_only_before_the_command() {
    let tool = tool(
        r#"case "$*" in
--help) printf 'Usage: tool COMMAND\n\nCommands:\n  list   List all\n  stats  Count them\n';;
list|stats|'--agent list'|'--agent stats') list;;
'--human list'|'--human stats') echo nothing;;
*) fail 2 USAGE 'unknown option';;
esac"#,
    );
    assert_status(&tool, "D16", Status::Pass);
}

#[test]
fn a_command_without_a_working_call_prevents_a_skip() {
    let tool = tool(
        r#"case "$*" in
--help) printf 'Usage: tool COMMAND\n\nCommands:\n  ping  Answer\n  sync  Do the work\n';;
ping) echo '{}';;
sync) fail 1 BROKEN 'it did not work';;
*) fail 2 USAGE 'unknown command';;
esac"#,
    );
    let rule = verdict(&tool, "X7");
    assert_eq!(rule.status, Status::Unverified);
    assert!(rule.detail.contains("[commands.\"sync\"]"), "{}", rule.detail);
}

#[test]
fn the_line_in_the_evidence_repeats_the_fault_with_an_id_that_the_tool_draws() {
    let tool = tool(
        r#"case "$1" in
--help) printf 'Usage: tool COMMAND\n\nCommands:\n  add <title>  Add one\n  show <id>    Show one\n';;
add) echo "id$$x" > "$store"; echo "{\"id\":\"id$$x\"}";;
show) grep -qxF "$2" "$store" || fail 20 NOT_FOUND 'no such record'; echo 'found it';;
*) fail 2 USAGE 'unknown command';;
esac"#,
    );
    let evidence = verdict(&tool, "O1").evidence.remove(0);
    assert_eq!(evidence.argv, ["show", "$id1"]);
    let temporary = tool.root().display().to_string();
    let repeated =
        Command::new("sh").args(["-c", &evidence.reproduce]).env("TMPDIR", temporary).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&repeated.stdout), "found it\n", "{}", evidence.reproduce);
}

#[test]
fn one_rule_on_one_command_runs_only_what_it_needs() {
    let selection =
        Selection { rules: vec!["G1".into()], commands: vec!["note list".into()], ..Selection::default() };
    let report = audit(&Options { selection, ..notes(&[]).options() });
    assert!(report.gate.passed && report.run.probes <= 8, "{} probes", report.run.probes);
}

#[test]
fn a_quick_audit_finds_a_fault_with_few_probes_and_awards_no_level() {
    let quick = |faults| audit(&Options { depth: Some(Depth::Quick), ..notes(faults).options() });
    let clean = quick(&[]);
    assert!(clean.gate.passed && clean.certification.level.is_none());
    assert!(
        clean.run.probes < 80 && clean.summary.passed > 80,
        "{:?} in {} probes",
        clean.summary,
        clean.run.probes
    );
    assert_eq!(quick(&["refusal-still-deletes"]).gate.blocking, ["S1"]);
}
