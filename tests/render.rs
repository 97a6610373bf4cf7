//! Every format, on reports built here. `INSTA_UPDATE=always cargo test --test render` refreshes the snapshots.

use std::process::Command;

use cli_audit::render::human::{self, HumanOptions};
use cli_audit::render::{self, Context, Format, github};
use cli_audit::report::{BaselineChanges, Finding, Report};
use cli_audit::terms::{Layer, Level};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

const HOSTILE: &str = "<img src=x> `a` ``` | ]]> </details> [x](http://x.test) @team {0} \u{1b}[2J\u{7}\u{9b}\u{202e}\
    \u{ffff}\0\r::error::forged\n  ::add-mask::x\n##[group]y %0A\n```\n# heading";

fn rule(id: &str, layer: &str, status: &str, name: &str, detail: &str) -> Value {
    json!({"id": id, "name": name, "layer": layer, "priority": "P0", "status": status, "detail": detail})
}

fn failure(id: &str, layer: &str, name: &str, file: Option<&str>) -> Value {
    let evidence = |command: &str| {
        json!({
            "command": command, "file": file, "argv": [command, "--bogus"], "exit_code": 1,
            "expected": "an error object on stderr", "actual": "prose, and exit status 1", "stdout": "",
            "stderr": "usage: notes [-h]\n  add\n  list\n  purge\n  sync\nnotes: unknown option --bogus\n",
            "reproduce": format!("(cd \"$(mktemp -d)\" && export HOME=\"$PWD\" && /opt/bin/notes {command} --bogus)"),
        })
    };
    let mut failure = rule(id, layer, "fail", name, "fails on `add` and `list`");
    failure["suggestion"] = json!(format!("Mend {id}."));
    failure["evidence"] = json!([evidence("add"), evidence("list")]);
    failure
}

/// A tool at no level, with a rule of every status.
fn sample() -> Report {
    let summary = |passed: u8, failed: u8, skipped: u8, unverified: u8, waived: u8| {
        json!({"total": passed + failed + skipped + unverified + waived, "passed": passed, "failed": failed,
               "skipped": skipped, "unverified": unverified, "waived": waived})
    };
    let errors = [
        failure("E1", "core", "Every error is a JSON error object", None),
        failure("E4", "core", "Errors carry a code", None),
        rule("E7", "core", "pass", "An error never waits for input", ""),
        rule("E6", "recommended", "waived", "Errors carry a suggestion", "waived: planned for 2.0"),
    ];
    let others = [
        rule(
            "S1",
            "core",
            "unverified",
            "Destructive commands need --yes",
            "Give `purge` a call:\ncall = [\"1\"]",
        ),
        rule("O9", "recommended", "skip", "Streams are JSON lines", "No command streams."),
        failure("D12", "ecosystem", "The brief is not empty", Some("agent/my brief.md")),
        failure("M1", "ecosystem", "AGENTS.md exists", Some("AGENTS.md")),
    ];
    let report = json!({
        "report_version": 1, "tool": "notes", "version": "1.2.0", "spec_version": "0.1",
        "certification": {"level": "none", "agent_friendly": false, "agent_ready": false, "agent_native": false,
                          "partial": false, "withheld_commands": 1},
        "gate": {"require": "agent-friendly", "passed": false, "reason": "agent-friendly is required",
                 "blocking": ["E1", "E4", "S1"]},
        "summary": summary(1, 4, 1, 1, 1),
        "next_steps": [
            {"fix": "Print one error object on stderr.", "rules": ["E1", "E4"], "layer": "core"},
            {"fix": "Write the brief.", "rules": ["D12"], "layer": "ecosystem"},
        ],
        "coverage": {"commands": 4, "exercised": 2, "not_exercised": [
            {"command": "sync", "reason": "it needs the network", "withheld": true},
            {"command": "purge", "reason": "no call worked", "withheld": false},
        ]},
        "notes": ["The waiver of X3 matches nothing."],
        "layers": [
            {"name": "core", "compliant": false, "summary": summary(1, 2, 0, 1, 0)},
            {"name": "recommended", "compliant": false, "summary": summary(0, 0, 1, 0, 1)},
            {"name": "ecosystem", "compliant": false, "summary": summary(0, 2, 0, 0, 0)},
        ],
        "dimensions": [{"id": "03", "name": "Error", "rules": errors}, {"id": "09", "name": "Meta", "rules": others}],
        "run": {"timestamp": "2027-01-01T00:00:00Z", "duration_ms": 1200, "probes": 143, "sandbox": "landlock"},
    });
    serde_json::from_value(report).unwrap()
}

/// The sample, gated on a baseline since which E4 broke on `list`.
fn regressed() -> Report {
    let finding =
        |rule: &str| Finding { rule: rule.into(), command: "list".into(), parameter: String::new() };
    let mut report = sample();
    report.gate.require = Level::None;
    report.gate.reason = "1 failure is new".into();
    report.gate.blocking = vec!["E4".into()];
    report.baseline = Some(BaselineChanges {
        new_failures: vec![finding("E4")],
        fixed: vec![finding("E7")],
        known_failures: 7,
        breaks: Vec::new(),
    });
    report
}

/// The regressed sample, in which `list` has also lost a flag.
fn broken() -> Report {
    let change = json!({"kind": "parameter-removed", "breaking": true, "command": "list", "subject": "--sort",
                        "detail": "--sort is gone"});
    let mut report = regressed();
    report.baseline.as_mut().unwrap().breaks.push(serde_json::from_value(change).unwrap());
    report
}

/// A report with `text` in every place that a target or a config can fill.
fn filled_with(text: &str) -> Report {
    const FREE: &str =
        "tool version reason fix command parameter detail suggestion expected actual stdout stderr reproduce";
    fn fill(value: &mut Value, text: &str) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| fill(item, text)),
            Value::Object(members) => members.iter_mut().for_each(|(key, member)| {
                if FREE.split(' ').any(|free| free == key) {
                    *member = json!(text)
                } else {
                    fill(member, text)
                }
            }),
            _ => {}
        }
    }
    let mut report = json!(Report { notes: vec![text.into()], ..broken() });
    fill(&mut report, text);
    serde_json::from_value(report).unwrap()
}

fn context() -> Context {
    let files = ["agent/my brief.md".to_owned()].into();
    Context { root: "/project".into(), fallback: Some("bin/notes".into()), files, ..Context::default() }
}

/// Removes only our own kind of sequence, so that any other is still there to be found.
fn unstyled(styled: &str) -> String {
    regex::Regex::new("\u{1b}\\[[0-9;]*m").unwrap().replace_all(styled, "").into_owned()
}

fn shown(report: &Report, verbose: bool) -> String {
    unstyled(&human::report(report, &HumanOptions { verbose }))
}

fn sarif_results(report: &Report) -> Vec<Value> {
    let log: Value = serde_json::from_str(&Format::Sarif.render(report, &context())).unwrap();
    log["runs"][0]["results"].as_array().unwrap().clone()
}

fn assert_inert(text: &str) {
    let acts = |character: char| {
        character != '\n' && character.is_control() || "\u{202e}\u{ffff}".contains(character)
    };
    assert!(!text.contains(acts) && !text.contains("##["), "{text:?}");
    assert!(!text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
}

#[test]
fn each_format_reads_as_recorded() {
    insta::assert_snapshot!("human", shown(&sample(), false));
    insta::assert_snapshot!("human_verbose", shown(&sample(), true));
    insta::assert_snapshot!("human_baseline", shown(&broken(), false));
    insta::assert_snapshot!("markdown", Format::Markdown.render(&broken(), &context()));
    insta::assert_snapshot!("junit", Format::Junit.render(&sample(), &context()));
    insta::assert_snapshot!("annotations", github::annotations(&sample(), &context()));
}

#[test]
fn a_format_recognises_its_own_reports_and_nothing_else() {
    let strangers =
        ["# Notes\n", "{\"runs\": []}", "<?xml version=\"1.0\"?><testsuites name=\"pytest\"/>", "<svg/>"];
    for reader in Format::ALL {
        for writer in Format::ALL {
            let text = writer.render(&sample(), &context());
            assert_eq!(reader.recognises(&text), reader == writer, "{reader:?} on {writer:?}");
            assert_eq!(
                reader.recognises(&format!("\u{feff}{}", text.replace('\n', "\r\n"))),
                reader == writer
            );
        }
        assert!(!strangers.iter().any(|text| reader.recognises(text)), "{reader:?}");
    }
}

#[test]
fn every_format_counts_withheld_commands_beside_the_level() {
    for format in [Format::Junit, Format::Markdown, Format::BadgeSvg, Format::BadgeJson] {
        assert!(format.render(&sample(), &context()).contains("no level (1 command withheld)"), "{format:?}");
    }
    assert!(Format::Sarif.render(&sample(), &context()).contains(r#""withheld_commands":1"#));
}

#[test]
fn a_cut_list_of_commands_says_how_many_are_left_out() {
    let mut report = sample();
    report.coverage.commands += 7;
    for text in [shown(&report, true), Format::Markdown.render(&report, &context())] {
        assert!(text.contains("and 7 more\n"), "{text}");
    }
}

#[test]
fn a_sarif_result_points_at_the_rules_file_only_if_that_exists() {
    let place = |found: &Value| {
        let file = &found["locations"][0]["physicalLocation"]["artifactLocation"]["uri"];
        json!([found["ruleId"], found["level"], file])
    };
    let expected = json!([
        ["E1", "error", "bin/notes"],
        ["E4", "error", "bin/notes"],
        ["D12", "warning", "agent/my%20brief.md"],
        ["M1", "warning", "bin/notes"],
    ]);
    assert_eq!(sarif_results(&sample()).iter().map(place).collect::<Value>(), expected);
}

#[test]
fn against_a_baseline_only_new_failures_are_errors() {
    let errors: Vec<_> =
        sarif_results(&regressed()).into_iter().filter(|found| found["level"] == "error").collect();
    assert_eq!(
        (errors.len(), &errors[0]["ruleId"], &errors[0]["baselineState"]),
        (1, &json!("E4"), &json!("new"))
    );
    let annotations = github::annotations(&regressed(), &context());
    let causes: Vec<_> = annotations.lines().skip(1).collect();
    assert!(
        matches!(causes[..], [only] if only.contains("title=E4") && only.contains("list --bogus")),
        "{causes:?}"
    );
}

#[test]
fn a_break_of_the_contract_is_an_error_in_every_format() {
    let (report, context) = (broken(), context());
    let files =
        [Format::Sarif, Format::Junit, Format::Markdown].map(|format| format.render(&report, &context));
    for text in files.into_iter().chain([shown(&report, false), github::annotations(&report, &context)]) {
        assert!(text.contains("`list`: --sort is gone") && text.contains("record a new"), "{text}");
    }
    let run = &serde_json::from_str::<Value>(&Format::Sarif.render(&report, &context)).unwrap()["runs"][0];
    let last = run["results"].as_array().unwrap().last().unwrap();
    let rule = &run["tool"]["driver"]["rules"][last["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!((&last["level"], &last["ruleId"]), (&json!("error"), &rule["id"]));
}

#[test]
fn the_fallback_file_is_the_targets_source_and_never_a_built_file() {
    let project = tempfile::tempdir().unwrap();
    std::fs::create_dir(project.path().join("target")).unwrap();
    for (name, content) in
        [("tool.py", "print()"), ("tool", "\x7fELF\0"), ("target/tool", "#!"), ("go.mod", "")]
    {
        std::fs::write(project.path().join(name), content).unwrap();
    }
    for (target, fallback) in [("tool.py", "tool.py"), ("tool", "go.mod"), ("target/tool", "go.mod")] {
        let words = ["/bin/sh".to_owned(), project.path().join(target).display().to_string()];
        let context = Context::find(&sample(), Some(project.path()), &words);
        assert_eq!((context.fallback.as_deref(), context.files.len()), (Some(fallback), 0));
    }
}

#[test]
fn annotations_and_the_summary_stay_within_the_runners_limits() {
    let mut report = sample();
    let mut flood = report.rule("M1").unwrap().clone();
    (flood.layer, flood.detail) = (Layer::Core, "x".repeat(40_000));
    report.gate.blocking.push(flood.id.clone());
    report.dimensions[0].rules.extend(std::iter::repeat_n(flood, 30));
    let annotations = github::annotations(&report, &context());
    assert_eq!(annotations.lines().count(), 9);
    assert!(annotations.lines().all(|line| line.len() < 4400));
    let summary = github::summary(&report);
    assert!(summary.len() < 1 << 20 && summary.contains("The rest is too long"));
    assert_eq!(summary.matches("<details>").count(), summary.matches("</details>").count());
}

#[test]
fn a_gate_that_holds_raises_no_error() {
    let mut report = sample();
    (report.gate.passed, report.gate.blocking) = (true, Vec::new());
    let annotations = github::annotations(&report, &context());
    assert!(annotations.starts_with("::notice ") && annotations.lines().count() == 1);
    assert!(!Format::Junit.render(&report, &context()).contains("<error"));
}

#[test]
fn hostile_text_is_no_markup() {
    let report = filled_with(HOSTILE);
    assert_inert(&shown(&report, true));
    let junit = Format::Junit.render(&report, &context());
    assert!(junit.contains("&lt;img") && !junit.contains("<img") && !junit.contains("]]>"));
    let message = sarif_results(&report)[0]["message"]["text"].to_string();
    assert!(message.contains("{{0}}") && !message.contains("]("));

    let mut fence = None;
    for line in Format::Markdown.render(&report, &context()).lines() {
        let ticks = line.trim_start().chars().take_while(|&character| character == '`').count();
        match fence {
            Some(length) if ticks >= length => fence = None,
            None if ticks >= 3 => fence = Some(ticks),
            None => assert!(!["<img", "[x](", "@team"].iter().any(|mark| line.contains(mark)), "{line}"),
            Some(_) => {}
        }
    }
    assert_eq!(fence, None);
}

/// Strings made of the pieces that have a meaning somewhere.
fn tricky_text() -> impl Strategy<Value = String> {
    let pieces = "::|:|#|##[|[| |  |\n|\r|\t|\u{1b}[31m|\u{85}|\u{202e}|'|\"|\\|$|$HOME|`|(|)|%|*|漢字|é|word|/a/long/path";
    let piece = prop::sample::select(pieces.split('|').collect::<Vec<_>>());
    prop::collection::vec(piece, 0..40).prop_map(|all| all.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn no_text_acts_in_any_format_or_overflows_the_terminal(text in tricky_text()) {
        let report = filled_with(&text);
        let human = shown(&report, true);
        assert_inert(&human);
        prop_assert_eq!(human.lines().find(|line| line.width() > 80), None);
        Format::ALL.iter().for_each(|format| assert_inert(&format.render(&report, &context())));
        let annotations = github::annotations(&report, &context());
        prop_assert_eq!(annotations.lines().count(), 3);
        annotations.lines().for_each(|line| assert_inert(line.strip_prefix("::error title=").unwrap()));
    }

    #[test]
    fn json_is_inert_and_keeps_its_value(text in tricky_text()) {
        let value = json!({&text: [&text, "\u{7f}\u{e0041}"]});
        let written = render::json(&value);
        assert_inert(&written);
        prop_assert_eq!(serde_json::from_str::<Value>(&written).unwrap(), value);
    }

    #[test]
    fn a_wrapped_command_pastes_as_the_same_words(words in prop::collection::vec(tricky_text(), 1..5)) {
        let quoted = shlex::try_join(words.iter().map(String::as_str)).unwrap();
        let mut report = sample();
        report.dimensions[0].rules[0].evidence[0].reproduce =
            format!("printf '%s\\0' {quoted} \"$(printf '%s.' {quoted})\" # may move up");
        let human = shown(&report, false);
        let pasted = human.split_once("run: ").unwrap().1.split_once("  expected: ").unwrap().0;
        let output = Command::new("bash").args(["-c", pasted]).output().unwrap();
        let expected = format!("{}\0{}.\0", words.join("\0"), words.join("."));
        prop_assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{}", pasted);
    }
}
