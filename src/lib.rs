//! Tells whether a command-line program is fit for AI agents to call.

pub mod cli;
pub mod config;
pub mod discover;
pub mod error;
pub mod files;
pub mod help;
pub mod options;
pub mod render;
pub mod report;
pub mod run;
pub mod snapshot;
pub mod stream;
pub mod surface;
pub mod target;
pub mod terms;

pub use error::{Error, Result};
