//! Groups what is wrong by cause, so that one fix is one step.

use super::settle;
use super::verdict::{Outcome, Verdict};
use crate::facts::Tool;
use crate::probe::Obstacle;
use crate::report::NextStep;

/// Custom rules may name each other as causes, in a circle.
const LONGEST_CHAIN: usize = 8;

pub fn next_steps(verdicts: &[Verdict], tool: &Tool) -> Vec<NextStep> {
    group(verdicts, |doubt| settle::step(doubt, tool))
}

/// `settle` words the step for a rule that is unverified.
fn group(verdicts: &[Verdict], settle: impl Fn(&Verdict) -> String) -> Vec<NextStep> {
    let mut troubled: Vec<&Verdict> = verdicts
        .iter()
        .filter(|verdict| matches!(verdict.outcome, Outcome::Failed | Outcome::Open))
        .collect();
    troubled.sort_by_key(|verdict| (verdict.rule.layer, verdict.rule.priority));
    let (causes, followers): (Vec<&Verdict>, Vec<&Verdict>) =
        troubled.iter().partition(|verdict| cause_of(verdict, &troubled).is_none());

    let mut steps: Vec<(&Verdict, NextStep)> = Vec::new();
    for verdict in causes.into_iter().chain(followers) {
        let chain = std::iter::successors(Some(verdict), |verdict| cause_of(verdict, &troubled));
        let root = chain.take(LONGEST_CHAIN).last().unwrap_or(verdict);
        let fix = if root.outcome == Outcome::Failed { root.rule.fix.clone() } else { settle(root) };
        let (id, layer) = (verdict.rule.id.clone(), verdict.rule.layer);
        match steps.iter_mut().find(|(_, step)| step.fix == fix) {
            Some((_, step)) => step.rules.push(id),
            None => steps.push((verdict, NextStep { fix, rules: vec![id], layer })),
        }
    }
    // The project must be found before its files are of any use; other doubts often go with the failures.
    let turn = |cause: &Verdict| match cause.open.first().and_then(|doubt| doubt.obstacle.as_ref()) {
        _ if cause.outcome == Outcome::Failed => 1,
        Some(Obstacle::NoProject) => 0,
        _ => 2,
    };
    steps.sort_by_key(|(cause, step)| (step.layer, turn(cause), cause.rule.priority, cause.rule.dimension));
    steps.into_iter().map(|(_, step)| step).collect()
}

/// The failing rule whose fix mends this one too. A rule of a later layer is never the cause.
fn cause_of<'a>(verdict: &Verdict, troubled: &[&'a Verdict<'a>]) -> Option<&'a Verdict<'a>> {
    if verdict.outcome == Outcome::Open && verdict.stuck_command().is_some() {
        return None;
    }
    let mut named =
        verdict.rule.after.iter().filter_map(|id| troubled.iter().find(|other| other.rule.id == *id));
    let is_cause = |cause: &&&Verdict| {
        cause.outcome == Outcome::Failed && cause.rule.layer <= verdict.rule.layer && explains(cause, verdict)
    };
    named.find(is_cause).copied()
}

/// Where both rules fail in one probe family, they must do so in the same trial.
fn explains(cause: &Verdict, effect: &Verdict) -> bool {
    let in_family =
        |family: &str| Vec::from_iter(cause.failures.iter().filter(|other| other.family == family));
    let shared = effect.failures.iter().find(|failure| !in_family(&failure.family).is_empty());
    shared.is_none_or(|failure| in_family(&failure.family).iter().any(|other| other.place == failure.place))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::{Doubt, Place, Ruling, Tally};
    use crate::rules::format::Rule;

    fn rule(id: &str, layer: &str, after: &[&str]) -> Rule {
        let text = format!(
            "id = '{id}'\nname = ''\nwhy = ''\nfix = 'fix {id}'\nlayer = '{layer}'\nafter = {after:?}"
        );
        toml::from_str(&text).unwrap()
    }

    fn failed<'a>(rule: &'a Rule, family: &str, command: &str) -> Verdict<'a> {
        let mut tally = Tally::default();
        tally.add(&Place::command(command), family, Ruling::Fail(Box::default()), false);
        Verdict::reach(rule, vec![tally], None, &[])
    }

    fn open(rule: &Rule, obstacle: Option<Obstacle>) -> Verdict<'_> {
        Verdict::reach(rule, Vec::new(), Some(Doubt { obstacle, ..Doubt::default() }), &[])
    }

    /// Each step as its fix and its rules.
    fn steps(verdicts: &[Verdict]) -> Vec<String> {
        let steps = group(verdicts, |doubt| format!("settle {}", doubt.rule.id));
        steps.into_iter().map(|step| format!("{}: {}", step.fix, step.rules.join(" "))).collect()
    }

    #[test]
    fn a_chain_of_causes_is_one_step_that_starts_with_its_root() {
        let (a, b, c) = (rule("A", "core", &["B"]), rule("B", "core", &["C"]), rule("C", "core", &[]));
        assert_eq!(steps(&[open(&a, None), failed(&b, "f", "x"), failed(&c, "g", "y")]), ["fix C: C A B"]);
    }

    #[test]
    fn a_failure_elsewhere_in_the_same_family_has_a_cause_of_its_own() {
        let (a, b) = (rule("A", "core", &["B"]), rule("B", "core", &[]));
        assert_eq!(steps(&[failed(&a, "f", "x"), failed(&b, "f", "x")]), ["fix B: B A"]);
        assert_eq!(steps(&[failed(&a, "f", "x"), failed(&b, "f", "y")]), ["fix A: A", "fix B: B"]);
    }

    #[test]
    fn a_doubt_or_a_later_layer_is_no_cause() {
        let (a, later, core) =
            (rule("A", "core", &["B"]), rule("B", "ecosystem", &[]), rule("B", "core", &[]));
        assert_eq!(steps(&[failed(&later, "f", "x"), failed(&a, "f", "x")]), ["fix A: A", "fix B: B"]);
        assert_eq!(steps(&[open(&core, None), failed(&a, "f", "x")]), ["fix A: A", "settle B: B"]);
    }

    #[test]
    fn no_fix_stands_in_for_a_working_call() {
        let (a, b) = (rule("A", "core", &["B"]), rule("B", "core", &[]));
        let stuck = open(&a, Some(Obstacle::NoCall(0)));
        assert_eq!(steps(&[stuck, failed(&b, "f", "x")]), ["fix B: B", "settle A: A"]);
    }

    #[test]
    fn the_project_is_found_before_its_files_are_fixed() {
        let (a, b) = (rule("A", "ecosystem", &[]), rule("B", "ecosystem", &[]));
        assert_eq!(
            steps(&[failed(&a, "f", "x"), open(&b, Some(Obstacle::NoProject))]),
            ["settle B: B", "fix A: A"]
        );
    }
}
