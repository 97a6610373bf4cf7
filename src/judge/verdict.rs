//! The verdict on a rule, from the tallies of its checks.

use std::collections::BTreeSet;

use super::settle;
use super::tally::{Doubt, Failure, Place, SHOWN, Tally, places};
use crate::config::Waiver;
use crate::facts::Tool;
use crate::probe::Obstacle;
use crate::report::{Finding, RuleResult};
use crate::rules::format::Rule;
use crate::terms::Status;

pub struct Verdict<'a> {
    pub rule: &'a Rule,
    pub outcome: Outcome,
    /// The reasons of the waivers that matched, each with its place among the config's.
    pub waived: Vec<(usize, &'a str)>,
    pub failures: Vec<Failure>,
    pub open: Vec<Doubt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Held(usize),
    Failed,
    Open,
    DoesNotApply,
    /// Every failure and doubt is covered by a waiver.
    Waived,
}

impl<'a> Verdict<'a> {
    /// `doubt` is what keeps empty tallies from showing that the rule does not apply.
    pub fn reach(
        rule: &'a Rule,
        mut tallies: Vec<Tally>,
        doubt: Option<Doubt>,
        waivers: &'a [Waiver],
    ) -> Self {
        let (mut passes, mut failures, mut open) = (0, Vec::new(), Vec::new());
        Tally::defer_to_others(&mut tallies);
        for mut tally in tallies {
            tally.close();
            passes += tally.passes;
            open.extend(tally.doubts());
            failures.append(&mut tally.failures);
        }
        if passes == 0 && failures.is_empty() && open.is_empty() {
            open.extend(doubt);
        }
        let mut waived = Vec::new();
        for (index, waiver) in
            waivers.iter().enumerate().filter(|(_, waiver)| waiver.rule.eq_ignore_ascii_case(&rule.id))
        {
            let is_kept =
                |place: &Place| waiver.command.as_ref().is_some_and(|command| *command != place.command);
            let before = failures.len() + open.len();
            failures.retain(|failure| is_kept(&failure.place));
            open.retain(|doubt| is_kept(&doubt.place));
            waived.extend((failures.len() + open.len() < before).then_some((index, waiver.reason.as_str())));
        }
        let outcome = match () {
            () if !failures.is_empty() => Outcome::Failed,
            () if !open.is_empty() => Outcome::Open,
            () if !waived.is_empty() => Outcome::Waived,
            () if passes > 0 => Outcome::Held(passes),
            () => Outcome::DoesNotApply,
        };
        Self { rule, outcome, waived, failures, open }
    }

    pub fn status(&self) -> Status {
        match self.outcome {
            Outcome::Held(_) => Status::Pass,
            Outcome::Failed => Status::Fail,
            Outcome::Open => Status::Unverified,
            Outcome::DoesNotApply => Status::Skip,
            Outcome::Waived => Status::Waived,
        }
    }

    pub fn failed_at(&self) -> impl Iterator<Item = Finding> {
        self.failures.iter().map(|failure| failure.place.finding(&self.rule.id))
    }

    pub fn open_at(&self) -> impl Iterator<Item = Finding> {
        self.open.iter().map(|doubt| doubt.place.finding(&self.rule.id))
    }

    /// The first command that stands in the way for want of a working call.
    pub fn stuck_command(&self) -> Option<usize> {
        self.open.iter().find_map(|doubt| match doubt.obstacle {
            Some(Obstacle::NoCall(index)) => Some(index),
            _ => None,
        })
    }

    pub fn result(&self, tool: &Tool) -> RuleResult {
        let rule = self.rule;
        let detail = match self.outcome {
            Outcome::Held(1) => "Held in 1 trial.".to_owned(),
            Outcome::Held(passes) => format!("Held in {passes} trials."),
            Outcome::Failed => {
                format!("Fails {}.", places(self.failures.iter().map(|failure| &failure.place)))
            }
            Outcome::Open => settle::rule(self, tool),
            Outcome::DoesNotApply => rule
                .skip
                .clone()
                .unwrap_or_else(|| "It does not apply to the commands that were tried.".to_owned()),
            Outcome::Waived => format!(
                "Waived: {}",
                self.waived.iter().map(|(_, reason)| *reason).collect::<Vec<_>>().join("; ")
            ),
        };
        let mut shown = BTreeSet::new();
        let evidence = self
            .failures
            .iter()
            .filter_map(|failure| failure.evidence.as_deref().filter(|_| shown.insert(&failure.place)));
        RuleResult {
            id: rule.id.clone(),
            name: rule.name.clone(),
            layer: rule.layer,
            priority: rule.priority,
            status: self.status(),
            detail,
            suggestion: (self.outcome == Outcome::Failed).then(|| rule.fix.clone()),
            evidence: evidence.take(SHOWN).cloned().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Ruling;

    fn fail() -> Ruling {
        Ruling::Fail(Box::default())
    }

    fn blocked() -> Ruling {
        Ruling::Blocked(Obstacle::NoCall(0))
    }

    fn claim(value: &str) -> Ruling {
        Ruling::Claim { key: "code".into(), value: value.into(), evidence: Box::default() }
    }

    /// The outcome of a rule with one check, from rulings by command, and the commands at fault.
    fn reach(rulings: Vec<(&str, Ruling)>, doubt: Option<Doubt>, waiver: &str) -> (Outcome, Vec<String>) {
        let rule = toml::from_str("id = 'T1'\nname = 'n'\nwhy = 'w'\nfix = 'f'").unwrap();
        let waivers = Vec::from_iter(toml::from_str::<Waiver>(&format!("{waiver}\nreason = 'r'")));
        let mut tally = Tally::default();
        for (command, ruling) in rulings {
            tally.add(&Place::command(command), "family", ruling, false);
        }
        let verdict = Verdict::reach(&rule, vec![tally], doubt, &waivers);
        (verdict.outcome, verdict.failed_at().map(|finding| finding.command).collect())
    }

    fn outcome(rulings: Vec<(&str, Ruling)>) -> Outcome {
        reach(rulings, None, "").0
    }

    #[test]
    fn one_failure_outweighs_passes_and_doubts() {
        assert_eq!(outcome(vec![("a", Ruling::Pass), ("b", blocked()), ("c", fail())]), Outcome::Failed);
    }

    #[test]
    fn a_command_on_which_no_trial_could_be_made_leaves_the_rule_open() {
        assert_eq!(outcome(vec![("a", Ruling::Pass), ("b", blocked())]), Outcome::Open);
        assert_eq!(outcome(vec![("a", Ruling::Pass), ("a", blocked())]), Outcome::Held(1));
    }

    #[test]
    fn a_value_that_could_not_be_tried_is_not_made_up_for() {
        assert_eq!(
            outcome(vec![("a", Ruling::Pass), ("a", Ruling::Untried(Obstacle::NoCall(0)))]),
            Outcome::Open
        );
    }

    #[test]
    fn a_check_that_spared_a_command_leaves_it_to_the_others() {
        let rule = toml::from_str("id = 'T1'\nname = 'n'\nwhy = 'w'\nfix = 'f'").unwrap();
        let tally = |rulings: Vec<Ruling>| {
            let mut tally = Tally::default();
            rulings.into_iter().for_each(|ruling| tally.add(&Place::command("a"), "family", ruling, false));
            tally
        };
        let beside_a_pass = |rulings| {
            Verdict::reach(&rule, vec![tally(vec![Ruling::Pass]), tally(rulings)], None, &[]).outcome
        };
        assert_eq!(beside_a_pass(vec![Ruling::Silent, blocked()]), Outcome::Held(1));
        assert_eq!(beside_a_pass(vec![blocked()]), Outcome::Open);
    }

    #[test]
    fn a_trial_that_proves_nothing_passes_nothing() {
        assert_eq!(outcome(vec![("a", Ruling::Unproven)]), Outcome::Open);
        assert_eq!(outcome(vec![("a", Ruling::Unproven), ("b", Ruling::Pass)]), Outcome::Held(1));
    }

    #[test]
    fn a_doubtful_trial_outweighs_a_pass_and_not_a_failure() {
        assert_eq!(outcome(vec![("a", Ruling::Doubtful), ("b", Ruling::Pass)]), Outcome::Open);
        assert_eq!(outcome(vec![("a", Ruling::Doubtful), ("b", fail())]), Outcome::Failed);
    }

    #[test]
    fn a_rule_with_no_trials_is_skipped_only_beyond_doubt() {
        let doubted = |ruling| reach(vec![("a", ruling)], Some(Doubt::default()), "").0;
        assert_eq!(outcome(vec![("a", Ruling::Silent)]), Outcome::DoesNotApply);
        assert_eq!((doubted(Ruling::Silent), doubted(Ruling::Pass)), (Outcome::Open, Outcome::Held(1)));
    }

    #[test]
    fn where_claims_disagree_the_minority_is_at_fault() {
        assert_eq!(outcome(vec![("a", claim("x")), ("b", claim("x"))]), Outcome::Held(2));
        let claims = vec![("a", claim("x")), ("b", claim("y")), ("c", claim("y"))];
        assert_eq!(reach(claims, None, ""), (Outcome::Failed, vec!["a".to_owned()]));
    }

    #[test]
    fn a_waiver_covers_its_own_rule_and_command_only() {
        let waived = |waiver| reach(vec![("a", fail()), ("b", fail()), ("b", blocked())], None, waiver);
        assert_eq!(waived("rule = 't1'"), (Outcome::Waived, Vec::new()));
        assert_eq!(waived("rule = 'T1'\ncommand = 'a'"), (Outcome::Failed, vec!["b".to_owned()]));
        assert_eq!(waived("rule = 'T2'").1.len(), 2);
    }

    #[test]
    fn a_waiver_that_matches_nothing_is_not_used() {
        let rule = toml::from_str("id = 'T1'\nname = 'n'\nwhy = 'w'\nfix = 'f'").unwrap();
        let waivers = [toml::from_str("rule = 'T1'\ncommand = 'c'\nreason = 'r'").unwrap()];
        let mut tally = Tally::default();
        tally.add(&Place::command("a"), "family", fail(), false);
        tally.add(&Place::command("b"), "family", blocked(), false);
        assert_eq!(Verdict::reach(&rule, vec![tally], None, &waivers).waived, []);
    }

    #[test]
    fn a_waiver_covers_a_doubt_and_changes_no_pass() {
        assert_eq!(reach(vec![("a", blocked())], None, "rule = 'T1'").0, Outcome::Waived);
        assert_eq!(reach(vec![("a", Ruling::Pass)], None, "rule = 'T1'").0, Outcome::Held(1));
    }
}
