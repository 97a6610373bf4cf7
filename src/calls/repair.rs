//! Mends a call that failed, from what the tool's error says, as a person would.

use std::sync::Arc;

use super::call::{Call, Val};
use super::param::{Param, Sort};
use super::{Learned, pattern, values};
use crate::help;
use crate::observe::Observation;
use crate::surface::Parameter;
use crate::words::{Class, Kind, Plain, WORDS};

/// What a failed run says.
pub struct Clue {
    class: Class,
    message: String,
    plain: Plain,
    advice: String,
    waited: bool,
}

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
    add_missing,
    add_from_usage,
    change_blamed_value,
    add_operand,
    plant_missed_file,
    follow_example,
    confirm,
    add_optional,
    change_any_value,
    respell_any_flag,
    put_flags_first,
];

pub const CONFIRMATIONS: &[Repair] = &[confirm_when_asked, confirm];

/// The repairs that change one parameter's form or value, and add nothing.
pub const VALUE_REPAIRS: &[Repair] =
    &[respell_unknown_flag, take_listed_choice, change_blamed_value, put_flags_first, change_any_value];

impl Clue {
    pub fn of(run: &Observation) -> Self {
        let message = run.message();
        Self {
            class: run.class(),
            plain: Plain::of(&message),
            message,
            advice: run.advice(),
            waited: run.outcome.waited_for_input,
        }
    }

    fn names_flag(&self, flag: &str) -> bool {
        flags(&self.message).any(|named| named == flag)
    }

    fn names(&self, param: &Param) -> bool {
        param.spellings().any(|flag| self.names_flag(flag))
            || param.name.as_str().len() > 1 && self.plain.contains(&param.name)
    }

    fn says_missing(&self) -> bool {
        WORDS.errors.missing.occur_in(&self.plain) && !self.says_unknown_flag()
    }

    fn says_unknown_flag(&self) -> bool {
        WORDS.errors.unknown_flag.occur_in(&self.plain)
    }

    /// The parameters whose values the error quotes.
    fn quoted(&self, command: &Learned) -> impl Iterator<Item = usize> {
        command.open_params().filter(|&index| {
            let value = command.call.value(index).map(|value| value.text(&command.world));
            value.is_some_and(|value| self.plain.contains(&Plain::of(&value)))
        })
    }

    /// The parameter of the call that the error is about: it quotes its value, or else its name.
    fn blamed(&self, command: &Learned) -> Option<usize> {
        let named = |index: &usize| self.names(&command.params[*index]);
        // An example in the error may repeat a value that is already right.
        let is_made_up = |index: &usize| matches!(command.call.value(*index), Some(Val::Text(text)) if text.starts_with("sample"));
        let quoted = self.quoted(command).min_by_key(|index| (!is_made_up(index), !named(index)));
        quoted.or_else(|| command.open_params().find(named))
    }
}

/// The words of a text that are flags.
fn flags(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'));
    words
        .filter(|word| word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic))
}

fn respell_unknown_flag(command: &mut Learned, clue: &Clue) -> bool {
    if !clue.says_unknown_flag() && clue.class != Class::NotFound {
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
    let wanted = values::surroundings(&Plain::of(&clue.advice));
    !wanted.is_empty() && std::mem::replace(&mut command.call.surroundings, wanted).is_empty()
}

fn plant_missed_file(command: &mut Learned, clue: &Clue) -> bool {
    let misses_something = clue.class == Class::NotFound || clue.says_missing();
    let is_new = |file: &Val| !command.call.surroundings.contains(file);
    let file = values::missed_file(&clue.message).filter(|file| misses_something && is_new(file));
    file.map(|file| command.call.surroundings.push(file)).is_some()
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
        _ if is_about_a_value => param.spellings().any(|flag| clue.names_flag(flag)),
        _ => clue.names(param),
    };
    let mut missing: Vec<usize> =
        command.unused_params().filter(|&index| is_wanted(&command.params[index])).collect();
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
    let shown = values::example_in(&clue.advice).filter(|example| *example != command.tool);
    match shown.or_else(|| pattern::fitting_quoted(&clue.advice)).filter(|_| is_text && is_untouched) {
        Some(example) => {
            command.give(index, Val::Text(example));
            true
        }
        None => command.try_next_value(index),
    }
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
    // The example's files and records do not exist here.
    for index in command.open_params().collect::<Vec<_>>() {
        let first = values::candidates(command, index).into_iter().next();
        if let Some(value) =
            first.filter(|value| command.params[index].is_path() || matches!(value, Val::Record(_)))
        {
            command.give(index, value);
        }
    }
    true
}

/// `[FILE]...` is often optional only beside some flag.
fn add_operand(command: &mut Learned, clue: &Clue) -> bool {
    let operand = command.unused_params().find(|&index| command.params[index].is_positional());
    operand.filter(|_| clue.says_missing()).map(|index| command.add(index)).is_some()
}

/// An update with nothing to change, or a command that needs one of its optional parameters.
fn add_optional(command: &mut Learned, clue: &Clue) -> bool {
    let is_hinted = |index: &usize| {
        command.params[*index].spellings().any(|flag| flags(&clue.advice).any(|named| named == flag))
    };
    let takes_value =
        |index: &usize| command.params[*index].sort != Sort::Switch || command.params[*index].is_json_input();
    let unused = || command.unused_params().filter(takes_value);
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
