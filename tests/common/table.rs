//! The fault table. `fixtures/notes/faults.toml` explains its keys.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cli_audit::terms::Edition;
use serde::Deserialize;

pub static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../../fixtures/notes/faults.toml")).unwrap());

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    groups: BTreeMap<String, Vec<String>>,
    pub changes: BTreeMap<String, String>,
    pub faults: BTreeMap<String, Fault>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub rule: String,
    pub command: Option<String>,
    pub parameter: Option<String>,
    #[serde(default)]
    also: Vec<String>,
    pub remove: Option<String>,
    pub write: Option<(String, String)>,
    #[serde(default)]
    pub with: Vec<String>,
    pub spec: Option<Edition>,
}

impl Fault {
    /// The other rules that may fairly fail, with groups spelled out.
    pub fn also(&self) -> impl Iterator<Item = &String> {
        self.also.iter().flat_map(|entry| match entry.strip_prefix('@') {
            Some(group) => TABLE.groups[group].as_slice(),
            None => std::slice::from_ref(entry),
        })
    }
}
