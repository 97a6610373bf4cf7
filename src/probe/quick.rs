//! Chooses the trials of a quick audit: one for each rule, which the other rules read too.

use std::collections::HashMap;

use super::plan::{Need, Plan, Use};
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

/// A trial that could be chosen.
struct Offer {
    key: Key,
    readers: Vec<usize>,
    is_doubtful: bool,
    /// Its parameter is not in the call, or names a record, so a refusal needs a control run.
    needs_control: bool,
    /// The tool lacks the command that it starts with, so it runs nothing.
    is_free: bool,
}

impl Offer {
    fn of(trial: &Trial, readers: &[usize]) -> Option<Self> {
        let fact = |name| trial.subject.parameter.as_ref().and_then(|sheet| sheet.get(name).as_bool());
        trial.is_first.then(|| Self {
            key: key(trial),
            readers: readers.to_vec(),
            is_doubtful: trial.obstacle.is_some()
                || trial.subject.plain().is_some_and(|command| !command.works()),
            needs_control: fact("in_call") == Some(false) || fact("names_record") == Some(true),
            is_free: trial
                .family
                .steps
                .first()
                .is_some_and(|step| step.command.is_some() && trial.compose(step).is_none()),
        })
    }
}

impl Sample {
    pub fn choose(plan: &Plan, units: &[Unit], context: &Context) -> Result<Self> {
        let needs = &vec![Need::Everything; plan.rules.len()];
        let work = Work { plan, needs, prober: None, sample: None, judge: &Offer::of };
        let mut offers = Vec::new();
        for unit in units {
            offers.extend(unit.run(context, &work)?.into_iter().flatten());
        }
        offers.sort_by_key(|offer| (offer.is_doubtful, offer.needs_control));
        // A rule's first probe is its most telling. A tag only makes a rule listen to those of others.
        let first_offer = |check: usize| {
            let planned = &plan.checks[check];
            let fits =
                |offer: &&Offer| offer.readers.contains(&check) && (offer.is_free || !planned.is_spare);
            let mut families = planned.check.on.iter().filter(|_| !planned.steps.is_empty());
            families.find_map(|family| offers.iter().filter(fits).find(|offer| offer.key.0 == *family))
        };
        let mut chosen: HashMap<Key, Vec<usize>> = HashMap::new();
        for rule in 0..plan.rules.len() {
            let checks = || (0..plan.checks.len()).filter(|&check| plan.checks[check].rule == rule);
            if let Some(Offer { key, readers, .. }) = checks().find_map(first_offer) {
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
