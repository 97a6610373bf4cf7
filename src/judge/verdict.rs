//! The verdict on a rule, from the tallies of its checks.

use std::collections::BTreeSet;

use super::tally::{Failure, Place, SHOWN, Tally};
use crate::calls::{Learned, Standing};
use crate::config::Waiver;
use crate::facts::Tool;
use crate::probe::Obstacle;
use crate::report::{Finding, RuleResult};
use crate::rules::format::Rule;
use crate::stream::clip;
use crate::terms::Status;

pub struct Verdict<'a> {
    pub rule: &'a Rule,
    pub outcome: Outcome,
    /// The reasons of the waivers that matched, each with its place among the config's.
    pub waived: Vec<(usize, &'a str)>,
    pub failures: Vec<Failure>,
    /// The commands on which it could not be exercised, and why. `None`: its trials proved nothing.
    pub open: Vec<(Place, Option<Obstacle>)>,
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
        tallies: Vec<Tally>,
        doubt: Option<(Place, Option<Obstacle>)>,
        waivers: &'a [Waiver],
    ) -> Self {
        let (mut passes, mut failures, mut open) = (0, Vec::new(), Vec::new());
        for mut tally in tallies {
            tally.close();
            passes += tally.passes;
            let blocked = tally.obstacles().map(|(command, obstacle)| {
                (Place { command: command.clone(), ..Place::default() }, Some(obstacle.clone()))
            });
            open.extend(blocked);
            open.extend(
                tally
                    .unproven
                    .iter()
                    .take(SHOWN)
                    .filter(|_| tally.passes == 0 && tally.failures.is_empty())
                    .map(|place| (place.clone(), None)),
            );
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
            open.retain(|(place, _)| is_kept(place));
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
        self.open.iter().map(|(place, _)| place.finding(&self.rule.id))
    }

    /// The first command that stands in the way for want of a working call.
    pub fn stuck_command(&self) -> Option<usize> {
        self.open.iter().find_map(|(_, obstacle)| match obstacle {
            Some(Obstacle::NoCall(index)) => Some(*index),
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
            Outcome::Open => self.what_would_settle_it(tool),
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

    pub fn what_would_settle_it(&self, tool: &Tool) -> String {
        let (place, obstacle) =
            self.open.iter().min_by_key(|(_, obstacle)| obstacle.is_none()).cloned().unwrap_or_default();
        let place = places([&place].into_iter());
        match obstacle {
            Some(Obstacle::NoCall(index)) => ask_for_call(&tool.knowledge.commands[index]),
            Some(Obstacle::NoProject) => "No project root was found. Pass --project-root DIR, or run from that folder, with a cli-audit.toml there whose `target` is this tool.".to_owned(),
            Some(Obstacle::CutShort) => format!("A probe {place} did not end in time or passed a limit. Raise --timeout, or add `exclude = \"REASON\"` for the command in cli-audit.toml."),
            Some(Obstacle::Denied("network")) => format!("The sandbox denied the network {place}. Pass --network, or have the tool report that in an error object."),
            Some(Obstacle::Denied(_)) => format!("The sandbox denied a path {place}. Point the tool at its home or working folder with [env] in cli-audit.toml."),
            Some(Obstacle::Quick) => "A quick audit does not reach it. Run one without --depth quick.".to_owned(),
            Some(Obstacle::NoHelp) => NO_HELP.to_owned(),
            None if !tool.surface.known => NO_HELP.to_owned(),
            None => self.rule.settle.clone().unwrap_or_else(|| format!("No probe {place} showed it either way. In cli-audit.toml, give the command `args` with which it does its job.")),
        }
    }
}

const NO_HELP: &str = "No help could be read, so the tool's commands are unknown. Make --help list them; a tool without subcommands can give its call as `args` under [commands.\"\"] in cli-audit.toml.";

fn quoted(name: &str) -> String {
    if name.is_empty() { "the tool".to_owned() } else { format!("`{}`", clip(name, 60)) }
}

/// What to add to the config for a command without a working call.
fn ask_for_call(command: &Learned) -> String {
    let name = command.name();
    let table = format!("[commands.{}]", serde_json::json!(clip(&name, 60)));
    match &command.standing {
        Standing::Withheld(reason) => format!(
            "It was not tried on {}: {reason}. Supply that with --env NAME, or --network with --command, or give `setup` and `args` under {table} in cli-audit.toml.",
            quoted(&name)
        ),
        Standing::Stuck { reason, .. } if command.base.is_none() => {
            format!("{} was left out: {reason}.", quoted(&name))
        }
        Standing::Stuck { reason, .. } if command.endless => format!(
            "No working call for {}: {reason}. Raise --timeout, or add `exclude = \"REASON\"` under {table} in cli-audit.toml.",
            quoted(&name)
        ),
        Standing::Stuck { reason, .. } => format!(
            "No working call for {}: {reason}. In cli-audit.toml, give `args = [...]` under {table}, with `setup = [[...]]` for calls that must come first and [env] for settings, or `exclude = \"REASON\"`.",
            quoted(&name)
        ),
        Standing::Works => String::new(),
    }
}

/// Up to three places, as in "on `list`, `add --title` and 4 more".
fn places<'p>(all: impl Iterator<Item = &'p Place>) -> String {
    let mut seen = BTreeSet::new();
    let names: Vec<String> = all
        .filter(|place| seen.insert(*place))
        .map(|place| quoted(format!("{} {}", place.command, place.parameter).trim()))
        .collect();
    match names.as_slice() {
        [only] => format!("on {only}"),
        [first @ .., last] if first.len() < SHOWN => format!("on {} and {last}", first.join(", ")),
        _ => format!(
            "on {} and {} more",
            names[..names.len().min(SHOWN)].join(", "),
            names.len().saturating_sub(SHOWN)
        ),
    }
}
