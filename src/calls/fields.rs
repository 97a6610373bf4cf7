//! The values that a call gave or showed, by which later calls may name its record.

use serde_json::{Map, Value};

use super::{Step, World};
use crate::help::is_capitals;
use crate::observe::{Observation, payload, state};
use crate::words::{Kind, Plain, WORDS};

const MOST_FIELDS: usize = 40;
const LONGEST_VALUE: usize = 200;
/// Only the start of a text is searched for an id.
const MOST_WORDS: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub struct Field {
    pub key: String,
    pub value: String,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Argument,
    /// The response has it at this jq path.
    Json(String),
    /// Prose has it as this word, counted from 0. A word is ASCII letters, digits, `_` and `-`.
    Word(usize),
}

impl Field {
    pub fn is_shown(&self) -> bool {
        self.origin != Origin::Argument
    }

    pub fn is_identifier(&self) -> bool {
        WORDS.parameters.identifiers.end(&Plain::of_name(&self.key))
    }
}

/// The fields of the record that `run`, a call of `step` in `world`, made or showed.
pub fn shown(run: &Observation, step: &Step, world: &World) -> Vec<Field> {
    let Some((response, payload)) = run.response().zip(run.payload.as_ref()) else {
        return Vec::from_iter(id_in_prose(run, step));
    };
    let is_ours =
        |item: &&Value| payload::strings(item).into_iter().any(|text| text.len() > 4 && world.knows(text));
    let listed = payload::list(payload).filter(|_| step.kind != Kind::Create || payload.is_array());
    let item = listed.and_then(|items| items.iter().rfind(is_ours).or(items.first()));
    let bare = |value: &Value| Map::from_iter([("id".to_owned(), value.clone())]);
    let subject = item.unwrap_or(payload);
    let record = payload::record(subject).cloned().unwrap_or_else(|| bare(subject));
    let field = |(key, value): (&String, &Value)| {
        let text = payload::typed(value).filter(|text| text.len() < LONGEST_VALUE)?;
        let path = jq_path(response, value, subject.is_object().then_some(key))?;
        Some(Field { key: key.clone(), value: text, origin: Origin::Json(path) })
    };
    record.iter().filter_map(field).take(MOST_FIELDS).collect()
}

/// The id in "Added task 7", "7 sampletitle", "Made T-7" or "Saved (id: 3f9c2ab)": a word with a digit that is called
/// an id or a record, or opens the output before one of our values, or a long one that the tool's files hold.
fn id_in_prose(run: &Observation, step: &Step) -> Option<Field> {
    let words = run.stdout.text.split(|c: char| !(c.is_ascii_alphanumeric() || "_-".contains(c)));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(MOST_WORDS).collect();
    let is_id = |&place: &usize| {
        let (before, word) = (words[place.saturating_sub(1)].to_lowercase(), words[place]);
        let heads_a_row = place == 0 && words.iter().skip(1).take(3).any(|next| next.starts_with("sample"));
        let is_announced = before == "id"
            || before == step.noun
            || heads_a_row
            || word
                .split_once('-')
                .is_some_and(|(series, number)| is_capitals(series) && number.parse::<u32>().is_ok())
            || ['#', '@'].iter().any(|sigil| run.stdout.text.contains(&format!("{sigil}{word}")));
        let is_date = word.contains('-') && word.starts_with(|c: char| c.is_ascii_digit()) && word.len() < 20;
        word.contains(|c: char| c.is_ascii_digit())
            && !is_date
            && !step.typed.args.iter().any(|given| given.len() > 3 && given.contains(word))
            && (is_announced || word.len() > 5 && state::holds(&run.outcome.state, word))
    };
    let place = (0..words.len())
        .filter(|_| matches!(step.kind, Kind::Create | Kind::List | Kind::Other))
        .find(is_id)?;
    Some(Field { key: "id".to_owned(), value: words[place].to_owned(), origin: Origin::Word(place) })
}

/// The path to the first place in `tree` that holds `value`, under `key` if one is given.
fn jq_path(tree: &Value, value: &Value, key: Option<&String>) -> Option<String> {
    let inside = |child: &Value, name: Option<&String>| {
        if child == value && (key.is_none() || key == name) {
            Some(String::new())
        } else {
            jq_path(child, value, key)
        }
    };
    match tree {
        Value::Object(fields) => fields.iter().find_map(|(name, child)| {
            let is_word = name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
            let name_part = if is_word { name.clone() } else { Value::from(name.as_str()).to_string() };
            Some(format!(".{name_part}{}", inside(child, Some(name))?))
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, child)| Some(format!("[{index}]{}", inside(child, None)?))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::jq_path;

    #[test]
    fn a_field_is_found_by_key_and_value() {
        let response = json!({"total": 1, "the items": [{"id": 1}]});
        assert_eq!(
            jq_path(&response, &json!(1), Some(&"id".to_owned())).as_deref(),
            Some(".\"the items\"[0].id")
        );
    }
}
