//! Runs the trials in waves, and adds up their rulings.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::contract::Errors;
use super::setup::Setup;
use super::stopping::Stopping;
use super::survey::Survey;
use crate::Result;
use crate::judge::gate::Extent;
use crate::judge::{self, Place, Ruling, Tally, Witness};
use crate::probe::{Context, Need, Plan, Sample, Trial, Unit, Work};
use crate::snapshot::ErrorContract;

pub struct Findings {
    /// By the check's place in the plan.
    pub tallies: Vec<Tally>,
    pub errors: Errors,
    /// By the rule's place in the plan: probing stopped before every command was tried.
    pub stopped_early: Vec<bool>,
}

struct Judged {
    place: Place,
    family: String,
    rulings: Vec<(usize, Ruling)>,
    error: Option<(String, String, ErrorContract)>,
}

/// The tool's own unit, unless the audit is narrowed to commands, and then those of the commands.
pub fn units<'a>(setup: &Setup, plan: &Plan, survey: &'a Survey) -> Vec<Unit<'a>> {
    let has_tool = setup.options.selection.commands.is_empty()
        || plan.rules.iter().any(|rule| !setup.is_about_commands(rule));
    has_tool
        .then_some(Unit::Tool)
        .into_iter()
        .chain(Unit::of_commands(&survey.tool, &survey.wanted))
        .collect()
}

pub fn sample(setup: &Setup, plan: &Plan, units: &[Unit], context: &Context) -> Result<Option<Sample>> {
    (setup.extent() == Extent::Quick).then(|| Sample::choose(plan, units, context)).transpose()
}

pub fn judge(setup: &Setup, plan: &Plan, survey: &Survey) -> Result<Findings> {
    let options = setup.options;
    let context = Context::new(&survey.tool);
    let witness =
        Witness::new(&setup.target, &setup.config_env(), &options.containment.env, options.sanitize);
    let judge = |trial: &Trial, readers: &[usize]| Judged {
        place: Place::of(trial),
        family: trial.name.to_owned(),
        rulings: readers
            .iter()
            .map(|&reader| (reader, judge::rule(&plan.checks[reader], trial, &witness)))
            .collect(),
        error: super::contract::error_of(trial),
    };
    let mut findings = Findings {
        tallies: plan.checks.iter().map(|_| Tally::default()).collect(),
        errors: Errors::new(),
        stopped_early: Vec::new(),
    };
    let mut stopping = Stopping::new(setup, plan);
    let units = units(setup, plan, survey);
    let sample = sample(setup, plan, &units, &context)?;
    let done = AtomicUsize::new(0);
    let mut rest = units.as_slice();
    while !rest.is_empty() {
        let size = stopping.wave_size(units.len() - rest.len());
        let wave = rest.split_off(..size.min(rest.len())).unwrap_or_default();
        let needs = stopping.needs(&findings.tallies);
        findings.stopped_early = needs.iter().map(|need| *need == Need::Nothing).collect();
        let work = Work {
            plan,
            needs: &needs,
            prober: Some(&survey.prober),
            sample: sample.as_ref(),
            judge: &judge,
        };
        let run = |unit: &Unit| {
            let judged = unit.run(&context, &work);
            setup.progress("Probing", done.fetch_add(1, Ordering::Relaxed) + 1, units.len());
            judged
        };
        for unit in wave.par_iter().with_max_len(1).map(run).collect::<Result<Vec<_>>>()? {
            let rulings = unit.iter().flat_map(|judged| &judged.rulings);
            let failed = rulings.filter(|(_, ruling)| matches!(ruling, Ruling::Fail(_)));
            stopping.count(failed.map(|(check, _)| plan.checks[*check].rule).collect());
            unit.into_iter().for_each(|judged| findings.add(judged, setup, plan));
        }
    }
    Ok(findings)
}

impl Findings {
    fn add(&mut self, Judged { place, family, rulings, error }: Judged, setup: &Setup, plan: &Plan) {
        for (check, ruling) in rulings {
            let (id, place) = (&plan.rules[plan.checks[check].rule].id, place.of_ruling(&ruling));
            let keep_evidence =
                matches!(ruling, Ruling::Fail(_)) && (setup.has_waiver(id) || is_new(setup, id, &place));
            self.tallies[check].add(&place, &family, ruling, keep_evidence);
        }
        if let Some((command, key, error)) = error {
            self.errors.entry(command).or_default().insert(key, error);
        }
    }
}

/// Under a baseline, the failure to show is the one that it does not have.
pub fn is_new(setup: &Setup, rule: &str, place: &Place) -> bool {
    setup.baseline.as_ref().is_some_and(|baseline| !baseline.failures.contains(&place.finding(rule)))
}
