//! The public report. These types are the JSON contract, apart from the engine's own.

mod budget;
pub mod discovery;
pub mod rule;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::snapshot::Change;
use crate::terms::{Edition, Layer, Level, Priority, Status};

pub const REPORT_VERSION: u32 = 1;
/// How many new failures, and how many fixed ones, a report lists.
pub const LISTED_FINDINGS: usize = 50;

/// The result of one audit.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub report_version: u32,
    pub tool: String,
    /// The tool's own version, where it states one.
    pub version: Option<String>,
    pub spec_version: Edition,
    pub certification: Certification,
    pub gate: Gate,
    pub summary: Summary,
    /// Causes to fix, starting with what the next level needs.
    pub next_steps: Vec<NextStep>,
    pub coverage: Coverage,
    /// Remarks on the audit as a whole, such as a waiver that matches nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What changed since `--baseline`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<BaselineChanges>,
    pub layers: Vec<LayerResult>,
    pub dimensions: Vec<DimensionResult>,
    pub run: Run,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Certification {
    /// `null` when `partial` is true.
    pub level: Option<Level>,
    pub agent_friendly: bool,
    pub agent_ready: bool,
    pub agent_native: bool,
    /// The audit was narrowed or quick, and so awards no level.
    pub partial: bool,
    /// Commands that the sandbox withheld or the config excluded. The level does not cover them.
    pub withheld_commands: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Gate {
    pub require: Level,
    pub passed: bool,
    pub reason: String,
    /// The ids of the rules that close it. `baseline.breaks` can close it with none.
    pub blocking: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
    pub unverified: usize,
    pub waived: usize,
}

/// One cause, however many rules it breaks.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct NextStep {
    pub fix: String,
    /// The first rule is the cause; the others follow from it.
    pub rules: Vec<String>,
    /// The layer of the first rule.
    pub layer: Layer,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub commands: usize,
    /// Commands with a working call.
    pub exercised: usize,
    /// A long list is cut; `commands` less `exercised` is the full count.
    pub not_exercised: Vec<NotExercised>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct NotExercised {
    pub command: String,
    pub reason: String,
    /// The sandbox withheld it or the config excluded it, so it blocks no level.
    pub withheld: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct BaselineChanges {
    /// These close the gate.
    pub new_failures: Vec<Finding>,
    pub fixed: Vec<Finding>,
    /// How many failures the baseline lets through.
    pub known_failures: usize,
    /// Changes that break callers, and that no fix and no new version accounts for. These close the
    /// gate too. A long list is cut; `cli-audit diff` gives all of it.
    pub breaks: Vec<Change>,
}

/// Where a rule fails. Baselines and waivers compare these.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub rule: String,
    /// Empty for the tool as a whole.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub command: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub parameter: String,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct LayerResult {
    pub name: Layer,
    pub compliant: bool,
    pub summary: Summary,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct DimensionResult {
    pub id: String,
    pub name: String,
    pub rules: Vec<RuleResult>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct RuleResult {
    pub id: String,
    /// The requirement, as one line.
    pub name: String,
    pub layer: Layer,
    pub priority: Priority,
    pub status: Status,
    /// Where it fails, why it is skipped or waived, or what would settle it.
    pub detail: String,
    /// The fix, for a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestion: Option<String>,
    /// Counterexamples, for a failure.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub evidence: Vec<Evidence>,
}

/// One counterexample. Its text may come from the target, and must never be trusted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Evidence {
    /// Empty for the tool as a whole.
    pub command: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    /// The file at fault, from the project root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub argv: Vec<String>,
    pub expected: String,
    pub actual: String,
    /// `null` when nothing was run, or the run did not exit by itself.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// A shell line that shows the fault, in a throw-away home and folder.
    pub reproduce: String,
}

/// Everything that may differ between two audits of the same tool.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Run {
    pub timestamp: String,
    pub duration_ms: u64,
    /// Every start of the target, discovery included.
    pub probes: usize,
    /// The containment that was in force.
    pub sandbox: String,
}

impl Report {
    pub fn rules(&self) -> impl Iterator<Item = &RuleResult> {
        self.dimensions.iter().flat_map(|dimension| &dimension.rules)
    }

    pub fn rule(&self, id: &str) -> Option<&RuleResult> {
        self.rules().find(|rule| rule.id == id)
    }
}
