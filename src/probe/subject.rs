//! What a trial is about, with the facts that are known before it runs.

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::calls::{Learned, Param};
use crate::facts::{
    CommandFacts, ExampleFacts, FileFacts, ParameterFacts, ProjectFacts, RunFacts, Sheet, Source, Tool,
    ToolFacts,
};
use crate::rules::format;
use crate::rules::pointer::{Lookup, Pointer};

/// What all subjects share.
pub struct Context<'a> {
    pub tool: &'a Tool,
    tool_facts: Sheet<ToolFacts<'a>>,
    project_facts: Option<Sheet<ProjectFacts<'a>>>,
}

impl<'a> Context<'a> {
    pub fn new(tool: &'a Tool) -> Self {
        let project_facts = tool.project.as_ref().map(|project| Sheet::new(ProjectFacts(project)));
        Self { tool, tool_facts: Sheet::new(ToolFacts(tool)), project_facts }
    }
}

pub struct Subject<'a> {
    pub context: &'a Context<'a>,
    pub command: Option<&'a Sheet<CommandFacts<'a>>>,
    pub parameter: Option<Sheet<ParameterFacts<'a>>>,
    pub file: Option<Sheet<FileFacts<'a>>>,
    pub example: Option<Sheet<ExampleFacts<'a>>>,
    pub(super) base: OnceLock<Option<Sheet<RunFacts<'a>>>>,
}

impl<'a> Subject<'a> {
    pub fn tool(context: &'a Context<'a>) -> Self {
        Self { context, command: None, parameter: None, file: None, example: None, base: OnceLock::new() }
    }

    pub fn command(context: &'a Context<'a>, command: &'a Sheet<CommandFacts<'a>>) -> Self {
        Self { command: Some(command), ..Self::tool(context) }
    }

    /// `called` is the command with the parameter in its call.
    pub fn parameter(
        context: &'a Context<'a>,
        command: &'a Sheet<CommandFacts<'a>>,
        index: usize,
        called: &'a Learned,
    ) -> Self {
        let facts = ParameterFacts { command: called, index, plain: command.source.command };
        Self { parameter: Some(Sheet::new(facts)), ..Self::command(context, command) }
    }

    pub fn is(&self, each: format::Subject) -> bool {
        each == match self {
            Self { parameter: Some(_), .. } => format::Subject::Parameter,
            Self { command: Some(_), .. } => format::Subject::Command,
            Self { file: Some(_), .. } => format::Subject::File,
            Self { example: Some(_), .. } => format::Subject::Example,
            _ => format::Subject::Tool,
        }
    }

    /// The command with its plain working call.
    pub fn plain(&self) -> Option<&'a Learned> {
        self.command.map(|sheet| sheet.source.command)
    }

    /// The command with the call that the steps start from, which holds the subject parameter.
    pub fn called(&self) -> Option<&'a Learned> {
        self.parameter.as_ref().map(|sheet| sheet.source.command).or(self.plain())
    }

    /// Whether a call about it could succeed. A path that the closest call leaves out may be all that it lacks.
    pub fn may_accept(&self) -> bool {
        let is_unused_path = |ParameterFacts { plain, index, .. }: &ParameterFacts| {
            plain.params[*index].is_path() && plain.call.value(*index).is_none()
        };
        self.plain().is_none_or(Learned::works)
            || self.parameter.as_ref().is_some_and(|sheet| is_unused_path(&sheet.source))
    }

    pub fn base(&self) -> Option<&Sheet<RunFacts<'a>>> {
        let tool = self.context.tool;
        let facts = || match self.called() {
            Some(command) => Some(RunFacts {
                tool,
                run: Arc::new(command.observation()?),
                success_exit: command.success_exit,
            }),
            None => Some(RunFacts { tool, run: tool.help.clone(), success_exit: 0 }),
        };
        self.base.get_or_init(|| facts().map(Sheet::new)).as_ref()
    }

    pub fn command_name(&self) -> String {
        self.plain().map(Learned::name).unwrap_or_default()
    }

    /// The parameter that it is about, or the flag that makes its command a job of its own.
    pub fn parameter_label(&self) -> Option<String> {
        let mode = || self.plain().and_then(|command| command.params.get(command.mode?));
        self.parameter.as_ref().map(|sheet| sheet.source.param()).or_else(mode).map(Param::label)
    }

    pub fn file_path(&self) -> Option<String> {
        self.file.as_ref().map(|sheet| sheet.source.0.path.clone())
    }

    /// It is a flag of the root, which belongs to no command, whichever one it is tried on.
    pub fn is_global(&self) -> bool {
        self.parameter.as_ref().is_some_and(|sheet| sheet.source.param().global)
    }
}

/// The part of a fact that a pointer names.
pub fn inside<'v>(fact: Option<&'v Value>, pointer: &Pointer) -> &'v Value {
    fact.and_then(|fact| fact.pointer(&pointer.inside)).unwrap_or(&Value::Null)
}

impl Lookup for Subject<'_> {
    fn get(&self, pointer: &Pointer) -> &Value {
        let name = pointer.fact.as_str();
        let fact = match pointer.source {
            Source::Tool => Some(self.context.tool_facts.get(name)),
            Source::Project => self.context.project_facts.as_ref().map(|sheet| sheet.get(name)),
            Source::Command => self.command.map(|sheet| sheet.get(name)),
            Source::Parameter => self.parameter.as_ref().map(|sheet| sheet.get(name)),
            Source::File => self.file.as_ref().map(|sheet| sheet.get(name)),
            Source::Example => self.example.as_ref().map(|sheet| sheet.get(name)),
            Source::Base => self.base().map(|sheet| sheet.get(name)),
            Source::Recorded | Source::Item | Source::Step(_) => None,
        };
        inside(fact, pointer)
    }
}
