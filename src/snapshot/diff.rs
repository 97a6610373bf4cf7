//! What changed between two snapshots, and what of it breaks callers.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Contract, ParameterContract, Snapshot};

/// One difference in a tool's contract.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    pub kind: ChangeKind,
    /// A call that worked before may now fail, or be misread.
    pub breaking: bool,
    /// Empty for the tool as a whole.
    pub command: String,
    /// The parameter, field or wrong call that changed. Empty for the command itself.
    pub subject: String,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    CommandRemoved,
    ParameterRemoved,
    ParameterRequired,
    ParameterRetyped,
    RepetitionRemoved,
    DefaultChanged,
    DefaultRemoved,
    ChoiceRemoved,
    ConfirmationRequired,
    ErrorCodeChanged,
    ExitStatusChanged,
    ResponseRemoved,
    FieldRemoved,
    FieldRetyped,
    CommandAdded,
    ParameterAdded,
    ParameterOptional,
    ParameterRedeclared,
    RepetitionAdded,
    DefaultAdded,
    ChoiceAdded,
    ConfirmationDropped,
    ErrorCodeAdded,
    ResponseAdded,
    FieldAdded,
}

impl ChangeKind {
    pub fn is_breaking(self) -> bool {
        use ChangeKind::*;
        match self {
            CommandRemoved | ParameterRemoved | ParameterRequired | ParameterRetyped | RepetitionRemoved
            | DefaultChanged | DefaultRemoved | ChoiceRemoved | ConfirmationRequired | ErrorCodeChanged
            | ExitStatusChanged | ResponseRemoved | FieldRemoved | FieldRetyped => true,
            CommandAdded | ParameterAdded | ParameterOptional | ParameterRedeclared | RepetitionAdded
            | DefaultAdded | ChoiceAdded | ConfirmationDropped | ErrorCodeAdded | ResponseAdded
            | FieldAdded => false,
        }
    }
}

/// Every change from `old` to `new`: the breaking ones first, and then by command.
pub fn diff(old: &Snapshot, new: &Snapshot) -> Vec<Change> {
    let mut changes = Vec::new();
    let added = new.commands.keys().filter(|name| !old.commands.contains_key(*name));
    let empty = Contract::default();
    for command in old.commands.keys().chain(added) {
        let mut log = Log { command, changes: &mut changes };
        match (old.commands.get(command), new.commands.get(command)) {
            (Some(_), None) if !command.is_empty() => {
                log.add(ChangeKind::CommandRemoved, "", "the command is gone".into());
            }
            (None, _) if !command.is_empty() => {
                log.add(ChangeKind::CommandAdded, "", "the command is new".into())
            }
            (before, after) => {
                let (before, after) = (before.unwrap_or(&empty), after.unwrap_or(&empty));
                log.parameters((old, before), (new, after));
                log.confirmation("", before.needs_yes, after.needs_yes);
                log.errors(before, after);
                log.response(before, after);
            }
        }
    }
    changes.sort_by(|a, b| (!a.breaking, &a.command).cmp(&(!b.breaking, &b.command)));
    changes
}

/// Collects the changes of one command.
struct Log<'a> {
    command: &'a str,
    changes: &'a mut Vec<Change>,
}

/// One command's contract, with the snapshot that holds the root's flags.
type Side<'a> = (&'a Snapshot, &'a Contract);
type Fields = BTreeMap<String, String>;

impl Log<'_> {
    fn add(&mut self, kind: ChangeKind, subject: &str, detail: String) {
        let (command, subject) = (self.command.to_owned(), subject.to_owned());
        self.changes.push(Change { kind, breaking: kind.is_breaking(), command, subject, detail });
    }

    fn parameters(&mut self, old: Side, new: Side) {
        for (name, before) in &old.1.parameters {
            match self.counterpart(name, before, new) {
                Some(after) => self.parameter(name, before, after),
                None => self.add(ChangeKind::ParameterRemoved, name, format!("{name} is gone")),
            }
        }
        for (name, after) in &new.1.parameters {
            match (self.counterpart(name, after, old), after.required) {
                (Some(_), _) => {}
                (None, true) => {
                    self.add(ChangeKind::ParameterRequired, name, format!("{name} is new and required"))
                }
                (None, false) => self.add(ChangeKind::ParameterAdded, name, format!("{name} is new")),
            }
        }
    }

    /// The same parameter on the other side. A flag may move between the root and its commands.
    fn counterpart<'s>(
        &self,
        name: &str,
        parameter: &ParameterContract,
        (snapshot, contract): Side<'s>,
    ) -> Option<&'s ParameterContract> {
        if parameter.position.is_some() {
            return contract.parameters.values().find(|other| other.position == parameter.position);
        }
        contract.parameters.get(name).or_else(|| {
            if !self.command.is_empty() {
                return snapshot.commands.get("")?.parameters.get(name);
            }
            let leaves = snapshot.commands.iter().filter(|(command, _)| !command.is_empty());
            leaves.map(|(_, leaf)| leaf.parameters.get(name)).collect::<Option<Vec<_>>>()?.pop()
        })
    }

    fn parameter(&mut self, name: &str, before: &ParameterContract, after: &ParameterContract) {
        match (before.required, after.required) {
            (false, true) => self.add(ChangeKind::ParameterRequired, name, format!("{name} is now required")),
            (true, false) => self.add(ChangeKind::ParameterOptional, name, format!("{name} is now optional")),
            _ => {}
        }
        self.form(name, before, after);
        self.default(name, before.default.as_deref(), after.default.as_deref());
        self.confirmation(name, before.needs_yes, after.needs_yes);
        // Without a list, any value may do: a list that appears or goes says nothing about one value.
        if before.choices.is_empty() || after.choices.is_empty() {
            return;
        }
        for choice in before.choices.difference(&after.choices) {
            self.add(ChangeKind::ChoiceRemoved, name, format!("{name} no longer takes `{choice}`"));
        }
        for choice in after.choices.difference(&before.choices) {
            self.add(ChangeKind::ChoiceAdded, name, format!("{name} now takes `{choice}`"));
        }
    }

    /// What a parameter takes, and how often.
    fn form(&mut self, name: &str, before: &ParameterContract, after: &ParameterContract) {
        if let Some((was, is)) = before.r#type.zip(after.r#type).filter(|(was, is)| was != is) {
            let kind = if is.is_stricter_than(was) {
                ChangeKind::ParameterRetyped
            } else {
                ChangeKind::ParameterRedeclared
            };
            self.add(kind, name, format!("{name} took {}, and now takes {}", was.phrase(), is.phrase()));
        }
        match (before.repeatable, after.repeatable) {
            (true, false) => {
                self.add(ChangeKind::RepetitionRemoved, name, format!("{name} is no longer repeatable"))
            }
            (false, true) => self.add(ChangeKind::RepetitionAdded, name, format!("{name} is now repeatable")),
            _ => {}
        }
    }

    fn default(&mut self, name: &str, before: Option<&str>, after: Option<&str>) {
        let (kind, change) = match (before, after) {
            (Some(was), Some(is)) if was != is => {
                (ChangeKind::DefaultChanged, format!("was `{was}`, and is now `{is}`"))
            }
            (Some(was), None) => (ChangeKind::DefaultRemoved, format!("is no longer given as `{was}`")),
            (None, Some(is)) => (ChangeKind::DefaultAdded, format!("is now given as `{is}`")),
            _ => return,
        };
        self.add(kind, name, format!("the default of {name} {change}"));
    }

    fn confirmation(&mut self, subject: &str, before: Option<bool>, after: Option<bool>) {
        let (kind, needs) = match before.zip(after) {
            Some((false, true)) => (ChangeKind::ConfirmationRequired, "now needs"),
            Some((true, false)) => (ChangeKind::ConfirmationDropped, "no longer needs"),
            _ => return,
        };
        let call = if subject.is_empty() { "the command" } else { subject };
        self.add(kind, subject, format!("{call} {needs} a confirmation, such as --yes"));
    }

    fn errors(&mut self, old: &Contract, new: &Contract) {
        for (call, before) in &old.errors {
            let Some(after) = new.errors.get(call) else { continue };
            if before.code != after.code && before.exit != 0 && after.exit != 0 {
                let [was, is] = [before, after].map(|error| error.code.as_deref().unwrap_or("none"));
                let kind = if before.code.is_some() {
                    ChangeKind::ErrorCodeChanged
                } else {
                    ChangeKind::ErrorCodeAdded
                };
                self.add(
                    kind,
                    call,
                    format!("the error code of the probe {call} was {was}, and is now {is}"),
                );
            }
            if before.exit != after.exit {
                let detail = format!(
                    "the exit status of the probe {call} was {}, and is now {}",
                    before.exit, after.exit
                );
                self.add(ChangeKind::ExitStatusChanged, call, detail);
            }
        }
    }

    fn response(&mut self, old: &Contract, new: &Contract) {
        match (&old.fields, &new.fields) {
            (Some(before), Some(after)) => self.fields(before, after),
            (Some(_), None) => {
                self.add(ChangeKind::ResponseRemoved, "", "no call answers in JSON any more".into())
            }
            (None, Some(_)) => self.add(ChangeKind::ResponseAdded, "", "a call now answers in JSON".into()),
            (None, None) => {}
        }
    }

    fn fields(&mut self, old: &Fields, new: &Fields) {
        for (place, was) in old {
            let field =
                if place.is_empty() { "the payload".to_owned() } else { format!("the field {place}") };
            match new.get(place) {
                Some(is) if is != was && !fits_any_type(old, place) && !fits_any_type(new, place) => {
                    self.add(ChangeKind::FieldRetyped, place, format!("{field} was {was}, and is now {is}"));
                }
                None if is_missing_from(new, place) => {
                    self.add(ChangeKind::FieldRemoved, place, format!("{field} is gone"));
                }
                _ => {}
            }
        }
        for place in new.keys().filter(|place| is_missing_from(old, place)) {
            self.add(ChangeKind::FieldAdded, place, format!("the field {place} is new"));
        }
    }
}

fn fits_any_type(fields: &Fields, place: &str) -> bool {
    match fields.get(place).map(String::as_str) {
        Some("null") => true,
        Some("array") => !fields.contains_key(&format!("{place}/*")),
        _ => false,
    }
}

/// Only an object can lack a field. Below anything else, the change is its parent's.
fn is_missing_from(fields: &Fields, place: &str) -> bool {
    let Some((parent, key)) = place.rsplit_once('/') else { return false };
    key != "*" && !fields.contains_key(place) && fields.get(parent).is_some_and(|kind| kind == "object")
}
