//! The engine's signatures, until it lands. Then import `crate::{audit, rules}` and delete this file.
#![allow(dead_code)]

fn missing<T>() -> crate::Result<T> {
    Err(crate::Error::new(crate::error::ErrorKind::General, "INTERNAL_ERROR", "no engine yet", "Rebuild."))
}

pub mod audit {
    use crate::report::discovery::{Discovery, Plan};
    use crate::{Result, options::Options};
    pub struct Audit {
        pub report: crate::report::Report,
        pub snapshot: crate::snapshot::Snapshot,
        pub project_root: Option<std::path::PathBuf>,
        pub target: crate::target::Target,
    }
    pub fn run(_: &Options) -> Result<Audit> {
        super::missing()
    }
    pub fn discover(_: &Options) -> Result<Discovery> {
        super::missing()
    }
    pub fn plan(_: &Options) -> Result<Plan> {
        super::missing()
    }
}

pub mod rules {
    use crate::Result;
    use crate::report::rule::{Explanation, RuleSummary};
    pub fn index() -> &'static [RuleSummary] {
        &[]
    }
    pub struct Catalogue;
    impl Catalogue {
        pub fn load(_: crate::terms::Edition, _: Option<&std::path::Path>) -> Result<Self> {
            super::missing()
        }
        pub fn explain(&self, _: &str) -> Result<Explanation> {
            super::missing()
        }
        pub fn summaries(&self) -> Vec<RuleSummary> {
            Vec::new()
        }
    }
}
