//! Mends a call that failed, from what the tool's error says, as a person would.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::call::{Call, Val};
use super::clue::{Clue, flags};
use super::param::{Param, Sort};
use super::{Learned, kind_of_verb, pattern, samples, surroundings, values};
use crate::help;
use crate::surface::Parameter;
use crate::words::{Class, Kind, Plain, WORDS};

/// Changes the call, or returns false when it has nothing to offer.
pub type Repair = fn(&mut Learned, &Clue) -> bool;

/// The repairs that the error asks for, then the guesses.
pub const REPAIRS: &[Repair] = &[
    respell_unknown_flag,
    confirm_when_asked,
    plant_surroundings,
    feed_stdin,
    take_shown_json,
    take_listed_choice,
    add_missing_field,
    add_missing,
    add_from_usage,
    replant_blamed_path,
    plant_missed_path,
    add_operand,
    change_blamed_value,
    drop_blamed_option,
    add_advised_switch,
    follow_example,
    confirm,
    add_optional,
    change_any_value,
    respell_any_flag,
    put_flags_first,
];

pub const CONFIRMATIONS: &[Repair] = &[confirm_when_asked, confirm];

/// The repairs that change one parameter's form or value, and add nothing.
pub const VALUE_REPAIRS: &[Repair] = &[
    drop_rival,
    respell_unknown_flag,
    take_listed_choice,
    add_missing_field,
    replant_blamed_path,
    change_blamed_value,
    put_flags_first,
    change_any_value,
];

fn respell_unknown_flag(command: &mut Learned, clue: &Clue) -> bool {
    let took_it_for_a_command =
        clue.class == Class::Usage && clue.plain.words().any(|word| word == "command");
    if !clue.says_unknown_flag() && clue.class != Class::NotFound && !took_it_for_a_command {
        return false;
    }
    if command.call.confirmation.as_ref().is_some_and(|flag| clue.names_flag(flag)) {
        // Before the command it may be known; if not there either, it is not needed.
        if std::mem::replace(&mut command.call.confirm_first, true) {
            command.call.confirmation = None;
        }
        return true;
    }
    let named = command
        .open_params()
        .find(|&index| command.params[index].spellings().any(|flag| clue.names_flag(flag)));
    named.is_some_and(|index| command.respell(index))
}

/// Takes out the parameter that does not go with the one that is being tried.
fn drop_rival(command: &mut Learned, clue: &Clue) -> bool {
    let mut others =
        command.call.args.iter().filter_map(|arg| arg.param).filter(|&index| command.focus != Some(index));
    let rival = others.find(|&index| clue.is_dead_end() && clue.names(&command.params[index]));
    rival.map(|index| command.call.set(index, [], &command.params)).is_some()
}

fn respell_any_flag(command: &mut Learned, clue: &Clue) -> bool {
    let used: Vec<usize> = command.open_params().collect();
    clue.class == Class::Usage && used.into_iter().any(|index| command.respell(index))
}

fn confirm_when_asked(command: &mut Learned, clue: &Clue) -> bool {
    let asks = clue.class == Class::Confirmation
        || clue.names_flag("--yes")
        || clue.waited && (command.profile.destructive || command.profile.kind == Kind::Delete);
    asks && confirm(command, clue)
}

fn confirm(command: &mut Learned, clue: &Clue) -> bool {
    let is_named = |flag: &&String| {
        clue.class != Class::Usage && flags(&clue.advice).any(|named| named == *flag) || clue.names_flag(flag)
    };
    let is_declared = |flag: &&String| {
        command
            .params
            .iter()
            .any(|param| param.sort == Sort::Switch && param.spellings().any(|known| known == *flag))
    };
    let may_need_it = command.profile.destructive || clue.waited || clue.class == Class::Confirmation;
    let known = || WORDS.confirmations.iter();
    let flag = known()
        .find(is_named)
        .or_else(|| known().find(is_declared).or(known().next()).filter(|_| may_need_it));
    command.call.confirmation.is_none()
        && flag.is_some_and(|flag| command.call.confirmation.replace(flag.clone()).is_none())
}

fn plant_surroundings(command: &mut Learned, clue: &Clue) -> bool {
    let wanted = surroundings::well_known(&Plain::of(&clue.advice));
    !wanted.is_empty() && std::mem::replace(&mut command.call.surroundings, wanted).is_empty()
}

/// Plants the path that an error misses, or gives it other content when the error is still about it.
fn plant_missed_path(command: &mut Learned, clue: &Clue) -> bool {
    let held = &mut command.call.surroundings;
    // An error about a planted file's content need not name it again.
    let is_about_content = clue.plain.words().any(|word| word == "array");
    let latest = held.last().filter(|_| is_about_content).map(|plant| plant.text(&command.world));
    let mut plants = surroundings::missed(latest.as_ref().unwrap_or(&clue.message)).into_iter();
    let planted = held.iter().position(|plant| plants.as_slice().contains(plant));
    let next = match planted {
        Some(place) => plants.skip_while(|plant| *plant != held[place]).nth(1),
        None => plants.next().filter(|_| clue.class == Class::NotFound || clue.says_missing()),
    };
    let Some(next) = next else { return false };
    planted.map(|place| held.remove(place));
    held.push(next);
    true
}

/// Gives a path what the error wants there: a folder, a file, or nothing yet.
fn replant_blamed_path(command: &mut Learned, clue: &Clue) -> bool {
    let Some(index) = clue.blamed(command) else { return false };
    let (words, sort) = (&WORDS.errors, command.params[index].sort);
    let other_sort = match sort {
        Sort::Text | Sort::File if words.not_a_folder.occur_in(&clue.plain) => Some(Sort::Folder),
        Sort::Folder if words.not_a_file.occur_in(&clue.plain) => Some(Sort::File),
        _ => None,
    };
    if let Some(sort) = other_sort {
        command.params[index].sort = sort;
        command.add(index);
        return true;
    }
    let is_planted = matches!(command.call.value(index), Some(Val::File { .. } | Val::Folder(_)));
    let is_in_the_way =
        is_planted && clue.class == Class::Conflict && clue.quoted(command).any(|quoted| quoted == index);
    let unplanted =
        values::candidates(command, index).into_iter().find(|value| matches!(value, Val::Text(_)));
    unplanted.filter(|_| is_in_the_way).map(|value| command.give(index, value)).is_some()
}

fn feed_stdin(command: &mut Learned, clue: &Clue) -> bool {
    let inputs = command.sample.inputs(false);
    let next = match &command.call.input {
        Some(input) => inputs.iter().skip_while(|other| *other != input).nth(1),
        // A prompt for something missing is answered with an argument, not with input.
        None => inputs.first().filter(|_| {
            clue.waited && (command.reads_stdin || WORDS.commands.stdin.occur_in(&Plain::of(&clue.advice)))
        }),
    };
    next.is_some_and(|input| command.call.input.replace(input.clone()).as_ref() != Some(input))
}

fn take_shown_json(command: &mut Learned, clue: &Clue) -> bool {
    let takes_json =
        |index: &usize| command.params[*index].sort == Sort::Json || command.params[*index].is_json_input();
    let held =
        command.open_params().find(takes_json).and_then(|index| Some((index, command.call.value(index)?)));
    let shown =
        held.zip(values::json_in(&clue.advice)).map(|((index, value), json)| (index, value.with_text(json)));
    shown.map(|(index, value)| command.give(index, value)).is_some()
}

fn take_listed_choice(command: &mut Learned, clue: &Clue) -> bool {
    let Some(index) = clue.blamed(command).filter(|_| !clue.says_unknown_flag()) else { return false };
    let choices = help::listed_choices(&clue.message);
    let choices = if choices.is_empty() && clue.advice.lines().count() < 6 {
        help::listed_choices(&clue.advice)
    } else {
        choices
    };
    let Some(first) = choices.first().cloned().filter(|_| command.params[index].sort != Sort::Switch) else {
        return false;
    };
    // The records that exist are no closed set.
    if clue.class == Class::Usage && choices.len() > 1 && !command.params[index].is_path() {
        command.params[index].sort = Sort::Enum;
        Arc::make_mut(&mut command.params[index].found).choices = choices;
    }
    command.give(index, Val::Text(first));
    true
}

/// "Each item needs 'title'": gives the JSON of the call the first such key that it lacks.
fn add_missing_field(command: &mut Learned, clue: &Clue) -> bool {
    let with_field = |json: &str| {
        let mut json: Value = serde_json::from_str(json).ok()?;
        let record = innermost_record(&mut json)?;
        let key = clue.literals(command).find(|key| !record.contains_key(*key))?;
        let field = Param::new(Parameter { name: key.to_owned(), ..Parameter::default() }, false);
        record.extend(samples::field(&field));
        Some(json.to_string())
    };
    let mended = |index: usize| {
        let value = match command.call.value(index)? {
            Val::File { path, content, .. } => Val::file(path.clone(), with_field(content)?),
            other => other.with_text(with_field(&other.text(&command.world))?),
        };
        Some((index, value))
    };
    let found = command.open_params().filter(|_| clue.says_missing()).filter_map(mended).last();
    found.map(|(index, value)| command.give(index, value)).is_some()
}

/// The record of `{...}`, `[{...}]` or `{"items": [{...}]}`.
fn innermost_record(json: &mut Value) -> Option<&mut Map<String, Value>> {
    match json {
        Value::Array(items) => innermost_record(items.first_mut()?),
        Value::Object(fields) => match fields.values().position(Value::is_array) {
            Some(place) => innermost_record(fields.values_mut().nth(place)?),
            None => Some(fields),
        },
        _ => None,
    }
}

fn add_missing(command: &mut Learned, clue: &Clue) -> bool {
    if !clue.says_missing() && clue.class != Class::Auth {
        return false;
    }
    for flag in flags(&clue.message).filter(|flag| flag.starts_with("--") && clue.class == Class::Usage) {
        command.discover(Parameter {
            name: flag[2..].to_owned(),
            flag: Some(flag.to_owned()),
            ..Parameter::default()
        });
    }
    // While the error quotes a value of the call, the other words in it are about that value.
    let is_about_a_value = clue.quoted(command).next().is_some();
    let is_wanted = |param: &Param| match clue.class {
        Class::Auth => param.is_credential(),
        _ if is_about_a_value || param.may_ask_for_json() => {
            param.spellings().any(|flag| clue.names_flag(flag))
        }
        _ => clue.names(param),
    };
    // A flag of the root may be needed by every command, though the help cannot say so.
    let mut missing: Vec<usize> =
        command.unused_params().filter(|&index| is_wanted(&command.params[index])).collect();
    if missing.is_empty() {
        missing
            .extend(clue.unused_flags(command).filter(|&index| command.params[index].sort != Sort::Switch));
    }
    let offers_a_choice = [" or ", "one of", "at least"].iter().any(|words| clue.message.contains(words))
        || clue.advice.contains(" or --");
    if offers_a_choice {
        missing.truncate(1);
    }
    for &index in &missing {
        let by_flag_or_place = command.params[index].is_positional()
            || command.params[index].spellings().any(|flag| clue.names_flag(flag));
        let is_conditional =
            clue.plain.words().any(|word| ["when", "if", "unless", "with", "either"].contains(&word));
        command.params[index].needed = clue.class == Class::Usage && !is_conditional;
        command.params[index].demanded = !offers_a_choice
            && !is_conditional
            && clue.class == Class::Usage
            && (by_flag_or_place || missing.len() == 1);
        command.add(index);
    }
    !missing.is_empty()
}

fn add_from_usage(command: &mut Learned, clue: &Clue) -> bool {
    // Beside a help page that lists parameters, a usage line says nothing new.
    if clue.class != Class::Usage
        || clue.says_unknown_flag()
        || command.command.declared.is_none()
            && command.unused_params().chain(command.open_params()).next().is_some()
    {
        return false;
    }
    for parameter in help::usage_parameters(&clue.advice, &command.command.words) {
        command.discover(parameter);
    }
    let required: Vec<usize> =
        command.unused_params().filter(|&index| command.params[index].found.required).collect();
    required.iter().for_each(|&index| command.add(index));
    !required.is_empty()
}

fn change_blamed_value(command: &mut Learned, clue: &Clue) -> bool {
    let Some(index) = clue.blamed(command).filter(|_| !clue.says_unknown_flag()) else { return false };
    let is_text = command.params[index].sort == Sort::Text;
    let is_untouched = command.call.value(index) == values::candidates(command, index).first();
    let wants_file = clue.class == Class::NotFound && WORDS.parameters.file_words.occur_in(&clue.plain);
    if is_text && (wants_file || WORDS.errors.wants_integer.occur_in(&clue.plain)) {
        command.params[index].sort = if wants_file { Sort::File } else { Sort::Integer };
        command.add(index);
        return true;
    }
    let named = || clue.literals(command).next().filter(|_| clue.class != Class::NotFound).map(str::to_owned);
    let shown = values::example_in(&clue.advice).filter(|example| *example != command.tool);
    match shown
        .or_else(|| pattern::fitting_quoted(&clue.advice))
        .or_else(named)
        .filter(|_| is_text && is_untouched)
    {
        Some(example) => {
            command.give(index, Val::Text(example));
            true
        }
        None => command.try_next_value(index),
    }
}

/// No value that was tried suits it, and the command may not need it.
fn drop_blamed_option(command: &mut Learned, clue: &Clue) -> bool {
    let is_optional = |param: &Param| !param.found.required && !param.needed && !param.is_identifier();
    let blamed = clue.quoted(command).find(|&index| is_optional(&command.params[index]));
    blamed.map(|index| command.call.set(index, [], &command.params)).is_some()
}

fn change_any_value(command: &mut Learned, clue: &Clue) -> bool {
    let mut used: Vec<usize> = command.open_params().collect();
    // A file's content and a record's id are the likeliest to be wrong.
    used.sort_by_key(|&index| matches!(command.call.value(index), Some(Val::Text(_))));
    !clue.says_unknown_flag() && used.into_iter().any(|index| command.try_next_value(index))
}

fn follow_example(command: &mut Learned, clue: &Clue) -> bool {
    let words = &command.command.words;
    let suggested = help::examples(&clue.advice, &command.tool).into_iter();
    let mut suggested =
        suggested.filter_map(|example| Some(example.strip_prefix(words.as_slice())?.to_vec()));
    // A usage line is no example, and neither is a call for help or a dry run.
    let is_real = |example: &Vec<String>| {
        let is_placeholder = |word: &String| {
            word.starts_with(['<', '[', '{']) || word.chars().all(|c| c.is_ascii_uppercase() || c == '_')
        };
        !example.is_empty()
            && !example.iter().any(|word| {
                is_placeholder(word)
                    || word != "--yes" && word.starts_with('-') && WORDS.parameters.reserved.has(word)
                    || word == "-h"
            })
    };
    command.command.examples.retain(is_real);
    let next = (!command.command.examples.is_empty()).then(|| command.command.examples.remove(0));
    let Some(example) = next.or_else(|| suggested.find(is_real)) else { return false };
    command.call = Call::parse(&example, &command.params);
    command.call.args.retain(|arg| match arg.param {
        Some(index) => !command.params[index].may_ask_for_json(),
        None => arg.value != Val::Text("--json".to_owned()),
    });
    // The example's files and records do not exist here.
    for index in command.open_params().collect::<Vec<_>>() {
        let first = values::candidates(command, index).into_iter().next();
        if let Some(value) =
            first.filter(|value| command.params[index].is_path() || matches!(value, Val::Record(_)))
        {
            command.give(index, value);
        }
    }
    for arg in command.call.args.iter_mut().filter(|arg| arg.param.is_none()) {
        let path = arg.value.text(&command.world);
        let is_local =
            !path.starts_with(['/', '~', '-']) && !path.contains([':', '=']) && !path.contains("..");
        if let Some(format) = samples::format_of(&path).filter(|_| is_local) {
            arg.value = Val::file(path, command.sample.fill(&format.r#try[0]));
        }
    }
    true
}

/// `[FILE]...` is often optional only beside some flag, and prose help may leave its operand out.
fn add_operand(command: &mut Learned, clue: &Clue) -> bool {
    if !clue.says_missing() || clue.quoted(command).next().is_some() {
        return false;
    }
    let lists_none = command.command.declared.is_none() && !command.params.iter().any(Param::is_positional);
    if lists_none && WORDS.errors.wants_operand.occur_in(&clue.plain) {
        command.discover(Parameter { name: "argument".to_owned(), ..Parameter::default() });
    }
    let operand = command.unused_params().find(|&index| command.params[index].is_positional());
    let Some(index) = operand else { return false };
    command.params[index].needed = clue.class == Class::Usage;
    command.add(index);
    true
}

/// "Pass --merge to go on." A switch that lets the command destroy something is no part of a plain call.
fn add_advised_switch(command: &mut Learned, clue: &Clue) -> bool {
    let is_advised = |param: &Param| {
        let destroys = kind_of_verb(param.name.as_str()) == Some(Kind::Delete)
            || WORDS.confirmations.iter().any(|flag| param.spellings().any(|own| own == flag));
        param.sort == Sort::Switch && !destroys && !param.may_ask_for_json()
    };
    let switch = clue.unused_flags(command).find(|&index| is_advised(&command.params[index]));
    switch.filter(|_| clue.class != Class::Usage).map(|index| command.add(index)).is_some()
}

/// An update with nothing to change, or a command that needs one of its optional parameters.
fn add_optional(command: &mut Learned, clue: &Clue) -> bool {
    let is_hinted = |index: &usize| {
        command.params[*index].spellings().any(|flag| flags(&clue.advice).any(|named| named == flag))
    };
    let takes_value =
        |index: &usize| command.params[*index].sort != Sort::Switch || command.params[*index].is_json_input();
    let unused = || {
        command.unused_params().filter(takes_value).filter(|&index| !command.params[index].may_ask_for_json())
    };
    let next = unused()
        .find(|&index| command.params[index].is_positional())
        .or_else(|| unused().find(is_hinted))
        .or_else(|| unused().next());
    let is_about_the_call = matches!(clue.class, Class::Usage | Class::General) && !clue.says_unknown_flag();
    next.filter(|_| is_about_the_call).map(|index| command.add(index)).is_some()
}

fn put_flags_first(command: &mut Learned, clue: &Clue) -> bool {
    let has_operand = command
        .call
        .args
        .iter()
        .any(|arg| arg.param.is_some_and(|index| command.params[index].is_positional()));
    let is_about_order = command.focus.is_none()
        || clue.says_unknown_flag()
        || clue.plain.words().any(|word| word == "before");
    has_operand
        && is_about_order
        && clue.class == Class::Usage
        && !std::mem::replace(&mut command.call.flags_first, true)
}
