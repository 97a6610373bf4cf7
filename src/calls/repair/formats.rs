//! Values in the format, the range and the order that an error asks for.

use serde_json::Value;

use super::contents::{content_of, innermost_record, with_content};
use crate::calls::clue::Clue;
use crate::calls::formats::later;
use crate::calls::{Learned, Param, Sort, Val, references, values};
use crate::surface::Parameter;
use crate::words::{Class, Plain, WORDS, singular};

fn text_of(command: &Learned, index: usize) -> Option<&String> {
    match command.call.value(index)? {
        Val::Text(text) => Some(text),
        _ => None,
    }
}

/// "Invalid date" need not say which value it means.
pub fn take_asked_format(command: &mut Learned, clue: &Clue) -> bool {
    if clue.says_unknown_flag() {
        return false;
    }
    let asked = |index: usize| {
        let param = &command.params[index];
        let held = command.call.value(index)?.text(&command.world);
        let asked =
            values::asked_for(clue, param).filter(|asked| param.sort == Sort::Text && *asked != held)?;
        Some((index, asked))
    };
    let found = clue.blamed(command).map_or_else(|| command.open_params().filter_map(asked).last(), asked);
    let Some((index, asked)) = found else { return false };
    command.params[index].offered = Some(asked.clone());
    command.give(index, Val::Text(asked));
    true
}

/// "--end must be after --start", when both have one value.
pub fn tell_apart(command: &mut Learned, clue: &Clue) -> bool {
    let used =
        Vec::from_iter(command.open_params().filter(|&index| command.params[index].sort != Sort::Enum));
    let repeats = |(place, &index): (usize, &usize)| {
        let text = text_of(command, index)?;
        let twin = used[..place].iter().find(|&&earlier| text_of(command, earlier) == Some(text))?;
        let is_meant = WORDS.errors.order.occur_in(&clue.plain)
            && [index, *twin].iter().any(|&at| clue.names(&command.params[at]));
        is_meant.then(|| (index, later(text, 1)))
    };
    let found = used.iter().enumerate().find_map(repeats);
    found.map(|(index, text)| command.give(index, Val::Text(text))).is_some()
}

/// Made-up dates lie in the future, so an error that speaks of it wants the past.
pub fn move_into_the_past(command: &mut Learned, clue: &Clue) -> bool {
    let earlier =
        |index: usize| Some((index, format!("2021{}", text_of(command, index)?.strip_prefix("2031")?)));
    let dates = Vec::from_iter(command.open_params().filter_map(earlier));
    let is_asked = WORDS.errors.wants_past.occur_in(&clue.plain) && !dates.is_empty();
    dates.into_iter().filter(|_| is_asked).for_each(|(index, date)| command.give(index, Val::Text(date)));
    is_asked
}

/// "Must be between 5 and 80", or "must equal 18.00".
pub fn take_shown_number(command: &mut Learned, clue: &Clue) -> bool {
    let is_number =
        |word: &&str| word.starts_with(|c: char| c.is_ascii_digit()) && word.parse::<f64>().is_ok();
    let is_numeric = |index: &usize| text_of(command, *index).is_some_and(|text| is_number(&text.as_str()));
    let named = command.open_params().filter(is_numeric).find(|&index| clue.names(&command.params[index]));
    let Some(index) = named.filter(|_| clue.class != Class::NotFound) else { return false };
    let words =
        clue.message.split(|c: char| !c.is_alphanumeric() && c != '.').map(|word| word.trim_end_matches('.'));
    let held = text_of(command, index).map(String::as_str);
    let shown = words.filter(is_number).find(|word| Some(*word) != held).map(str::to_owned);
    shown.map(|number| command.give(index, Val::Text(number))).is_some()
}

/// The JSON of a batch may hold a placeholder, or a made-up word, where a record's id belongs.
pub fn name_a_record_in_json(command: &mut Learned, clue: &Clue) -> bool {
    let with_id = |index: usize| {
        let held = command.call.value(index)?;
        let mut json: Value = serde_json::from_str(&content_of(command, held)).ok()?;
        let is_missed =
            |value: &Value| value.as_str().is_some_and(|text| clue.plain.contains(&Plain::of(text)));
        let (key, value) = innermost_record(&mut json)?.iter_mut().find(|(_, value)| is_missed(value))?;
        let field = Param::new(Parameter { name: key.clone(), ..Parameter::default() }, false);
        let ids = references::candidates(command, &field).into_iter().map(|record| record.field.value);
        *value = ids.take(1).find(|id| value != id)?.into();
        Some((index, with_content(held, json.to_string())))
    };
    let found = command.open_params().filter(|_| clue.class == Class::NotFound).find_map(with_id);
    found.map(|(index, value)| command.give(index, value)).is_some()
}

/// "No order 'x'" shows that a parameter names a record, and of which sort.
pub fn name_a_record(command: &mut Learned, clue: &Clue) -> bool {
    let may_name = |index: &usize| matches!(command.params[*index].sort, Sort::Text | Sort::Integer);
    // An error that names no value is about the one that is still made up, once another names a record.
    let is_made_up = |index: &usize| command.call.value(*index).is_some_and(Val::is_made_up);
    let unnamed = || command.open_params().find(is_made_up).filter(|_| command.looked_up().is_some());
    let blamed = clue.blamed(command).or_else(unnamed);
    let blamed = blamed.filter(|index| clue.class == Class::NotFound && may_name(index));
    let Some(index) = blamed.filter(|&index| !command.params[index].names_record) else { return false };
    let param = &mut command.params[index];
    let said = Plain::of(clue.message.split(['\'', '"', '`', ':']).next().unwrap_or_default());
    param.nouns = param.nouns.iter().cloned().chain(said.words().take(4).map(singular)).collect();
    param.names_record = true;
    let mut records = references::candidates(command, &command.params[index]).into_iter().map(Val::Record);
    let held = command.call.value(index).map(|value| value.text(&command.world));
    let other = records.find(|record| Some(record.text(&command.world)) != held);
    other.map(|record| command.give(index, record)).is_some()
}
