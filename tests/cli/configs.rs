use serde_json::json;

use crate::workspace::{Workspace, assert_holds, notes_project, rule};

#[test]
fn the_config_that_init_writes_names_the_target_and_changes_no_verdict() {
    let workspace = notes_project();
    let before = workspace.call("./notes").stopped();
    assert_eq!(workspace.call("init ./notes").result()["stubs"], json!([]));
    assert_eq!(workspace.call("check").stopped()["dimensions"], before["dimensions"]);
}

#[test]
fn a_config_in_another_folder_still_finds_the_target() {
    let workspace = notes_project();
    workspace.call("init ./notes --output ci/audit.toml").result();
    assert_holds(&workspace.read("ci/audit.toml"), r#"target = ["../notes"]"#);
    assert_eq!(workspace.call("discover --config ci/audit.toml").result()["tool"], "notes");
}

#[test]
fn a_flag_outranks_the_config() {
    let workspace = notes_project();
    workspace.write("cli-audit.toml", "target = './notes'\nrequire = 'none'\nspec = '0.2'");
    assert_eq!(workspace.call("check").result()["spec_version"], "0.2");
    assert_eq!(workspace.call("check --require agent-friendly --spec 0.1").stopped()["spec_version"], "0.1");
}

#[test]
fn a_waiver_opens_the_gate_for_its_own_command_only() {
    let workspace = notes_project();
    let waive = |command: &str| {
        workspace.write(
            "cli-audit.toml",
            &format!("[[waiver]]\nrule = 'g1'\ncommand = '{command}'\nreason = 'Soon.'"),
        );
        workspace.call("./notes --rule G1")
    };
    assert_eq!(rule(&waive("list").result(), "G1")["status"], "waived");
    waive("stats").stopped();
    assert_holds(&workspace.call("./notes").stopped()["notes"].to_string(), "waiver");
    assert_holds(&waive("stat").refusal(2, "INVALID_CONFIG"), "cli-audit.toml:3: unknown command `stat`");
}

#[test]
fn a_tool_behind_a_login_is_certified_once_its_stubs_are_filled_in() {
    let workspace = Workspace::new();
    workspace.write("AGENTS.md", "# vault\n");
    workspace.write("vault", include_str!("../../fixtures/vault/vault"));
    let report = workspace.call("./vault --rule O1").stopped();
    assert_eq!(rule(&report, "O1")["status"], "unverified");
    assert_holds(rule(&report, "O1")["detail"].as_str().unwrap(), "cli-audit.toml");

    let stubs = workspace.call("init ./vault").result()["stubs"].take();
    for (command, args) in [
        ("login", "['--user', 'ada', '--code', '7391-heron-4406']"),
        ("drawer", "['--serial', 'QX-58213-LM']"),
    ] {
        assert!(stubs.as_array().unwrap().contains(&json!(command)), "{stubs}");
        let table = format!("[commands.\"{command}\"]");
        workspace.edit("cli-audit.toml", &table, &format!("{table}\nargs = {args}"));
    }
    let login = "setup = [['login', '--user', 'ada', '--code', '7391-heron-4406']]";
    workspace.edit("cli-audit.toml", r#"# setup = [["login", "--user", "test"]]"#, login);
    assert_eq!(workspace.call("check").result()["certification"]["level"], "agent-friendly");
}

#[test]
fn the_house_rule_of_the_skill_works_as_written_and_however_it_is_saved() {
    let workspace = notes_project();
    let skill = include_str!("../../agent/skills/custom-rules.md");
    let example = skill.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    workspace.write("house-rules/limit.toml", &format!("\u{feff}{example}").replace('\n', "\r\n"));
    workspace.write("cli-audit.toml", "rules_dir = 'house-rules'");
    assert_eq!(rule(&workspace.call("./notes --rule HOUSE1").stopped(), "HOUSE1")["status"], "fail");
    assert_eq!(workspace.call("rules house1").result()["layer"], "custom");
    workspace.edit("notes", "[]},", r#"[{"name": "--limit", "type": "integer"}]},"#);
    assert_eq!(rule(&workspace.call("./notes --rule HOUSE1").result(), "HOUSE1")["status"], "pass");
}
