//! Picks the trials of a subject that some check still wants, and runs them.

use std::collections::HashSet;

use rayon::prelude::*;
use serde_json::Value;

use super::plan::{Need, Plan, Use};
use super::quick::Sample;
use super::subject::Subject;
use super::trial::{Run, Trial};
use crate::Result;
use crate::observe::Prober;
use crate::rules::format::Items;
use crate::rules::pointer::Lookup;

/// What to do with the trials of a unit.
pub struct Work<'a, T> {
    pub plan: &'a Plan<'a>,
    /// By the rule's place in the plan.
    pub needs: &'a [Need],
    /// `None` composes the trials and runs nothing.
    pub prober: Option<&'a Prober>,
    /// The few trials of a quick audit.
    pub sample: Option<&'a Sample>,
    /// Gets each trial, with the checks that read it.
    pub judge: &'a (dyn Fn(&Trial, &[usize]) -> T + Sync),
}

/// A trial that has not been run.
pub(super) struct Draft<'a> {
    pub used: &'a Use<'a>,
    pub trial: Trial<'a>,
    pub readers: Vec<usize>,
}

impl Draft<'_> {
    /// Whether some step needs a value that the subject parameter takes, or the way to pass it.
    pub fn uses_the_value(&self) -> bool {
        let param = self.trial.subject.parameter.as_ref().map(|sheet| sheet.source.param());
        let has_one_form = param.is_some_and(|param| !param.global && !param.found.form_guessed);
        self.used.family.steps.iter().any(|step| {
            !(step.dangling && has_one_form) && step.values.as_ref().is_none_or(|values| !values.is_empty())
        })
    }
}

/// A trial, and those of its further items that depend on how it goes.
struct Series<'a> {
    first: Draft<'a>,
    rest: Vec<Draft<'a>>,
}

impl<'a> Series<'a> {
    fn of(drafts: Vec<Draft<'a>>) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for draft in drafts {
            let waits_for = |series: &&mut Self| {
                let first = &series.first.trial;
                std::ptr::eq(first.subject, draft.trial.subject)
                    && first.name == draft.trial.name
                    && !first.family.more_items.holds(first)
            };
            match all.last_mut().filter(waits_for) {
                Some(series) => series.rest.push(draft),
                None => all.push(Self { first: draft, rest: Vec::new() }),
            }
        }
        all
    }
}

impl<T: Send> Work<'_, T> {
    pub(super) fn drafts<'a>(&'a self, subject: &'a Subject<'a>) -> Vec<Draft<'a>> {
        let families = self.plan.families.iter().filter(|used| subject.is(used.family.each));
        families.flat_map(|used| self.drafts_in(used, subject)).collect()
    }

    pub(super) fn drafts_in<'a>(&'a self, used: &'a Use<'a>, subject: &'a Subject<'a>) -> Vec<Draft<'a>> {
        let readers = used.open_readers(self.plan, self.needs, subject.may_accept());
        if readers.is_empty() || !used.family.r#for.holds(subject) {
            return Vec::new();
        }
        let items = match &used.family.items {
            None => vec![Value::Null],
            Some(Items::Given(items)) => items.clone(),
            Some(Items::Fact(pointer)) => subject.get(pointer).as_array().cloned().unwrap_or_default(),
        };
        let draft = |(place, item)| {
            let trial = Trial::new(subject, used.name, used.family, item, place == 0);
            let mut readers: Vec<usize> =
                readers.iter().copied().filter(|&reader| self.applies(reader, used, &trial)).collect();
            if let Some(sample) = self.sample {
                readers = sample.readers(self.plan, used, &trial, readers);
            }
            (!readers.is_empty()).then_some(Draft { used, trial, readers })
        };
        items.into_iter().enumerate().filter_map(draft).collect()
    }

    fn applies(&self, reader: usize, used: &Use, trial: &Trial) -> bool {
        let before = &self.plan.checks[reader].before;
        // All but the checks on destruction have the plain command to judge, and need no mode of it.
        let is_on_destruction = || {
            let mut pointers =
                [before, &used.family.r#for].into_iter().flat_map(|condition| condition.pointers());
            pointers.any(|pointer| pointer.fact == "destructive")
        };
        before.holds(trial)
            && (trial.subject.plain().is_none_or(|command| command.mode.is_none()) || is_on_destruction())
    }

    pub(super) fn run(&self, mut drafts: Vec<Draft>, observe: Run) -> Result<Vec<T>> {
        let mut sampled = HashSet::new();
        for Draft { used, readers, .. } in &mut drafts {
            readers.retain(|&reader| {
                !self.plan.checks[reader].check.sample || sampled.insert((used.name, reader))
            });
        }
        drafts.retain(|draft| !draft.readers.is_empty());
        let finish = |Draft { used, mut trial, readers }| {
            if self.prober.is_some() {
                trial.take(&used.steps_for(self.plan, &readers), observe)?;
            }
            let goes_on = self.prober.is_none() || used.family.more_items.holds(&trial);
            Ok(((self.judge)(&trial, &readers), goes_on))
        };
        let finish_series = |Series { first, rest }| {
            let (first, goes_on) = finish(first)?;
            let rest = rest.into_par_iter().filter(|_| goes_on).map(|draft| Ok(finish(draft)?.0));
            [Ok(first)].into_par_iter().chain(rest).collect::<Result<Vec<T>>>()
        };
        let judged = Series::of(drafts).into_par_iter().with_max_len(1).map(finish_series);
        Ok(judged.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}
