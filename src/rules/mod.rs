//! The rules, as data: the built-in files, an edition laid over them, and a team's own.

mod condition;
mod custom;
mod edition;
pub(crate) mod format;
pub(crate) mod pointer;
mod test;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use include_dir::{Dir, include_dir};
use rayon::prelude::*;

pub(crate) use self::condition::Condition;
pub(crate) use self::edition::Overlay;
use self::format::{Check, Family, Rule};
pub(crate) use self::test::is_schema;
use crate::error::ErrorKind;
use crate::files::{did_you_mean, nearest, parse_toml};
use crate::report::rule::{Explanation, Recipe, RuleSummary};
use crate::terms::{Dimension, Edition, Layer, Priority};
use crate::{Error, Result};

const INVALID_RULE: &str = "INVALID_RULE";

static PROBES: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/probes");
static RECIPES: Dir = include_dir!("$CARGO_MANIFEST_DIR/data/recipes");

// INDEX and FILES, in the spec's order. Listing the rules then parses none of them.
include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// The rules of the default edition.
pub fn index() -> &'static [RuleSummary] {
    INDEX
}

/// The JSON Schema of a rule file.
pub fn schema() -> schemars::Schema {
    schemars::schema_for!(Rule)
}

/// The rules of one edition, with the probe families that they name.
#[derive(Debug)]
pub struct Catalogue {
    pub(crate) rules: Vec<Rule>,
    /// In the order in which they are tried, and so in which evidence is shown.
    pub(crate) families: Vec<(String, Family)>,
}

impl Catalogue {
    pub fn load(edition: Edition, rules_dir: Option<&Path>) -> Result<Self> {
        let mut overlay = Overlay::of(edition);
        let parse = |&(path, text): &(&str, &str)| {
            parse_toml::<Rule>(&overlay.reword(text), Path::new(path), INVALID_RULE)
        };
        let mut rules = FILES.par_iter().map(parse).collect::<Result<Vec<_>>>()?;
        let mut families = Vec::new();
        for file in PROBES.files() {
            let text = overlay.reword(file.contents_utf8().unwrap_or_default());
            families.extend(parse_toml::<Families>(&text, file.path(), INVALID_RULE)?.0);
        }
        families.extend(std::mem::take(&mut overlay.probe));
        overlay.apply(&mut rules);
        rules.sort_by_key(|rule| rule.dimension);
        let mut catalogue = Self { rules, families };
        for index in 0..catalogue.rules.len() {
            let included = catalogue.included_by(&catalogue.rules[index]).unwrap_or_default();
            catalogue.rules[index].checks.extend(included);
        }
        if let Some(folder) = rules_dir {
            custom::add(&mut catalogue, folder)?;
        }
        Ok(catalogue)
    }

    /// The checks that a rule takes from others, or else the entry that names none.
    fn included_by<'a>(&self, rule: &'a Rule) -> std::result::Result<Vec<Check>, &'a str> {
        let checks = |entry: &'a String| {
            let (id, name) =
                entry.split_once('/').map_or((entry.as_str(), None), |(id, name)| (id, Some(name)));
            let source = self.rules.iter().filter(|other| other.id == id).flat_map(|other| &other.checks);
            let found: Vec<Check> =
                source.filter(|check| name.is_none() || check.name.as_deref() == name).cloned().collect();
            if found.is_empty() { Err(entry.as_str()) } else { Ok(found) }
        };
        Ok(rule.include.iter().map(checks).collect::<std::result::Result<Vec<_>, _>>()?.concat())
    }

    /// The places of the families that a word of `on` means.
    pub(crate) fn families_for<'a>(&'a self, word: &'a str) -> impl Iterator<Item = usize> + 'a {
        let is_meant = move |(name, family): &(String, Family)| {
            name == word || family.tags.iter().any(|tag| tag == word)
        };
        self.families.iter().enumerate().filter(move |(_, entry)| is_meant(entry)).map(|(index, _)| index)
    }

    pub(crate) fn ids(&self) -> Vec<&str> {
        self.rules.iter().map(|rule| rule.id.as_str()).collect()
    }

    pub(crate) fn find(&self, id: &str) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id.eq_ignore_ascii_case(id))
    }

    pub(crate) fn unknown_rule(&self, id: &str, kind: ErrorKind, code: &'static str) -> Error {
        let advice = did_you_mean(nearest(id, &self.ids()), "`cli-audit rules` lists the rules.");
        Error::new(kind, code, format!("there is no rule `{id}`"), advice)
    }

    pub fn summaries(&self) -> Vec<RuleSummary> {
        self.rules.iter().map(Rule::summary).collect()
    }

    /// The name, the tags and the description of each probe family.
    pub fn probes(&self) -> impl Iterator<Item = (&str, &[String], &str)> {
        self.families
            .iter()
            .map(|(name, family)| (name.as_str(), family.tags.as_slice(), family.about.as_str()))
    }

    pub fn explain(&self, id: &str) -> Result<Explanation> {
        let rule =
            self.find(id).ok_or_else(|| self.unknown_rule(id, ErrorKind::NotFound, "RULE_NOT_FOUND"))?;
        let recipe = |file: &include_dir::File| {
            let stem = file.path().file_stem()?.to_str()?;
            Some(Recipe {
                framework: stem.split('_').next()?.to_owned(),
                code: file.contents_utf8()?.to_owned(),
            })
        };
        let folder = rule.recipes.as_ref().and_then(|name| RECIPES.get_dir(name));
        let mut checks: Vec<String> = rule.checks.iter().map(|check| check.expected.outline()).collect();
        checks.dedup();
        Ok(Explanation {
            summary: rule.summary(),
            why: rule.why.clone(),
            checks,
            reading: rule.reading.clone(),
            fix: rule.fix.clone(),
            wrong: rule.wrong.clone(),
            right: rule.right.clone(),
            recipes: folder.into_iter().flat_map(Dir::files).filter_map(recipe).collect(),
        })
    }
}

impl Rule {
    pub(crate) fn summary(&self) -> RuleSummary {
        RuleSummary {
            id: self.id.clone().into(),
            name: self.name.clone().into(),
            layer: self.layer,
            priority: self.priority,
            dimension: self.dimension,
        }
    }
}

/// The families of one file, in the file's order.
#[derive(serde::Deserialize)]
#[serde(from = "BTreeMap<toml::Spanned<String>, Family>")]
struct Families(Vec<(String, Family)>);

impl From<BTreeMap<toml::Spanned<String>, Family>> for Families {
    fn from(table: BTreeMap<toml::Spanned<String>, Family>) -> Self {
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        Self(entries.into_iter().map(|(name, family)| (name.into_inner(), family)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::{Catalogue, Edition, custom, index};

    #[test]
    fn every_built_in_rule_passes_the_checks_that_a_custom_one_gets() {
        for &edition in Edition::ALL {
            let catalogue = Catalogue::load(edition, None).unwrap();
            for rule in &catalogue.rules {
                assert_eq!(custom::first_fault(&catalogue, rule), None, "{} in {edition}", rule.id);
                assert!(!rule.wrong.is_empty() && !rule.right.is_empty(), "{} has no example", rule.id);
            }
        }
    }

    #[test]
    fn every_probe_family_is_used() {
        let catalogue = Catalogue::load(Edition::V0_1, None).unwrap();
        let words = catalogue.rules.iter().flat_map(|rule| &rule.checks).flat_map(|check| &check.on);
        let used: Vec<usize> = words.flat_map(|word| catalogue.families_for(word)).collect();
        for (index, (name, _)) in catalogue.families.iter().enumerate() {
            assert!(used.contains(&index), "{name}");
        }
    }

    #[test]
    fn the_index_lists_the_default_edition() {
        let summaries = Catalogue::load(Edition::V0_1, None).unwrap().summaries();
        assert_eq!(serde_json::json!(summaries), serde_json::json!(index()));
        assert_eq!(index().len(), 98);
    }
}
