//! Describes what was found and what would be run, for `discover` and `--dry-run`.

use super::setup::Setup;
use super::survey::Survey;
use crate::Result;
use crate::calls::{Learned, Param, Standing};
use crate::facts::Tool;
use crate::observe::{INVALID_BYTE, payload};
use crate::probe::{Context, Need, Plan, Trial, Work};
use crate::report::discovery::{self, DiscoveredCommand, DiscoveredParameter, Discovery, PlannedProbe};
use crate::stream::clip;

fn name_of(value: impl serde::Serialize) -> String {
    payload::typed(&serde_json::json!(value)).unwrap_or_default()
}

/// Why a command has no working call, with the tool's own words unless they are to be left out.
pub fn problem(command: &Learned, sanitize: bool) -> Option<String> {
    match &command.standing {
        Standing::Works => None,
        Standing::Stuck { reason, said } if !sanitize && !said.is_empty() => {
            Some(format!("{reason}; it said: {said}"))
        }
        Standing::Withheld(reason) | Standing::Stuck { reason, .. } => Some(reason.clone()),
    }
}

pub fn discovery(tool: &Tool, calls_tried: bool, sanitize: bool) -> Discovery {
    let parameter = |param: &Param| DiscoveredParameter {
        name: param.found.name.clone(),
        flag: param.found.flag.clone(),
        r#type: name_of(param.sort),
        required: param.found.required || param.demanded,
        repeated: param.found.repeated,
        choices: param.found.choices.clone(),
    };
    let describe = |command: &Learned| {
        let attempt = command.call.typed(&[], &command.params, &command.world).args;
        DiscoveredCommand {
            name: command.name(),
            description: if sanitize { String::new() } else { command.command.description.clone() },
            kind: name_of(command.profile.kind),
            destructive: command.profile.destructive,
            parameters: command.params.iter().filter(|param| !param.global).map(parameter).collect(),
            call: command.works().then(|| attempt.clone()),
            stdin: command.typed().input,
            setup: command
                .world
                .steps
                .iter()
                .filter(|step| step.stored)
                .map(|step| step.typed.args.clone())
                .collect(),
            problem: problem(command, sanitize),
            attempt,
            argv: command.typed().args,
        }
    };
    Discovery {
        tool: tool.name.clone(),
        calls_tried,
        first_word_is_data: tool.surface.first_word_is_data,
        global_parameters: tool
            .surface
            .global_parameters
            .iter()
            .map(|found| parameter(&Param::new(found.clone(), true)))
            .collect(),
        commands: tool.knowledge.listed().map(describe).collect(),
    }
}

pub fn probes(setup: &Setup, plan: &Plan, survey: &Survey) -> Result<discovery::Plan> {
    let describe = |trial: &Trial, readers: &[usize]| {
        let first = trial
            .family
            .steps
            .first()
            .filter(|_| trial.obstacle.is_none())
            .and_then(|step| trial.compose(step))?;
        let argv = first
            .forms(&[])
            .swap_remove(0)
            .args
            .iter()
            .take(30)
            .map(|word| clip(word, 80).replace(INVALID_BYTE, "\\xff"))
            .collect();
        let mut rules: Vec<String> =
            readers.iter().map(|&reader| plan.rules[plan.checks[reader].rule].id.clone()).collect();
        rules.dedup();
        Some(PlannedProbe {
            probe: trial.name.to_owned(),
            command: trial.subject.command_name(),
            argv,
            rules,
        })
    };
    let context = Context::new(&survey.tool);
    let units = super::trials::units(setup, plan, survey);
    let sample = super::trials::sample(setup, plan, &units, &context)?;
    let work = Work {
        plan,
        needs: &vec![Need::Everything; plan.rules.len()],
        prober: None,
        sample: sample.as_ref(),
        judge: &describe,
    };
    let mut probes = Vec::new();
    for unit in &units {
        probes.extend(unit.run(&context, &work)?.into_iter().flatten());
    }
    Ok(discovery::Plan { tool: survey.tool.name.clone(), probes })
}
