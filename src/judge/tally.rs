//! Adds up the rulings on one check.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::evidence::LONGEST_NAME;
use super::ruling::Ruling;
use crate::probe::{Obstacle, Trial};
use crate::report::{Evidence, Finding};
use crate::stream::clip;

/// The report shows no more counterexamples for a rule than this.
pub const SHOWN: usize = 3;

/// Where a trial was made.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub command: String,
    /// A parameter, or a file of the project.
    pub parameter: String,
}

impl Place {
    pub fn finding(&self, rule: &str) -> Finding {
        Finding { rule: rule.to_owned(), command: self.command.clone(), parameter: self.parameter.clone() }
    }

    /// The place, moved to the command that a failure's evidence shows where that is another.
    pub fn of_ruling(&self, ruling: &Ruling) -> Cow<'_, Self> {
        match ruling {
            Ruling::Fail(evidence)
                if evidence.parameter.is_none() && evidence.command != clip(&self.command, LONGEST_NAME) =>
            {
                Cow::Owned(Self {
                    command: evidence.command.clone(),
                    parameter: evidence.file.clone().unwrap_or_default(),
                })
            }
            _ => Cow::Borrowed(self),
        }
    }

    pub fn of(trial: &Trial) -> Self {
        let subject = trial.subject;
        let file = subject.file.as_ref().map(|sheet| sheet.source.0.path.clone());
        // A flag of the root belongs to no command, whichever one it was tried on.
        let is_global = subject.parameter.as_ref().is_some_and(|sheet| sheet.source.param().global);
        Self {
            command: if is_global { String::new() } else { subject.command_name() },
            parameter: subject.parameter_label().or(file).unwrap_or_default(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub place: Place,
    pub family: String,
    /// Kept for the first few, and where a waiver may take those away.
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub passes: usize,
    pub failures: Vec<Failure>,
    pub unproven: Vec<Place>,
    blocked: BTreeMap<String, Obstacle>,
    exercised: BTreeSet<String>,
    /// By key and then by value, in the order first seen.
    claims: BTreeMap<String, Vec<(String, Vec<Failure>)>>,
}

impl Tally {
    pub fn add(&mut self, place: &Place, family: &str, ruling: Ruling, keep_all_evidence: bool) {
        let failure = |evidence, earlier: &[Failure]| {
            let is_new_place = !earlier.iter().rev().take(16).any(|failure| failure.place == *place);
            let shown = || earlier.iter().filter(|failure| failure.evidence.is_some()).take(SHOWN).count();
            let is_kept = is_new_place && (keep_all_evidence || earlier.len() < 64 && shown() < SHOWN);
            Failure { place: place.clone(), family: family.to_owned(), evidence: is_kept.then_some(evidence) }
        };
        match ruling {
            Ruling::Silent => return,
            Ruling::Unproven => return self.unproven.push(place.clone()),
            Ruling::Blocked(obstacle) => {
                self.blocked.entry(place.command.clone()).or_insert(obstacle);
                return;
            }
            Ruling::Pass => self.passes += 1,
            Ruling::Fail(evidence) => self.failures.push(failure(evidence, &self.failures)),
            Ruling::Claim { key, value, evidence } => {
                self.passes += 1;
                let values = self.claims.entry(key).or_default();
                match values.iter_mut().find(|(known, _)| *known == value) {
                    Some((_, claims)) => claims.push(failure(evidence, claims)),
                    None => values.push((value, vec![failure(evidence, &[])])),
                }
            }
        }
        if !self.exercised.contains(&place.command) {
            self.exercised.insert(place.command.clone());
        }
    }

    /// Where claims disagree, those outside the majority become failures.
    pub fn close(&mut self) {
        for mut values in std::mem::take(&mut self.claims).into_values() {
            values.sort_by_key(|(_, claims)| std::cmp::Reverse(claims.len()));
            let (usual, claims) = values.remove(0);
            let command = &claims[0].place.command;
            let example = if command.is_empty() { String::new() } else { format!(", as on `{command}`") };
            for mut failure in values.into_iter().flat_map(|(_, claims)| claims) {
                if let Some(evidence) = &mut failure.evidence {
                    evidence.expected += &format!(": {usual}{example}");
                }
                self.failures.push(failure);
            }
        }
    }

    /// The commands on which no trial of the check could be made.
    pub fn obstacles(&self) -> impl Iterator<Item = (&String, &Obstacle)> {
        self.blocked.iter().filter(|(command, _)| !self.exercised.contains(*command))
    }
}
