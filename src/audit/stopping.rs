//! Stops probing for a rule that has failed often enough.
//!
//! Units run in waves. What a wave skips depends only on the waves before it, so no verdict depends
//! on the order in which threads finish.

use std::collections::BTreeSet;

use super::setup::Setup;
use crate::judge::Tally;
use crate::probe::{Need, Plan};
use crate::terms::Depth;

/// A rule that has failed in this many units needs no more counterexamples.
const ENOUGH: usize = 3;
const LARGEST_WAVE: usize = 64;

pub struct Stopping<'a> {
    setup: &'a Setup<'a>,
    plan: &'a Plan<'a>,
    is_allowed: bool,
    /// By the rule's place in the plan.
    failed_units: Vec<usize>,
}

impl<'a> Stopping<'a> {
    pub fn new(setup: &'a Setup, plan: &'a Plan) -> Self {
        let is_allowed = setup.options.depth != Some(Depth::Exhaustive) && setup.baseline.is_none();
        Self { setup, plan, is_allowed, failed_units: vec![0; plan.rules.len()] }
    }

    /// Notes the rules that failed in one unit.
    pub fn count(&mut self, failed_rules: BTreeSet<usize>) {
        failed_rules.into_iter().for_each(|rule| self.failed_units[rule] += 1);
    }

    /// Waves start small and grow, unless the first shows that nothing fails.
    pub fn wave_size(&self, units_done: usize) -> usize {
        let may_stop = units_done == 0 || self.failed_units.iter().any(|&count| count > 0);
        if self.is_allowed && may_stop {
            (units_done / 2).clamp(ENOUGH + 1, LARGEST_WAVE)
        } else {
            LARGEST_WAVE
        }
    }

    /// What each rule still wants.
    pub fn needs(&self, tallies: &[Tally]) -> Vec<Need> {
        let need = |rule: usize| {
            let cannot_pass =
                || self.failed_units[rule] > 0 || self.own(rule, tallies).any(Tally::lacks_a_call);
            if self.has_enough(rule) {
                Need::Nothing
            } else if self.may_stop(rule) && cannot_pass() {
                Need::Failures
            } else {
                Need::Everything
            }
        };
        (0..self.plan.rules.len()).map(need).collect()
    }

    /// A waiver may take away the first failures, so under one the later ones must be known too.
    fn may_stop(&self, rule: usize) -> bool {
        self.is_allowed && !self.setup.has_waiver(&self.plan.rules[rule].id)
    }

    fn has_enough(&self, rule: usize) -> bool {
        self.may_stop(rule) && self.failed_units[rule] >= ENOUGH
    }

    fn own<'t>(&'t self, rule: usize, tallies: &'t [Tally]) -> impl Iterator<Item = &'t Tally> {
        let all = self.plan.checks.iter().zip(tallies);
        all.filter(move |(check, _)| check.rule == rule).map(|(_, tally)| tally)
    }
}
