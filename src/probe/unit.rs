//! A batch of trials that share their runs. Its memory is freed when it has been judged.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::plan::{Plan, Use};
use super::subject::{Context, Subject};
use super::trial::{Obstacle, Run, Trial};
use crate::Result;
use crate::calls::{Learned, Role};
use crate::facts::{CommandFacts, ExampleFacts, FileFacts, ProjectFile, Sheet, Tool};
use crate::observe::{Memo, Prober, Request};
use crate::rules::format::{self, Items};
use crate::rules::pointer::Lookup;

/// A command with very many parameters is split, so that probing can stop early within it.
const PARAMETERS_IN_A_UNIT: usize = 8;

pub enum Unit<'a> {
    /// The tool as a whole, its project's files, and the config's examples.
    Tool,
    Command {
        command: &'a Learned,
        /// Places among its parameters.
        parameters: Vec<usize>,
        /// The first unit of a command also has the trials of the command itself.
        is_first: bool,
    },
}

/// What to do with the trials of a unit.
pub struct Work<'a, T> {
    pub plan: &'a Plan<'a>,
    pub open_rules: &'a [bool],
    /// `None` composes the trials and runs nothing.
    pub prober: Option<&'a Prober>,
    /// Take only a command's first parameter for each family.
    pub quick: bool,
    /// Gets each trial, with the checks that read it.
    pub judge: &'a (dyn Fn(&Trial, &[usize]) -> T + Sync),
}

impl<'a> Unit<'a> {
    /// The units of these commands. The root's flags are tried on one of them.
    pub fn of_commands(tool: &'a Tool, wanted: &[usize]) -> Vec<Self> {
        let commands = || wanted.iter().map(|&index| &tool.knowledge.commands[index]);
        let host = commands().min_by_key(|command| {
            (
                !command.works(),
                command.profile.role != Role::Own,
                command.endless,
                command.profile.kind != crate::words::Kind::List,
            )
        });
        let split = |command: &'a Learned| {
            let hosts_globals = host.is_some_and(|host| host.index == command.index);
            let own: Vec<usize> = (0..command.params.len())
                .filter(|&index| command.mode.is_none() && (hosts_globals || !command.params[index].global))
                .collect();
            let count = own.len().div_ceil(PARAMETERS_IN_A_UNIT).max(1);
            let part = |part: usize| -> Range<usize> {
                part * PARAMETERS_IN_A_UNIT..own.len().min((part + 1) * PARAMETERS_IN_A_UNIT)
            };
            (0..count)
                .map(|place| Self::Command {
                    command,
                    parameters: own[part(place)].to_vec(),
                    is_first: place == 0,
                })
                .collect::<Vec<_>>()
        };
        // Each command is reached before any is probed in depth.
        let (first, rest): (Vec<Self>, Vec<Self>) =
            commands().flat_map(split).partition(|unit| matches!(unit, Self::Command { is_first: true, .. }));
        first.into_iter().chain(rest).collect()
    }

    pub fn run<T: Send>(&self, context: &Context, work: &Work<T>) -> Result<Vec<T>> {
        let memo = Memo::default();
        let observe = |request: Request| {
            let prober = work.prober.expect("a dry run takes no step");
            memo.get_or(&request, || prober.observe(request.clone()).map(Arc::new))
        };
        match self {
            Self::Tool => run_on_tool(context, work, &observe),
            Self::Command { command, parameters, is_first } => {
                let sheet = Sheet::new(CommandFacts { tool: context.tool, command });
                let include = |&index: &usize| {
                    let param = &command.params[index];
                    let is_probed =
                        || {
                            work.drafts(&Subject::parameter(context, &sheet, index, command)).iter().any(
                                |draft| {
                                    draft.used.family.steps.iter().any(|step| {
                                        step.values.as_ref().is_none_or(|values| !values.is_empty())
                                    })
                                },
                            )
                        };
                    let is_needed = command.base.is_some()
                        && command.call.value(index).is_none()
                        && !param.is_reserved()
                        && !(param.global && param.is_mode())
                        && is_probed();
                    match work.prober {
                        Some(_) if is_needed => command.including(index, &observe).map(Some),
                        None if is_needed => Ok(Some(command.guessing(index))),
                        _ => Ok(None),
                    }
                };
                let mut parameters = parameters.clone();
                if work.quick {
                    let mut sorts = Vec::new();
                    parameters.retain(|&index| {
                        !sorts.contains(&command.params[index].sort) && {
                            sorts.push(command.params[index].sort);
                            true
                        }
                    });
                }
                let variants: Vec<Option<Learned>> =
                    parameters.par_iter().map(include).collect::<Result<_>>()?;
                let of_parameters = parameters.iter().zip(&variants).map(|(&index, variant)| {
                    Subject::parameter(context, &sheet, index, variant.as_ref().unwrap_or(command))
                });
                let subjects: Vec<Subject> = is_first
                    .then(|| Subject::command(context, &sheet))
                    .into_iter()
                    .chain(of_parameters)
                    .collect();
                work.run(subjects.iter().flat_map(|subject| work.drafts(subject)).collect(), &observe)
            }
        }
    }
}

fn run_on_tool<T: Send>(context: &Context, work: &Work<T>, observe: Run) -> Result<Vec<T>> {
    let tool = context.tool;
    let root = Subject::tool(context);
    let examples: Vec<Subject> = tool
        .examples
        .iter()
        .map(|example| Subject { example: Some(Sheet::new(ExampleFacts(example))), ..Subject::tool(context) })
        .collect();
    let mut drafts: Vec<Draft> =
        [&root].into_iter().chain(&examples).flat_map(|subject| work.drafts(subject)).collect();
    let on_files = || work.plan.families.iter().filter(|used| used.family.each == format::Subject::File);
    let files: Vec<(&Use, ProjectFile)> = on_files()
        .flat_map(|used| used.family.files.iter().zip(std::iter::repeat(used)))
        .flat_map(|(pattern, used)| {
            tool.project.iter().flat_map(|project| project.files(pattern)).map(move |file| (used, file))
        })
        .collect();
    let subjects: Vec<Subject> = files
        .iter()
        .map(|(_, file)| Subject { file: Some(Sheet::new(FileFacts(file))), ..Subject::tool(context) })
        .collect();
    drafts.extend(files.iter().zip(&subjects).flat_map(|((used, _), subject)| work.drafts_in(used, subject)));
    for used in on_files().filter(|_| tool.project.is_none()) {
        let mut trial = Trial::new(&root, used.name, used.family, Value::Null, true);
        trial.obstacle = Some(Obstacle::NoProject);
        drafts.push(Draft { used, trial, readers: used.readers.clone() });
    }
    work.run(drafts, observe)
}

/// A trial that has not been run.
struct Draft<'a> {
    used: &'a Use<'a>,
    trial: Trial<'a>,
    readers: Vec<usize>,
}

impl<'w, T: Send> Work<'w, T> {
    fn drafts<'a>(&'a self, subject: &'a Subject<'a>) -> Vec<Draft<'a>> {
        let families = self.plan.families.iter().filter(|used| subject.is(used.family.each));
        families.flat_map(|used| self.drafts_in(used, subject)).collect()
    }

    fn drafts_in<'a>(&'a self, used: &'a Use<'a>, subject: &'a Subject<'a>) -> Vec<Draft<'a>> {
        let readers = used.open_readers(self.plan, self.open_rules);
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
            let applies = |reader: &usize| {
                let before = &self.plan.checks[*reader].before;
                // All but the checks on destruction have the plain command to judge.
                let is_on_destruction = || {
                    [before, &used.family.r#for]
                        .iter()
                        .flat_map(|condition| condition.pointers())
                        .any(|pointer| pointer.fact == "destructive")
                };
                before.holds(&trial)
                    && (subject.plain().is_none_or(|command| command.mode.is_none()) || is_on_destruction())
            };
            let readers: Vec<usize> = readers.iter().copied().filter(applies).collect();
            (!readers.is_empty()).then_some(Draft { used, trial, readers })
        };
        items.into_iter().enumerate().filter_map(draft).collect()
    }

    fn run(&self, mut drafts: Vec<Draft>, observe: Run) -> Result<Vec<T>> {
        let mut sampled: Vec<(&str, usize)> = Vec::new();
        for Draft { used, readers, .. } in &mut drafts {
            readers.retain(|&reader| {
                let is_new =
                    !self.plan.checks[reader].check.sample || !sampled.contains(&(used.name, reader));
                sampled
                    .extend((is_new && self.plan.checks[reader].check.sample).then_some((used.name, reader)));
                is_new
            });
        }
        drafts.retain(|draft| !draft.readers.is_empty());
        let finish = |Draft { used, mut trial, readers }| {
            if self.prober.is_some() {
                trial.take(&used.steps_for(self.plan, &readers), observe)?;
            }
            Ok((self.judge)(&trial, &readers))
        };
        drafts.into_par_iter().with_max_len(1).map(finish).collect()
    }
}
