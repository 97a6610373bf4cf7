//! What one trial says about one check.

use super::evidence::Witness;
use crate::calls::{Learned, Standing};
use crate::probe::{Obstacle, Planned, Trial};
use crate::report::Evidence;
use crate::rules::format::Excuse;
use crate::rules::pointer::Pointer;
use crate::run::End;

pub enum Ruling {
    /// The check does not apply to it.
    Silent,
    Pass,
    Fail(Box<Evidence>),
    /// It ran, and proves nothing either way.
    Unproven,
    /// It shows that the rule cannot be called met.
    Doubtful,
    Blocked(Obstacle),
    /// As `Blocked`, and no other trial on the command makes up for it.
    Untried(Obstacle),
    /// It passes unless other trials with this key have another value.
    Claim {
        key: String,
        value: String,
        evidence: Box<Evidence>,
    },
}

pub fn rule(planned: &Planned, trial: &Trial, witness: &Witness) -> Ruling {
    let check = planned.check;
    let tool = trial.subject.context.tool;
    let no_call = |command: &Learned| {
        let is_excused = matches!(command.standing, Standing::Withheld(_))
            && tool.some_own_command_works()
            && !check.despite.contains(&Excuse::Withheld);
        match Obstacle::NoCall(command.index) {
            _ if is_excused => Ruling::Silent,
            // One value that is refused does not show that the others are.
            obstacle
                if trial.family.seeks_acceptance
                    && check.on.iter().any(|name| name == trial.name)
                    && !check.needs.is_empty() =>
            {
                Ruling::Untried(obstacle)
            }
            obstacle => Ruling::Blocked(obstacle),
        }
    };
    match trial.obstacle.clone().or_else(|| interference(planned, trial)) {
        Some(Obstacle::NoCall(index)) => return no_call(&tool.knowledge.commands[index]),
        // A command that never returns is given no time to show more than a refusal.
        Some(Obstacle::CutShort)
            if trial.subject.plain().is_some_and(|command| command.endless && command.works()) =>
        {
            return Ruling::Silent;
        }
        Some(obstacle) => {
            return trial
                .subject
                .plain()
                .filter(|command| !command.works() && command.base.is_some())
                .map_or(Ruling::Blocked(obstacle), no_call);
        }
        None => {}
    }
    if planned.reads_project && tool.project.is_none() {
        return Ruling::Blocked(Obstacle::NoProject);
    }
    if !planned.after.holds(trial) {
        return Ruling::Silent;
    }
    if check.doubt.as_ref().is_some_and(|doubt| doubt.holds(trial)) {
        return Ruling::Doubtful;
    }
    if !check.needs.holds(trial) {
        return trial.subject.plain().filter(|command| !command.works()).map_or(Ruling::Unproven, no_call);
    }
    if let Some(miss) = check.expect.miss(trial) {
        let actual =
            check.actual.as_ref().map_or_else(|| miss.describe(trial), |actual| actual.describe(trial));
        let mut evidence = witness.evidence(trial, miss.pointer, &check.expected, actual);
        if let Some(other) = other_command(planned, trial, miss.pointer) {
            (evidence.command, evidence.parameter) = (other.name(), None);
        }
        return Ruling::Fail(Box::new(evidence));
    }
    let Some(agreement) = &check.agree else { return Ruling::Pass };
    let value = agreement.value.describe(trial);
    let actual = check.actual.as_ref().map_or_else(|| value.clone(), |actual| actual.describe(trial));
    let evidence = Box::new(witness.evidence(trial, None, &check.expected, actual));
    Ruling::Claim { key: agreement.key.describe(trial), value, evidence }
}

/// The command at fault, when a step called one that is not the subject's.
fn other_command<'a>(planned: &Planned, trial: &Trial<'a>, at: Option<&Pointer>) -> Option<&'a Learned> {
    let ran = trial.ran(at?.step()?)?;
    let is_only_step_judged = planned
        .check
        .expect
        .pointers()
        .iter()
        .all(|pointer| pointer.step().is_none_or(|step| step == ran.name));
    match trial.subject.plain() {
        Some(subject) => ran.command.filter(|command| command.index != subject.index && is_only_step_judged),
        None => ran.command.or_else(|| {
            let is_called = |command: &&Learned| {
                !command.command.words.is_empty() && ran.done.typed.args.starts_with(&command.command.words)
            };
            trial.subject.context.tool.knowledge.commands.iter().find(is_called)
        }),
    }
}

/// What the audit itself did to a run that the check reads.
fn interference(planned: &Planned, trial: &Trial) -> Option<Obstacle> {
    let despite = |excuse| planned.check.despite.contains(&excuse);
    let mut read = trial.runs.iter().filter(|ran| planned.steps.contains(ran.name));
    let was_cut = |ran: &crate::probe::Ran| {
        let is_a_stream = ran.facts.source.ok() && ran.run().request.endless;
        ran.run().was_cut_short()
            && !is_a_stream
            && !(despite(Excuse::Timeout) && ran.run().outcome.end == End::TimedOut)
    };
    if read.any(was_cut) {
        return Some(Obstacle::CutShort);
    }
    let main = trial.main()?;
    let denied = main.facts.get("denied").as_str().and_then(|_| main.run().denial())?;
    // An error object that names the network is the tool's own answer, and is judged as one.
    let is_judged = denied == "network" && (main.run().error_object().is_some() || despite(Excuse::Network));
    (!is_judged).then_some(Obstacle::Denied(denied))
}
