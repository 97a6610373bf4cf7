//! The binary, called as a user or an agent calls it.

mod audits;
mod baselines;
mod configs;
mod files;
mod guards;
mod help;
mod issues;
mod output;
mod usage;
mod workspace;
