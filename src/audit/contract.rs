//! Records what callers of the tool rely on, for a snapshot.

use std::collections::BTreeMap;

use crate::calls::{Learned, Param};
use crate::facts::Tool;
use crate::observe::payload;
use crate::probe::Trial;
use crate::snapshot::{Contract, ErrorContract, ParameterContract};

/// The tag of the probe families whose errors are part of the contract.
const TAG: &str = "contract";

/// By command, and then by the wrong call.
pub type Errors = BTreeMap<String, BTreeMap<String, ErrorContract>>;

/// The command, the key and the error of a trial that a snapshot keeps.
pub fn error_of(trial: &Trial) -> Option<(String, String, ErrorContract)> {
    let is_kept = trial.is_first && trial.family.tags.iter().any(|tag| tag == TAG);
    let main = trial
        .main()
        .filter(|main| is_kept && !main.facts.source.ok() && main.facts.get("denied").is_null())?;
    let error = ErrorContract { code: main.run().code().map(str::to_owned), exit: main.run().exit()? };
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
    contracts
}

fn contract(command: &Learned) -> Contract {
    let response = command.observation().filter(|_| command.works() && command.profile.responds());
    Contract {
        parameters: parameters(command.params.iter().filter(|param| !param.global)),
        fields: response.and_then(|run| run.payload.as_ref().map(payload::shape)),
        errors: BTreeMap::new(),
    }
}

fn parameters<'a>(params: impl Iterator<Item = &'a Param>) -> BTreeMap<String, ParameterContract> {
    let mut positions = 0..;
    let entry = |param: &Param| {
        let position = param.is_positional().then(|| positions.next()).flatten();
        let choices = param.found.choices.iter().cloned().collect();
        (
            param.label(),
            ParameterContract { required: param.found.required || param.demanded, position, choices },
        )
    };
    params.map(entry).collect()
}
