//! What each command does.

mod baseline;
mod check;
mod init;
mod issue;
mod launch;
mod reference;

pub use baseline::{Comparison, Recorded};
pub use init::Started;

use super::args::Action;
use super::console::Console;
use crate::error::Result;

pub fn run(action: Action, console: &Console) -> Result<()> {
    match action {
        Action::Check(args) => check::check(*args, console),
        Action::Discover(args) => check::discover(args, console),
        Action::Init(args) => init::init(args, console),
        Action::Snapshot(args) => baseline::snapshot(args, console),
        Action::Diff(args) => baseline::diff(args, console),
        Action::Rules(args) => reference::rules(args, console),
        Action::Skills { name } => reference::skills(name.as_deref(), console),
        Action::Issue(action) => issue::run(action, console),
        Action::Completions { shell } => reference::completions(shell, console),
    }
}
