//! Stops probing for a rule that has failed often enough.
//!
//! Units run in waves. What a wave skips depends only on the waves before it, so no verdict depends
//! on the order in which threads finish.

use std::collections::BTreeSet;

use super::setup::Setup;
use crate::judge::Tally;
use crate::probe::Plan;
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

    /// Waves start small and double, unless the first shows that nothing fails.
    pub fn wave_size(&self, units_done: usize) -> usize {
        let may_stop = units_done == 0 || self.failed_units.iter().any(|&count| count > 0);
        if self.is_allowed && may_stop { units_done.clamp(ENOUGH + 1, LARGEST_WAVE) } else { LARGEST_WAVE }
    }

    /// Whether each rule still wants trials.
    pub fn open_rules(&self, tallies: &[Tally]) -> Vec<bool> {
        (0..self.plan.rules.len())
            .map(|rule| !self.has_enough(rule) && !self.is_held_up(rule, tallies))
            .collect()
    }

    /// A waiver may take away the first failures, so under one the later ones must be known too.
    fn has_enough(&self, rule: usize) -> bool {
        self.is_allowed
            && self.failed_units[rule] >= ENOUGH
            && !self.setup.has_waiver(&self.plan.rules[rule].id)
    }

    /// A rule that its failing cause keeps from proving anything will go on proving nothing.
    fn is_held_up(&self, rule: usize, tallies: &[Tally]) -> bool {
        let Plan { rules, checks, .. } = self.plan;
        let own =
            || checks.iter().zip(tallies).filter(|(check, _)| check.rule == rule).map(|(_, tally)| tally);
        let mut causes = (0..rules.len()).filter(|&other| rules[rule].after.contains(&rules[other].id));
        !own().any(Tally::is_decided)
            && own().any(|tally| tally.unproven.len() >= ENOUGH)
            && causes.any(|cause| self.has_enough(cause))
    }
}
