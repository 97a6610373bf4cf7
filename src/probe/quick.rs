//! Chooses the trials of a quick audit: one for each rule, which the other rules read too.

use std::collections::HashMap;

use super::plan::{Plan, Use};
use super::{Context, Trial, Unit, Work};
use crate::Result;
use crate::rules::format::Step;
use crate::rules::pointer::MAIN_STEP;

/// A family's name, with the command and the parameter or file of one of its trials.
type Key = (String, String, String);

/// The checks for whose sake each chosen trial is run.
pub struct Sample(HashMap<Key, Vec<usize>>);

fn key(trial: &Trial) -> Key {
    let subject = trial.subject;
    let detail = subject.parameter_label().or_else(|| subject.file_path());
    (trial.name.to_owned(), subject.command_name(), detail.unwrap_or_default())
}

impl Sample {
    pub fn choose(plan: &Plan, units: &[Unit], context: &Context) -> Result<Self> {
        let describe = |trial: &Trial, readers: &[usize]| {
            let is_doubtful =
                trial.obstacle.is_some() || trial.subject.plain().is_some_and(|command| !command.works());
            // A parameter that the call lacks, or that names a record, needs a control run of its own.
            let needs_control = trial
                .subject
                .parameter
                .as_ref()
                .is_some_and(|sheet| sheet.get("in_call") == false || sheet.get("names_record") == true);
            trial.is_first.then(|| ((is_doubtful, needs_control), key(trial), readers.to_vec()))
        };
        let work = Work {
            plan,
            open_rules: &vec![true; plan.rules.len()],
            prober: None,
            sample: None,
            judge: &describe,
        };
        let mut trials = Vec::new();
        for unit in units {
            trials.extend(unit.run(context, &work)?.into_iter().flatten());
        }
        trials.sort_by_key(|(cost, ..)| *cost);
        let mut chosen: HashMap<Key, Vec<usize>> = HashMap::new();
        for rule in 0..plan.rules.len() {
            let checks = || (0..plan.checks.len()).filter(|&check| plan.checks[check].rule == rule);
            // A rule's first probe is its most telling. A tag only makes a rule listen to those of others.
            let first_trial = |check: usize| {
                let runs_something = !plan.checks[check].steps.is_empty();
                plan.checks[check].check.on.iter().filter(|_| runs_something).find_map(|family| {
                    trials.iter().find(|(_, key, readers)| key.0 == *family && readers.contains(&check))
                })
            };
            if let Some((_, key, readers)) = checks().find_map(first_trial) {
                chosen
                    .entry(key.clone())
                    .or_default()
                    .extend(checks().filter(|check| readers.contains(check)));
            }
        }
        Ok(Self(chosen))
    }

    /// Of the checks that apply to a trial, those that need no more runs than were chosen.
    pub(super) fn readers(
        &self,
        plan: &Plan,
        used: &Use,
        trial: &Trial,
        mut readers: Vec<usize>,
    ) -> Vec<usize> {
        let chosen = self.0.get(&key(trial)).filter(|_| trial.is_first);
        let steps = used.steps_for(plan, chosen.map_or(&[], Vec::as_slice));
        let is_free = used.family.steps.is_empty() || used.family.quick_on_each;
        readers.retain(|&reader| {
            let needed = used.steps_for(plan, &[reader]);
            let is_run = |step: &&Step| {
                steps.iter().any(|run| run.name == step.name) || is_free && step.name == MAIN_STEP
            };
            (is_free || chosen.is_some() || needed.is_empty() && trial.subject.file.is_some())
                && needed.iter().all(is_run)
        });
        readers
    }
}
