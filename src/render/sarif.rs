//! SARIF 2.1.0: a result for each failed rule, in the form that GitHub's code scanning shows.

use serde_json::{Value, json};

use super::escape::{cut, inert, inert_line};
use super::{AUDITOR, Context, causes, wording};
use crate::report::{Report, RuleResult};
use crate::terms::{Priority, Status};

/// Code scanning's limit on a rule's descriptions.
const DESCRIPTION_LIMIT: usize = 1024;
/// Stands for a rule in the results about a baseline's contract. No rule's id may hold a slash.
const BREAK_ID: &str = "baseline/breaking-change";

pub fn render(report: &Report, context: &Context) -> String {
    let having = |status| report.rules().filter(move |rule| rule.status == status);
    let mut rules: Vec<_> = having(Status::Fail).map(|rule| descriptor(rule, context)).collect();
    let mut results: Vec<_> =
        having(Status::Fail).enumerate().map(|(index, rule)| result(report, rule, index, context)).collect();
    let breaks = wording::breaks(report);
    results.extend(breaks.iter().map(|line| break_result(line, rules.len(), context)));
    rules.extend(breaks.first().map(|_| break_descriptor()));
    // An unverified rule is a gap in the audit, and no finding about the code.
    let gaps = having(Status::Unverified).map(|rule| {
        json!({"level": "warning", "message": message(&format!("{} is unverified: {}", rule.id, rule.detail))})
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": AUDITOR, "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": gaps.collect::<Vec<_>>()}],
            "results": results,
            "properties": {
                "tool": inert_line(&report.tool),
                "spec_version": report.spec_version,
                "certification": report.certification,
                "summary": report.summary,
            },
        }],
    });
    super::json(&log) + "\n"
}

fn descriptor(rule: &RuleResult, context: &Context) -> Value {
    let why = context.reasons.get(&rule.id).unwrap_or(&rule.name);
    let fix = rule.suggestion.as_deref().unwrap_or_default();
    json!({
        "id": rule.id,
        "shortDescription": {"text": cut(&inert_line(&rule.name), DESCRIPTION_LIMIT)},
        "fullDescription": {"text": cut(&inert_line(why), DESCRIPTION_LIMIT)},
        "help": message(&format!("{why}\n\n{fix}\n\nFor examples, run: {AUDITOR} rules {} --human", rule.id)),
        "properties": {"tags": [rule.layer, rule.priority]},
    })
}

fn result(report: &Report, rule: &RuleResult, index: usize, context: &Context) -> Value {
    let account =
        wording::plain(rule, causes::witness(report, rule), rule.suggestion.as_deref().unwrap_or_default());
    let level = match rule.priority {
        _ if causes::closes_gate(report, rule) => "error",
        Priority::P0 | Priority::P1 => "warning",
        Priority::P2 => "note",
    };
    let mut result = json!({
        "ruleId": rule.id,
        "ruleIndex": index,
        "level": level,
        "message": message(&format!("{}: {account}", rule.name)),
        "locations": locations(context.file_for(rule)),
    });
    if report.baseline.is_some() {
        result["baselineState"] = json!(if causes::is_new(report, rule) { "new" } else { "unchanged" });
    }
    result
}

fn break_descriptor() -> Value {
    json!({
        "id": BREAK_ID,
        "shortDescription": {"text": wording::BREAK_NAME},
        "fullDescription": {"text": "An agent that knows this version keeps making the calls that it has learned."},
        "help": message(wording::BREAK_FIX),
    })
}

fn break_result(line: &str, index: usize, context: &Context) -> Value {
    json!({
        "ruleId": BREAK_ID,
        "ruleIndex": index,
        "level": "error",
        "message": message(&format!("Breaks callers: {}\nFix: {}", inert_line(line), wording::BREAK_FIX)),
        "locations": locations(context.fallback.as_deref()),
        "baselineState": "new",
    })
}

fn locations(file: Option<&str>) -> Vec<Value> {
    let location = |file| json!({"physicalLocation": {"artifactLocation": {"uri": uri(file)}, "region": {"startLine": 1}}});
    Vec::from_iter(file.map(location))
}

/// Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link.
fn message(text: &str) -> Value {
    json!({"text": inert(text).replace('{', "{{").replace('}', "}}").replace("](", "]\\(")})
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}
