//! Records what callers of the tool rely on, for a snapshot.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::calls::{Learned, Param};
use crate::facts::Tool;
use crate::help::words::WORDS;
use crate::observe::payload;
use crate::probe::Trial;
use crate::snapshot::{Contract, ErrorContract, ParameterContract, ParameterType};
use crate::surface::{Parameter, ValueKind};

/// The tag of the probe families whose errors are part of the contract.
const TAG: &str = "contract";
/// In these families a success is recorded too, so that a check that the tool has lost shows.
const STATE_TAG: &str = "lookups";

/// An absolute path, a date or a time, which may differ from one audit to the next.
static UNSTEADY: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(^|[\s=:,"'\[]|//)/[^/\s]|\d{4}-\d\d-\d\d|\d\d:\d\d"#).expect("the pattern is valid")
});

/// By command, and then by the wrong call.
pub type Errors = BTreeMap<String, BTreeMap<String, ErrorContract>>;

/// The command, the key and the error of a trial that a snapshot keeps.
pub fn error_of(trial: &Trial) -> Option<(String, String, ErrorContract)> {
    let has_tag = |wanted: &str| trial.family.tags.iter().any(|tag| tag == wanted);
    let main = trial.main().filter(|main| {
        let is_answer =
            if main.facts.source.ok() { has_tag(STATE_TAG) } else { main.facts.get("denied").is_null() };
        trial.is_first && has_tag(TAG) && is_answer
    })?;
    let error = ErrorContract {
        code: main.run().code().filter(|_| !main.facts.source.ok()).map(str::to_owned),
        exit: main.run().exit()?,
    };
    Some((trial.subject.command_name(), trial.key(), error))
}

pub fn contracts(tool: &Tool, mut errors: Errors) -> BTreeMap<String, Contract> {
    let commands = tool.knowledge.listed();
    let globals = commands.clone().flat_map(|command| &command.params).filter(|param| param.global);
    let mut contracts = BTreeMap::from([(
        String::new(),
        Contract { parameters: parameters(globals), ..Contract::default() },
    )]);
    contracts.extend(commands.map(|command| (command.name(), contract(command))));
    for (name, contract) in &mut contracts {
        contract.errors = errors.remove(name).unwrap_or_default();
    }
    for command in &tool.knowledge.commands {
        let Some(flag) = command.mode.and_then(|index| command.params.get(index)) else { continue };
        let contract = contracts.get_mut(&command.name());
        if let Some(parameter) = contract.and_then(|contract| contract.parameters.get_mut(&flag.label())) {
            parameter.needs_yes = needs_yes(command);
        }
    }
    contracts
}

fn contract(command: &Learned) -> Contract {
    let response = command.observation().filter(|_| command.works() && command.profile.responds());
    Contract {
        parameters: parameters(command.params.iter().filter(|param| !param.global)),
        needs_yes: needs_yes(command),
        fields: response.and_then(|run| run.payload.as_ref().map(payload::shape)),
        errors: BTreeMap::new(),
    }
}

fn needs_yes(command: &Learned) -> Option<bool> {
    command.works().then_some(command.call.confirmation.is_some())
}

fn parameters<'a>(params: impl Iterator<Item = &'a Param>) -> BTreeMap<String, ParameterContract> {
    let mut positions = 0..;
    let entry = |param: &Param| {
        let contract = ParameterContract {
            required: param.found.required || param.demanded,
            position: param.is_positional().then(|| positions.next()).flatten(),
            choices: param.found.choices.iter().cloned().collect(),
            r#type: stated_type(&param.found),
            repeatable: param.found.repeated,
            default: steady_default(param),
            needs_yes: None,
        };
        (param.label(), contract)
    };
    params.map(entry).collect()
}

fn stated_type(found: &Parameter) -> Option<ParameterType> {
    let declared = found.declared.as_ref().and_then(|declared| declared.get("type")?.as_str());
    // Text is also what the help's reader assumes where no type is given.
    let is_stated = WORDS.types.kind(declared.unwrap_or(&found.placeholder)).is_some();
    (!found.value_optional).then_some(match found.kind {
        ValueKind::Switch => ParameterType::Switch,
        ValueKind::Text if is_stated => ParameterType::Text,
        ValueKind::Text => ParameterType::Value,
        ValueKind::Integer => ParameterType::Integer,
        ValueKind::Number => ParameterType::Number,
        ValueKind::File => ParameterType::File,
        ValueKind::Folder => ParameterType::Folder,
        ValueKind::Json => ParameterType::Json,
    })
}

/// A switch is off whether or not the help says so, and a credential must not be committed.
fn steady_default(param: &Param) -> Option<String> {
    let default = param.found.default.as_ref()?;
    let is_off = param.found.kind == ValueKind::Switch && default.eq_ignore_ascii_case("false");
    (!is_off && !param.is_credential() && !UNSTEADY.is_match(default)).then(|| default.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(name: &str, kind: ValueKind, default: &str) -> bool {
        let found =
            Parameter { name: name.into(), kind, default: Some(default.into()), ..Parameter::default() };
        steady_default(&Param::new(found, false)).is_some()
    }

    #[test]
    fn a_default_is_kept_unless_the_machine_or_the_clock_may_have_made_it() {
        for steady in ["20", "out/a.json", "~/.notes", "https://example.com/v1", "/"] {
            assert!(kept("from", ValueKind::Text, steady), "{steady}");
        }
        for unsteady in ["/home/a/.notes", "sqlite:///tmp/a.db", "[\"/tmp\"]", "2027-01-02", "10:57"] {
            assert!(!kept("from", ValueKind::Text, unsteady), "{unsteady}");
        }
    }

    #[test]
    fn the_default_of_a_credential_or_of_a_switch_that_is_off_is_not_kept() {
        assert!(!kept("token", ValueKind::Text, "abc"));
        assert!(!kept("all", ValueKind::Switch, "false") && kept("all", ValueKind::Switch, "true"));
    }
}
