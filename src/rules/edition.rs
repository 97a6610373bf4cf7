//! An edition of the spec: changes laid over the rule files.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::condition::Condition;
use super::format::{Check, Family, Rule};
use crate::terms::{Edition, Layer, Priority};

/// What rule files write for the word that an edition may rename.
const PLACEHOLDER: &str = "{{issue}}";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Overlay {
    /// The name of the feedback command, and of its key in a response.
    issue: String,
    /// Holds, of a tool's help, when the tool looks written for this edition.
    pub signs: Option<Signs>,
    #[serde(default)]
    remove: Vec<String>,
    /// Rules that move to the core layer.
    #[serde(default)]
    core: Vec<String>,
    #[serde(default)]
    change: BTreeMap<String, Change>,
    #[serde(default)]
    add: Vec<Rule>,
    #[serde(default)]
    pub probe: BTreeMap<String, Family>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signs {
    pub when: Condition,
    pub because: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    name: Option<String>,
    priority: Option<Priority>,
    why: Option<String>,
    fix: Option<String>,
    wrong: Option<String>,
    right: Option<String>,
    skip: Option<String>,
    /// Names of checks, and entries of `include`, to drop.
    #[serde(default)]
    without: Vec<String>,
    /// Each replaces the check with its name, or is added.
    #[serde(default)]
    check: Vec<Check>,
}

impl Overlay {
    pub fn of(edition: Edition) -> Self {
        let text = match edition {
            Edition::V0_1 => include_str!("../../data/editions/0.1.toml"),
            Edition::V0_1Strict => include_str!("../../data/editions/0.1-strict.toml"),
            Edition::V0_2 => include_str!("../../data/editions/0.2.toml"),
        };
        toml::from_str(text).expect("a valid built-in edition")
    }

    /// The text of a rule or probe file in this edition's words.
    pub fn reword(&self, text: &str) -> String {
        text.replace(PLACEHOLDER, &self.issue)
    }

    pub fn apply(mut self, rules: &mut Vec<Rule>) {
        rules.retain(|rule| !self.remove.contains(&rule.id));
        for rule in rules.iter_mut() {
            rule.after.retain(|id| !self.remove.contains(id));
            if self.core.contains(&rule.id) {
                rule.layer = Layer::Core;
            }
            if let Some(change) = self.change.remove(&rule.id) {
                change.apply(rule);
            }
        }
        rules.append(&mut self.add);
    }
}

impl Change {
    fn apply(self, rule: &mut Rule) {
        let texts = [
            (self.name, &mut rule.name),
            (self.why, &mut rule.why),
            (self.fix, &mut rule.fix),
            (self.wrong, &mut rule.wrong),
            (self.right, &mut rule.right),
        ];
        for (new, text) in texts {
            *text = new.unwrap_or_else(|| std::mem::take(text));
        }
        rule.priority = self.priority.unwrap_or(rule.priority);
        rule.skip = self.skip.or(rule.skip.take());
        let is_gone = |name: &String| {
            self.without.contains(name) || self.check.iter().any(|new| new.name.as_ref() == Some(name))
        };
        rule.include.retain(|name| !is_gone(name));
        rule.checks.retain(|check| !check.name.as_ref().is_some_and(is_gone));
        rule.checks.extend(self.check);
    }
}
