//! Parameters in JSON help: as a list, a map or a JSON Schema.

use serde_json::Value;

use super::{Object, members, strings, text};
use crate::help::Parameters;
use crate::help::facts::{describe, read_value_facts};
use crate::help::syntax::{add_spelling, alternatives, bare_name, is_flag, is_name};
use crate::help::usage::form_parameters;
use crate::help::words::WORDS;
use crate::surface::{Parameter, ValueKind};

/// How a parameter with a bare name is typed, as far as the help shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Operand,
    Flag,
    Unknown,
}

/// The parameters under one key.
pub fn list(value: &Value, place: Place) -> Vec<Parameter> {
    let is_schema = value.get("type").map_or_else(
        || {
            value
                .get("properties")
                .and_then(Value::as_object)
                .is_some_and(|map| map.values().all(Value::is_object))
        },
        |name| name == "object",
    );
    let entries: Vec<(Option<&str>, Object)> = match value {
        Value::String(usage) => {
            return form_parameters(usage, &Parameters::default())
                .into_iter()
                .filter(|_| usage.starts_with(['-', '<', '[']))
                .collect();
        }
        Value::Array(items) => {
            items.iter().map(|item| (item.as_str(), item.as_object().cloned().unwrap_or_default())).collect()
        }
        Value::Object(_) if is_schema => properties(value),
        Value::Object(map) if !map.is_empty() && map.values().all(Value::is_array) => {
            return map.iter().flat_map(|(title, items)| titled_list(title, items, place)).collect();
        }
        Value::Object(map) => map.iter().map(|(name, item)| (Some(name.as_str()), fields_of(item))).collect(),
        _ => Vec::new(),
    };
    let place_of = |(name, fields): &(Option<&str>, Object)| stated_place(title(*name, fields), fields);
    let has_dashes = entries.iter().any(|(name, fields)| {
        title(*name, fields).starts_with('-') || members(fields, &WORDS.keys.long).any(Value::is_string)
    });
    let unmarked = match place {
        Place::Unknown if has_dashes => Place::Operand,
        Place::Unknown if entries.iter().any(|entry| place_of(entry) == Place::Operand) => Place::Flag,
        place => place,
    };
    let read = |entry: &(Option<&str>, Object)| {
        let place = Some(place_of(entry)).filter(|place| *place != Place::Unknown).unwrap_or(unmarked);
        parameter(title(entry.0, &entry.1), &entry.1, place)
    };
    entries.iter().filter_map(read).collect()
}

/// One of the lists in `{"required": [...], "optional": [...]}` or `{"positional": [...], "flags": [...]}`.
fn titled_list(title: &str, items: &Value, place: Place) -> Vec<Parameter> {
    let place = if WORDS.keys.operands.has(title) {
        Place::Operand
    } else if WORDS.keys.flags.has(title) {
        Place::Flag
    } else {
        place
    };
    let mut parameters = list(items, place);
    for parameter in parameters.iter_mut().filter(|_| ["required", "optional"].contains(&title)) {
        parameter.required = title == "required";
        parameter.declared.get_or_insert_default().insert("required".to_owned(), parameter.required.into());
    }
    parameters
}

/// In a schema, every property that `required` leaves out is optional.
fn properties(schema: &Value) -> Vec<(Option<&str>, Object)> {
    let required: std::collections::HashSet<_> = strings(&schema["required"]).collect();
    let properties = schema["properties"].as_object().into_iter().flatten();
    properties
        .map(|(name, item)| {
            let mut fields = fields_of(item);
            if !fields.get("required").is_some_and(Value::is_boolean) {
                fields.insert("required".to_owned(), required.contains(name.as_str()).into());
            }
            (Some(name.as_str()), fields)
        })
        .collect()
}

/// The value in a map of parameters: an object, or a string such as "string, required" or "The title".
fn fields_of(item: &Value) -> Object {
    let Some(summary) = item.as_str() else { return item.as_object().cloned().unwrap_or_default() };
    let mut fields = Object::from_iter([("description".to_owned(), item.clone())]);
    let mut words = summary.split(|c| " ,():;".contains(c)).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let presence = words.next().filter(|word| ["required", "optional"].contains(word));
    let stands_apart = presence.is_some()
        || !summary.trim_start_matches(first).trim_start().starts_with(char::is_alphabetic);
    if stands_apart && WORDS.types.kind(first.trim_end_matches(['[', ']', '?'])).is_some() {
        fields.insert("type".to_owned(), first.into());
    }
    fields.extend(presence.map(|word| ("required".to_owned(), (word == "required").into())));
    fields
}

fn title<'a>(key: Option<&'a str>, fields: &'a Object) -> &'a str {
    let keys = &WORDS.keys;
    let spelled =
        || members(fields, &keys.long).chain(members(fields, &keys.other_spellings)).flat_map(strings).next();
    key.or(text(fields, &keys.parameter_name)).or_else(spelled).unwrap_or_default().trim()
}

fn stated_place(title: &str, fields: &Object) -> Place {
    let keys = &WORDS.keys;
    let mut kinds = members(fields, &keys.place).filter_map(Value::as_str).map(str::to_ascii_lowercase);
    let by_kind = kinds.find_map(|kind| match kind.as_str() {
        "positional" | "argument" | "arg" | "operand" => Some(Place::Operand),
        "flag" | "option" | "named" | "switch" => Some(Place::Flag),
        _ => None,
    });
    let positional = ["positional", "is_positional", "position", "index"].iter().find_map(|key| match fields
        .get(
        *key,
    )? {
        Value::Bool(false) => Some(Place::Flag),
        Value::Bool(true) | Value::Number(_) => Some(Place::Operand),
        _ => None,
    });
    let has_flag = members(fields, &keys.long)
        .any(|value| value == true || strings(value).any(|flag| flag.starts_with('-')))
        || text(fields, &keys.other_spellings).is_some()
        || fields.get("long").is_some_and(Value::is_string);
    match positional.or(by_kind) {
        _ if title.trim_start_matches('[').starts_with('-') => Place::Flag,
        Some(place) => place,
        None if has_flag => Place::Flag,
        None if title.starts_with(['<', '[']) => Place::Operand,
        None => Place::Unknown,
    }
}

/// The declaration with its synonyms folded into `type`, `required`, `enum` and `default`.
fn declaration(fields: &Object) -> Object {
    let keys = &WORDS.keys;
    let mut declared = fields.clone();
    let variants = ["anyOf", "oneOf"].iter().filter_map(|key| fields.get(*key)?.as_array()).flatten();
    let inner =
        fields.get("schema").into_iter().chain(variants).chain(fields.get("items")).chain(fields.get("type"));
    let sources: Vec<_> = std::iter::once(fields).chain(inner.filter_map(Value::as_object)).collect();
    let first = |list, fits: fn(&&Value) -> bool| {
        sources.iter().flat_map(|source| members(source, list)).find(fits).cloned()
    };
    let required = members(fields, &keys.required)
        .find_map(Value::as_bool)
        .or(fields.get("optional").and_then(Value::as_bool).map(|optional| !optional));
    let type_name = first(&keys.r#type, |value| strings(value).any(|name| !name.is_empty()));
    let spelled = type_name
        .as_ref()
        .and_then(Value::as_str)
        .map(|name| alternatives(name.trim_start_matches("enum").trim_start_matches(':')));
    let choices = first(&keys.choices, |value| value.as_array().is_some_and(|values| !values.is_empty()));
    let folded = [
        ("type", type_name),
        ("required", required.map(Value::from)),
        ("enum", choices.or(spelled.filter(|values| !values.is_empty()).map(Value::from))),
        ("default", first(&keys.default, |_| true)),
    ];
    for (key, value) in folded {
        match value {
            Some(value) => declared.insert(key.to_owned(), value),
            None => declared.shift_remove(key),
        };
    }
    declared
}

/// A JSON value as it is typed on a command line.
fn typed(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Object(fields) => fields.get("value").or(fields.get("name")).and_then(typed),
        _ => None,
    }
}

fn parameter(title: &str, fields: &Object, place: Place) -> Option<Parameter> {
    let keys = &WORDS.keys;
    let (title, summary) =
        title.split_once("  ").or(title.split_once(": ")).or(title.split_once(" - ")).unwrap_or((title, ""));
    let mut parameter = Parameter::default();
    let spellings =
        || members(fields, &keys.long).chain(members(fields, &keys.other_spellings)).flat_map(strings);
    if place == Place::Operand {
        parameter = form_parameters(title, &Parameters::default()).into_iter().next().unwrap_or_default();
        parameter.required &= title.starts_with('<');
        parameter.name = bare_name(title).to_owned();
    } else {
        let long = fields
            .get("long")
            .and_then(Value::as_str)
            .filter(|long| is_name(long))
            .map(|long| format!("--{long}"));
        let short = spellings().filter(|short| short.len() == 1).map(|short| format!("-{short}"));
        let dashed = std::iter::once(title)
            .chain(spellings())
            .filter(|text| text.trim_start_matches('[').starts_with('-'));
        // A bare name may have only its `--no-` form spelled out.
        let negated = spellings().find_map(|text| text.strip_prefix("--no-")).filter(|name| *name == title);
        let plain = negated.map(|name| format!("--{name}"));
        for text in
            plain.into_iter().chain(dashed.map(|text| text.replace("/-", " -"))).chain(long).chain(short)
        {
            for flag in
                form_parameters(&text, &Parameters::default()).into_iter().filter(|p| p.flag.is_some())
            {
                flag.flag
                    .iter()
                    .chain(&flag.aliases)
                    .for_each(|spelling| add_spelling(&mut parameter, spelling));
                if flag.kind != ValueKind::Switch {
                    parameter = Parameter {
                        name: parameter.name,
                        flag: parameter.flag,
                        aliases: parameter.aliases,
                        required: false,
                        ..flag
                    };
                }
            }
        }
        let guess = format!("{}{title}", if title.len() == 1 { "-" } else { "--" });
        if parameter.flag.as_ref().is_none_or(|flag| flag.len() == 2) && is_flag(&guess) {
            add_spelling(&mut parameter, &guess);
            parameter.form_guessed =
                place == Place::Unknown || title.contains(|c: char| c == '_' || c.is_uppercase());
        }
    }
    if parameter.name.is_empty() {
        return None;
    }
    let declared = declaration(fields);
    let description =
        text(fields, &keys.description).filter(|text| text.len() > 2).unwrap_or(summary).trim().to_owned();
    read_type(&mut parameter, &declared);
    parameter.default = declared.get("default").and_then(typed).filter(|default| !default.is_empty());
    if let Some(values) = declared.get("enum").and_then(Value::as_array) {
        parameter.choices = values.iter().filter_map(typed).collect();
    }
    if let Some(required) = declared.get("required").and_then(Value::as_bool) {
        (parameter.required, parameter.description) = (required, description);
        read_value_facts(&mut parameter);
    } else {
        describe(&mut parameter, description);
    }
    // Nothing shows that such a flag takes a value, so its lack must not count as an error.
    let shows_value = declared.contains_key("type")
        || parameter.required
        || parameter.default.is_some()
        || !parameter.placeholder.is_empty()
        || !parameter.choices.is_empty();
    parameter.value_optional |= parameter.flag.is_some() && parameter.kind == ValueKind::Text && !shows_value;
    parameter.declared = Some(declared);
    Some(parameter)
}

fn read_type(parameter: &mut Parameter, declared: &Object) {
    let keys = &WORDS.keys;
    if let Some(placeholder) = text(declared, &keys.placeholder) {
        parameter.placeholder = bare_name(placeholder).to_owned();
    }
    let item_type = declared.get("items").map(|items| items.get("type").unwrap_or(items));
    let names: Vec<_> = [declared.get("format"), declared.get("type"), item_type]
        .into_iter()
        .flatten()
        .flat_map(strings)
        .collect();
    let words = || names.iter().flat_map(|name| name.split(|c: char| !c.is_ascii_alphanumeric()));
    parameter.repeated |= names.iter().any(|name| name.contains("[]"))
        || words().any(|word| WORDS.types.list.has(word))
        || members(declared, &keys.repeated).any(|value| value == true)
        || declared.get("nargs").is_some_and(|count| count == "+" || count == "*");
    let is_switch = declared.get("is_flag").is_some_and(|value| value == true)
        || declared.get("takes_value").is_some_and(|value| value == false);
    let is_choice = declared
        .get("type")
        .and_then(Value::as_str)
        .is_some_and(|name| name.contains('|') || name.starts_with("enum"));
    parameter.kind = match words().find_map(|word| WORDS.types.kind(word)) {
        _ if is_switch => ValueKind::Switch,
        _ if is_choice => ValueKind::Text,
        Some(ValueKind::Switch) if parameter.flag.is_none() => ValueKind::Text,
        Some(ValueKind::Text) => parameter.kind,
        Some(kind) => kind,
        None if declared.get("default").is_some_and(Value::is_boolean) && parameter.flag.is_some() => {
            ValueKind::Switch
        }
        None => parameter.kind,
    };
}
