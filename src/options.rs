//! Everything that a caller can ask of an audit.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::report::rule::RuleSummary;
use crate::run::Containment;
use crate::terms::{Depth, Dimension, Edition, Layer, Level, Priority};

/// What is `None` or empty comes from the config, or else from the default.
#[derive(Clone, Default)]
pub struct Options {
    /// The words that start the tool. Empty: `./cli-audit.toml` names it.
    pub target: Vec<String>,
    pub require: Option<Level>,
    pub baseline: Option<PathBuf>,
    pub spec: Option<Edition>,
    pub selection: Selection,
    pub depth: Option<Depth>,
    pub config: Option<PathBuf>,
    pub project_root: Option<PathBuf>,
    pub rules_dir: Option<PathBuf>,
    pub jobs: Option<usize>,
    pub timeout: Option<Duration>,
    pub containment: Containment,
    /// With no sandbox, run the probes that write too.
    pub yes: bool,
    /// Leave the target's own text out of the report.
    pub sanitize: bool,
    pub progress: Option<ProgressListener>,
}

/// Called from any thread with a stage's name, the units done and the units in all.
pub type ProgressListener = Arc<dyn Fn(&str, usize, usize) + Send + Sync>;

/// Narrows an audit. Values of one kind add up; kinds intersect.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub layers: Vec<Layer>,
    pub priorities: Vec<Priority>,
    pub dimensions: Vec<Dimension>,
    pub rules: Vec<String>,
    pub commands: Vec<String>,
}

impl Selection {
    pub(crate) fn is_empty(&self) -> bool {
        let Self { layers, priorities, dimensions, rules, commands } = self;
        layers.len() + priorities.len() + dimensions.len() + rules.len() + commands.len() == 0
    }

    pub(crate) fn admits(&self, rule: &RuleSummary) -> bool {
        fn fits<T>(wanted: &[T], is_it: impl Fn(&T) -> bool) -> bool {
            wanted.is_empty() || wanted.iter().any(is_it)
        }
        fits(&self.layers, |layer| *layer == rule.layer)
            && fits(&self.priorities, |priority| *priority == rule.priority)
            && fits(&self.dimensions, |dimension| *dimension == rule.dimension)
            && fits(&self.rules, |id| id.eq_ignore_ascii_case(&rule.id))
    }
}
