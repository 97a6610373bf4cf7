//! Groups what is wrong by cause, so that one fix is one step.

use super::settle;
use super::verdict::{Outcome, Verdict};
use crate::facts::Tool;
use crate::probe::Obstacle;
use crate::report::NextStep;

/// Custom rules may name each other as causes, in a circle.
const LONGEST_CHAIN: usize = 8;

pub fn next_steps(verdicts: &[Verdict], tool: &Tool) -> Vec<NextStep> {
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
        let fix =
            if root.outcome == Outcome::Failed { root.rule.fix.clone() } else { settle::step(root, tool) };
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
