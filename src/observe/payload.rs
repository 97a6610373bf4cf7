//! Finds the data in a response, wherever the spec lets a tool put it.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::words::{Plain, WORDS};

/// `result` when the response has it, else the response without its envelope.
pub fn of(response: &Value) -> Value {
    match response {
        Value::Object(fields) => fields.get("result").cloned().unwrap_or_else(|| {
            let data = fields.iter().filter(|(key, value)| !is_envelope(key, value));
            Value::Object(data.map(|(key, value)| (key.clone(), value.clone())).collect())
        }),
        other => other.clone(),
    }
}

/// The envelope holds lists and text. An object under `issue` is an issue, which is data.
fn is_envelope(key: &str, value: &Value) -> bool {
    WORDS.responses.envelope.has(key) && value.get("id").is_none()
}

/// The array that a list command answers with: the payload, or a member of it.
pub fn list(payload: &Value) -> Option<&Vec<Value>> {
    let Value::Object(fields) = payload else { return payload.as_array() };
    let members =
        || fields.iter().filter(|(key, _)| !WORDS.responses.side_lists.has(key)).map(|(_, value)| value);
    let arrays = || members().filter_map(Value::as_array);
    let records = arrays().find(|array| array.first().is_some_and(Value::is_object));
    // A record's own `tags` do not make it a list.
    let plain = || arrays().next().filter(|_| !fields.contains_key("id"));
    records.or_else(plain).or_else(|| fields.get("data").filter(|data| data.is_object()).and_then(list))
}

/// The one record that a payload is about: itself, or the object that it wraps.
pub fn record(payload: &Value) -> Option<&Map<String, Value>> {
    let fields = payload.as_object()?;
    let in_data = fields.get("data").filter(|_| !fields.contains_key("id")).and_then(record);
    if let Some(inner) = in_data.filter(|inner| inner.contains_key("id")) {
        return Some(inner);
    }
    let mut nested = fields.values().filter_map(Value::as_object);
    let scalars = fields.values().filter(|value| !value.is_object()).count();
    let wrapped = nested.clone().find(|inner| inner.contains_key("id"));
    let wrapped = wrapped.or_else(|| nested.find(|inner| inner.len() >= scalars.max(2)));
    Some(wrapped.filter(|_| !fields.contains_key("id")).unwrap_or(fields))
}

/// The JSON type at each place in a value. Items of an array share the place `*`.
pub fn shape(value: &Value) -> BTreeMap<String, String> {
    fn walk(value: &Value, place: &str, shape: &mut BTreeMap<String, String>) {
        let name = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(items) => {
                items.iter().for_each(|item| walk(item, &format!("{place}/*"), shape));
                "array"
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    // A key with a digit in a map of records is an id, which is data and not shape.
                    let is_id = field.is_object() && key.contains(|c: char| c.is_ascii_digit());
                    walk(field, &format!("{place}/{}", if is_id { "*" } else { key }), shape);
                }
                "object"
            }
        };
        let known = shape.entry(place.to_owned()).or_insert_with(|| name.to_owned());
        if known == "null" {
            name.clone_into(known);
        }
    }
    let mut shape = BTreeMap::new();
    walk(value, "", &mut shape);
    shape
}

/// A value without the timestamps, durations and request ids that differ from run to run.
pub fn steady(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(steady).collect(),
        Value::Object(fields) => {
            let is_steady = |key: &str| !WORDS.responses.volatile_keys.occur_in(&Plain::of_name(key));
            let kept = fields.iter().filter(|(key, _)| is_steady(key));
            Value::Object(kept.map(|(key, field)| (key.clone(), steady(field))).collect())
        }
        Value::String(text) if is_timestamp(text) => Value::Null,
        other => other.clone(),
    }
}

pub fn is_timestamp(text: &str) -> bool {
    let digits_at =
        |range: std::ops::Range<usize>| text.get(range).is_some_and(|part| part.parse::<u16>().is_ok());
    digits_at(0..4)
        && digits_at(5..7)
        && digits_at(8..10)
        && digits_at(11..13)
        && text.get(13..14) == Some(":")
}

/// Every string in a value, in order.
pub fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// The keys of an object and of the objects in it, leaving out those in arrays.
pub fn keys(value: &Value) -> Vec<&str> {
    let fields = value.as_object().into_iter().flatten();
    fields.flat_map(|(key, field)| std::iter::once(key.as_str()).chain(keys(field))).collect()
}

/// A string or a number, as it would be typed.
pub fn typed(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{list, of, record, shape, steady};

    #[test]
    fn the_payload_leaves_out_the_envelope() {
        assert_eq!(of(&json!({"result": [1], "rules": []})), json!([1]));
        assert_eq!(of(&json!({"id": 1, "rules": [], "skills": [], "issue": "how"})), json!({"id": 1}));
    }

    #[test]
    fn a_list_is_the_payload_or_a_member_of_it() {
        assert_eq!(list(&json!({"warnings": [], "items": [{"id": 1}]})), Some(&vec![json!({"id": 1})]));
        assert_eq!(list(&json!({"warnings": [], "items": null})), None);
        assert_eq!(list(&json!({"id": 1, "tags": ["a"]})), None);
    }

    #[test]
    fn a_record_is_unwrapped_only_from_a_wrapper() {
        let wrapped = json!({"created": true, "note": {"id": 7}});
        assert_eq!(record(&wrapped), wrapped["note"].as_object());
        assert_eq!(record(&json!({"ok": true, "data": wrapped})), wrapped["note"].as_object());
        let bare = json!({"id": 1, "owner": {"id": 2}});
        assert_eq!(record(&bare), bare.as_object());
    }

    #[test]
    fn a_shape_prefers_a_real_type_to_null() {
        assert_eq!(shape(&json!([{"a": null}, {"a": 1}]))["/*/a"], "number");
    }

    #[test]
    fn times_are_not_steady() {
        let value = json!({"n": 1, "took_ms": 3, "when": "2031-01-15T10:00:00Z"});
        assert_eq!(steady(&value), json!({"n": 1, "when": null}));
    }
}
