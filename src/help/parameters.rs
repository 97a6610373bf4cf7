//! A list of parameters in which several mentions of one parameter become one entry.

use std::collections::HashMap;

use super::syntax::add_spelling;
use crate::surface::{Parameter, ValueKind};

#[derive(Debug, Default)]
pub struct Parameters {
    list: Vec<Parameter>,
    /// Flags by each spelling, and positional parameters by their folded name.
    index: HashMap<String, usize>,
}

/// A name without what varies between its mentions: `DUE_DATE`, `due-date`, `dueDate`.
pub fn folded(name: &str) -> String {
    name.chars().filter(|c| !"-_ ".contains(*c)).map(|c| c.to_ascii_lowercase()).collect()
}

fn keys(parameter: &Parameter) -> Vec<String> {
    match &parameter.flag {
        Some(flag) => std::iter::once(flag).chain(&parameter.aliases).cloned().collect(),
        None => vec![folded(&parameter.name)],
    }
}

impl Parameters {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn flag(&self, spelling: &str) -> Option<&Parameter> {
        self.index.get(spelling).map(|at| &self.list[*at])
    }

    /// The entry for the same parameter. A shared short flag alone does not make two long flags one.
    pub fn find(&self, parameter: &Parameter) -> Option<&Parameter> {
        self.position(parameter).map(|at| &self.list[at])
    }

    fn position(&self, parameter: &Parameter) -> Option<usize> {
        let is_short = |p: &Parameter| p.flag.as_ref().is_some_and(|flag| flag.len() == 2);
        keys(parameter).iter().enumerate().find_map(|(nth, key)| {
            self.index.get(key).copied().filter(|at| nth == 0 || is_short(&self.list[*at]))
        })
    }

    /// Adds a parameter, or joins it to the earlier mention, whose facts win.
    pub fn add(&mut self, parameter: Parameter) {
        // `<id> <id>` are two operands.
        let at = self.position(&parameter).filter(|_| parameter.flag.is_some()).unwrap_or(self.list.len());
        for key in keys(&parameter) {
            self.index.entry(key).or_insert(at);
        }
        match self.list.get_mut(at) {
            Some(earlier) => join(earlier, parameter),
            None => self.list.push(parameter),
        }
    }

    pub fn into_vec(self) -> Vec<Parameter> {
        self.list
    }
}

impl From<Vec<Parameter>> for Parameters {
    fn from(list: Vec<Parameter>) -> Self {
        let mut parameters = Self::default();
        list.into_iter().for_each(|parameter| parameters.add(parameter));
        parameters
    }
}

/// Fills what `parameter` leaves open from another mention of it.
pub fn join(parameter: &mut Parameter, other: Parameter) {
    if parameter.form_guessed && !other.form_guessed {
        (parameter.flag, parameter.form_guessed) = (other.flag.clone(), false);
    }
    if parameter.flag.is_some() && !other.form_guessed {
        other.flag.iter().chain(&other.aliases).for_each(|spelling| add_spelling(parameter, spelling));
    }
    let states = |key: &str| parameter.declared.as_ref().is_some_and(|declared| declared.contains_key(key));
    let shows_a_value =
        parameter.kind == ValueKind::Switch && parameter.declared.is_none() && !other.placeholder.is_empty();
    let is_open = parameter.kind == ValueKind::Text && !states("type") || shows_a_value;
    if is_open
        && (other.kind != ValueKind::Switch
            || parameter.placeholder.is_empty() && parameter.declared.is_some())
    {
        parameter.kind = other.kind;
    }
    parameter.required |= other.required && !states("required");
    parameter.repeated |= other.repeated;
    parameter.sigil = parameter.sigil.or(other.sigil);
    if parameter.placeholder.is_empty() {
        parameter.value_optional = (parameter.value_optional || shows_a_value) && other.value_optional;
    }
    parameter.default = parameter.default.take().or(other.default);
    if parameter.choices.is_empty() {
        parameter.choices = other.choices;
    }
    for (text, more) in
        [(&mut parameter.placeholder, other.placeholder), (&mut parameter.description, other.description)]
    {
        if text.is_empty() {
            *text = more;
        }
    }
    super::join_declared(&mut parameter.declared, other.declared);
}

/// Joins two accounts of one command's parameters, where a guessed flag may be the other's operand.
/// What only `other` names is kept when `keep` says so.
pub fn join_lists(list: &mut Vec<Parameter>, other: Vec<Parameter>, keep: impl Fn(&Parameter) -> bool) {
    let mut by_name = HashMap::new();
    for (at, parameter) in list.iter().enumerate() {
        by_name.insert(folded(&parameter.name), at);
    }
    let mut by_spelling = Parameters::default();
    for (at, parameter) in list.iter().enumerate() {
        by_spelling.index.extend(keys(parameter).into_iter().map(|key| (key, at)));
    }
    let mut operands = list
        .iter()
        .enumerate()
        .filter(|(_, p)| p.flag.is_none())
        .map(|(at, _)| at)
        .collect::<Vec<_>>()
        .into_iter();
    for parameter in other {
        let same_place = if parameter.flag.is_none() { operands.next() } else { None };
        let same_name = by_name
            .get(&folded(&parameter.name))
            .copied()
            .filter(|at| parameter.form_guessed || list[*at].form_guessed);
        let same_spelling = by_spelling.index.get(&keys(&parameter)[0]).copied();
        match same_spelling.or(same_name).or(same_place) {
            Some(at) => join(&mut list[at], parameter),
            None if keep(&parameter) => list.push(parameter),
            None => {}
        }
    }
}
