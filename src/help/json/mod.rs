//! Reads JSON help, whatever its keys are called and however its commands are nested.

mod parameter;

use serde_json::{Map, Value};

use super::forms::{after_words, program_length};
use super::parameters::{folded, join_lists};
use super::syntax::{enclosed, is_capitals, is_name, strip_dots, tokens};
use super::usage::{form_parameters, is_command_slot, merge_forms};
use super::words::{List, WORDS};
use super::{MAX_WORDS, Page, Parameters, Subject, examples, prose};
use parameter::Place;

type Object = Map<String, Value>;

/// The values under any of `keys`, in the order of `keys`.
fn members<'a>(object: &'a Object, keys: &'a List) -> impl Iterator<Item = &'a Value> {
    let is_key = |name: &str, key: &str| {
        name.bytes().filter(|c| !b"-_".contains(c)).map(|c| c.to_ascii_lowercase()).eq(key.bytes())
    };
    keys.iter()
        .flat_map(move |key| object.iter().filter(move |(name, _)| is_key(name, key)).map(|(_, value)| value))
}

fn text<'a>(object: &'a Object, keys: &'a List) -> Option<&'a str> {
    members(object, keys).filter_map(Value::as_str).map(str::trim).find(|text| !text.is_empty())
}

/// A string, or the strings of a list.
fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

/// Whether the object lists commands or parameters, or shows a usage line.
fn has_detail(object: &Object) -> bool {
    let keys = &WORDS.keys;
    let lists = [&keys.commands, &keys.parameters, &keys.arguments, &keys.operands, &keys.flags];
    lists.iter().flat_map(|list| members(object, list)).any(|value| value.is_array() || value.is_object())
        || members(object, &keys.usage).next().is_some()
}

/// The page in one JSON answer. `None` when the answer is no help, such as an error or a response.
pub fn read(value: &Value, subject: Subject) -> Option<Page> {
    let keys = &WORDS.keys;
    let listed = Object::from_iter([(
        "commands".to_owned(),
        if value.is_array() { value.clone() } else { Value::Null },
    )]);
    let mut object = match value {
        Value::Array(items) if subject.words.is_empty() && items.iter().any(|item| item.is_object()) => {
            &listed
        }
        _ => value.as_object()?,
    };
    if object.get("error").is_some_and(|error| !matches!(error, Value::Null | Value::Bool(false))) {
        return None;
    }
    for wrappers in [&keys.envelope, &keys.wrapper] {
        let inner = members(object, wrappers).find_map(Value::as_object);
        object = inner
            .filter(|inner| {
                !has_detail(object) && (has_detail(inner) || text(inner, &keys.description).is_some())
            })
            .unwrap_or(object);
    }
    if !subject.words.is_empty()
        && members(object, &keys.help_only).chain(members(object, &keys.envelope)).next().is_none()
    {
        return None;
    }
    let mut page = node(object, subject, 0);
    if !has_detail(object) {
        // The whole help may be prose in one string.
        let prose = members(object, &keys.description)
            .chain(members(object, &keys.envelope))
            .filter_map(Value::as_str);
        if let Some(prose) = prose.map(|text| prose::read(text, subject)).find(Page::has_content) {
            return Some(Page { declared: page.declared, ..prose });
        }
        let is_about_subject = object.contains_key("help")
            || text(object, &keys.command_name).is_some_and(|name| {
                name.ends_with(subject.words.last().map_or(subject.tool, String::as_str))
            });
        if !is_about_subject || page.description.is_empty() {
            return None;
        }
    }
    page.inherited =
        members(object, &keys.global_flags).flat_map(|value| parameter::list(value, Place::Flag)).collect();
    Some(page)
}

fn node(object: &Object, subject: Subject, depth: usize) -> Page {
    let keys = &WORDS.keys;
    let is_kept = |key: &str| !keys.envelope_extras.has(key) && !keys.commands.has(&folded(key));
    let declared =
        object.iter().filter(|(key, _)| is_kept(key)).map(|(key, value)| (key.clone(), value.clone()));
    let mut page = Page {
        words: subject.words.to_vec(),
        description: text(object, &keys.description).unwrap_or_default().to_owned(),
        declared: Some(declared.collect()),
        ..Page::default()
    };
    let has_flags = members(object, &keys.flags).next().is_some();
    let lists = [
        (&keys.operands, Place::Operand),
        (&keys.arguments, if has_flags { Place::Operand } else { Place::Unknown }),
        (&keys.parameters, Place::Unknown),
        (&keys.flags, Place::Flag),
    ];
    for (list, place) in lists {
        for value in
            members(object, list).filter(|value| !value.is_string() || !std::ptr::eq(list, &keys.parameters))
        {
            page.lists_parameters |= value.is_array() || value.is_object();
            let found = parameter::list(value, place);
            join_lists(&mut page.parameters, found, |_| true);
        }
    }
    let usages: Vec<_> = members(object, &keys.usage).flat_map(strings).flat_map(str::lines).collect();
    read_usage(&mut page, &usages, subject);
    for example in members(object, &keys.examples)
        .flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
    {
        let texts: Vec<_> = example
            .as_object()
            .map_or_else(|| strings(example).collect(), |fields| fields.values().flat_map(strings).collect());
        for text in texts {
            let lacks_tool = subject.words.first().is_some_and(|word| text.split(' ').next() == Some(word));
            let call = if lacks_tool { format!("{} {text}", subject.tool) } else { text.to_owned() };
            page.examples.extend(examples(&call, subject.tool));
        }
    }
    let mut children = Vec::new();
    for value in members(object, &keys.commands).filter(|_| depth <= MAX_WORDS) {
        list_children(value, subject, depth, &mut children);
    }
    // An entry for the subject itself is its own account.
    let (own, children): (Vec<_>, Vec<_>) =
        children.into_iter().partition(|child: &Page| child.words == subject.words);
    page.children = super::nest(children);
    if let Some(own) = own.into_iter().next() {
        page = own.joined(page);
    }
    // A usage line that spells out a child is the child's.
    let names_child =
        |name: &String| page.children.iter().any(|child| child.words.get(subject.words.len()) == Some(name));
    if page
        .parameters
        .iter()
        .find(|p| p.flag.is_none())
        .is_some_and(|p| p.declared.is_none() && names_child(&p.name))
    {
        page.parameters.retain(|parameter| parameter.declared.is_some());
        page.takes_operand = false;
    }
    page.takes_operand |= page.parameters.iter().find(|p| p.flag.is_none()).is_some_and(|p| {
        !is_command_slot(p) && p.choices.is_empty() && !WORDS.usage.any_operands.has(&p.name)
    });
    page.runs_alone = page.takes_operand;
    page
}

/// Usage lines give the parameters that the lists leave out, and settle how bare names are typed.
fn read_usage(page: &mut Page, usages: &[&str], subject: Subject) {
    let known = Parameters::from(
        page.parameters
            .iter()
            .filter(|p| p.declared.as_ref().is_some_and(|d| d.contains_key("type")))
            .cloned()
            .collect::<Vec<_>>(),
    );
    let syntaxes = usages.iter().filter_map(|line| {
        let line = line.trim().trim_start_matches("Usage:").trim_start_matches("usage:").trim_start();
        if line.starts_with(['-', '<', '[']) {
            Some(line.to_owned())
        } else {
            after_words(super::layout::split_columns(line).0, subject)
        }
    });
    let forms: Vec<_> = syntaxes.map(|syntax| form_parameters(&syntax, &known)).collect();
    page.has_usage |= !forms.is_empty();
    let is_data = |form: &Vec<crate::surface::Parameter>| {
        form.iter().find(|p| p.flag.is_none()).is_some_and(|p| !is_command_slot(p) && p.choices.is_empty())
    };
    page.takes_operand |= forms.len() == 1 && forms.iter().all(is_data);
    let unlisted = page.parameters.is_empty();
    let named = merge_forms(forms, &known);
    join_lists(&mut page.parameters, named, |p| {
        (unlisted || p.required) && !WORDS.usage.any_operands.has(&p.name)
    });
}

fn list_children(value: &Value, subject: Subject, depth: usize, children: &mut Vec<Page>) {
    let entries: Vec<(Option<&str>, &Value)> = match value {
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (Some(key.as_str()), item)).collect(),
        _ => Vec::new(),
    };
    let is_auxiliary = |key: Option<&str>, item: &Value| {
        let name = key.or(item.as_str()).or_else(|| text(item.as_object()?, &WORDS.keys.command_name));
        name.and_then(|name| name.split(' ').next()).is_some_and(|word| WORDS.commands.auxiliary.has(word))
    };
    let only_entry = entries.len() == 1
        || subject.words.is_empty()
            && entries.iter().filter(|(key, item)| !is_auxiliary(*key, item)).count() == 1;
    for (key, item) in entries {
        let fields = match item {
            Value::Object(fields) => fields.clone(),
            Value::String(description) if key.is_some() => {
                Object::from_iter([("description".to_owned(), description.as_str().into())])
            }
            _ => Object::new(),
        };
        let named = members(&fields, &WORDS.keys.command_name)
            .map(|name| strings(name).collect::<Vec<_>>().join(" "))
            .find(|name| !name.is_empty());
        let title = key.map(str::to_owned).or(named).or(item.as_str().map(str::to_owned));
        // A list or map under a title is a category, or a group's children.
        let is_map_of_commands = !has_detail(&fields)
            && text(&fields, &WORDS.keys.description).is_none()
            && !fields.is_empty()
            && fields.values().all(|v| v.get("description").is_some());
        let is_category = title.as_ref().is_none_or(|title| title.starts_with(char::is_uppercase));
        if item.is_array()
            || is_map_of_commands
            || is_category && members(&fields, &WORDS.keys.commands).next().is_some()
        {
            let words = if is_category { subject.words.to_vec() } else { subject.child(title.as_slice()) };
            let lists: Vec<_> = if item.is_array() || is_map_of_commands {
                vec![item]
            } else {
                members(&fields, &WORDS.keys.commands).collect()
            };
            for list in lists.into_iter().filter(|_| depth < MAX_WORDS) {
                list_children(list, Subject { words: &words, ..subject }, depth + 1, children);
            }
            continue;
        }
        let title = title.unwrap_or_default();
        let (title, summary) =
            [" - ", "  ", ": "].iter().find_map(|mark| title.split_once(mark)).unwrap_or((&title, ""));
        // An entry called "" or "(default)" describes the subject itself.
        let is_unnamed = has_detail(&fields) && !title.starts_with(|c: char| c.is_alphanumeric() || c == '-');
        let named = odd_name(title, subject)
            .or_else(|| name_words(title, subject, only_entry && depth == 0 || is_unnamed));
        let Some((words, syntax)) = named else { continue };
        let child = Subject { words: &words, ..subject };
        let mut page = node(&fields, child, depth + 1);
        if !syntax.is_empty() {
            read_usage(&mut page, &[&format!("{} {} {syntax}", subject.tool, words.join(" "))], child);
        }
        if page.description.is_empty() {
            page.description = summary.trim().to_owned();
        }
        children.push(page);
    }
}

/// A name that prose could not be trusted with, such as `añadir` or `c++`, taken as it is declared.
fn odd_name(title: &str, subject: Subject) -> Option<(Vec<String>, String)> {
    let (first, rest) = title.trim().split_once(' ').unwrap_or((title.trim(), ""));
    let is_notation =
        first.starts_with('-') || enclosed(strip_dots(first).0).is_some() || subject.is_tool(first);
    let is_usual = is_name(first.split(['|', ',']).next().unwrap_or_default());
    let is_odd = !is_notation && !is_usual && first.contains(char::is_alphanumeric) && !first.contains('\0');
    is_odd.then(|| (subject.child(&[first.to_owned()]), rest.to_owned()))
}

/// The full words of a listed name, and the usage that follows them in it.
fn name_words(title: &str, subject: Subject, only_entry: bool) -> Option<(Vec<String>, String)> {
    let all = tokens(title);
    let program = &all[..program_length(&all)];
    let prefixed =
        program.last().is_some_and(|name| subject.is_tool(name)) && (all.len() > program.len() || only_entry);
    let rest = &all[if prefixed { program.len() } else { 0 }..];
    let names = rest.iter().map(|word| word.split(['|', ',']).next().unwrap_or_default());
    let is_word = |(nth, word): &(usize, &str)| {
        is_name(word)
            && (*nth == 0 && !prefixed || !is_capitals(word))
            && (*nth == 0 || !rest[*nth].contains('|') && !rest[nth - 1].ends_with(','))
    };
    let words: Vec<_> = names.enumerate().take_while(is_word).map(|(_, word)| word.to_owned()).collect();
    let is_alias = |at: &usize| *at > 0 && rest[at - 1].ends_with(',');
    let syntax: Vec<_> = (words.len()..rest.len()).filter(|at| !is_alias(at)).map(|at| rest[at]).collect();
    let syntax = syntax.join(" ");
    let is_subject = words.is_empty() || only_entry && subject.words.ends_with(&words);
    if is_subject {
        return (prefixed || only_entry).then(|| (subject.words.to_vec(), syntax));
    }
    let is_full = prefixed
        || words.starts_with(subject.words) && words.len() > subject.words.len()
        || words == subject.words
        || words.len() > 1 && words.first() == subject.words.first();
    Some((if is_full { words } else { subject.child(&words) }, syntax))
}
