use crate::workspace::{Reply, assert_holds, notes_project};

const REPORTS: &str = "./notes --rule G1 --sarif out/r.sarif --junit r.xml --markdown r.md --badge b.svg";

#[test]
fn reports_are_written_when_the_gate_fails_and_replace_earlier_ones() {
    let workspace = notes_project();
    workspace.write("r.md", "");
    for _ in 0..2 {
        workspace.call(REPORTS).stopped();
    }
    for (name, part) in
        [("out/r.sarif", "\"ruleId\""), ("r.xml", "<failure"), ("r.md", "G1"), ("b.svg", "<svg")]
    {
        assert_holds(&workspace.read(name), part);
    }
    workspace.call("./notes --rule G1 --badge b.json").stopped();
    assert_holds(&workspace.read("b.json"), "schemaVersion");
}

#[test]
fn a_report_replaces_no_other_file() {
    let workspace = notes_project();
    workspace.call("./notes --markdown AGENTS.md --yes").refusal(2, "NOT_A_REPORT");
    workspace.call("./notes --markdown /dev/stdout").refusal(2, "INVALID_VALUE");
    workspace.call("./notes --badge badge.png").refusal(2, "INVALID_VALUE");
    assert_eq!(workspace.read("AGENTS.md"), "# notes\n");
    workspace.call("./notes --markdown .").refusal(2, "NOT_A_FILE");
    workspace.call("./notes --markdown r --junit ./r").refusal(2, "INVALID_USAGE");
}

#[test]
fn init_and_snapshot_replace_a_file_only_with_yes() {
    let workspace = notes_project();
    for (call, name) in [("init ./notes", "cli-audit.toml"), ("snapshot ./notes --output s.json", "s.json")] {
        workspace.write(name, "not even valid");
        assert_holds(
            &workspace.call(&format!("{call} --quiet")).refusal(2, "CONFIRMATION_REQUIRED"),
            "--yes",
        );
        assert_eq!(workspace.call(&format!("{call} --dry-run")).result()["dry_run"], true);
        assert_eq!(workspace.read(name), "not even valid");
        assert_eq!(workspace.call(&format!("{call} --yes")).result()["replaced"], true);
        assert_holds(&workspace.read(name), "stats");
    }
}

#[test]
fn a_dry_run_writes_nothing() {
    let workspace = notes_project();
    for call in [REPORTS, "init ./notes --yes", "snapshot ./notes --output new/s.json --yes"] {
        workspace.call(&format!("{call} --dry-run")).result();
    }
    assert_eq!(workspace.path("").read_dir().unwrap().count(), 2);
}

#[test]
fn on_github_annotations_come_before_the_error_and_the_summary_is_added_to() {
    let workspace = notes_project();
    workspace.write("summary", "earlier\n");
    let mut command = workspace.command(["./notes", "--rule", "G1"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", workspace.path("summary"));
    let reply = Reply::from(command.output().unwrap());
    reply.stopped();
    assert!(reply.stderr.starts_with("::error "), "{reply:?}");
    assert!(workspace.read("summary").starts_with("earlier\n") && workspace.read("summary").contains("G1"));
}
