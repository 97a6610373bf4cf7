//! `--fields`: names, or dotted paths, that pick from a result. A path passes through lists.

use serde_json::Value;

use super::usage;
use crate::error::Result;
use crate::files::{did_you_mean, nearest};

/// Refuses a path that `schema` lacks. This comes before the command runs, so a slip costs nothing.
pub fn check(schema: &Value, paths: &[String]) -> Result<()> {
    for path in paths {
        let mut reached = vec![schema];
        for key in path.trim().split('.') {
            let members: Vec<_> = reached.into_iter().flat_map(members).collect();
            reached = members.iter().filter(|(name, _)| *name == key).map(|&(_, member)| member).collect();
            if reached.is_empty() {
                let mut names: Vec<_> = members.iter().map(|&(name, _)| name).collect();
                names.sort_unstable();
                names.dedup();
                let advice = match names.join(", ") {
                    list if list.is_empty() => "There are no fields at that place.".to_owned(),
                    list => format!("The fields at that place are: {list}."),
                };
                let message = format!("the result has no field `{path}`");
                return Err(usage::error(
                    "UNKNOWN_FIELD",
                    message,
                    did_you_mean(nearest(key, names), &advice),
                ));
            }
        }
    }
    Ok(())
}

/// The properties that a value of this schema, or an item of it, may have.
fn members(schema: &Value) -> Vec<(&str, &Value)> {
    let own =
        schema["properties"].as_object().into_iter().flatten().map(|(name, member)| (name.as_str(), member));
    let inner = schema["anyOf"].as_array().into_iter().flatten().chain(schema.get("items"));
    own.chain(inner.flat_map(members)).collect()
}

pub fn keep(value: &Value, paths: &[String]) -> Value {
    let paths: Vec<Vec<_>> = paths.iter().map(|path| path.trim().split('.').collect()).collect();
    pick(value, &paths.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

fn pick(value: &Value, paths: &[&[&str]]) -> Value {
    match value {
        _ if paths.iter().any(|path| path.is_empty()) => value.clone(),
        Value::Array(items) => items.iter().map(|item| pick(item, paths)).collect(),
        Value::Object(members) => {
            let kept = members.iter().filter_map(|(key, member)| {
                let below: Vec<_> =
                    paths.iter().filter_map(|path| path.strip_prefix(&[key.as_str()])).collect();
                (!below.is_empty()).then(|| (key.clone(), pick(member, &below)))
            });
            Value::Object(kept.collect())
        }
        _ => value.clone(),
    }
}
