//! Judges trials. Nothing here starts a process: observations go in, and verdicts come out.

pub mod baseline;
mod evidence;
pub mod gate;
mod next_steps;
mod reproduce;
mod ruling;
mod settle;
mod shell;
mod tally;
mod verdict;

pub use self::evidence::Witness;
pub use self::next_steps::next_steps;
pub use self::ruling::{Ruling, rule};
pub use self::tally::{Doubt, Place, Tally};
pub use self::verdict::{Outcome, Verdict};
