//! What `rules` prints.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;

use crate::terms::{Dimension, Layer, Priority};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RuleSummary {
    pub id: Cow<'static, str>,
    pub name: Cow<'static, str>,
    pub layer: Layer,
    pub priority: Priority,
    pub dimension: Dimension,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Explanation {
    #[serde(flatten)]
    pub summary: RuleSummary,
    pub why: String,
    /// What the audit expects, a line for each check.
    pub checks: Vec<String>,
    /// How a doubtful case is read, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reading: Option<String>,
    pub fix: String,
    pub wrong: String,
    pub right: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recipes: Vec<Recipe>,
}

/// A whole program that meets the rule.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Recipe {
    pub framework: String,
    pub code: String,
}
