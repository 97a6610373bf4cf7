//! The facts that a rule file can read. Each is worked out when first asked for.

/// Declares the facts of one source: a name, its description, and how it is worked out.
macro_rules! facts {
    ($source:ident as $this:ident { $($name:literal: $about:literal => $value:expr,)+ }) => {
        impl $crate::facts::Facts for $source<'_> {
            const ALL: &'static [(&'static str, &'static str)] = &[$(($name, $about)),+];

            fn work_out(&self, name: &str) -> serde_json::Value {
                let $this = self;
                match name {
                    $($name => serde_json::json!($value),)+
                    _ => serde_json::Value::Null,
                }
            }
        }
    };
}

mod command;
mod parameter;
mod project;
mod run;
mod tool;

use std::sync::OnceLock;

use serde_json::Value;

pub(crate) use self::command::CommandFacts;
pub(crate) use self::parameter::ParameterFacts;
pub(crate) use self::project::{FileFacts, Project, ProjectFacts, ProjectFile};
pub(crate) use self::run::{RunFacts, declared_version, version};
pub(crate) use self::tool::{ExampleFacts, RecordedFacts, Tool, ToolFacts};

/// The first part of a pointer.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Source {
    Tool,
    Project,
    Command,
    Parameter,
    File,
    Example,
    Recorded,
    Item,
    /// The run of the subject's working call; for the tool, of `--help`.
    Base,
    Step(String),
}

const SOURCES: [(&str, Source); 9] = [
    ("tool", Source::Tool),
    ("project", Source::Project),
    ("command", Source::Command),
    ("parameter", Source::Parameter),
    ("file", Source::File),
    ("example", Source::Example),
    ("recorded", Source::Recorded),
    ("item", Source::Item),
    (crate::probe::BASE, Source::Base),
];

impl Source {
    pub fn named(name: &str) -> Self {
        SOURCES
            .into_iter()
            .find(|(known, _)| *known == name)
            .map_or_else(|| Self::Step(name.to_owned()), |(_, source)| source)
    }
}

/// The name and description of each fact of a source, such as `command`, or of a step.
pub fn described(source: &str) -> &'static [(&'static str, &'static str)] {
    of(&Source::named(source))
}

fn of(source: &Source) -> &'static [(&'static str, &'static str)] {
    match source {
        Source::Tool => ToolFacts::ALL,
        Source::Project => ProjectFacts::ALL,
        Source::Command => CommandFacts::ALL,
        Source::Parameter => ParameterFacts::ALL,
        Source::File => FileFacts::ALL,
        Source::Example => ExampleFacts::ALL,
        Source::Recorded => RecordedFacts::ALL,
        Source::Item => &[],
        Source::Base | Source::Step(_) => RunFacts::ALL,
    }
}

pub(crate) fn names(source: &Source) -> impl Iterator<Item = &'static str> + use<> {
    of(source).iter().map(|(name, _)| *name)
}

pub(crate) trait Facts {
    const ALL: &'static [(&'static str, &'static str)];

    fn work_out(&self, name: &str) -> Value;
}

/// A source with the facts that have been asked of it.
pub(crate) struct Sheet<T> {
    pub source: T,
    cells: Vec<OnceLock<Value>>,
}

impl<T: Facts> Sheet<T> {
    pub fn new(source: T) -> Self {
        Self { source, cells: vec![OnceLock::new(); T::ALL.len()] }
    }

    pub fn get(&self, name: &str) -> &Value {
        let place = T::ALL.iter().position(|(known, _)| *known == name);
        place.map_or(&Value::Null, |place| self.cells[place].get_or_init(|| self.source.work_out(name)))
    }
}
