//! One subject taken through the steps of one probe family.

use std::sync::Arc;

use serde_json::Value;

use super::compose::Composed;
use super::subject::{Subject, inside};
use crate::Result;
use crate::calls::{Call, Learned, Role, Step as Done, Typed, World};
use crate::facts::{RecordedFacts, RunFacts, Sheet, Source};
use crate::observe::{Observation, Request, payload};
use crate::rules::format::{Family, Step};
use crate::rules::pointer::{Lookup, MAIN_STEP, Pointer};
use crate::words::Class;

pub type Run<'r> = &'r (dyn Fn(Request) -> Result<Arc<Observation>> + Sync);

pub struct Trial<'a> {
    pub subject: &'a Subject<'a>,
    pub name: &'a str,
    pub family: &'a Family,
    pub item: Value,
    /// It is the subject's first in this family, and so the one that a snapshot records.
    pub is_first: bool,
    pub runs: Vec<Ran<'a>>,
    pub obstacle: Option<Obstacle>,
    recorded: Option<Sheet<RecordedFacts<'a>>>,
}

/// Why a trial could not show anything. None of these is the tool's fault.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// The command at this place has no working call.
    NoCall(usize),
    NoHelp,
    NoProject,
    /// None of a quick audit's few trials was about it.
    Quick,
    CutShort,
    Denied(&'static str),
}

pub struct Ran<'a> {
    pub name: &'a str,
    pub facts: Sheet<RunFacts<'a>>,
    pub command: Option<&'a Learned>,
    /// The call, as a step of the history.
    pub done: Done,
    /// The world before the run.
    pub world: World,
    /// How many of that world's steps are mere set-up. The rest belong to the trial.
    pub set_up: usize,
}

impl Ran<'_> {
    pub fn run(&self) -> &Observation {
        &self.facts.source.run
    }
}

impl<'a> Trial<'a> {
    pub fn new(
        subject: &'a Subject<'a>,
        name: &'a str,
        family: &'a Family,
        item: Value,
        is_first: bool,
    ) -> Self {
        let mut trial =
            Self { subject, name, family, item, is_first, runs: Vec::new(), obstacle: None, recorded: None };
        let tool = subject.context.tool;
        trial.recorded = tool.baseline.as_ref().map(|baseline| {
            let contract = baseline.commands.get(&subject.command_name());
            Sheet::new(RecordedFacts {
                same_version: baseline.version == tool.version,
                shape: contract.and_then(|contract| contract.fields.as_ref()),
                error: contract.filter(|_| is_first).and_then(|contract| contract.errors.get(&trial.key())),
            })
        });
        let edits_the_call = family.steps.iter().any(|step| step.args.is_none() && step.repeat.is_none());
        trial.obstacle = subject.plain().and_then(|command| {
            let can_run = command.works() || family.without_working_call && command.base.is_some();
            if !tool.surface.known && family.steps.is_empty() {
                return Some(Obstacle::NoHelp);
            }
            (edits_the_call && !can_run).then_some(Obstacle::NoCall(command.index))
        });
        trial
    }

    /// How a snapshot names the trial within its command.
    pub fn key(&self) -> String {
        let example = self.subject.example.as_ref().map(|sheet| sheet.source.0.args.join(" "));
        self.subject
            .parameter_label()
            .or(example)
            .map_or_else(|| self.name.to_owned(), |label| format!("{} {label}", self.name))
    }

    pub fn ran(&self, name: &str) -> Option<&Ran<'a>> {
        self.runs.iter().find(|ran| ran.name == name)
    }

    pub fn main(&self) -> Option<&Ran<'a>> {
        self.ran(MAIN_STEP)
    }

    pub fn take(&mut self, steps: &[&'a Step], run: Run) -> Result<()> {
        for step in steps {
            if self.obstacle.is_some() || !step.when.holds(self) {
                continue;
            }
            match self.compose(step) {
                Some(composed)
                    if composed
                        .command
                        .is_some_and(|command| command.base.is_none() && step.args.is_none()) =>
                {
                    self.obstacle = composed.command.map(|command| Obstacle::NoCall(command.index));
                }
                Some(composed) => {
                    let ran = self.run_step(step, &composed, run)?;
                    self.runs.push(ran);
                }
                None => {}
            }
        }
        Ok(())
    }

    /// A tool may want its global flags before the command, but not on one command alone.
    fn is_taken_after_elsewhere(&self, composed: &Composed, run: Run) -> Result<bool> {
        let is_fit = |other: &&Learned| {
            let has_its_own = other.params.iter().any(|param| {
                !param.global
                    && param.spellings().any(|flag| composed.flags.iter().any(|given| given == flag))
            });
            other.works_and_returns()
                && !has_its_own
                && other.profile.role == Role::Own
                && composed.command.is_some_and(|command| command.index != other.index)
        };
        let Some(other) = self.subject.context.tool.knowledge.commands.iter().find(is_fit) else {
            return Ok(false);
        };
        let call = Call { trailing: composed.flags.clone(), ..other.call.clone() };
        let typed = call.typed(&other.command.words, &other.params, &other.world);
        Ok(run(other.request(&typed, &other.world))?.succeeded())
    }

    /// Runs a step with its riders, and without them where they make a difference.
    fn run_step(&self, step: &'a Step, composed: &Composed<'a>, run: Run) -> Result<Ran<'a>> {
        let base = self.subject.base().map(|base| &*base.source.run);
        if let Some(base) = base.filter(|base| base.stdout.strict && !step.with.is_empty()) {
            let ran = self.run_forms(step, composed, &step.with, run)?;
            if answers_alike(ran.run(), base, step.after.is_some()) {
                return Ok(ran);
            }
        }
        self.run_forms(step, composed, &[], run)
    }

    /// The first form of the step that the tool takes, or else the usual one.
    fn run_forms(
        &self,
        step: &'a Step,
        composed: &Composed<'a>,
        riders: &[String],
        run: Run,
    ) -> Result<Ran<'a>> {
        let attempt = |typed: Typed| {
            let mut request = composed.request(&typed);
            if !riders.is_empty() {
                // The riders already tell a repeat from the run that it repeats.
                request.repeat = 0;
            }
            let success_exit = composed.command.map_or(0, |command| command.success_exit);
            Ok::<_, crate::Error>(Ran {
                name: &step.name,
                facts: Sheet::new(RunFacts {
                    tool: self.subject.context.tool,
                    run: run(request)?,
                    success_exit,
                }),
                command: composed.command,
                done: composed.done(typed),
                world: composed.world.clone(),
                set_up: composed.set_up,
            })
        };
        let mut forms = composed.forms(riders).into_iter();
        let usual = attempt(forms.next().unwrap_or_default())?;
        // Another place for a flag can only cure a usage error that the flag brought about.
        let moves_flags = step.or.is_empty();
        let is_plain = |main: &Step| main.name == MAIN_STEP && main.flags.is_empty();
        let plain = self.main().filter(|_| self.family.steps.iter().any(is_plain));
        let may_be_misplaced = || {
            matches!(usual.run().class(), Class::Usage | Class::General)
                && plain.is_none_or(|plain| plain.run().message() != usual.run().message())
        };
        if usual.facts.source.ok() || moves_flags && !may_be_misplaced() {
            return Ok(usual);
        }
        for typed in forms {
            let ran = attempt(typed)?;
            if ran.facts.source.ok() && !(moves_flags && self.is_taken_after_elsewhere(composed, run)?) {
                return Ok(ran);
            }
        }
        Ok(usual)
    }
}

/// Whether flags that rode along made no difference: to the shape of the response, or `to_its_data`.
fn answers_alike(run: &Observation, base: &Observation, to_its_data: bool) -> bool {
    let alike = |(ours, theirs): (&Value, &Value)| {
        payload::shape(ours) == payload::shape(theirs)
            && (!to_its_data || payload::steady(ours) == payload::steady(theirs))
    };
    run.succeeded()
        && run.stdout.strict
        && run.stderr.text.is_empty()
        && run.payload.as_ref().zip(base.payload.as_ref()).is_some_and(alike)
}

impl Lookup for Trial<'_> {
    fn get(&self, pointer: &Pointer) -> &Value {
        let fact = match &pointer.source {
            Source::Step(name) => self.ran(name).map(|ran| ran.facts.get(&pointer.fact)),
            Source::Recorded => self.recorded.as_ref().map(|sheet| sheet.get(&pointer.fact)),
            Source::Item => Some(&self.item),
            _ => return self.subject.get(pointer),
        };
        inside(fact, pointer)
    }
}
