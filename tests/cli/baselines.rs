use serde_json::json;

use crate::workspace::{Workspace, assert_holds, column, notes_project, rule};

const CHECK: &str = "check ./notes --baseline s.json";
const DIFF: &str = "diff ./notes --baseline s.json";

fn recorded() -> Workspace {
    let workspace = notes_project();
    workspace.call("snapshot ./notes --output s.json").result();
    workspace
}

#[test]
fn an_unchanged_tool_passes_its_baseline_and_gives_the_same_snapshot() {
    let workspace = recorded();
    let report = workspace.call(CHECK).result();
    assert_eq!(rule(&report, "G1")["status"], "fail");
    assert_eq!(report["baseline"]["new_failures"], json!([]));
    assert_eq!(workspace.call(DIFF).result()["changes"], json!([]));
    assert_eq!(recorded().read("s.json"), workspace.read("s.json"));
    assert!(!workspace.read("s.json").contains(workspace.home().to_str().unwrap()));
}

#[test]
fn a_baseline_needs_a_level_only_when_one_is_asked_for() {
    recorded().call(&format!("{CHECK} --require agent-friendly")).stopped();
}

#[test]
fn a_known_failure_on_another_command_stops_the_gate() {
    let workspace = recorded();
    workspace.edit("notes", r#"" stats ")"#, r#"" stats "*)"#);
    let report = workspace.call(CHECK).stopped();
    let new_failures = report["baseline"]["new_failures"].as_array().unwrap();
    assert!(new_failures.iter().any(|it| it["rule"] == "G1" && it["command"] == "stats"), "{new_failures:?}");
    assert!(new_failures.iter().all(|it| it["command"] != "list"));
}

#[test]
fn a_fix_passes_and_is_reported() {
    let workspace = recorded();
    workspace.edit(
        "notes",
        r#"" --version ")"#,
        r#"" --brief ") echo 'Keeps notes, and counts them.' ;; " --version ")"#,
    );
    assert!(column(&workspace.call(CHECK).result()["baseline"]["fixed"], "rule").contains(&"D15".to_owned()));
}

#[test]
fn a_renamed_code_fails_e8_and_breaks_callers() {
    let workspace = recorded();
    workspace.edit("notes", "UNKNOWN_FLAG", "BAD_FLAG");
    assert_eq!(rule(&workspace.call(CHECK).stopped(), "E8")["status"], "fail");
    assert_eq!(workspace.call(DIFF).stopped()["changes"][0]["kind"], "error-code-changed");
}

#[test]
fn a_new_field_passes() {
    let workspace = recorded();
    workspace.edit("notes", r#""total": 1"#, r#""total": 1, "done": 0"#);
    assert_eq!(rule(&workspace.call(&format!("{CHECK} --rule O3")).result(), "O3")["status"], "pass");
}

#[test]
fn a_renamed_field_fails_o3_until_the_version_changes() {
    let workspace = recorded();
    workspace.edit("notes", "total", "count");
    assert_eq!(rule(&workspace.call(CHECK).stopped(), "O3")["status"], "fail");
    workspace.edit("notes", "1.0.0", "2.0.0");
    assert_eq!(rule(&workspace.call(CHECK).result(), "O3")["status"], "pass");

    assert_eq!(column(&workspace.call(DIFF).stopped()["changes"], "kind"), ["field-removed", "field-added"]);
    assert_holds(
        &workspace.call(&format!("{DIFF} --human")).stdout,
        "breaking  stats: the field /total is gone",
    );
}

#[test]
fn a_breaking_change_that_fails_no_rule_stops_the_gate_until_the_version_changes() {
    let workspace = notes_project();
    let sort = r#"{"name": "--sort", "type": "string", "required": false, "enum": ["id", "date", "title"]}"#;
    let parameters = |list: &str| format!(r#""List the notes", "parameters": [{list}]"#);
    workspace.edit("notes", &parameters(""), &parameters(sort));
    workspace.call("snapshot ./notes --output s.json").result();
    workspace.edit("notes", r#", "title"]"#, "]");

    let reply = workspace.call(CHECK);
    let report = reply.stopped();
    assert_eq!(column(&report["baseline"]["breaks"], "kind"), ["choice-removed"]);
    assert_eq!(report["gate"]["blocking"], json!([]));
    assert_holds(&reply.stderr, "raise the tool's version");
    assert!(
        !workspace.call(&format!("{CHECK} --sanitize")).stopped()["baseline"].to_string().contains("title")
    );

    workspace.edit("notes", "1.0.0", "2.0.0");
    assert_eq!(workspace.call(CHECK).result()["baseline"]["breaks"], json!([]));
}

#[test]
fn diff_sees_what_the_help_and_the_answers_of_a_real_tool_change() {
    let workspace = notes_project();
    let parameters = |list: &str| format!(r#""List the notes", "parameters": [{list}]"#);
    let sort = r#"{"name": "--sort", "type": "string", "required": false, "enum": ["id", "title"], "default": "id"}"#;
    workspace.edit("notes", &parameters(""), &parameters(sort));
    workspace.call("snapshot ./notes --output s.json").result();
    let original = workspace.read("notes");

    for (old, new, kind, breaking) in [
        ("stats", "totals", "command-removed", true),
        (sort, "", "parameter-removed", true),
        (r#""required": false"#, r#""required": true"#, "parameter-required", true),
        (r#"["id", "title"]"#, r#"["id"]"#, "choice-removed", true),
        (r#""--sort", "type": "string""#, r#""--sort", "type": "boolean""#, "parameter-retyped", true),
        (r#""default": "id""#, r#""default": "title""#, "default-changed", true),
        ("exit 2", "exit 1", "exit-status-changed", true),
        (r#""total": 1"#, r#""total": "1""#, "field-retyped", true),
        (r#"["id", "title"]"#, r#"["id", "title", "date"]"#, "choice-added", false),
        (r#""total": 1"#, r#""total": 1, "done": 0"#, "field-added", false),
    ] {
        workspace.write("notes", &original);
        workspace.edit("notes", old, new);
        let comparison = workspace.call(DIFF).json(if breaking { 30 } else { 0 })["result"].take();
        assert_eq!(
            (&comparison["changes"][0]["kind"], &comparison["breaking"]),
            (&json!(kind), &json!(breaking))
        );
    }
}

#[test]
fn a_truncated_or_newer_snapshot_is_refused_and_left_as_it_is() {
    let workspace = notes_project();
    for (text, code) in [
        (r#"{"snapshot_version": 1, "to"#, "INVALID_SNAPSHOT"),
        (r#"{"snapshot_version": 2}"#, "UNSUPPORTED_SNAPSHOT"),
    ] {
        workspace.write("s.json", text);
        workspace.call(CHECK).refusal(2, code);
        workspace.call(DIFF).refusal(2, code);
        assert_eq!(workspace.read("s.json"), text);
    }
    workspace.call("diff ./notes --baseline absent.json").refusal(20, "FILE_NOT_FOUND");
}
