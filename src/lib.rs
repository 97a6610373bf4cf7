//! Tells whether a command-line program is fit for AI agents to call.

pub mod audit;
mod calls;
pub mod cli;
pub mod config;
pub mod discover;
pub mod error;
pub mod facts;
pub mod files;
pub mod help;
mod judge;
mod observe;
pub mod options;
mod probe;
pub mod render;
pub mod report;
pub mod rules;
pub mod run;
pub mod snapshot;
pub mod stream;
pub mod surface;
pub mod target;
pub mod terms;
mod words;

pub use audit::assert_level;
pub use error::{Error, Result};
pub use terms::Level;
