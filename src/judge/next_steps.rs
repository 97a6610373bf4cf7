//! Groups what is wrong by cause, so that one fix is one step.

use super::verdict::{Outcome, Verdict};
use crate::calls::Standing;
use crate::facts::Tool;
use crate::probe::Obstacle;
use crate::report::NextStep;

pub fn next_steps(verdicts: &[Verdict], tool: &Tool) -> Vec<NextStep> {
    let mut troubled: Vec<&Verdict> = verdicts
        .iter()
        .filter(|verdict| matches!(verdict.outcome, Outcome::Failed | Outcome::Open))
        .collect();
    troubled.sort_by_key(|verdict| (verdict.rule.layer, verdict.rule.priority));
    let mut steps: Vec<(&Verdict, NextStep)> = Vec::new();
    let (causes, followers): (Vec<&Verdict>, Vec<&Verdict>) =
        troubled.iter().partition(|verdict| cause_of(verdict, &troubled).is_none());
    for verdict in causes {
        let fix =
            if verdict.outcome == Outcome::Failed { verdict.rule.fix.clone() } else { settle(verdict, tool) };
        match steps.iter_mut().find(|(_, step)| step.fix == fix) {
            Some((_, step)) => step.rules.push(verdict.rule.id.clone()),
            None => steps.push((
                verdict,
                NextStep { fix, rules: vec![verdict.rule.id.clone()], layer: verdict.rule.layer },
            )),
        }
    }
    for verdict in followers {
        // A cause may itself follow from another. The rule files have no longer chains than this.
        let root = std::iter::successors(Some(verdict), |verdict| cause_of(verdict, &troubled))
            .take(8)
            .last()
            .unwrap_or(verdict);
        match steps.iter_mut().find(|(_, step)| step.rules.contains(&root.rule.id)) {
            Some((_, step)) => step.rules.push(verdict.rule.id.clone()),
            None => steps.push((
                verdict,
                NextStep {
                    fix: verdict.rule.fix.clone(),
                    rules: vec![verdict.rule.id.clone()],
                    layer: verdict.rule.layer,
                },
            )),
        }
    }
    // The project must be found before its files are of any use; other doubts often go with the failures.
    let turn = |cause: &Verdict| match cause.open.first() {
        _ if cause.outcome == Outcome::Failed => 1,
        Some((_, Some(Obstacle::NoProject))) => 0,
        _ => 2,
    };
    steps.sort_by_key(|(cause, step)| (step.layer, turn(cause), cause.rule.priority, cause.rule.dimension));
    steps.into_iter().map(|(_, step)| step).collect()
}

/// The failing rule whose fix mends this one too. A rule of a later layer is never the cause.
fn cause_of<'a>(verdict: &Verdict, troubled: &[&'a Verdict<'a>]) -> Option<&'a Verdict<'a>> {
    let explains = |cause: &Verdict| {
        let same_family: Vec<_> = verdict
            .failures
            .iter()
            .filter(|failure| cause.failures.iter().any(|other| other.family == failure.family))
            .collect();
        let same_trial = |failure: &&super::tally::Failure| {
            cause.failures.iter().any(|other| other.family == failure.family && other.place == failure.place)
        };
        same_family.is_empty() || same_family.iter().take(1).all(same_trial)
    };
    let candidates = verdict
        .rule
        .after
        .iter()
        .filter_map(|id| troubled.iter().copied().find(|other| other.rule.id == *id));
    candidates.filter(|_| verdict.stuck_command().is_none() || verdict.outcome == Outcome::Failed).find(
        |cause| cause.outcome == Outcome::Failed && cause.rule.layer <= verdict.rule.layer && explains(cause),
    )
}

/// All commands without a working call are one step, whichever rules they hold up.
fn settle(verdict: &Verdict, tool: &Tool) -> String {
    let is_stuck = |command: &&crate::calls::Learned| {
        matches!(command.standing, Standing::Stuck { .. })
            && command.base.is_some()
            && command.profile.responds()
    };
    let stuck = tool.knowledge.commands.iter().filter(is_stuck).count();
    match verdict.stuck_command().map(|index| &tool.knowledge.commands[index]) {
        Some(command) if stuck > 1 && is_stuck(&command) => format!(
            "{stuck} commands have no working call; the coverage says why. In cli-audit.toml, give each `args = [...]` under [commands.\"NAME\"], or `exclude = \"REASON\"`. Calls that must come first, such as a login, go in `setup = [[...]]`. `cli-audit init` writes the stubs."
        ),
        _ => verdict.what_would_settle_it(tool),
    }
}
