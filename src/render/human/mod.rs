//! Text for people: 80 columns, with ANSI styles that the printer strips where they do not belong.

mod audit;
mod discovery;
mod page;
mod rules;

pub use audit::report;
pub use discovery::{discovery, plan};
pub use rules::{explanation, rule_list};

#[derive(Debug, Clone, Copy, Default)]
pub struct HumanOptions {
    /// Show every cause in full, and list the rules that pass.
    pub verbose: bool,
}
