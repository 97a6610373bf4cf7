//! The pages and schemas that are made from the code. `UPDATE_DOCS=1 cargo test --test generated` rewrites them.

mod common;

use std::fs;
use std::path::Path;

use cli_audit::config::Config;
use cli_audit::options::Options;
use cli_audit::report::Report;
use cli_audit::report::rule::Explanation;
use cli_audit::rules::{self, Catalogue};
use cli_audit::terms::{Dimension, Edition};
use cli_audit::{facts, files};
use common::{assert_none, audit, notes, script};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

const NOTICE: &str = "<!-- Generated: `UPDATE_DOCS=1 cargo test --test generated` rewrites this page. -->";

#[test]
fn every_generated_file_is_current() {
    let config = SchemaSettings::draft07().into_generator().into_root_schema_for::<Config>();
    let generated = [
        ("docs/rules.md", rule_reference()),
        ("docs/vocabulary.md", vocabulary()),
        ("docs/schemas/config.json", files::json_text(&config)),
        ("docs/schemas/report.json", files::json_text(&report_schema())),
        ("docs/schemas/rule.json", files::json_text(&rules::schema())),
    ];
    let mut stale = Vec::new();
    for (name, text) in generated {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        if fs::read_to_string(path).ok() != Some(text) {
            stale.push(format!("{name} is stale: run `UPDATE_DOCS=1 cargo test --test generated`"));
        }
    }
    assert_none(stale);
}

#[test]
fn real_reports_fit_the_schema_and_their_sizes() {
    let validator = jsonschema::validator_for(report_schema().as_value()).unwrap();
    let check = |options: &Options, status: i32, limit: usize| {
        let output = assert_cmd::cargo::cargo_bin_cmd!().arg("check").args(&options.target).output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert!(output.stdout.len() < limit, "{} bytes", output.stdout.len());
        let report = serde_json::from_slice::<Value>(&output.stdout).unwrap()["result"].take();
        assert_none(validator.iter_errors(&report).map(|error| error.to_string()).collect());
    };
    check(&notes(&[]).options(), 0, 24_000);
    check(&notes(&["unknown-flag-ignored"]).options(), 30, 64_000);
    check(
        &script("printf 'Usage: tool [--name NAME] FILE\\n%0900d\\n' 0; echo \"$@\" >&2").options(),
        30,
        64_000,
    );
    assert!(!validator.is_valid(&json!({"tool": "notes"})));
}

#[test]
fn a_report_against_a_baseline_fits_the_schema() {
    let tool = notes(&[]);
    let snapshot = cli_audit::audit::run(&tool.options()).unwrap().snapshot;
    let baseline = Some(tool.write("snapshot.json", files::json_text(&snapshot)));
    tool.set_faults(&["unknown-flag-ignored", "command-gone"]);
    let report = json!(audit(&Options { baseline, ..tool.options() }));
    assert_eq!(report["baseline"]["breaks"][0]["kind"], "command-removed");
    jsonschema::validate(report_schema().as_value(), &report).unwrap();
}

#[test]
fn every_built_in_rule_fits_the_schema() {
    let validator = jsonschema::validator_for(rules::schema().as_value()).unwrap();
    for rule in rules::index() {
        let path = format!("{}/rules/{}/{}.toml", env!("CARGO_MANIFEST_DIR"), rule.dimension, rule.id);
        let rule: Value = toml::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
        assert_none(validator.iter_errors(&rule).map(|error| format!("{path}: {error}")).collect());
    }
}

fn report_schema() -> schemars::Schema {
    SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Report>()
}

fn rule_reference() -> String {
    let of = |edition| {
        let catalogue = Catalogue::load(edition, None).unwrap();
        let rules = catalogue.summaries().into_iter().map(|rule| catalogue.explain(&rule.id).unwrap());
        (edition, rules.collect::<Vec<_>>())
    };
    let editions: Vec<_> = Edition::ALL.iter().copied().map(of).collect();
    let ((default, rules), others) = editions.split_first().unwrap();
    let mut blocks = vec![
        format!("# Rules\n\n{NOTICE}"),
        format!(
            "The {} rules of edition `{default}`, each with what the [other editions](verdicts.md#editions) change in it. \
             Edition `0.2` also says `feedback` wherever a rule says `issue`. `cli-audit rules ID --spec EDITION` shows \
             one rule in full, with code for common frameworks where there is some.",
            rules.len()
        ),
    ];
    for &dimension in Dimension::ALL {
        let own: Vec<_> = rules.iter().filter(|rule| rule.summary.dimension == dimension).collect();
        if own.is_empty() {
            continue;
        }
        let rows = own.iter().map(|Explanation { summary: rule, .. }| {
            let link = format!("[{}](#{})", rule.id, rule.id.to_lowercase());
            [link, rule.name.to_string(), rule.layer.to_string(), rule.priority.to_string()]
        });
        blocks.push(format!("## {}", dimension.title()));
        blocks.push(table(["Rule", "Requirement", "Layer", "Priority"], rows));
        for rule in own {
            blocks.push(rule_section(rule));
            for (edition, theirs) in others {
                let changes = find(theirs, rule)
                    .map_or_else(|| "There is no such rule.".to_owned(), |other| differences(rule, other));
                blocks.extend(
                    (!changes.is_empty()).then(|| format!("**In `{edition}`:** {}", prose(&changes))),
                );
            }
        }
    }
    for (edition, theirs) in others {
        let added: Vec<_> =
            theirs.iter().filter(|rule| find(rules, rule).is_none()).map(rule_section).collect();
        blocks.extend(added.first().map(|_| format!("## Only in `{edition}`")));
        blocks.extend(added);
    }
    blocks.join("\n\n") + "\n"
}

fn find<'a>(rules: &'a [Explanation], wanted: &Explanation) -> Option<&'a Explanation> {
    rules.iter().find(|rule| rule.summary.id == wanted.summary.id)
}

fn rule_section(rule: &Explanation) -> String {
    let summary = &rule.summary;
    let example = |label: &str, text: &str| format!("{label}:\n\n````text\n{}\n````", text.trim_end());
    let mut facts = vec![("Expects", rule.checks.join("; ") + "."), ("Fix", rule.fix.clone())];
    facts.extend(rule.reading.clone().map(|reading| ("Reading", reading)));
    let facts: Vec<_> = facts.iter().map(|(label, text)| format!("- **{label}:** {}", prose(text))).collect();
    let blocks = [
        format!("### {}", summary.id),
        format!(
            "**{}** ({}, {}). {}",
            prose(&summary.name),
            summary.layer,
            summary.priority,
            prose(&rule.why)
        ),
        facts.join("\n"),
        example("Wrong", &rule.wrong),
        example("Right", &rule.right),
    ];
    blocks.join("\n\n")
}

/// What an edition changes in a rule, other than the name of the feedback command.
fn differences(rule: &Explanation, other: &Explanation) -> String {
    let same = |one: &str, two: &str| one.replace("feedback", "issue") == two.replace("feedback", "issue");
    let only_in = |one: &Explanation, two: &Explanation| {
        let checks = one.checks.iter().filter(|check| !two.checks.iter().any(|known| same(check, known)));
        checks.cloned().collect::<Vec<_>>().join("; ")
    };
    let changed = |old: &str, new: &str| if same(old, new) { String::new() } else { new.to_owned() };
    let parts = [
        ("Requirement", changed(&rule.summary.name, &other.summary.name)),
        ("Layer", changed(rule.summary.layer.as_str(), other.summary.layer.as_str())),
        ("Priority", changed(rule.summary.priority.as_str(), other.summary.priority.as_str())),
        ("Also expects", only_in(other, rule)),
        ("No longer expects", only_in(rule, other)),
        ("Fix", changed(&rule.fix, &other.fix)),
    ];
    let parts = parts.iter().filter(|(_, text)| !text.is_empty());
    parts
        .map(|(label, text)| format!("{label}: {}.", text.trim_end_matches('.')))
        .collect::<Vec<_>>()
        .join(" ")
}

fn vocabulary() -> String {
    let schema = rules::schema().to_value();
    let catalogue = Catalogue::load(Edition::V0_1, None).unwrap();
    let families = catalogue.probes().map(|(name, tags, about)| {
        [code(name), tags.iter().map(|tag| code(tag)).collect::<Vec<_>>().join(", "), about.to_owned()]
    });
    let mut blocks = vec![
        format!("# Rule vocabulary\n\n{NOTICE}"),
        "All that a rule file can say. [Custom rules](custom-rules.md) shows how it fits together."
            .to_owned(),
        format!("## Keys of a rule\n\n{}", keys(&schema, &schema)),
    ];
    for (title, name) in [("`[[check]]`", "Check"), ("`[probe.NAME]`", "Family"), ("a step", "Step")] {
        blocks.push(format!("## Keys of {title}\n\n{}", keys(&schema, &schema["$defs"][name])));
    }
    blocks.push("## Probe families\n\n`on` takes a name or a tag.".to_owned());
    blocks.push(table(["Name", "Tags", "Trials"], families));
    blocks.push("## Named conditions\n\n`is` takes these. [`data/conditions.toml`](../data/conditions.toml) defines them.".to_owned());
    blocks.push(table(["Name", "Holds when"], named_conditions()));
    let sources = [
        (
            "run",
            "`/FACT` reads the step `run`, `/NAME/FACT` another step, and `/base/FACT` the plain working call.",
        ),
        ("command", "`/command/FACT`, where the subject is a command or a parameter."),
        ("parameter", "`/parameter/FACT`, where the subject is a parameter."),
        ("tool", "`/tool/FACT`, in every trial."),
        ("project", "`/project/FACT`. A rule that reads one is unverified when no project root is found."),
        ("file", "`/file/FACT`, where the subject is a file."),
        ("example", "`/example/FACT`, where the subject is an `[[error]]` of the config."),
        ("recorded", "`/recorded/FACT`: what the snapshot of `--baseline` says."),
    ];
    for (source, how) in sources {
        let rows = facts::described(source).iter().map(|(name, about)| [code(name), (*about).to_owned()]);
        blocks.push(format!("## Facts of `{source}`\n\n{how}\n\n{}", table(["Fact", "Value"], rows)));
    }
    blocks.join("\n\n") + "\n"
}

/// The keys of one table of a rule file, from its part of the JSON Schema.
fn keys(schema: &Value, part: &Value) -> String {
    let rows = part["properties"].as_object().unwrap().iter().map(|(key, property)| {
        let mut meaning =
            property["description"].as_str().unwrap_or_else(|| panic!("`{key}` has no comment")).to_owned();
        let reference = ["/$ref", "/items/$ref", "/anyOf/0/$ref"]
            .iter()
            .find_map(|place| property.pointer(place)?.as_str());
        let values =
            reference.and_then(|reference| schema.pointer(&reference[1..])).map(choices).unwrap_or_default();
        if !values.is_empty() && !["layer", "dimension", "priority"].contains(&key.as_str()) {
            meaning += &format!(" Values: {}.", values.join(", "));
        }
        let is_required = part["required"].as_array().is_some_and(|keys| keys.contains(&json!(key)));
        [code(key) + if is_required { " (required)" } else { "" }, meaning]
    });
    table(["Key", "Meaning"], rows)
}

/// The values of an enum, each with its description where it has one.
fn choices(schema: &Value) -> Vec<String> {
    let list = |key: &str| schema[key].as_array().into_iter().flatten();
    let described = schema["const"].as_str().map(|value| match schema["description"].as_str() {
        Some(about) => format!("`{value}` ({})", about.trim_end_matches('.')),
        None => code(value),
    });
    let plain = list("enum").filter_map(Value::as_str).map(code);
    plain.chain(described).chain(list("oneOf").flat_map(choices)).collect()
}

/// Each condition with the comment above it, or else with its definition.
fn named_conditions() -> impl Iterator<Item = [String; 2]> {
    include_str!("../data/conditions.toml").split("\n\n").filter_map(|block| {
        let (comments, lines): (Vec<_>, Vec<_>) = block.lines().partition(|line| line.starts_with('#'));
        let (header, definition) = lines.split_first()?;
        let meaning = match comments.as_slice() {
            [] => definition.iter().map(|line| code(line)).collect::<Vec<_>>().join(" and "),
            _ => {
                comments.iter().map(|line| line.trim_start_matches(['#', ' '])).collect::<Vec<_>>().join(" ")
            }
        };
        Some([code(header.trim_matches(['[', ']'])), meaning])
    })
}

fn table<const N: usize>(head: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let line = |cells: [String; N]| {
        format!("| {} |", cells.map(|cell| prose(&cell).replace('|', "\\|")).join(" | "))
    };
    let head = [line(head.map(String::from)), "|---".repeat(N) + "|"];
    head.into_iter().chain(rows.map(line)).collect::<Vec<_>>().join("\n")
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

/// One line of Markdown, in which only backticks and links keep their meaning.
fn prose(text: &str) -> String {
    let escape = |part: &str| {
        ["\\", "*", "<", "$", "~"]
            .iter()
            .fold(part.to_owned(), |text, mark| text.replace(mark, &format!("\\{mark}")))
    };
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = text
        .split('`')
        .enumerate()
        .map(|(index, part)| if index % 2 == 0 { escape(part) } else { part.to_owned() });
    parts.collect::<Vec<_>>().join("`")
}
