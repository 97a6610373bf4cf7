//! The program under audit.

use std::path::PathBuf;

/// A program that exists and may be run, with the project that it belongs to.
#[derive(Debug, Clone)]
pub struct Target {
    /// What the tool is called: `mytool` for `./mytool` and for `python3 -m mytool`.
    pub name: String,
    /// The words that start it from any folder: relative paths are made absolute.
    pub argv: Vec<String>,
    /// The folder that holds its `agent/`, AGENTS.md and `cli-audit.toml`.
    pub project_root: Option<PathBuf>,
}
