//! Adds up the rulings on one check.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::evidence::LONGEST_NAME;
use super::ruling::Ruling;
use crate::calls::Learned;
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
    pub fn command(name: &str) -> Self {
        Self { command: name.to_owned(), parameter: String::new() }
    }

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
        Self {
            command: if subject.is_global() { String::new() } else { subject.command_name() },
            parameter: subject.parameter_label().or_else(|| subject.file_path()).unwrap_or_default(),
        }
    }
}

/// A command's name as a sentence has it.
pub fn quoted(name: &str) -> String {
    if name.is_empty() { "the tool".to_owned() } else { format!("`{}`", clip(name, 60)) }
}

/// Up to three places, as in "on `list`, `add --title` and 4 more".
pub fn places<'p>(all: impl IntoIterator<Item = &'p Place>) -> String {
    let mut seen = BTreeSet::new();
    let mut names: Vec<String> = all
        .into_iter()
        .filter(|place| seen.insert(*place))
        .map(|place| quoted(format!("{} {}", place.command, place.parameter).trim()))
        .collect();
    if names.len() > SHOWN {
        let more = names.split_off(SHOWN).len();
        names.push(format!("{more} more"));
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { format!("on {last}") } else { format!("on {} and {last}", names.join(", ")) }
}

/// Where a rule could not be exercised.
#[derive(Debug, Clone, Default)]
pub struct Doubt {
    pub place: Place,
    /// `None`: its trials ran, and proved nothing.
    pub obstacle: Option<Obstacle>,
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
    /// The first place whose trial rules out a pass.
    doubtful: Option<Place>,
    blocked: BTreeMap<String, Obstacle>,
    /// The commands that stay blocked whatever else is tried on them.
    untried: BTreeSet<String>,
    exercised: BTreeSet<String>,
    /// The commands with a trial to which the check did not apply.
    spared: BTreeSet<String>,
    /// By key and then by value, in the order first seen.
    claims: BTreeMap<String, Vec<(String, Vec<Failure>)>>,
}

fn note(commands: &mut BTreeSet<String>, command: &str) {
    if !commands.contains(command) {
        commands.insert(command.to_owned());
    }
}

impl Tally {
    /// That of a check which wanted a working call of this command.
    pub fn untried(command: &Learned) -> Self {
        let mut tally = Self::default();
        tally.add(
            &Place::command(&command.name()),
            "",
            Ruling::Untried(Obstacle::NoCall(command.index)),
            false,
        );
        tally
    }

    pub fn add(&mut self, place: &Place, family: &str, ruling: Ruling, keep_all_evidence: bool) {
        let failure = |evidence, earlier: &[Failure]| {
            // Trials of one place come together, and the first failures have the evidence.
            let is_new_place = earlier.last().is_none_or(|failure| failure.place != *place);
            let has_enough =
                || earlier.iter().filter(|failure| failure.evidence.is_some()).nth(SHOWN - 1).is_some();
            let is_kept = is_new_place && (keep_all_evidence || !has_enough());
            Failure { place: place.clone(), family: family.to_owned(), evidence: is_kept.then_some(evidence) }
        };
        match ruling {
            Ruling::Silent => return note(&mut self.spared, &place.command),
            Ruling::Unproven => return self.unproven.push(place.clone()),
            Ruling::Doubtful => {
                self.doubtful.get_or_insert_with(|| place.clone());
                return self.unproven.push(place.clone());
            }
            Ruling::Blocked(obstacle) => {
                self.blocked.entry(place.command.clone()).or_insert(obstacle);
                return;
            }
            Ruling::Untried(obstacle) => {
                self.blocked.insert(place.command.clone(), obstacle);
                return note(&mut self.untried, &place.command);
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
        note(&mut self.exercised, &place.command);
    }

    /// A check that seldom applies holds up no command that it spared, and that another check has judged.
    pub fn defer_to_others(tallies: &mut [Self]) {
        for place in 0..tallies.len() {
            let mut blocked = std::mem::take(&mut tallies[place].blocked);
            let Self { spared, untried, .. } = &tallies[place];
            blocked.retain(|command, _| {
                let is_judged = || tallies.iter().any(|other| other.exercised.contains(command));
                untried.contains(command) || !(spared.contains(command) && is_judged())
            });
            tallies[place].blocked = blocked;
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

    /// Whether some trial showed the check to hold or to fail.
    pub fn is_decided(&self) -> bool {
        self.passes > 0 || !self.failures.is_empty()
    }

    /// Whether a command without a working call keeps the check from passing, whatever is tried later.
    pub fn lacks_a_call(&self) -> bool {
        !self.untried.is_empty()
    }

    /// The commands on which no trial could be made, and the trials that proved nothing if all did so.
    pub fn doubts(&self) -> impl Iterator<Item = Doubt> {
        let stands = |command: &String| self.untried.contains(command) || !self.exercised.contains(command);
        let blocked =
            self.blocked.iter().filter(move |(command, _)| stands(command)).map(|(command, obstacle)| {
                Doubt { place: Place::command(command), obstacle: Some(obstacle.clone()) }
            });
        let unproven = self.unproven.iter().take(SHOWN).filter(|_| !self.is_decided());
        let unproven = self.doubtful.iter().filter(|_| self.is_decided()).chain(unproven);
        blocked.chain(unproven.map(|place| Doubt { place: place.clone(), obstacle: None }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of these failures keep their evidence.
    fn kept(commands: &str, keep_all: bool) -> Vec<bool> {
        let mut tally = Tally::default();
        for command in commands.split(' ') {
            tally.add(&Place::command(command), "family", Ruling::Fail(Box::default()), keep_all);
        }
        tally.failures.iter().map(|failure| failure.evidence.is_some()).collect()
    }

    #[test]
    fn evidence_is_kept_for_the_first_three_places_or_on_request_for_all() {
        assert_eq!(kept("a a b c d", false), [true, false, true, true, false]);
        assert_eq!(kept("a a b c d", true), [true, false, true, true, true]);
    }

    #[test]
    fn a_failure_is_placed_on_the_command_that_its_evidence_shows() {
        let place = Place { command: "add".into(), parameter: "--name".into() };
        let placed = |command: &str, parameter: Option<&str>| {
            let (command, parameter) = (command.to_owned(), parameter.map(str::to_owned));
            let evidence = Evidence { command, parameter, ..Evidence::default() };
            place.of_ruling(&Ruling::Fail(evidence.into())).into_owned()
        };
        assert_eq!(placed("list", None), Place::command("list"));
        assert_eq!([placed("add", None), placed("list", Some("--global"))], [place.clone(), place.clone()]);
    }

    #[test]
    fn three_places_are_named_and_the_rest_counted() {
        let named = |commands: &str| places(&Vec::from_iter(commands.split(' ').map(Place::command)));
        assert_eq!(named(""), "on the tool");
        assert_eq!(named("a a b c"), "on `a`, `b` and `c`");
        assert_eq!(named("a b c d e"), "on `a`, `b`, `c` and 2 more");
    }
}
