//! Runs the trials in waves, and stops probing for a rule that has failed often enough.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::contract::Errors;
use super::setup::Setup;
use super::survey::Survey;
use crate::Result;
use crate::judge::gate::Extent;
use crate::judge::{self, Place, Ruling, Tally, Witness};
use crate::probe::{Context, Plan, Sample, Trial, Unit, Work};
use crate::snapshot::ErrorContract;
use crate::terms::Depth;

/// A rule that has failed in this many units needs no more counterexamples.
const ENOUGH: usize = 3;
/// Waves double up to this many units. What a wave skips depends only on the waves before it, so
/// no verdict depends on the order in which threads finish.
const LARGEST_WAVE: usize = 64;

pub struct Findings {
    /// By the check's place in the plan.
    pub tallies: Vec<Tally>,
    pub errors: Errors,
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
    // A waiver may take away the first failures, so the later ones must be known too.
    let has_waiver = |rule: usize| {
        setup.config.waivers.iter().any(|waiver| waiver.rule.eq_ignore_ascii_case(&plan.rules[rule].id))
    };
    let stops_early = options.depth != Some(Depth::Exhaustive) && setup.baseline.is_none();

    let mut findings =
        Findings { tallies: plan.checks.iter().map(|_| Tally::default()).collect(), errors: Errors::new() };
    let mut failed_units = vec![0; plan.rules.len()];
    let units = units(setup, plan, survey);
    let sample = sample(setup, plan, &units, &context)?;
    let done = AtomicUsize::new(0);
    let mut rest = units.as_slice();
    while !rest.is_empty() {
        let so_far = units.len() - rest.len();
        let is_failing = so_far == 0 || failed_units.iter().any(|&count| count > 0);
        let size =
            if stops_early && is_failing { so_far.clamp(ENOUGH + 1, LARGEST_WAVE) } else { LARGEST_WAVE };
        let wave = rest.split_off(..size.min(rest.len())).unwrap_or_default();
        let has_enough = |rule: usize| stops_early && failed_units[rule] >= ENOUGH && !has_waiver(rule);
        // A rule that its failing cause keeps from proving anything will go on proving nothing.
        let is_held_up = |rule: usize| {
            let own = || {
                plan.checks
                    .iter()
                    .zip(&findings.tallies)
                    .filter(|(planned, _)| planned.rule == rule)
                    .map(|(_, tally)| tally)
            };
            let is_cause = |other: &usize| plan.rules[rule].after.contains(&plan.rules[*other].id);
            own().all(|tally| tally.passes == 0 && tally.failures.is_empty())
                && own().any(|tally| tally.unproven.len() >= ENOUGH)
                && (0..plan.rules.len()).filter(is_cause).any(has_enough)
        };
        let open_rules: Vec<bool> =
            (0..plan.rules.len()).map(|rule| !has_enough(rule) && !is_held_up(rule)).collect();
        let work = Work {
            plan,
            open_rules: &open_rules,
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
            let mut failed = vec![false; plan.rules.len()];
            for Judged { place, family, rulings, error } in unit {
                for (check, ruling) in rulings {
                    let (rule, place) = (plan.checks[check].rule, place.of_ruling(&ruling));
                    failed[rule] |= matches!(ruling, Ruling::Fail(_));
                    let keep_all = matches!(ruling, Ruling::Fail(_))
                        && (has_waiver(rule) || is_new(setup, &plan.rules[rule].id, &place));
                    findings.tallies[check].add(&place, &family, ruling, keep_all);
                }
                if let Some((command, key, error)) = error {
                    findings.errors.entry(command).or_default().insert(key, error);
                }
            }
            failed_units.iter_mut().zip(failed).for_each(|(count, failed)| *count += usize::from(failed));
        }
    }
    Ok(findings)
}

/// Under a baseline, the failure to show is the one that it does not have.
pub fn is_new(setup: &Setup, rule: &str, place: &Place) -> bool {
    setup.baseline.as_ref().is_some_and(|baseline| !baseline.failures.contains(&place.finding(rule)))
}
