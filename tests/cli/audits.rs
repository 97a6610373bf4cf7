use serde_json::json;

use crate::workspace::{Workspace, assert_holds, column, notes_project, rule};

#[test]
fn a_target_needs_no_command_and_flags_stand_on_either_side() {
    let workspace = notes_project();
    workspace.write("../up", &workspace.read("notes"));
    for line in
        ["./notes --rule O1", "--rule o1 ./notes", "--rule O1 check ../up", "--rule O1 -- sh -e notes"]
    {
        assert_eq!(rule(&workspace.call(line).result(), "O1")["status"], "pass");
    }
}

#[test]
fn a_target_that_is_absent_exits_20_and_one_that_may_not_run_11() {
    let workspace = notes_project();
    for (line, status) in [("./absent", 20), ("check absent", 20), ("./AGENTS.md", 11), ("check", 2)] {
        let reply = workspace.call(line);
        assert_eq!((reply.status, reply.stdout.as_str()), (status, ""), "{reply:?}");
    }
}

#[test]
fn narrowing_takes_any_letter_case_and_keeps_every_value() {
    let workspace = notes_project();
    let report = workspace.call("./notes --rule g1 --rule O1,o2 --command STATS").result();
    assert_eq!((&report["summary"]["total"], &report["certification"]["level"]), (&json!(3), &json!(null)));
    let listed =
        workspace.call("rules --layer CORE --priority p0 --dimension 06 --dimension Composability").result();
    assert_eq!(column(&listed, "id"), ["X3", "X9", "C1", "C2"]);
}

#[test]
fn rules_lists_an_edition_and_explains_one_rule() {
    let workspace = Workspace::new();
    assert_eq!(column(&workspace.call("rules").result(), "id").len(), 98);
    assert!(column(&workspace.call("rules --spec 0.2").result(), "id").contains(&"C8".to_owned()));
    assert_eq!(workspace.call("rules e1").result()["id"], "E1");
    assert_holds(&workspace.call("rules E1 --human").stdout, "argparse");
}

#[test]
fn each_result_fits_the_schema_in_its_commands_help() {
    let workspace = notes_project();
    for (command, arguments) in [
        ("check", "./notes --require none"),
        ("check", "./notes --dry-run"),
        ("discover", "./notes"),
        ("init", "./notes"),
        ("snapshot", "./notes --output s.json"),
        ("diff", "./notes --baseline s.json"),
        ("rules", ""),
        ("rules", "E1"),
        ("skills", ""),
        ("issue create", "--type bug --message one"),
        ("completions", "bash --agent"),
    ] {
        let schema = workspace.call(&format!("{command} --help")).json(0)["output_schema"].take();
        let result = workspace.call(&format!("{command} {arguments}")).result();
        assert!(jsonschema::is_valid(&schema, &result), "{command}: {result}");
    }
}

#[test]
fn for_people_a_closed_gate_ends_on_the_verdict_and_one_short_line() {
    let reply = notes_project().call("./notes --human --rule G1");
    assert_eq!((reply.status, reply.stdout.lines().last()), (30, Some("gate failed: G1 failed.")));
    assert_eq!(reply.stderr, "error[GATE_FAILED]: the gate does not hold\n");
}

#[test]
fn the_gate_names_only_the_rules_that_close_it() {
    let blocking =
        |flags: &str| notes_project().call(&format!("./notes {flags}")).stopped()["gate"]["blocking"].take();
    assert_eq!(blocking("--rule G1 --rule M1 --rule M3"), serde_json::json!(["M3", "G1"]));
    let whole = blocking("");
    assert!(whole.as_array().unwrap().contains(&"G1".into()) && !whole.to_string().contains("M3"), "{whole}");
}
