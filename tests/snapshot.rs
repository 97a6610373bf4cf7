//! Reading snapshots, and each kind of change between two.

use std::path::Path;

use cli_audit::snapshot::ChangeKind::{self, *};
use cli_audit::snapshot::{Snapshot, diff};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn recorded() -> Value {
    json!({
        "snapshot_version": 1, "tool": "notes", "version": "1.0.0", "spec_version": "0.1",
        "commands": {
            "": {"parameters": {"--quiet": {}}},
            "add": {"parameters": {"--title": {"required": true}, "--tag": {}}},
            "list": {
                "parameters": {"--sort": {"choices": ["id", "title"]}, "<folder>": {"position": 0}},
                "fields": {"": "object", "/next": "null", "/items": "array", "/items/*": "object", "/items/*/id": "number"},
                "errors": {"unknown-flag": {"code": "UNKNOWN_FLAG", "exit": 2}, "wrong-type": {"exit": 2}},
            },
        },
        "failures": [{"rule": "G8", "command": "add", "parameter": "--title"}], "unverified": [],
    })
}

fn parse(text: &str) -> cli_audit::Result<Snapshot> {
    Snapshot::parse(text, Path::new("s.json"))
}

/// Applies a JSON merge patch: `null` removes a key.
fn merge(value: &mut Value, patch: &Value) {
    let Some(members) = patch.as_object().filter(|_| value.is_object()) else {
        return *value = patch.clone();
    };
    for (key, member) in members {
        match member {
            Value::Null => drop(value.as_object_mut().unwrap().remove(key)),
            _ => merge(&mut value[key], member),
        }
    }
}

fn changes(patch: &Value) -> Vec<(ChangeKind, bool)> {
    let mut changed = recorded();
    merge(&mut changed["commands"], patch);
    let [old, new] = [recorded(), changed].map(|value| parse(&value.to_string()).unwrap());
    diff(&old, &new).iter().map(|change| (change.kind, change.breaking)).collect()
}

fn list(part: &str, patch: Value) -> Value {
    json!({"list": {part: patch}})
}

#[test]
fn what_callers_rely_on_breaks_once_when_it_goes_or_changes() {
    for (kind, patch) in [
        (CommandRemoved, json!({"list": null})),
        (ParameterRemoved, list("parameters", json!({"--sort": null}))),
        (ParameterRemoved, list("parameters", json!({"<folder>": null}))),
        (ParameterRemoved, json!({"": null})),
        (ParameterRequired, list("parameters", json!({"--sort": {"required": true}}))),
        (ParameterRequired, list("parameters", json!({"--user": {"required": true}}))),
        (ChoiceRemoved, list("parameters", json!({"--sort": {"choices": ["id"]}}))),
        (ErrorCodeChanged, list("errors", json!({"unknown-flag": {"code": "BAD_FLAG"}}))),
        (ErrorCodeChanged, list("errors", json!({"unknown-flag": {"code": null}}))),
        (ExitStatusChanged, list("errors", json!({"unknown-flag": {"exit": 1}}))),
        (ResponseRemoved, list("fields", Value::Null)),
        (FieldRemoved, list("fields", json!({"/items/*/id": null}))),
        (FieldRemoved, list("fields", json!({"/items": null, "/items/*": null, "/items/*/id": null}))),
        (FieldRetyped, list("fields", json!({"/items/*/id": "string"}))),
        (FieldRetyped, list("fields", json!({"/items/*": "number", "/items/*/id": null}))),
    ] {
        assert_eq!(changes(&patch), [(kind, true)], "{patch}");
    }
}

#[test]
fn additions_are_harmless() {
    for (kind, patch) in [
        (CommandAdded, json!({"show": {"parameters": {"--id": {"required": true}}}})),
        (ParameterAdded, list("parameters", json!({"--limit": {}}))),
        (ParameterOptional, json!({"add": {"parameters": {"--title": {"required": false}}}})),
        (ChoiceAdded, list("parameters", json!({"--sort": {"choices": ["date", "id", "title"]}}))),
        (ErrorCodeAdded, list("errors", json!({"wrong-type": {"code": "BAD_VALUE"}}))),
        (ResponseAdded, json!({"add": {"fields": {"": "object"}}})),
        (FieldAdded, list("fields", json!({"/page": "object", "/page/size": "number"}))),
    ] {
        assert_eq!(changes(&patch), [(kind, false)], "{patch}");
    }
}

#[test]
fn what_no_caller_can_notice_is_no_change() {
    let quiet = json!({"parameters": {"--quiet": {}}});
    for patch in [
        json!({}),
        list("parameters", json!({"<folder>": null, "<place>": {"position": 0}})),
        list("fields", json!({"/items/*": null, "/items/*/id": null})),
        list("fields", json!({"/items": "null", "/items/*": null, "/items/*/id": null})),
        list("fields", json!({"/next": "object", "/next/page": "number"})),
        json!({"": null, "add": quiet, "list": quiet}),
    ] {
        assert_eq!(changes(&patch), [], "{patch}");
    }
}

/// The changes between two contracts of one command.
fn between(before: Value, after: Value) -> Vec<(ChangeKind, bool)> {
    let [old, new] = [before, after].map(|contract| {
        let mut snapshot = recorded();
        snapshot["commands"]["add"] = contract;
        parse(&snapshot.to_string()).unwrap()
    });
    diff(&old, &new).iter().map(|change| (change.kind, change.breaking)).collect()
}

fn flag(key: &str, value: impl Into<Value>) -> Value {
    json!({"parameters": {"--qty": {key: value.into()}}})
}

#[test]
fn a_new_type_breaks_only_if_it_may_refuse_a_call_that_worked() {
    let retyped = |was: &str, is: &str| between(flag("type", was), flag("type", is));
    for (wide, narrow) in [("text", "number"), ("text", "integer"), ("number", "integer"), ("text", "json")] {
        assert_eq!(retyped(wide, narrow), [(ParameterRetyped, true)], "{wide} to {narrow}");
        assert_eq!(retyped(narrow, wide), [(ParameterRedeclared, false)], "{narrow} to {wide}");
    }
    for (was, is) in [("integer", "switch"), ("switch", "text"), ("value", "switch")] {
        assert_eq!(retyped(was, is), [(ParameterRetyped, true)], "{was} to {is}");
    }
    for (was, is) in [("value", "integer"), ("text", "file")] {
        assert_eq!(retyped(was, is), [(ParameterRedeclared, false)], "{was} to {is}");
    }
    assert_eq!(between(flag("type", "switch"), flag("type", Value::Null)), []);
}

#[test]
fn losing_a_default_or_repetition_or_needing_yes_breaks_and_the_reverse_does_not() {
    for (before, after, breaking, harmless) in [
        (flag("default", "1"), flag("default", Value::Null), DefaultRemoved, DefaultAdded),
        (flag("repeatable", true), flag("repeatable", false), RepetitionRemoved, RepetitionAdded),
        (flag("needs_yes", false), flag("needs_yes", true), ConfirmationRequired, ConfirmationDropped),
        (json!({"needs_yes": false}), json!({"needs_yes": true}), ConfirmationRequired, ConfirmationDropped),
    ] {
        assert_eq!(between(before.clone(), after.clone()), [(breaking, true)]);
        assert_eq!(between(after, before), [(harmless, false)]);
    }
    assert_eq!(between(flag("default", "1"), flag("default", "0")), [(DefaultChanged, true)]);
    assert_eq!(between(json!({}), json!({"needs_yes": true})), []);
}

#[test]
fn a_flag_may_move_from_a_command_to_the_root() {
    let patch = json!({"": {"parameters": {"--tag": {}}}, "add": {"parameters": {"--tag": null}}});
    assert_eq!(changes(&patch), [(ParameterAdded, false)]);
}

#[test]
fn crlf_a_bom_and_blank_lines_change_nothing() {
    let clean = format!("{:#}", recorded());
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("\u{feff}\n{clean}\n").replace('\n', "\r\n\r\n")).unwrap();
    assert_eq!(Snapshot::load(file.path()).unwrap(), parse(&clean).unwrap());
}

#[test]
fn a_newer_format_is_told_from_a_file_that_is_no_snapshot() {
    assert_eq!(parse(r#"{"snapshot_version": 2, "commands": []}"#).unwrap_err().code, "UNSUPPORTED_SNAPSHOT");
    assert!(parse(r#"{"result": {}}"#).unwrap_err().message.contains("is not a snapshot"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_snapshot_cut_anywhere_is_refused(length in 0..recorded().to_string().len()) {
        let error = parse(&recorded().to_string()[..length]).unwrap_err();
        prop_assert!(error.code == "INVALID_SNAPSHOT" && error.message.contains("is cut short"), "{error}");
    }
}
